"""The team's progress and agreement, and its open disputes."""

from collections.abc import Callable

from textual.app import ComposeResult
from textual.binding import Binding

from sea_tui.audit import team
from sea_tui.tui.screens.review import progress
from sea_tui.tui.screens.run.decision_lines import signed
from sea_tui.tui.screens.run.header import Header
from sea_tui.tui.screens.run.live_screen import LiveScreen
from sea_tui.tui.screens.run.watch import Watch
from sea_tui.tui.widgets.key_bar import KeyBar
from sea_tui.tui.widgets.lines import safe_line, section, wrap
from sea_tui.tui.widgets.reader import Page, Reader

_LISTED = 50  # disputes

DISPUTES = Binding(
    "exclamation_mark", "disputes", "disputes", id="review.disputes",
    tooltip="Settle the questions on which reviewers disagree",
)  # fmt: skip
TEAM = Binding(
    "M", "team", "team", id="review.team",
    tooltip="Show the team's progress by person, its agreement and its disputes",
)  # fmt: skip


class TeamScreen(LiveScreen):
    DEFAULT_CSS = "TeamScreen Reader { height: 1fr; }"
    HELP_TITLE = "Team"
    HELP = (
        "The valid share is that of all findings, taking the rest to be like those reviewed. κ is "
        "agreement less what chance would give: 0 is chance, and 1 is perfect."
    )
    BINDINGS = [
        DISPUTES,
        Binding("escape,q,M", "dismiss", "back", id="team.back", tooltip="Go back"),
    ]

    def __init__(self, watched: Watch, settle: Callable[[], object]) -> None:
        super().__init__(watched)
        self._settle, self._reader = settle, Reader("Team")

    def compose(self) -> ComposeResult:
        yield from (Header(self.watched), self._reader, KeyBar())

    def offered_keys(self) -> dict[str, str]:
        return {"review.disputes": "settle disputes", "move.down": "scroll", "team.back": "back"}

    def paint(self) -> None:
        self.query_one(Header).redraw()
        self._reader.label(subtitle=self.recorder.said)
        self._reader.show("team", self._page)

    def _page(self, width: int) -> Page:
        lines = progress.of_team(self.watched, width)
        if disputes := team.disputes(self.state):
            lines += section(f"In dispute ({len(disputes):,})", width)
        for result in disputes[:_LISTED]:
            lines += wrap(safe_line(result.draft.stem), width, "· ")
            for each in team.verdicts_on(self.state, result.id):
                lines += wrap(signed(self.state, each, self.watched.who), width, "  ✎ ")
        return Page(lines)

    def action_disputes(self) -> None:
        self.dismiss()
        self._settle()
