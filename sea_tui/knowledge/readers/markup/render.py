"""Walks a tree as a reader sees it, and writes down its blocks.

Readers say more with attributes. `data-place` is how an origin leads to an element.
`data-label` goes before its first paragraph and `data-tab` before each. `data-lost` leaves it out
for the reason given. `data-ends-section` is a heading without words, as on an untitled slide.
"""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from xml.etree.ElementTree import Element

from sea_tui.knowledge.documents import GAP, Block, BlockKind, Document
from sea_tui.knowledge.paragraphs import clean_line, paragraphs, wrap_gap
from sea_tui.knowledge.readers.markup import notation, widgets
from sea_tui.knowledge.readers.markup.code import fenced, inline_code, language_of
from sea_tui.knowledge.readers.markup.equations import from_mathml, local_name
from sea_tui.knowledge.readers.markup.styles import Style, Styles, shift_of, takes_no_room
from sea_tui.knowledge.readers.markup.tables import Cell, table_blocks
from sea_tui.knowledge.readers.markup.tree import COMMENT, classes, text_of

UNSEEN = "hidden or struck out"

_HEADINGS = {f"h{level}": level for level in range(1, 10)}
_BLOCKS = {
    *("p", "div", "body", "ul", "ol", "dl", "dd", "blockquote", "section", "article", "header"),
    *("footer", "aside", "main", "nav", "figure", "figcaption", "details", "summary", "address"),
    *("hr", "center", "form", "fieldset", "legend", "caption", "tr", "td", "th", "label", "button"),
}
_NO_TEXT = {"title", "script", "style", "svg", "rt", "rp", "rtc", "select", "iframe", "textarea"}
_UNSEEN_TAGS = {"s", "strike", "del", "template", "noscript", "dialog"}
_INLINE_CODE = {"code", "tt", "kbd", "samp"}
_LINE_BREAK = re.compile(r"(?<![ \t])[ \t]*\n\s*")
_LONGEST_LABEL = 100


