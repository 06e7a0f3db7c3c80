"""The chart of findings against cost, over every figure, warning and decision of the run."""

from itertools import islice

from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content

from sea_tui.audit import figures
from sea_tui.audit.budget import dollars
from sea_tui.audit.mix import Kind, mix
from sea_tui.tui.screens.audit.chart import Chart
from sea_tui.tui.screens.audit.digest import Digest
from sea_tui.tui.screens.run import condition
from sea_tui.tui.screens.run.decision_lines import signed
from sea_tui.tui.screens.run.header import Header
from sea_tui.tui.screens.run.live_screen import LiveScreen
from sea_tui.tui.screens.run.watch import Watch
from sea_tui.tui.widgets.key_bar import KeyBar
from sea_tui.tui.widgets.lines import BLANK, HEADING, WARNING, safe, safe_line, wrap
from sea_tui.tui.widgets.reader import Page, Reader
from sea_tui.wording import counted, table

_DECISIONS = 100  # the latest


class FiguresScreen(LiveScreen):
    DEFAULT_CSS = "FiguresScreen Chart { height: 2fr; } FiguresScreen Reader { height: 3fr; }"
    HELP_TITLE = "Chart and figures"
    BINDINGS = [
        Binding("escape,q,c", "back", "back", id="figures.back", tooltip="Go back to the audit"),
    ]

    def __init__(self, watched: Watch, digest: Digest) -> None:
        super().__init__(watched)
        self._digest = digest
        self._mix: tuple[int, list[Kind]] = -1, []  # and the digest's `as_of` when worked out

    def compose(self) -> ComposeResult:
        yield Header(self.watched)
        yield Chart(self._digest)
        yield Reader("Figures")
        yield KeyBar()

    def offered_keys(self) -> dict[str, str]:
        return {"move.down": "scroll", "run.undo": "undo", "figures.back": "back"}

    def outdated(self) -> bool:
        return self._digest.stale

    def paint(self) -> None:
        self._digest.update()
        self.query_one(Header).redraw()
        self.query_one(Chart).redraw()
        self.query_one(Reader).label(subtitle=self.recorder.said)
        self.query_one(Reader).show("figures", self._page)

    def _page(self, width: int) -> Page:
        state, halt = self.state, condition.halt(self.watched)
        warnings = [*self._digest.warnings, *condition.cautions(self.watched)]
        rejections = figures.rejections(state).most_common()
        decided = [
            signed(state, each, self.watched.who, whole=True).append_text(
                " (undone)" * (each.undone_by is not None), WARNING
            )
            for each in islice(reversed(state.decisions.values()), _DECISIONS)
        ]
        sections = {
            "Condition": [halt] if halt else [],
            "Warnings": [safe_line(f"! {each}", WARNING) for each in warnings],
            "Cost": [*map(safe_line, self._costs())],
            "Results": [*map(safe_line, self._results())],
            "Kinds of fact, and the first askings missed": [*map(safe, self._kinds())],
            "Rejected by the auto checks": [safe_line(f"{n:,} × {why}") for why, n in rejections],
            "Decisions, latest first": decided,
            "Run": [safe_line(self.watched.run.name)],
        }
        lines = []
        for heading, entries in sections.items():
            if entries:
                lines += [BLANK, Content.styled(heading, HEADING)]
                lines += [line for entry in entries for line in wrap(entry, width)]
        return Page(lines[1:])

    def _kinds(self) -> list[str]:
        if self._mix[0] != self._digest.as_of:
            self._mix = self._digest.as_of, mix(self.state)
        rows = [
            (each.kind, f"{each.share:.0%} of questions", counted(each.findings, "finding"),
             f"{condition.interval(each.error)} of {each.questions:,} missed")
            for each in self._mix[1]
        ]  # fmt: skip
        return table(rows).splitlines()

    def _costs(self) -> list[str]:
        ledger = self.state.ledger
        unpriced = self.state.ready.unpriced if self.state.ready else ()
        lines = [
            f"{role}: {'price unknown' if role in unpriced else dollars(spend.usd)}, "
            f"{counted(spend.calls, 'call')} ({spend.faults:,} failed), "
            f"{spend.input_tokens:,} tokens in and {spend.output_tokens:,} out"
            for role, spend in ledger.roles.items()
            if spend.calls or role == "testee"
        ]
        if self.watched.alive and ledger.reserved_usd:
            flying = counted(len(ledger.open), "call")
            lines.append(f"reserved: {dollars(ledger.reserved_usd)}, for {flying} in flight")
        return lines

    def _results(self) -> list[str]:
        state, digest, tally = self.state, self._digest, self.state.tally
        undecided = tally.questions - tally.findings - tally.known - tally.rejected
        declined = sum(each.status == "declined" for each in state.results.values())
        undecided -= declined
        lines = [
            f"{counted(tally.questions, 'question')}: {counted(tally.findings, 'finding')}, "
            f"{tally.known:,} known, {f'{declined:,} declined, ' * bool(declined)}"
            f"{undecided:,} undecided, {tally.rejected:,} rejected",
            f"askings: {tally.wrong:,} wrong, {tally.right:,} right, {tally.unscored:,} unscored"
            + f"; {tally.declined:,} declined" * bool(tally.declined),
            f"{counted(tally.tested, 'passage')} tested; {counted(tally.sources, 'source')}",
            *filter(None, [figures.held_misses(state)]),
        ]
        searched = None if state.settings.retest else digest.search
        rates = {
            "first askings missed on random passages": digest.control,
            "first askings missed in the search, inflated by design": searched,
            "first askings declined on random passages": digest.declined,
            "unanswerable questions answered all the same": digest.invented,
            "right with the picture, in the blind sample": digest.sight and digest.sight.seeing,
            "right without it": digest.sight and digest.sight.blind,
            "findings still wrong": digest.still_failing,
            "findings that hold, going by those reviewed": digest.valid,
            "reviewed questions that people passed": figures.human_pass_rate(state),
            "spot checks that people passed": figures.human_pass_rate(state, spot_checks=True),
        }
        for name, rate in rates.items():
            if rate:
                lines.append(f"{name}: {condition.interval(rate)} of {rate.count:,.0f}")
        if not state.rules.rephrases:
            lines.append("a question's askings share one wording: none was rephrased")
        return lines

    def action_back(self) -> None:
        self.dismiss()
