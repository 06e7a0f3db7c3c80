"""The registry of the kinds of question."""

from sea_tui.audit.settings import Settings
from sea_tui.audit.values import Ask, Draft
from sea_tui.questions.choice.kind import Choice
from sea_tui.questions.kind import Kind
from sea_tui.questions.open.kind import FreeResponse, Open

KINDS: dict[Ask, Kind] = {"choice": Choice(), "open": Open()}


def kind_of(draft: Draft, settings: Settings) -> Kind:
    """How a run treats a question. A free-response retest takes its options away."""
    if draft.choices and settings.retest and settings.retest.mode == "free-response":
        return FreeResponse()
    return KINDS[draft.ask]
