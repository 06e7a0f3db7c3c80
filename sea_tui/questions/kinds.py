"""The registry of the kinds of question."""

from sea_tui.audit.settings import Settings
from sea_tui.audit.values import Ask, Draft, Passage
from sea_tui.questions.choice.kind import Choice
from sea_tui.questions.kind import Kind
from sea_tui.questions.open.kind import FreeResponse, Open
from sea_tui.questions.pictures.kind import Pictured

KINDS: dict[Ask, Kind] = {"choice": Choice(), "open": Open()}


def kind_for(ask: Ask, passage: Passage) -> Kind:
    """How a question on the passage is written and asked."""
    return _on(passage, KINDS[ask])


def kind_of(passage: Passage, draft: Draft, settings: Settings) -> Kind:
    """How a run treats a question. A free-response retest takes its options away."""
    if draft.choices and settings.retest and settings.retest.mode == "free-response":
        return _on(passage, FreeResponse())
    return kind_for(draft.ask, passage)


def _on(passage: Passage, kind: Kind) -> Kind:
    return Pictured(kind) if passage.picture else kind
