"""The weak areas and leads of a run, as they stand now, and what a person can do about each."""

from collections.abc import Callable
from functools import partial
from typing import Any

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container
from textual.content import Content
from textual.widgets import Static

from sea_tui.audit import decisions
from sea_tui.audit.events import Decided
from sea_tui.audit.leads.outlook import conclusion
from sea_tui.audit.leads.view import Lead
from sea_tui.errors import BadInput
from sea_tui.plain import one_line
from sea_tui.tui.screens.audit import area_lines
from sea_tui.tui.screens.audit.area_list import AreaList
from sea_tui.tui.screens.audit.digest import Digest
from sea_tui.tui.screens.audit.steering import Steering
from sea_tui.tui.screens.results import area, menu
from sea_tui.tui.screens.review import queue
from sea_tui.tui.screens.review.screen import ReviewScreen
from sea_tui.tui.screens.run import condition
from sea_tui.tui.screens.run.header import Header
from sea_tui.tui.screens.run.live_screen import LiveScreen
from sea_tui.tui.screens.run.watch import Watch
from sea_tui.tui.shell.keymap import declared
from sea_tui.tui.widgets.key_bar import KeyBar
from sea_tui.tui.widgets.lines import MUTED, safe, wrap
from sea_tui.tui.widgets.prompts import Ask, put
from sea_tui.tui.widgets.reader import Page, Reader


