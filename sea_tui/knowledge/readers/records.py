"""Makes documents of records, finding the fields that hold the title, text and category."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import Any, TypeVar

from sea_tui.files import Undecodable, decode
from sea_tui.knowledge.documents import Columns, Document, Unreadable
from sea_tui.knowledge.paragraphs import UNSPACED
from sea_tui.knowledge.readers.fields import field_document
from sea_tui.knowledge.readers.source import Source
from sea_tui.plain import one_line

Record = Mapping[str, Any]

Item = TypeVar("Item")

_SAMPLE = 100
# Each in order of preference.
TEXT_NAMES = (
    *("text", "content", "contents", "body", "pagecontent", "fulltext", "bodytext", "articletext"),
    *("maintext", "articlebody", "passage", "paragraph", "paragraphs", "article", "document"),
    *("context", "abstract", "answer", "description", "summary", "definition"),
    *("texte", "texto", "testo", "inhalt", "contenu", "contenido", "текст", "正文", "内容", "本文"),
)
TITLE_NAMES = (
    *("title", "headline", "heading", "pagetitle", "articletitle", "doctitle", "documenttitle"),
    *("name", "subject", "question", "term", "titel", "titre", "título", "titulo", "titolo"),
    *("заголовок", "标题", "タイトル", "topic"),
)
CATEGORY_NAMES = (
    *("category", "categories", "topic", "subject", "section", "domain", "genre", "tags"),
    *("kategorie", "catégorie", "categoría", "categoria", "категория", "分类"),
)
_URL_NAMES = ("url", "link", "sourceurl", "uri", "permalink", "source")
_SHORTEST_TEXT = 25


@dataclass(frozen=True)
class Layout:
    text: str
    title: str | None
    category: str | None
    url: str | None


def documents_from(
    records: Iterable[tuple[int, Record]], unit: str, source: Source
) -> Iterator[Document]:
    """A document for each record. Its number and `unit` (line, row) say where it stands."""
    sample, records = look_ahead(records, _SAMPLE)
    if not sample:
        return
    usual = _layout([record for _, record in sample], source.columns)
    file_title = source.title
    for number, record in records:
        layout = usual
        text = _value(record, layout.text)
        if text is None and layout.text not in record:
            # Files are often joined from exports that spell their fields differently.
            other = _by_name(_fields([record]), source.columns.text, TEXT_NAMES)
            if not other:
                source.leave_out(f'{unit} {number}: no "{usual.text}" field')
                continue
            layout = _around(other[0], _fields([record]), source.columns)
            text = _value(record, layout.text)
        if isinstance(text, int | float) and text == text:  # NaN is how pandas writes "empty"
            source.leave_out(f'{unit} {number}: "{layout.text}" is not text')
            continue
        url = _label(_value(record, layout.url))
        is_address = url.startswith(("http://", "https://"))
        try:
            yield field_document(
                _label(_value(record, layout.title)) or file_title,
                _prose(text),
                _label(_value(record, layout.category)),
                url if is_address else f"{source.origin}, {unit} {number}",
            )
        except Unreadable as error:
            source.leave_out(f"{unit} {number}: {error}")


def look_ahead(items: Iterable[Item], count: int) -> tuple[list[Item], Iterator[Item]]:
    """The first items, and all of them. Damage among the first is raised only when reached."""
    rest = iter(items)
    first: list[Item] = []
    damage = None
    try:
        first.extend(islice(rest, count))
    except (Unreadable, Undecodable) as error:
        if not first:
            raise
        damage = error

    def again() -> Iterator[Item]:
        yield from first
        if damage:
            raise damage
        yield from rest

    return first, again()


def _layout(sample: Sequence[Record], columns: Columns) -> Layout:
    fields = _fields(sample)
    named = {"text": columns.text, "title": columns.title, "category": columns.category}
    for role, name in named.items():
        if name and not _by_name(fields, name, ()):
            raise Unreadable(f'no column "{name}" (--{role}-column); it has {_listed(fields)}')
    if columns.text:
        return _around(_by_name(fields, columns.text, ())[0], fields, columns)
    taken = _by_name(fields, columns.title, ()) + _by_name(fields, columns.category, ())
    return _around(_text_field([f for f in fields if f not in taken], sample), fields, columns)


@lru_cache(maxsize=4096)
def simple_name(name: str) -> str:
    """`Page Content`, `page_content` and `pageContent` are one name."""
    return re.sub(r"[\W_]+", "", name.casefold())


def _text_field(fields: list[str], sample: Sequence[Record]) -> str:
    sizes: Counter[str] = Counter()
    for field in fields:
        texts = [text for record in sample if (text := _prose(_value(record, field)))]
        wordy = [text for text in texts if " " in text.strip() or UNSPACED.search(text)]
        sizes[field] = sum(map(len, wordy)) // max(len(texts), 1)
    known = _by_name(fields, None, TEXT_NAMES)
    for field in known:
        if simple_name(field) == "text" or sizes[field] >= max(sizes.values()) / 5 > 0:
            return field
    ranked = [field for field, size in sizes.most_common() if size >= _SHORTEST_TEXT]
    ranked = [field for field in ranked if simple_name(field) not in TITLE_NAMES] or ranked
    if not ranked:
        if known:
            return known[0]
        raise Unreadable(
            f"no column holds text; it has {_listed(fields)}. Name one with --text-column"
        )
    rivals = [field for field in ranked if sizes[field] > sizes[ranked[0]] / 2]
    if len(rivals) > 1:
        raise Unreadable(
            f"the text could be in any of {_listed(rivals)}; name one with --text-column"
        )
    return ranked[0]


def _around(text: str, fields: list[str], columns: Columns) -> Layout:
    free = [field for field in fields if field != text]
    category = _by_name(fields, columns.category, ())
    titles = fields if columns.title else [field for field in free if field not in category]
    title = next(iter(_by_name(titles, columns.title, TITLE_NAMES)), None)
    category = category or _by_name([f for f in free if f != title], None, CATEGORY_NAMES)
    url = _by_name(free, None, _URL_NAMES)
    return Layout(text, title, next(iter(category), None), next(iter(url), None))


def _by_name(fields: list[str], named: str | None, usual: Sequence[str]) -> list[str]:
    """The fields that answer to the user's name for them or else to a usual one, best first."""
    if named in fields:
        return [named]
    wanted = [simple_name(named)] if named else usual
    whole = [field for name in wanted for field in fields if simple_name(field) == name]
    nested = [field for field in fields if "." in field and field not in whole]
    return whole + [
        f for name in wanted for f in nested if simple_name(f.rpartition(".")[2]) == name
    ]


