"""What the engine does for pictures: the run keeps its own, and each prompt is given one."""

import asyncio
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from sea_tui.audit.events import Pick
from sea_tui.audit.settings import CLOZE, Settings
from sea_tui.audit.values import Draft, Passage, Prompt
from sea_tui.errors import BadInput, BadSetting
from sea_tui.knowledge.base import KnowledgeBase
from sea_tui.knowledge.pictures.labels import read_labels
from sea_tui.questions.pictures.labels import LabelWriter
from sea_tui.questions.pictures.rivals import Rivals
from sea_tui.store import pictures
from sea_tui.store.run import Run
from sea_tui.wording import CAPTIONS_NEED

NO_LABEL = "it has no label, or no other label is certainly wrong for it"


def require_suited(settings: Settings, base: KnowledgeBase) -> None:
    if base.manifest.pictures != settings.questions.pictures:
        held = "pictures" if base.manifest.pictures else "text"
        raise BadInput(f"{base.folder} now holds {held}, and this run did not; start a new audit")
    labels_only = base.manifest.pictures and settings.generator.model == CLOZE
    if labels_only and len(read_labels(base.folder, base.manifest).names) < 2:
        raise no_labels(base.folder)


def no_labels(source: Path) -> BadSetting:
    return BadSetting("generator.model", f"the pictures in {source} need {CAPTIONS_NEED}")


def showing(prompt: Prompt, passage: Passage, run: Run) -> Prompt:
    """The prompt with the passage's picture, if it has one."""
    if passage.picture is None:
        return prompt
    return replace(prompt, pictures=(pictures.load(run.follow(), passage.picture),))


async def keep(picks: Iterable[Pick], base: KnowledgeBase, run: Run) -> None:
    """Before the picks are logged, so that the log never names a picture that the run lacks."""
    for picture in filter(None, (each.passage.picture for each in picks)):
        await asyncio.to_thread(pictures.copy, picture, base.folder, run.follow())


class Labeller:
    """Writes a picture's question without a model."""

    def __init__(self, base: KnowledgeBase) -> None:
        self._base = base
        self._table = read_labels(base.folder, base.manifest)  # now, as an update removes it

    def drafts(self, passage: Passage, seed: str) -> list[Draft]:
        draft = self._writer.write(passage, self._base.vectors([passage])[0], seed)
        return [draft] if draft else []

    @cached_property
    def _writer(self) -> LabelWriter:
        return LabelWriter(Rivals(*self._table))
