"""The panel screen: the testees as they go, above what sets them apart and what they share."""

import asyncio
from functools import partial

from textual import events, on, work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.screen import Screen

from sea_tui.api.apart import Apart
from sea_tui.api.panel_looks import looks
from sea_tui.errors import SeaError
from sea_tui.plain import one_line
from sea_tui.store.run import Run
from sea_tui.tui.screens.panel import figures, testees
from sea_tui.tui.screens.panel.figures import Figures
from sea_tui.tui.screens.panel.steering import Steering
from sea_tui.tui.screens.panel.testees import Testees
from sea_tui.tui.screens.panel.view import PanelView
from sea_tui.tui.screens.review import queue
from sea_tui.tui.screens.review.screen import ReviewScreen
from sea_tui.tui.screens.run.watch import Watch
from sea_tui.tui.shell.messages import Leave, open_run, tell
from sea_tui.tui.widgets.canvas import Drawing
from sea_tui.tui.widgets.key_bar import KeyBar
from sea_tui.tui.widgets.prompts import put

_TWO_PANES = 156  # columns


class PanelScreen(Screen[None]):
    DEFAULT_CSS = """
    PanelScreen #top { dock: top; height: 1; padding: 0 1; background: $panel; }
    PanelScreen #testees { max-height: 50%; }
    PanelScreen #headings { height: 1; }
    PanelScreen Testees, PanelScreen #below { height: 1fr; }
    PanelScreen #figures { width: 3fr; height: 1fr; }
    PanelScreen #doubts { width: 2fr; height: 1fr; display: none; }
    PanelScreen.-wide #doubts { display: block; }
    """
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (_TWO_PANES, "-wide")]
    AUTO_FOCUS = "Testees"
    HELP_TITLE = "Panel"
    HELP = """\
Each testee has an ordinary run, and an even share of the budget. Its cost is its own calls and \
its part of the shared questions. With more than four testees, the differences shown are those \
of the one under the cursor. Ranges are 95% intervals for one look: judge a difference when the \
panel has ended, and not at the moment that it first clears the noise."""
    BINDINGS = [
        Binding("enter", "open", "open", id="panel.open", tooltip="Open this testee's audit"),
        Binding("right,l", "jump(1)", "section", id="panel.next_section",
                tooltip="Go to the next section of the figures"),
        Binding("left,h", "jump(-1)", "section", id="panel.last_section",
                tooltip="Go to the section before"),
        Binding("tab", "app.focus_next", "pane", id="move.next_pane",
                tooltip="Go to the next pane"),
        Binding("v", "review", "review", id="panel.review",
                tooltip="Review the doubtful keys, for all the testees at once"),
        Binding("space", "steer('pause')", "pause", id="panel.pause",
                tooltip="Pause or resume the whole panel"),
        Binding("b", "steer('budget')", "budget", id="panel.budget",
                tooltip="Change the total budget"),
        Binding("Q", "steer('stop')", "stop", id="panel.stop", tooltip="Stop the whole panel"),
        Binding("H", "report", "report", id="panel.report",
                tooltip="Write the report: one HTML file on the panel and each testee"),
        Binding("q", "leave", "leave", id="panel.leave",
                tooltip="Leave: detach from the panel, or stop it"),
    ]  # fmt: skip

    def __init__(
        self, view: PanelView, *, low_bandwidth: bool = False, resume: bool = False
    ) -> None:
        super().__init__()
        self.view, self._low_bandwidth = view, low_bandwidth
        self.steering = Steering(view, self, self._say)
        self._resume_when_read = resume
        self._looks = Apart(looks, view.folder)
        self._looking, self._said = False, ""
        self._top = Drawing(lambda width, _: [testees.top_line(view, width)], id="top")
        self._list = Testees(view)
        self._list.moved = self._paint
        headings = Drawing(lambda width, _: [testees.headings(width)], id="headings")
        self._pane = Vertical(headings, self._list, id="testees", classes="pane")
        self._pane.styles.height = len(view.names) + 3
        self._figures = Figures(view, lambda: self._list.selected, id="figures")
        self._doubts = Figures(view, lambda: None, id="doubts")
        self._keys, self._labels = KeyBar(), ("", "")

    def compose(self) -> ComposeResult:
        yield self._top
        yield self._pane
        yield Horizontal(self._figures, self._doubts, id="below")
        yield self._keys

    def on_mount(self) -> None:
        self.set_interval(1.0 if self._low_bandwidth else 0.5, self.tick)

    def on_screen_resume(self) -> None:
        self.tick()

    def on_resize(self) -> None:
        self._paint()

    async def on_unmount(self) -> None:
        await self._looks.aclose()

    def tick(self) -> None:
        if self.is_current and not self._looking and not self.view.trouble:
            self._looking = True
            self._look()

    @work
    async def _look(self) -> None:
        view = self.view
        before = view.runs, view.workings
        try:
            view.take(await self._looks.next())
        except (SeaError, OSError) as error:
            view.trouble = f"{error}. This screen no longer follows the panel; attach again."
        self._looking = False
        if not self.is_running:  # it was left meanwhile
            return
        if view.trouble or before != (view.runs, view.workings):
            self._paint()
        if self._resume_when_read and not view.trouble:
            self._resume_when_read = False
            if not view.alive:
                self.steering.pause()

    def _say(self, text: str) -> None:
        self._said = text
        self._paint()

    def _paint(self) -> None:
        view, wide = self.view, self.app.size.width >= _TWO_PANES
        run = view.runs.get(self._list.selected or "")
        title = f"Testees · {view.spending()}" if view.readable else "Testees"
        labels = title, one_line(self._said or (testees.doing(run) if run else ""))[:300]
        if labels != self._labels:  # writing in the border repaints the whole pane
            self._labels = labels
            self._pane.border_title, self._pane.border_subtitle = map(Content, labels)
        self._top.redraw()
        self._list.redraw()
        self._figures.update(figures.FIGURES + figures.DOUBTS * (not wide))
        self._doubts.update(figures.DOUBTS * wide)
        self._keys.redraw()

    def offered_keys(self) -> dict[str, str]:
        view, keys = self.view, {"panel.open": "open", "panel.next_section": "more"}
        if any(view.doubts.values()):
            keys["panel.review"] = "review keys"
        if view.condition != "finished":
            keys["panel.pause"] = "pause" if view.condition == "running" else "resume"
        if not view.alive:
            keys["panel.report"] = "report"
        later = {"panel.budget": "budget", "panel.report": "report"}
        later |= {"panel.stop": "stop"} if view.alive else {}
        later |= {"move.next_pane": "pane", "app.palette": "commands"}
        return keys | later | {"panel.leave": "leave"}

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not (action == "steer" and self.view.read_only)

    def on_key(self, event: events.Key) -> None:
        bound = self._bindings.key_to_bindings.get(event.key, ())
        if self.view.read_only and any(each.action.startswith("steer") for each in bound):
            tell(self, "This screen is read-only; attach without --read-only to change the panel.")

    def action_steer(self, what: str) -> None:
        if self.view.readable and not self.view.trouble:
            getattr(self.steering, what)()

    def action_leave(self) -> None:
        self.steering.ask_to_leave(partial(self.app.post_message, Leave()))

    def action_jump(self, by: int) -> None:
        (self._doubts if self._doubts.has_focus else self._figures).jump(by)

    @on(Testees.Chosen)
    def action_open(self) -> None:
        open_run(self, self.view.folder / (self._list.selected or ""))

    @work(exclusive=True, group="review")
    async def action_review(self) -> None:
        """In the run that holds most of them. A verdict there reaches the other runs."""
        view = self.view
        if not any(view.doubts.values()):
            return tell(self, "No doubtful key waits for your verdict.")
        folder = view.folder / max(view.doubts, key=view.doubts.__getitem__)
        try:
            run = await asyncio.to_thread(Run, folder, read_only=view.read_only)
        except (SeaError, OSError) as error:
            return tell(self, str(error), "error")
        watch = Watch(run, low_bandwidth=self._low_bandwidth)
        self.app.push_screen(ReviewScreen(watch, queue.doubtful(watch), closes=True))

    def action_report(self) -> None:
        from sea_tui.tui.screens.results.files import PanelReportDialog

        put(self, PanelReportDialog(self.view.folder), partial(tell, self))