def _fields(sample: Sequence[Record]) -> list[str]:
    """Every field's name; those of nested objects as `metadata.title`."""

    def names(record: Record, prefix: str) -> Iterator[str]:
        for name, value in record.items():
            if isinstance(value, dict) and prefix.count(".") < 3:
                yield from names(value, f"{prefix}{name}.")
            else:
                yield f"{prefix}{name}"

    return list(dict.fromkeys(name for record in sample for name in names(record, "")))


def _value(record: Any, field: str | None) -> Any:
    if field is None or not isinstance(record, dict):
        return None
    if field in record:
        return record[field]
    outer, dot, inner = field.partition(".")
    return _value(record.get(outer), inner) if dot else None


def _prose(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bytes):
        return decode(value)
    if isinstance(value, list):  # of paragraphs, or of sections that each have a text
        parts = (part for part in value if not isinstance(part, list))
        return "\n\n".join(filter(None, map(_prose, parts)))
    if isinstance(value, dict):
        known = _by_name(list(value), None, TEXT_NAMES)
        return _prose(value[known[0]]) if known and isinstance(value[known[0]], str) else ""
    return ""


def _label(value: Any) -> str:
    if isinstance(value, list):
        value = value[0] if value else None
    if isinstance(value, bytes):
        return decode(value).strip()
    return "" if value is None or value != value or isinstance(value, dict) else str(value).strip()


def _listed(fields: Sequence[str]) -> str:
    shown = ", ".join(f'"{one_line(field)[:40]}"' for field in fields[:12])
    return (shown + ", …" * (len(fields) > 12)) or "no columns"
