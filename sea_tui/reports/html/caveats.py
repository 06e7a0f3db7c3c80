"""What a reader must know before quoting a run's figures."""

from sea_tui.analysis.records import Record
from sea_tui.audit import figures, health
from sea_tui.audit.settings import CLOZE, models_of
from sea_tui.audit.state import RunState
from sea_tui.reports.wording import sentence
from sea_tui.wording import counted

_LIVE = "This run is still going, so its figures will change."
_UNFINISHED = {
    "running": _LIVE,
    "paused": _LIVE,
    "interrupted": "This run was interrupted before it reached its budget.",
    "stopped": "This run was stopped before it reached its budget.",
    "failed": "This run ended on a fault; the figures cover what came before it.",
}
_BLANKS = "The questions are sentences with a blank (cloze), which cannot be rephrased: "
_LABELS = "Each question asks for a picture's label, which is taken to be true; "
_SAME_AGAIN = "each asking repeats the same words."
_REORDERED = "askings differ only in the order of the options."
_WARNINGS = ("letter", "chance", "declining", "picture")
_WIDE = 0.25  # an interval
_MANY_UNSCORED = 0.05


def caveats(state: RunState, summary: Record) -> list[str]:
    tally, settings = state.tally, state.settings
    found = [_UNFINISHED.get(summary["state"], "")]
    if not tally.tested:
        return [each for each in found if each]
    warnings = health.warnings(state)
    found += [_sentence(warnings[kind]) for kind in _WARNINGS if kind in warnings]
    if not settings.retest:
        found += _of_the_sample(summary["control_error"])
    if held := figures.held_misses(state):
        found.append(sentence(held))
    if ungrounded := sum(not each.question.grounded for each in state.findings()):
        found.append(
            f"Ungrounded: {counted(ungrounded, 'finding')} came from the generator's own "
            "knowledge, with no passage to back the key."
        )
    if settings.generator.model == CLOZE and not settings.retest:
        found.append(
            (_LABELS if settings.questions.pictures else _BLANKS)
            + (_SAME_AGAIN if settings.asks_openly else _REORDERED)
        )
    if tally.unscored > _MANY_UNSCORED * (tally.right + tally.wrong + tally.unscored):
        found.append(
            f"{tally.unscored:,} of the replies could not be scored, and count as neither right "
            "nor wrong."
        )
    if tally.outdated:
        aside = counted(tally.outdated, "question")
        found.append(f"Set aside, since the documents no longer hold the evidence: {aside}.")
    if settings.asks_openly and "judge" not in models_of(settings):
        found.append("No judge confirmed the misses; sea's built-in grader read the replies alone.")
    return [each for each in found if each]


def _of_the_sample(control: Record | None) -> list[str]:
    if control is None:
        return [
            "There is no random sample with results, so this run does not say how often the "
            "model is wrong in general."
        ]
    low, high = control["interval"]
    if high - low <= _WIDE:
        return []
    size = counted(control["count"], "question")
    return [f"The random sample is small ({size}), so quote its range too."]


def _sentence(text: str) -> str:
    """A warning from the screen, for a reader who does not know its words."""
    return sentence(text).replace("testee", "model")
