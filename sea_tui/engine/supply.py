"""How much an audit's documents have to ask, measured without a model and without storing."""

import random
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from sea_tui.audit.settings import CLOZE, Settings
from sea_tui.audit.values import Passage
from sea_tui.engine import pictures
from sea_tui.knowledge.base import KnowledgeBase
from sea_tui.knowledge.documents import Columns, Unreadable
from sea_tui.knowledge.indexing.passages import split
from sea_tui.knowledge.pictures.collection import entries_of
from sea_tui.knowledge.readers import find_files, read_documents
from sea_tui.knowledge.scope import in_scope, scoped
from sea_tui.knowledge.storage.manifest import is_base
from sea_tui.models.estimate import Supply, typical_picture
from sea_tui.questions import cloze
from sea_tui.questions.kinds import KINDS

_SAMPLE = 80  # passages
_MOST_READ = 5_000_000  # bytes of files, and characters of text, that are not indexed yet


def supply_of(settings: Settings) -> Supply | None:
    """None for documents that are many, and not indexed yet."""
    if settings.kb is None:
        return None
    path = Path(settings.kb)
    if settings.questions.pictures:
        return _of_pictures(settings, path)
    if is_base(path):
        with KnowledgeBase.open(path) as base:
            scope = scoped(base, *settings.search.globs)
            sample = scope.sample(_SAMPLE, "supply")
            rate = _yield(settings, sample, lambda each: base.similar(each, cloze.SIMILAR))
            return Supply(len(scope), rate)
    if not (documents := _read(path)):
        return None
    kept = in_scope((each[0] for each in documents), (), *settings.search.globs)
    passages = list({each.id: each for number in kept for each in documents[number]}.values())
    everything = [each for document in documents for each in document]
    places = {each.id: place for place, each in enumerate(everything)}

    def nearby(passage: Passage) -> list[Passage]:
        return everything[max(0, places[passage.id] - cloze.SIMILAR // 2) :][: cloze.SIMILAR + 1]

    sample = random.Random(0).sample(passages, min(_SAMPLE, len(passages)))
    return Supply(len(passages), _yield(settings, sample, nearby))


def _of_pictures(settings: Settings, path: Path) -> Supply:
    if is_base(path):
        with KnowledgeBase.open(path) as base:
            pictures.require_suited(settings, base)
            scope = scoped(base, *settings.search.globs)
            count, sample = len(scope), scope.sample(_SAMPLE, "supply")
    else:
        found = [each.passage() for each in entries_of(path, Columns(), lambda _: None)]
        if settings.generator.model == CLOZE and len({each.label for each in found} - {""}) < 2:
            raise pictures.no_labels(path)
        sample = [found[number] for number in in_scope(found, (), *settings.search.globs)]
        count = len(sample)
    questions: float = settings.search.questions
    if settings.generator.model == CLOZE:
        questions = sum(bool(each.label) for each in sample) / max(1, len(sample))
    return Supply(count, questions, typical_picture(sample))


def _yield(
    settings: Settings, sample: Sequence[Passage], similar: Callable[[Passage], list[Passage]]
) -> float:
    """Questions a passage. An LLM is taken to write as many as it is asked for."""
    wanted, kind = settings.search.questions, KINDS[settings.questions.ask]
    if settings.generator.model != CLOZE:
        return wanted
    return sum(len(kind.cloze(each, similar(each), wanted, "")) for each in sample) / len(sample)


def _read(source: Path) -> list[list[Passage]] | None:
    """Each document's passages, as indexing would make them."""
    files, _ = find_files([source])
    if sum(file.stat().st_size for file in files) > _MOST_READ:
        return None
    documents, size = [], 0
    for file in files:
        within = file.relative_to(source).as_posix() if source.is_dir() else ""
        with suppress(Unreadable):
            for document in read_documents(file, Columns(), lambda _: None, None, within):
                passages = split(document).passages
                documents += [passages] * bool(passages)
                if (size := size + sum(len(each.text) for each in passages)) > _MOST_READ:
                    return None
    return documents
