"""Questions on their way into a retest, from a run or from a file."""

import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from sea_tui.audit.result import Result
from sea_tui.audit.settings import Settings
from sea_tui.audit.state import RunState
from sea_tui.audit.values import Draft, Jpeg, Passage, Picture
from sea_tui.plain import plain
from sea_tui.store.pictures import load
from sea_tui.store.run import Run

MISSED = ("finding", "declined")


@dataclass(frozen=True)
class Item:
    id: str
    passage: Passage
    draft: Draft
    grounded: bool = True
    stems: tuple[str, ...] = ()  # its rephrasings

    # What its source made of it, if it has been asked.
    status: str = ""
    approved: bool = False
    rights: tuple[bool, ...] = ()  # for each asking

    @cached_property
    def content(self) -> tuple[str, ...]:
        """What two sources must agree on to have asked the same question."""
        parts = self.passage.title, self.draft.stem, self.draft.answer
        picture = [self.passage.picture.id] if self.passage.picture else []
        return tuple(" ".join(tidy(part).split()) for part in (*parts, *picture))


@dataclass(frozen=True)
class QuestionSet:
    """Rejected questions are among the items, since a baseline must know what it has lost."""

    path: Path
    items: list[Item]
    settings: Settings | None = None  # of a run
    sifted: bool = False  # exported with a filter on how each question fared
    pictures: Mapping[Picture, Jpeg] = field(default_factory=dict)  # of a file; a run has its own

    @property
    def name(self) -> str:
        return self.path.name

    def picture(self, picture: Picture) -> Jpeg:
        return self.pictures.get(picture) or load(self.path, picture)


@dataclass(frozen=True)
class Wanted:
    """Which of a source's questions to ask."""

    known: bool = False
    approved: bool = False
    area: Collection[str] | None = None  # the ids of its findings

    def among(self, source: QuestionSet, baseline: QuestionSet | None = None) -> list[Item]:
        """A run gives its misses, and what a baseline was asked. A file gives all that it holds."""
        items = [each for each in source.items if each.status != "rejected"]
        if source.settings is not None:
            statuses = (*MISSED, "known") if self.known else MISSED
            before = {each.content for each in (baseline.items if baseline else ()) if each.rights}
            items = [each for each in items if each.status in statuses or each.content in before]
        if self.area is not None:
            ids = set(self.area)
            passages = {each.passage.id for each in source.items if each.id in ids}
            items = [each for each in items if each.passage.id in passages]
        return [each for each in items if each.approved or not self.approved]


def tidy(text: str) -> str:
    """The same, whichever system saved it."""
    return unicodedata.normalize("NFC", plain(text)).strip()


def of_run(run: Run) -> QuestionSet:
    state = run.state
    current = (each for each in state.results.values() if not each.question.outdated)
    return QuestionSet(run.folder, [_item(state, each) for each in current], state.settings)


def _item(state: RunState, result: Result) -> Item:
    return Item(
        result.id,
        state.passage_of(result),
        result.draft,
        result.question.grounded,
        result.question.wording.stems,
        result.status,
        result.review == "approved",
        tuple(result.verdict(asking) == "right" for asking in result.askings),
    )
