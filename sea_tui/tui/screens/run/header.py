"""The top line: what is being audited, and whether it is running."""

from pathlib import Path

from textual.content import Content

from sea_tui.audit.figures import not_reached
from sea_tui.tui.screens.run.watch import Watch
from sea_tui.tui.widgets.canvas import Canvas
from sea_tui.tui.widgets.lines import BAD, GOOD, HEADING, MUTED, WARNING, safe_line, spread

MARKS = {
    "running": ("●", GOOD),
    "paused": ("‖", WARNING),
    "finished": ("■", GOOD),
    "partial": ("◪", WARNING),
    "stopped": ("■", ""),
    "failed": ("✗", BAD),
    "interrupted": ("!", BAD),
    "unreadable": ("?", BAD),
}


class Header(Canvas):
    DEFAULT_CSS = "Header { dock: top; height: 1; padding: 0 1; background: $panel; }"

    def __init__(self, watched: Watch) -> None:
        super().__init__()
        self._watched = watched

    def draw(self, width: int, height: int) -> list[Content]:
        watch = self._watched
        state, settings = watch.state, watch.state.settings
        testee = settings.testee.model.partition(":")[2].rpartition("/")[2]
        if settings.retest:
            source, method = Path(settings.retest.of).name, f"{settings.retest.mode} retest"
        else:
            source = Path(settings.kb).name if settings.kb else "Python docs"
            method = settings.search.strategy
        left = Content.styled("sea", HEADING) + " " + safe_line(f"· {source} → {testee} · {method}")
        word: str = "unreadable" if watch.trouble else watch.condition
        if word in ("finished", "stopped", "interrupted") and not_reached(state):
            word = "partial"
        mark, style = MARKS[word]
        right = Content.styled(f"{mark} {word}", f"bold {style}".strip())
        if watch.run.read_only:
            right = Content.styled("read-only  ", WARNING) + right
        if state.step and not settings.retest:
            right = right.append_text(f"  step {state.step}", MUTED)
        return [spread(left, right, width)]
