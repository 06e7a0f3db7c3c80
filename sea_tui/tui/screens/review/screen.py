"""The review screen: one question at a time, beside its passage."""

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container
from textual.content import Content

from sea_tui.audit import team
from sea_tui.audit.events import Decided
from sea_tui.audit.result import Result
from sea_tui.plain import one_line
from sea_tui.tui.pictures.reader import IllustratedReader
from sea_tui.tui.screens.review import progress
from sea_tui.tui.screens.review.queue import Queue, disputes
from sea_tui.tui.screens.review.team_screen import DISPUTES, TEAM, TeamScreen
from sea_tui.tui.screens.run import asking_lines, judging, question_lines
from sea_tui.tui.screens.run.header import Header
from sea_tui.tui.screens.run.live_screen import WIDE, LiveScreen
from sea_tui.tui.screens.run.watch import Watch
from sea_tui.tui.shell.keymap import key_for
from sea_tui.tui.widgets.canvas import Drawing
from sea_tui.tui.widgets.key_bar import KeyBar
from sea_tui.tui.widgets.lines import BLANK, wrap
from sea_tui.tui.widgets.reader import Page, Reader
from sea_tui.wording import counted

_TALL = 34  # rows, from which a wide screen also shows the queue and the team


class ReviewScreen(LiveScreen):
    DEFAULT_CSS = """
    ReviewScreen #score { height: 1; padding: 0 1; }
    ReviewScreen #passage { height: 1fr; }
    ReviewScreen.-wide #both, ReviewScreen.-pictures #both { layout: horizontal; }
    ReviewScreen.-wide Reader, ReviewScreen.-pictures Reader { width: 1fr; }
    ReviewScreen #around { display: none; }
    ReviewScreen.-wide.-tall #around { display: block; layout: horizontal; }
    ReviewScreen #around Drawing { width: 1fr; height: 1fr; }
    ReviewScreen #around #team { padding: 0 1; }
    """
    VERTICAL_BREAKPOINTS = [(0, "-short"), (_TALL, "-tall")]
    AUTO_FOCUS = "#passage"
    HELP_TITLE = "Review"
    HELP = """\
Approve a question if it stands alone and its key is the one defensible answer, going by the \
»evidence« in its passage. A new key rescores the askings so far; new wording is asked afresh. \
Colleagues are given other questions than yours. Ranges are 95% intervals."""
    BINDINGS = [
        Binding("right,l,n", "step(1)", "skip", id="review.next",
                tooltip="Skip to the next question"),
        Binding("left,h,N", "step(-1)", "previous", id="review.previous",
                tooltip="Go back to the previous question"),
        Binding("escape,q", "back", "back", id="review.back", tooltip="Go back to the audit"),
        *judging.BINDINGS,
        DISPUTES,
        TEAM,
    ]  # fmt: skip
    WRITES = {"undo", "judge"}

    def __init__(self, watched: Watch, queue: Queue, *, closes: bool = False) -> None:
        """It `closes` the run if no audit screen beneath it has the run open."""
        super().__init__(watched)
        self._closes = closes
        self.queue, self.judging = queue, judging.Judging(self.recorder, self)
        self._shown: Result | None = None
        self._judging_now = False
        self._header, self._both = Header(watched), Container(id="both")
        self._score = Drawing(lambda w, _: [progress.score(watched, self.queue, w)], id="score")
        self._around = (
            Drawing(lambda w, h: progress.line_up(watched, self.queue, w, h), "Queue"),
            Drawing(lambda w, _: progress.of_team(watched, w), "Team", id="team"),
        )
        self._question = Reader("Question", id="question")
        self._passage = IllustratedReader("Passage", text_rows=2, id="passage")
        self._pictures = self.state.settings.questions.pictures
        self.set_class(self._pictures, "-pictures")

    def compose(self) -> ComposeResult:
        yield self._header
        yield self._score
        with self._both:
            yield from (self._question, self._passage)
        yield Container(*self._around, id="around")
        yield KeyBar()

    def offered_keys(self) -> dict[str, str]:
        if not self._shown:
            keys = {"review.disputes": "disputes", "review.team": "team", "run.undo": "undo"}
            return keys | {"review.previous": "previous", "review.back": "back"}
        free = asking_lines.free_replies(self._shown)
        settles = "settle: " * self.verdict_flags(self._shown)["settle"]
        return {
            "question.approve": f"{settles}approve",
            "question.reject": f"{settles}reject",
            **({"question.grade": "regrade"} if free else {}),
            "question.reject_why": "why",
            "question.edit": "edit",
            "run.undo": "undo",
            "review.next": "skip",
            "question.key": "fix key",
            "review.previous": "previous",
            "review.team": "team",
            "review.disputes": "disputes",
            "question.approve_passage": "approve passage",
            "question.reject_passage": "reject passage",
            "question.copy": "copy",
            "review.back": "back",
        }

    def outdated(self) -> bool:
        return not self._shown and bool(self.state.claims)  # one may lapse

    def on_unmount(self) -> None:
        self.watched.claim(None)
        if self._closes:
            self.watched.close()

    def paint(self) -> None:
        question = self._shown = self.queue.current()
        for pane in (self._header, self._score, *self._around):
            pane.redraw()
        self._passage.label(subtitle=self.recorder.said)
        picture = self.state.passage_of(question).picture if question else None
        self._passage.illustrate(self.watched.run.folder, picture)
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
        heading = "Picture" if picture else f"Passage · {place}"
        self._passage.label(one_line(f"{heading} · {origin[:200]}".rstrip("· ")))
        self._passage.show(question.id, lambda w: question_lines.passage_page(passage, draft, w))

    def _make_room(self, question: Result) -> None:
        """The panes keep their sizes from one question to the next, unless one is long."""
        state, (width, height) = self.state, self.app.size
        self._question.styles.height = self._both.styles.height = "1fr"
        if self._pictures:
            self._both.styles.height = "3fr"
        elif width < WIDE:
            needed = len(question_lines.summary(state, question, self.watched.who, width - 4)) + 2
            self._question.styles.height = min(max(needed, height * 5 // 12), height * 2 // 3)
        elif height >= _TALL:
            half = width // 2 - 4
            passage = question_lines.passage_page(state.passage_of(question), question.draft, half)
            needed = max(len(self._about(question, half).lines), len(passage.lines)) + 2
            self._both.styles.height = min(max(needed, height * 9 // 20), height * 2 // 3)

    def on_resize(self) -> None:
        if self.is_current:
            self.show()

    def _about(self, question: Result, width: int) -> Page:
        state = self.state
        return Page(
            question_lines.summary(state, question, self.watched.who, width)
            + question_lines.record(state, question, width)
        )

    def _nothing_left(self, width: int) -> Page:
        lines = ["Nothing more to review."]
        if self.watched.condition == "running":
            lines = ["Nothing to review just now. The next question appears here as it comes."]
        skipped = self.queue.skipped()
        if (taken := len(self.queue.left()) - skipped) > 0:
            lines = [f"Colleagues are looking at the last {counted(taken, 'question')}."]
        if self.queue.kind != "disputes" and (disputed := len(team.disputes(self.state))):
            key = key_for(self, "review.disputes")
            lines.append(f"Reviewers disagree on {counted(disputed, 'question')}; {key} settles.")
        if skipped:
            key = key_for(self, "review.previous")
            lines.append(f"You skipped {counted(skipped, 'question')}; {key} goes back.")
        beneath = "panel" if self._closes else "audit"
        lines.append(f"{key_for(self, 'review.back')} returns to the {beneath}.")
        return Page([line for text in lines for line in [*wrap(Content(text), width), BLANK]])

    def take_question(self) -> Result | None:
        return self._shown

    def take_passage(self) -> str | None:
        return self._shown.passage if self._shown else None

    def verdict_flags(self, question: Result) -> dict[str, bool]:
        kind = self.queue.kind if question.id in self.queue.drawn else "listed"
        return {"spot_check": kind == "spot check", "settle": kind == "disputes"}

    def move_on(self) -> None:
        self.queue.move_on()
        self.show()

    def undone(self, decision: Decided) -> None:
        targets = [each for each in decision.targets if each in self.state.results]
        if targets:
            self.queue.go_to(next((each for each in self.queue.met if each in targets), targets[0]))

    def action_judge(self, what: str, *how: object) -> None:
        self._judging_now = True
        try:
            getattr(self.judging, what)(*how)
        finally:
            self._judging_now = False
        self.show()

    def show(self) -> None:
        """Not between a verdict and the next question, as the score walks every finding."""
        if not self._judging_now:
            super().show()

    def action_copy(self) -> None:
        self.judging.copy()

    def action_step(self, by: int) -> None:
        self.queue.step(by)
        self.recorder.say("")

    def action_disputes(self) -> None:
        self.queue = disputes(self.watched)
        self.recorder.say("")

    def action_team(self) -> None:
        self.app.push_screen(TeamScreen(self.watched, self.action_disputes))

    def action_back(self) -> None:
        self.dismiss()
