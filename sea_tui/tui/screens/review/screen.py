"""The review screen: one question at a time, beside its passage."""

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container
from textual.content import Content

from sea_tui.audit import figures
from sea_tui.audit.events import Decided
from sea_tui.audit.result import Result
from sea_tui.plain import one_line
from sea_tui.tui.screens.review.queue import Queue
from sea_tui.tui.screens.run import asking_lines, judging, question_lines
from sea_tui.tui.screens.run.condition import interval
from sea_tui.tui.screens.run.header import Header
from sea_tui.tui.screens.run.live_screen import WIDE, LiveScreen
from sea_tui.tui.screens.run.watch import Watch
from sea_tui.tui.shell.keymap import key_for
from sea_tui.tui.widgets.canvas import Canvas
from sea_tui.tui.widgets.key_bar import KeyBar
from sea_tui.tui.widgets.lines import BLANK, MUTED, fit, wrap
from sea_tui.tui.widgets.reader import Page, Reader
from sea_tui.wording import counted


class Score(Canvas):
    """How far the review has come, and the human pass rate with its 95% interval."""

    DEFAULT_CSS = "Score { height: 1; padding: 0 1; }"

    def __init__(self, watched: Watch, queue: Queue) -> None:
        super().__init__()
        self._state, self._queue = watched.state, queue

    def draw(self, width: int, height: int) -> list[Content]:
        state, spot = self._state, self._queue.is_random
        parts = [Content.styled(self._queue.name, "bold")]
        if state.rules.review != "off" and not spot:
            parts.append(Content(f"{state.tally.pending:,} waiting"))
        name = "spot checks passed" if spot else "passed by people"
        if rate := figures.human_pass_rate(state, spot_checks=spot):
            passed = f"{rate.value * rate.count:,.0f} of {rate.count:,.0f}, {interval(rate)}"
            parts.append(Content.assemble((f"{name} ", MUTED), passed))
        else:
            parts.append(Content.styled("is the key the one defensible answer?", MUTED))
        return [fit(parts, width, " · ")]


class ReviewScreen(LiveScreen):
    DEFAULT_CSS = """
    ReviewScreen #passage { height: 1fr; }
    ReviewScreen.-wide #both { layout: horizontal; }
    ReviewScreen.-wide Reader { width: 1fr; }
    """
    AUTO_FOCUS = "#passage"
    HELP_TITLE = "Review"
    HELP = """\
Approve a question if it stands alone and its key is the one defensible answer, going by the \
»evidence« in its passage. A new key rescores the askings so far; new wording is asked afresh. \
The pass rate's range is its 95% interval, and only that of spot checks speaks for all questions."""
    BINDINGS = [
        Binding("right,l,n", "step(1)", "skip", id="review.next",
                tooltip="Skip to the next question"),
        Binding("left,h,N", "step(-1)", "previous", id="review.previous",
                tooltip="Go back to the previous question"),
        Binding("escape,q", "back", "back", id="review.back", tooltip="Go back to the audit"),
        *judging.BINDINGS,
    ]  # fmt: skip
    WRITES = {"undo", "judge"}

    def __init__(self, watched: Watch, queue: Queue) -> None:
        super().__init__(watched)
        self.queue, self.judging = queue, judging.Judging(self.recorder, self)
        self._shown: Result | None = None
        self._header, self._score = Header(watched), Score(watched, queue)
        self._question = Reader("Question", id="question")
        self._passage = Reader("Passage", id="passage")

    def compose(self) -> ComposeResult:
        yield self._header
        yield self._score
        yield Container(self._question, self._passage, id="both")
        yield KeyBar()

    def offered_keys(self) -> dict[str, str]:
        free = self._shown and asking_lines.free_replies(self._shown)
        return {
            "question.approve": "approve",
            "question.reject": "reject",
            **({"question.grade": "regrade"} if free else {}),
            "question.reject_why": "why",
            "question.edit": "edit",
            "run.undo": "undo",
            "review.next": "skip",
            "review.previous": "previous",
            "question.key": "fix key",
            "question.approve_passage": "approve passage",
            "question.reject_passage": "reject passage",
            "question.copy": "copy",
            "review.back": "back",
        }

    def paint(self) -> None:
        question = self._shown = self.queue.current()
        self._header.redraw()
        self._score.redraw()
        self._passage.label(subtitle=self.recorder.said)
        if question is None:
            self._question.label("Question")
            self._question.show(None, self._nothing_left)
            self._passage.label("Passage")
            self._passage.show(None, lambda _: Page([]))
            return
        passage, draft = self.state.passage_of(question), question.draft
        self._question.label(one_line(f"Question {self.queue.at + 1:,} · {passage.title[:200]}"))
        self._make_room(question)
        self._question.show(question.id, lambda width: self._about(question, width))
        origin = passage.origin if "://" in passage.origin else passage.origin.rpartition("/")[2]
        siblings = self.state.nodes[passage.id].questions
        place = f"question {siblings.index(question.id) + 1} of its {len(siblings)}"
        self._passage.label(one_line(f"Passage · {place} · {origin[:200]}".rstrip("· ")))
        self._passage.show(question.id, lambda w: question_lines.passage_page(passage, draft, w))

    def _make_room(self, question: Result) -> None:
        """Stacked, the panes keep their sizes from one question to the next unless one is long."""
        width, height = self.app.size
        needed = len(question_lines.summary(self.state, question, width - 4)) + 2
        rows = min(max(needed, height * 5 // 12), height * 2 // 3)
        self._question.styles.height = "1fr" if width >= WIDE else rows

    def on_resize(self) -> None:
        self.show()

    def _about(self, question: Result, width: int) -> Page:
        state = self.state
        return Page(
            question_lines.summary(state, question, width)
            + question_lines.record(state, question, width)
        )

    def _nothing_left(self, width: int) -> Page:
        lines = ["Nothing more to review."]
        if self.watched.condition == "running":
            lines = ["Nothing to review just now. The next question appears here as it comes."]
        if skipped := self.queue.skipped():
            key = key_for(self, "review.previous")
            lines.append(f"You skipped {counted(skipped, 'question')}; {key} goes back.")
        lines.append(f"{key_for(self, 'review.back')} returns to the audit.")
        return Page([line for text in lines for line in [*wrap(Content(text), width), BLANK]])

    def take_question(self) -> Result | None:
        return self._shown

    def take_passage(self) -> str | None:
        return self._shown.passage if self._shown else None

    def is_spot_check(self, question: Result) -> bool:
        return self.queue.is_random and question.id in self.queue.drawn

    def move_on(self) -> None:
        self.queue.move_on()
        self.show()

    def undone(self, decision: Decided) -> None:
        targets = [each for each in decision.targets if each in self.state.results]
        if targets:
            self.queue.go_to(next((each for each in self.queue.met if each in targets), targets[0]))

    def action_judge(self, what: str, *how: object) -> None:
        getattr(self.judging, what)(*how)

    def action_copy(self) -> None:
        self.judging.copy()

    def action_step(self, by: int) -> None:
        self.queue.step(by)
        self.recorder.say("")

    def action_back(self) -> None:
        self.dismiss()
