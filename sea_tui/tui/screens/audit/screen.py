"""The audit screen: the budget, the error DAG, the stream of questions, and the detail."""

import asyncio
import gc
import time
from functools import partial

from textual import events, work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container
from textual.widget import Widget
from textual.widgets import Input

from sea_tui.audit.events import Decided
from sea_tui.audit.leads.view import Lead
from sea_tui.audit.result import Result
from sea_tui.tui.screens.audit import passage_lines, steering
from sea_tui.tui.screens.audit.area_list import AreaList
from sea_tui.tui.screens.audit.budget_pane import BudgetPane
from sea_tui.tui.screens.audit.chart import Chart
from sea_tui.tui.screens.audit.dag_tree import DagTree
from sea_tui.tui.screens.audit.detail import Detail
from sea_tui.tui.screens.audit.digest import Digest
from sea_tui.tui.screens.audit.feed import Filter
from sea_tui.tui.screens.audit.narrowing import Narrowing
from sea_tui.tui.screens.audit.stream import Stream
from sea_tui.tui.screens.results import menu
from sea_tui.tui.screens.review import queue
from sea_tui.tui.screens.review.screen import ReviewScreen
from sea_tui.tui.screens.review.team_screen import DISPUTES, TEAM, TeamScreen
from sea_tui.tui.screens.run import judging
from sea_tui.tui.screens.run.condition import tests_leads
from sea_tui.tui.screens.run.header import Header
from sea_tui.tui.screens.run.live_screen import UNDO, WIDE, LiveScreen
from sea_tui.tui.screens.run.watch import Watch
from sea_tui.tui.shell.keymap import key_for
from sea_tui.tui.shell.messages import Leave, OpenRun, open_panel_of
from sea_tui.tui.widgets.key_bar import KeyBar
from sea_tui.tui.widgets.prompts import TYPING_PAUSE, Field