class Rendering:
    def __init__(self, root: Element) -> None:
        self.blocks: list[Block] = []
        self.lost: Counter[str] = Counter()
        self._styles = Styles(root)
        self._line: list[str] = []
        self._kind: BlockKind = "prose"
        self._label = self._tab = self._place = self._anchor = ""
        self._fixed_place = self._in_code = False
        widgets.prepare(root)
        self._walk(root)
        self._flush()

    def document(self, title: str, origin: str, category: str = "") -> Document:
        text = "\n\n".join(block.text for block in self.blocks if block.text)
        return Document(title, text, category, origin, (), tuple(self.blocks), dict(+self.lost))

    def title(self) -> str:
        """The first main heading, or a heading of any level that opens the text."""
        found = (b for n, b in enumerate(self.blocks) if b.level == 1 or (b.level and not n))
        return next((block.text.replace("`", "") for block in found), "")

    def _walk(self, element: Element) -> None:
        tag = element.tag
        style = self._styles.of(element)
        if tag == COMMENT:
            if not (comment := element.get("text", "").strip()).startswith(("wp:", "/wp:", "[")):
                self.lost[UNSEEN] += len(comment)
        elif (reason := element.get("data-lost")) is not None:
            self.lost[reason] += len(text_of(element)) if reason else 0
        elif tag in _UNSEEN_TAGS or (
            (style or element.attrib) and self._styles.is_unseen(element, style)
        ):
            self.lost[UNSEEN] += len(text_of(element))
        elif tag not in _NO_TEXT:
            if place := element.get("data-place"):
                self._flush()
                self._place, self._fixed_place = place, True
            self._draw(element, style)

    def _draw(self, element: Element, style: Style) -> None:
        tag, shift = element.tag, shift_of(element, style)
        font = (element.get("face") or style.get("font-family", "")).split(",")[0].strip("'\" ")
        if local_name(element) == "math":
            self._line.append(from_mathml(element))
        elif "data-ends-section" in element.attrib:
            self._flush()
            self._emit("", "heading", 1)
        elif tag == "br":
            self._line.append("\n")
        elif shift == "super":
            self._line.append(notation.raised(self._words(element)))
        elif shift == "sub":
            self._line.append(notation.lowered(self._words(element)))
        elif font and notation.is_symbol_font(font):
            self._line.append(notation.in_font(self._words(element), font))
        elif self._in_code:
            self._children(element)
            self._line.append("\n" * (tag in ("div", "p") and self._line[-1:] != ["\n"]))
        elif tag in _INLINE_CODE:
            self._line.append(inline_code(self._words(element)))
        elif tag == "pre":
            self._code(element)
        elif tag in _HEADINGS:
            self._heading(element)
        elif tag == "table":
            self._table(element)
        elif tag == "dt":
            self._flush()
            self._emit_label()
            self._label = self._words(element).strip()
        elif tag in _BLOCKS or tag == "li":
            self._block(element)
        else:
            self._children(element)

    def _children(self, element: Element) -> None:
        self._write(element.text)
        for child in element:
            self._walk(child)
            self._write(child.tail)

    def _write(self, text: str | None) -> None:
        if text and "\n" in text and not self._in_code:
            lines = _LINE_BREAK.split(text)
            text = lines[0] + "".join(wrap_gap(*pair) + pair[1] for pair in pairwise(lines))
        if text:
            self._line.append(text)

    def _block(self, element: Element) -> None:
        self._flush()
        kind, tab = self._kind, self._tab
        if element.tag == "li":
            self._kind = "item"
        if element.tag == "section" or "section" in classes(element):
            self._anchor = element.get("id", "")
        if label := element.get("data-label"):
            self._label = f"{self._label}: {label}" if self._label else label
        if name := clean_line(element.get("data-tab", ""))[:_LONGEST_LABEL]:
            self._emit_label()
            self._tab = f"{tab}{name}: "
        if number := element.get("data-number"):
            self._label = f"{self._label} {number}.".strip()
        self._children(element)
        self._flush()
        if number and self._label == f"{number}.":
            self._label = ""
        if label or element.tag == "dl":
            self._emit_label()
        self._kind, self._tab = kind, tab

    def _flush(self) -> None:
        line, self._line = "".join(self._line), []
        for text in paragraphs(line) if line and not line.isspace() else ():
            if text := notation.with_gaps(text):
                label, self._label = clean_line(self._label), ""
                if label and not label.endswith((".", ":", "?", "!")):
                    label += ":"
                self._emit(self._tab + f"{label} {text}".lstrip(), self._kind)

    def _emit_label(self, with_tab: bool = False) -> None:
        """Puts a label on a line of its own, as what follows cannot carry it."""
        label, self._label = clean_line(self._label), ""
        named = bool(self.blocks) and self.blocks[-1].text.startswith(self._tab)
        if label or (with_tab and self._tab and not named):
            text = (self._tab + label).strip()
            self._emit(text if text.endswith((".", ":", "?", "!")) else f"{text}:", "prose")

    def _emit(self, text: str, kind: BlockKind, level: int = 0) -> None:
        self.blocks.append(Block(text, kind, level, self._place))

    @contextmanager
    def _aside(self) -> Iterator[None]:
        """Collects what is drawn apart from the text so far."""
        saved = self.blocks, self._line, self._label, self._tab, self._place
        self.blocks, self._line, self._label, self._tab = [], [], "", ""
        yield
        self.blocks, self._line, self._label, self._tab, self._place = saved

    def _words(self, element: Element) -> str:
        """All that `element` shows, on one line."""
        with self._aside():
            self._children(element)
            if not self.blocks:
                return "".join(self._line).replace("\n", " ")
            self._flush()
            texts = [
                inline_code(" ".join(b.text.split("\n")[1:-1])) if b.kind == "code" else b.text
                for b in self.blocks
            ]
            parts = (
                f"{a}," if b.kind == "item" and a[-1].isalnum() else a
                for a, b in zip(texts, self.blocks[1:], strict=False)
            )
            return " ".join([*parts, texts[-1]])

    def _code(self, element: Element) -> None:
        self._flush()
        with self._aside():
            self._in_code = True
            self._children(element)
            self._in_code, code = False, "".join(self._line)
        if text := fenced(code, language_of(element)):
            self._emit_label(with_tab=True)
            self._emit(text, "code")

    def _heading(self, element: Element) -> None:
        self._flush()
        self._emit_label()
        if not (text := clean_line(notation.with_gaps(self._words(element)).strip(f"{GAP} "))):
            return
        named = (e.get("id") or (e.get("name") if e.tag == "a" else "") for e in element.iter())
        anchor, self._anchor = next(filter(None, named), self._anchor), ""
        if not self._fixed_place:
            anchor = "%20".join(clean_line(anchor).replace("#", "%23").split())[:200]
            self._place = f"#{anchor}" if anchor else f", section {text[:_LONGEST_LABEL]}"
        self._emit(text, "heading", _HEADINGS[element.tag])

    def _table(self, table: Element) -> None:
        rows = list(self._rows(table, False))
        if widgets.is_layout(table, [cells for cells, _ in rows]):
            self._block(table)
            return
        self._flush()
        for stray in table:  # the caption, and whatever else stands outside the rows
            if stray.tag not in ("thead", "tbody", "tfoot", "tr", "form"):
                self._walk(stray)
        self._flush()
        self._emit_label()
        cells = [[self._cell(cell, head) for cell in row] for row, head in rows]
        for block in table_blocks(cells):
            self._emit(self._tab + block.text, block.kind)

    def _rows(self, parent: Element, in_head: bool) -> Iterator[tuple[list[Element], bool]]:
        for child in sorted(parent, key=lambda part: part.tag == "tfoot"):
            if child.tag not in ("thead", "tbody", "tfoot", "tr", "form"):
                continue
            if child.get("data-lost") or self._styles.is_unseen(child, self._styles.of(child)):
                self.lost[child.get("data-lost", UNSEEN)] += len(text_of(child))
                yield [], in_head  # it still counts toward the cells that span it
            elif child.tag == "tr":
                cells = [cell for cell in child if cell.tag in ("td", "th")]
                gone = {cell for cell in cells if takes_no_room(cell, self._styles.of(cell))}
                self.lost[UNSEEN] += sum(len(text_of(cell)) for cell in gone)
                yield [cell for cell in cells if cell not in gone], in_head
            else:
                yield from self._rows(child, child.tag == "thead")

    def _cell(self, cell: Element, in_head: bool) -> Cell:
        if self._styles.is_unseen(cell, self._styles.of(cell)):
            self.lost[UNSEEN] += len(text_of(cell))
            text = ""
        else:
            text = notation.with_gaps(clean_line(self._words(cell)))
        strong = (e for e in cell.iter() if e.tag in ("b", "strong") or self._is_bold(e))
        bold = bool(text) and sum(len(text_of(e)) for e in strong) >= 0.9 * len(text_of(cell))
        across, down = (widgets.span(cell, name) for name in ("colspan", "rowspan"))
        return Cell(text, across, down, in_head or cell.tag == "th", bold)

    def _is_bold(self, element: Element) -> bool:
        return self._styles.of(element).get("font-weight") in ("bold", "600", "700")