class AreasScreen(LiveScreen):
    DEFAULT_CSS = """
    AreasScreen #conclusion { padding: 0 1; }
    AreasScreen AreaList { height: 2fr; }
    AreasScreen Reader { height: 3fr; }
    AreasScreen.-wide > Container { layout: horizontal; }
    AreasScreen.-wide AreaList, AreasScreen.-wide Reader { width: 1fr; height: 1fr; }
    """
    AUTO_FOCUS = "AreaList"
    HELP_TITLE = "Weak areas"
    HELP = (
        "An area's rate is that of first askings among its fresh questions, with a 95% interval. "
        "Rejecting a question or correcting its key can take a confirmation back."
    )
    BINDINGS = [
        Binding("f,enter", "findings", "findings", id="area.findings",
                tooltip="List its findings on the audit screen, or unfold the dropped leads"),
        Binding("d", "branch", "DAG", id="area.branch", tooltip="Show its branch of the DAG"),
        Binding("v", "review", "review", id="area.review", tooltip="Review its misses"),
        *area.BINDINGS,
        Binding("n", "rename", "rename", id="area.rename", tooltip="Give it another name"),
        Binding("b", "fund", "budget", id="area.fund", tooltip="Send more of the budget there"),
        Binding("x", "dismiss_area", "dismiss", id="area.dismiss",
                tooltip="Dismiss it: no longer claim it, and spend nothing more there"),
        Binding("c", "confirm", "confirm", id="areas.confirm",
                tooltip="Test the leads on fresh questions, for a budget that you state"),
        Binding("m", "summarise", "summarise", id="areas.summarise",
                tooltip="Have an LLM describe each area's errors, for a budget that you state"),
        Binding("tab", "app.focus_next", "pane", id="move.next_pane",
                tooltip="Go to the next pane"),
        Binding("y", "copy", "copy", id="analysis.copy", tooltip="Copy the text"),
        Binding("escape,q", "dismiss", "back", id="analysis.back", tooltip="Go back"),
    ]  # fmt: skip
    WRITES = {"undo", "rename", "fund", "dismiss_area", "confirm", "summarise"}

    def __init__(
        self,
        watched: Watch,
        digest: Digest,
        show_only: Callable[[Lead, bool], None],
        first: str = "",
    ) -> None:
        """`show_only` narrows the screen beneath to a lead, at its branch or its findings."""
        super().__init__(watched)
        self._digest, self._show_only, self._first = digest, show_only, first
        self._list, self._reader = AreaList(self.state, digest), Reader("Area")
        self._conclusion = Static(id="conclusion")
        self._list.moved = self._paint_area
        self._concluded: object = None  # the leads that the conclusion is about
        self._summaries: dict[str, str] = {}

    def compose(self) -> ComposeResult:
        yield Header(self.watched)
        yield self._conclusion
        yield Container(self._list, self._reader)
        yield KeyBar()

    def on_mount(self) -> None:
        self._list.select(self._first)

    def offered_keys(self) -> dict[str, str]:
        own = (each for each in declared(type(self)) if str(each.id).startswith("area."))
        keys = {str(each.id): each.description for each in own if self._list.lead}
        if self.recorder.said:
            keys = {"run.undo": "undo"} | keys
        if not self.watched.alive and (not self._list.lead or area_lines.is_open(self._list.lead)):
            keys = {"areas.confirm": "confirm"} | keys
        return keys | {"run.undo": "undo", "areas.summarise": "summarise", "analysis.back": "back"}

    def outdated(self) -> bool:
        return self._digest.stale

    def paint(self) -> None:
        self._digest.update()
        self.query_one(Header).redraw()
        if self._concluded is not (leads := self._digest.leads) or self.watched.trouble:
            self._concluded = leads
            said = safe(self.watched.trouble or conclusion(self.state, list(leads.values())))
            if said != self._conclusion.content:
                self._conclusion.update(said)
        self._list.update()
        self._list.label(subtitle=one_line(condition.activity(self.watched)[:300]))
        self._paint_area()

    def _paint_area(self) -> None:
        lead = self._list.lead
        title = f"{area_lines.noun(lead).capitalize()} · {lead.name}" if lead else "Area"
        self._reader.label(one_line(title), self.recorder.said)
        self._reader.show(self._list.selected, partial(self._page, lead))
        self.query_one(KeyBar).redraw()

    def _page(self, lead: Lead | None, width: int) -> Page:
        if lead is None:
            about = "A lead becomes a weak area only if fresh questions from it fail more often "
            return Page(wrap(Content.styled(about + "than the base's do.", MUTED), width))
        base, summary = self._digest.bases[lead.signal], self._summaries.get(lead.id, "")
        return Page(list(area_lines.account(self.state, lead, base, summary, width)))

    def _take(self) -> Lead | None:
        self._list.hold()
        if not self._list.lead:
            self.recorder.say("Select an area or a lead first")
        return self._list.lead

    def undone(self, decision: Decided) -> None:
        for target in decision.targets[:1]:
            self._digest.update()
            self._list.select(target)

    def action_findings(self) -> None:
        self._list.activate()

    def on_area_list_opened(self) -> None:
        self._hand_over(branch=False)

    def action_branch(self) -> None:
        self._hand_over(branch=True)

    def _hand_over(self, *, branch: bool) -> None:
        if lead := self._take():
            self.dismiss()
            self._show_only(lead, branch)

    def action_review(self) -> None:
        if lead := self._take():
            misses = partial(area_lines.misses, self.state, lead)
            watch = self.watched
            self.app.push_screen(ReviewScreen(watch, queue.of(watch, lead.name, misses)))

    def action_result(self, name: str) -> None:
        if lead := self._take():
            run = self.watched.run
            menu.show(self, run.folder, name, run.read_only, area.Area(lead.name, lead.id))

    def action_rename(self) -> None:
        if lead := self._take():
            check = partial(decisions.rename, self.state, self.watched.who, lead.id)
            ask = Ask(f"Rename the {area_lines.noun(lead)}", "", one_line(lead.name), check=check)
            put(self, ask, partial(self.recorder.decide, decisions.rename, lead.id))

    def action_dismiss_area(self) -> None:
        if lead := self._take():
            self.recorder.decide(decisions.dismiss, lead.id)

    def action_fund(self) -> None:
        if not (lead := self._take()):
            return

        def check(text: str) -> None:
            decisions.fund(self.state, self.watched.who, lead.id, _count(text))

        def send(text: str) -> None:
            if (
                self.recorder.decide(decisions.fund, lead.id, _count(text))
                and not self.watched.alive
            ):
                Steering(self.recorder, lambda: None).pause()  # which resumes a run that has ended

        hint = "How many of the run's next questions should go there? Its total budget stays."
        put(
            self, Ask(f"Send budget to {lead.name}", hint, str(decisions.FUNDED), check=check), send
        )

    def action_confirm(self) -> None:
        from sea_tui.tui.screens.results.confirm import ConfirmDialog

        if self.watched.alive:
            self.recorder.say("The running audit tests its leads by itself")
        else:
            put(self, ConfirmDialog(self.watched.run.folder), lambda _: self.tick())

    def action_summarise(self) -> None:
        from sea_tui.tui.screens.results.summarise import SummariseDialog

        def take(found: dict[str, Any]) -> None:
            self._summaries = {each["id"]: each["summary"] or "" for each in found["areas"]}
            self.show()

        put(self, SummariseDialog(self.watched.run.folder), take)

    def action_copy(self) -> None:
        if lead := self._take():
            lines = (line.plain for line in self._page(lead, 100).lines)
            self.app.copy_to_clipboard("\n".join([lead.name, *lines]))
            self.recorder.say(f"Copied the {area_lines.noun(lead)}")


def _count(text: str) -> int:
    try:
        return int(text.replace(",", ""))
    except ValueError:
        raise BadInput("give a number of questions, such as 50") from None