class AuditScreen(LiveScreen):
    DEFAULT_CSS = """
    AuditScreen #panes { height: 1fr; min-height: 6; layout: horizontal; }
    AuditScreen.-narrow Stream { dock: top; height: 55%; }
    AuditScreen DagTree { width: 36%; height: 1fr; }
    AuditScreen DagTree:focus { width: 46%; }
    AuditScreen Detail { width: 1fr; height: 1fr; }
    AuditScreen Chart, AuditScreen AreaList { display: none; }
    AuditScreen.-wide #panes { layout: grid; grid-size: 3 2; }
    AuditScreen.-wide #panes > .pane { width: 1fr; height: 1fr; }
    AuditScreen.-wide Stream, AuditScreen.-wide Detail { column-span: 2; }
    AuditScreen.-wide Chart, AuditScreen.-wide.-surveyed AreaList { display: block; }
    AuditScreen.-wide.-surveyed Chart { display: none; }
    AuditScreen #panes > .pane.-maximized { width: 100%; height: 1fr; }
    AuditScreen #find { dock: bottom; display: none; }
    """
    ALLOW_IN_MAXIMIZED_VIEW = "KeyBar, Header, #find"
    ESCAPE_TO_MINIMIZE = False
    AUTO_FOCUS = "Stream"
    HELP_TITLE = "Audit"
    BINDINGS = [
        *judging.BINDINGS,
        UNDO,  # here, so that the help lists the most used first
        *steering.BINDINGS,
        Binding("v", "review", "review", id="audit.review",
                tooltip="Review what the filter shows, or else what waits, or else the findings"),
        Binding("V", "spot_check", "spot check", id="audit.spot_check",
                tooltip="Spot-check a random sample of the questions"),
        DISPUTES,
        TEAM,
        Binding("slash", "find", "find", id="audit.find", tooltip="Filter the questions by text"),
        Binding("f", "filter", "filter", id="audit.filter",
                tooltip="Filter the questions by verdict"),
        Binding("escape", "clear", "clear", id="audit.clear",
                tooltip="Clear the filters, and follow the stream"),
        Binding("d", "locate", "in DAG", id="audit.locate",
                tooltip="Show the question's passage in the DAG"),
        Binding("tab", "app.focus_next", "pane", id="move.next_pane",
                tooltip="Go to the next pane"),
        Binding("z", "zoom", "zoom", id="audit.zoom",
                tooltip="Zoom the pane to the whole screen, or back"),
        Binding("c", "figures", "chart", id="audit.figures",
                tooltip="Chart findings against cost, with every figure, warning and decision"),
        Binding("o", "results", "results", id="audit.results",
                tooltip="Open the results: weak areas, retest, compare, report and export"),
        *menu.BINDINGS,
        Binding("B", "panel", "panel", id="audit.panel",
                tooltip="Show this run's panel: all its testees side by side"),
    ]  # fmt: skip
    WRITES = {"undo", "judge", "steer", "spot_check"}

    def __init__(self, watched: Watch, *, over_panel: bool = False) -> None:
        super().__init__(watched)
        self._over_panel = over_panel  # then leaving only goes back to it
        watched.take_changes()
        self.judging = judging.Judging(self.recorder, self)
        self.steering = steering.Steering(self.recorder, self.take_passage)
        self.digest = Digest(self.state)
        self._awaited = ""  # as last painted
        self.header, self.budget = Header(watched), BudgetPane(watched, self.digest)
        self.dag_tree, self.stream = DagTree(watched), Stream(watched)
        self.detail, self.chart = Detail(watched), Chart(self.digest)
        self.areas = AreaList(self.state, self.digest)
        self.areas.can_focus = False  # a double click or a key opens them in full
        self.finder = Field(placeholder="words to find; enter keeps them, esc clears", id="find")
        self.narrowing = Narrowing(self.state, self.stream, self.dag_tree, self.finder)
        self.stream.moved = self.dag_tree.moved = self._paint_detail
        self._on_tree = False  # whether the detail is of the tree's selection

    def compose(self) -> ComposeResult:
        yield self.header
        yield self.budget
        yield Container(self.dag_tree, self.stream, self.detail, self.chart, self.areas, id="panes")
        yield KeyBar()
        yield self.finder

    @property
    def focus_chain(self) -> list[Widget]:
        """Tab goes the same way round, however the panes are laid out."""
        return sorted(super().focus_chain, key=self.walk_children(Widget).index)

    def on_mount(self) -> None:
        self.call_after_refresh(self._load_dag)

    def on_screen_resume(self) -> None:
        self.stream.linger()  # a command from the palette is meant for what was on show

    def on_unmount(self) -> None:
        self.watched.close()

    @work
    async def _load_dag(self) -> None:
        await self.watched.load_dag()
        if not self.app.is_headless:
            gc.freeze()  # sweeping a long run's records would stall a frame now and then
        self.show()

    def outdated(self) -> bool:
        until = self.state.activity and self.state.activity.until
        counting = not self.state.tally.tested or (until or 0) > time.time() - 2
        counting |= self.state.shipping.awaited(time.time()) != self._awaited
        return self.digest.stale or (self.watched.condition == "running" and counting)

    def paint(self) -> None:
        self._awaited = self.state.shipping.awaited(time.time())
        changes = self.watched.take_changes()
        self.digest.update()
        self.header.redraw()
        self.budget.update()
        self.dag_tree.update(changes.passages)
        self.stream.update(changes.questions)
        self.chart.redraw()
        self.set_class(tests_leads(self.state), "-surveyed")
        self.areas.update()
        if lead := self.digest.leads.get(self.stream.filter.area):
            self.narrowing.keep_up_with(lead)
        self._paint_detail()

    def _paint_detail(self) -> None:
        said, in_stream = self.recorder.said, self.app.size.width < WIDE  # whichever is wider
        in_stream = self.maximized is self.stream if self.maximized else in_stream
        self.stream.say(said * in_stream)
        self.detail.label(subtitle=said * (not in_stream))
        if self._on_tree and (node := self.dag_tree.node):
            self.detail.show_node(node)
        elif self._on_tree and self.dag_tree.rows:
            self.detail.show_text("These passages came from no source, and are none themselves.")
        elif self.stream.selected:
            passing = self.stream.following and self.watched.alive
            self.detail.show_question(self.state.results[self.stream.selected], passing=passing)
        elif self.watched.condition == "running" and not self.state.tally.tested:
            self.detail.show_progress()
        else:
            self.detail.show_text("The selected question or passage is shown here.")

    def offered_keys(self) -> dict[str, str]:
        if self._on_tree:
            keys = {"audit.prune": "prune", "audit.restore": "restore", "audit.pin": "pin"}
            later = {"audit.steer": "topic", "audit.prune_branch": "prune branch"}
            later |= {"tree.open": "questions", "tree.links": "other parents"}
        else:
            keys = {"question.approve": "approve", "question.reject": "reject"}
            reviewing = self.state.pending or self.stream.terms()
            keys |= {"audit.review": "review"} if reviewing else {"audit.prune": "prune"}
            later = {"audit.find": "find", "audit.review": "review", "audit.filter": "filter"}
            later |= {"stream.open": "open", "audit.steer": "topic"}
        if self.stream.filter != Filter() or self.maximized:
            back = self.maximized or self.stream.filter.area
            keys = {"audit.clear": "back" if back else "clear"} | keys
        keys["run.undo"] = "undo"
        if not self._over_panel:
            keys["audit.panel"] = "panel"
        if self.digest.standings["disputed"]:
            keys["review.disputes"] = "disputes"
        if tests_leads(self.state):
            keys["results.areas"] = "areas"
        if self.watched.condition == "finished":
            keys["audit.results"] = "results"
            later = {"audit.review": "review"} | later
        else:
            keys["audit.pause"] = "pause" if self.watched.condition == "running" else "resume"
        rest = {"audit.figures": "chart", "audit.budget": "budget", "audit.results": "results"}
        rest["review.team"] = "team"
        leave = "to panel" if self._over_panel else "leave"
        return keys | later | rest | {"app.palette": "commands", "audit.leave": leave}

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "panel":
            return bool(self.state.settings.panel)
        return super().check_action(action, parameters)

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if event.widget is self.detail:
            self.stream.hold()  # the person is reading
        elif event.widget is not self.finder:
            self._on_tree = event.widget is self.dag_tree
        self.finder.display = event.widget is self.finder
        self.show()

    def on_key(self, event: events.Key) -> None:
        self.digest.give_way()

    def take_question(self) -> Result | None:
        if self._on_tree or not self.stream.selected:
            self.recorder.say(
                f"Select a question first; {key_for(self, 'move.next_pane')} changes pane"
            )
            return None
        self.stream.hold()
        return self.state.results[self.stream.selected]

    def take_passage(self) -> str | None:
        if not self._on_tree:
            question = self.take_question()
            return question.passage if question else None
        if not (node := self.dag_tree.node):
            self.recorder.say("Select a passage first")
        return node.id if node else None

    def verdict_flags(self, question: Result) -> dict[str, bool]:
        return {}

    def move_on(self) -> None:
        if not self._on_tree:
            self.stream.action_step(1)

    def undone(self, decision: Decided) -> None:
        for target in decision.targets[:1]:
            if target in self.state.results:
                self.stream.select(target)
            elif self._on_tree:
                self.dag_tree.select(target)

    def action_judge(self, what: str, *how: object) -> None:
        getattr(self.judging, what)(*how)

    def action_steer(self, what: str, *how: object) -> None:
        getattr(self.steering, what)(*how)

    def action_leave(self) -> None:
        leave = partial(self.app.post_message, Leave())
        if self._over_panel:
            leave()
        else:
            self.steering.ask_to_leave(leave)

    def action_panel(self) -> None:
        open_panel_of(self, self.watched.run.folder)

    def action_copy(self) -> None:
        if self._on_tree and (node := self.dag_tree.node):
            self.app.copy_to_clipboard(passage_lines.as_text(node))
            self.recorder.say("Copied the passage")
        else:
            self.judging.copy()

    def action_review(self) -> None:
        watch, pool, terms = self.watched, self.stream.feed.pool(), self.stream.terms()
        if self.stream.filter.verdict == "disputed":
            self._review(queue.disputes(watch, pool))
        else:
            self._review(queue.of(watch, " ".join(terms), pool) if terms else queue.waiting(watch))

    def action_spot_check(self) -> None:
        self._review(queue.sample(self.watched))

    def action_disputes(self) -> None:
        self._review(queue.disputes(self.watched))

    def _review(self, questions: queue.Queue) -> None:
        self.app.push_screen(ReviewScreen(self.watched, questions))

    def action_team(self) -> None:
        self.app.push_screen(TeamScreen(self.watched, self.action_disputes))

    def on_stream_opened(self) -> None:
        if result := self.take_question():
            listed = queue.listed(self.watched, self.stream.rows, result.id)
            screen = ReviewScreen(self.watched, listed)
            self.app.push_screen(screen, lambda _: self.stream.select(listed.last_seen))

    def on_dag_tree_opened(self) -> None:
        self.narrowing.to_passage()
        self.minimize()
        self.stream.focus()

    def action_locate(self) -> None:
        if passage := self.take_passage():
            if self.dag_tree.select(passage):
                self.minimize()
                self.dag_tree.focus()
            else:
                self.recorder.say("Its passage has not been tested yet")

    def action_find(self) -> None:
        if self.maximized is not self.stream:
            self.minimize()
        self._on_tree, self.finder.display = False, True
        self.set_focus(self.finder)

    @work(exclusive=True, group="find")
    async def on_input_changed(self, event: Input.Changed) -> None:
        await asyncio.sleep(TYPING_PAUSE)
        self.narrowing.by_words()

    def on_input_submitted(self) -> None:
        self.narrowing.by_words()
        self.set_focus(self.stream)

    def action_filter(self) -> None:
        self.narrowing.by_verdict()

    def action_clear(self) -> None:
        if self.maximized and not self.finder.has_focus:
            self.minimize()
        else:
            area = self.stream.filter.area
            self.narrowing.clear()
            self.set_focus(self.stream)
            if area:
                self.open_areas(area)
        self.show()

    def action_zoom(self) -> None:
        if self.maximized:
            self.minimize()
        elif self.focused:
            self.maximize(self.focused, container=False)
        self.show()

    def action_figures(self) -> None:
        from sea_tui.tui.screens.audit.figures_screen import FiguresScreen

        self.app.push_screen(FiguresScreen(self.watched, self.digest))

    def go_to(self, wanted: OpenRun) -> None:
        state, subset = self.state, wanted.subset
        if wanted.at_areas:
            self.open_areas()
        elif subset and wanted.review:
            pool = partial(filter, partial(subset.has, state), state.results.values())
            self._review(queue.of(self.watched, subset.name, pool))
        elif subset:
            self.narrowing.to_subset(subset)
            self.minimize()
            self.set_focus(self.stream)

    def open_areas(self, first: str = "") -> None:
        from sea_tui.tui.screens.audit.areas_screen import AreasScreen

        self.app.push_screen(AreasScreen(self.watched, self.digest, self._show_only, first))

    def on_area_list_opened(self) -> None:
        self.open_areas(self.areas.selected or "")

    def _show_only(self, lead: Lead, branch: bool) -> None:
        self.narrowing.to_area(lead)
        self.minimize()
        self.set_focus(self.dag_tree if branch else self.stream)

    def action_results(self) -> None:
        menu.choose(self, self.watched.run.folder, self.action_result, self.watched.run.read_only)

    def action_result(self, name: str) -> None:
        if self.watched.trouble:
            self.recorder.say(self.watched.trouble)
        elif name == "areas" and tests_leads(self.state):
            self.open_areas()
        else:
            menu.show(self, self.watched.run.folder, name, self.watched.run.read_only)
