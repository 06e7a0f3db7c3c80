"""The detail pane: the selected question or passage or, before there is one, the progress."""

import time

from textual.content import Content

from sea_tui.audit.node import Node
from sea_tui.audit.result import Result
from sea_tui.audit.values import Picture
from sea_tui.plain import one_line
from sea_tui.tui.pictures.reader import IllustratedReader
from sea_tui.tui.screens.audit import passage_lines
from sea_tui.tui.screens.run import condition, question_lines
from sea_tui.tui.screens.run.watch import Watch
from sea_tui.tui.widgets.lines import BLANK, GOOD, HEADING, MUTED, safe, wrap
from sea_tui.tui.widgets.reader import Page
from sea_tui.wording import counted

_CRAMPED = 10  # rows, in which a long question would leave its answer out of sight


class Detail(IllustratedReader):
    HELP_TITLE = "Detail"
    HELP = "The »evidence« for a question's key is marked in its passage."

    def __init__(self, watched: Watch) -> None:
        super().__init__("Detail", text_rows=_CRAMPED)
        self._watched = watched

    def show_question(self, question: Result, *, passing: bool = False) -> None:
        """`passing`: it was not picked, and another will soon take its place."""
        passage = self._watched.state.passage_of(question)
        self._head(
            f"Detail · {question_lines.badge(question).plain} {passage.title[:200]}",
            None if passing and self._overlay.sparing else passage.picture,
        )
        self.show(question.id, lambda width: self._question(question, width))

    def show_node(self, node: Node) -> None:
        self._head(f"Detail · {node.title[:200]}", node.pick.passage.picture)
        self.show(node.id, lambda width: Page(passage_lines.account(self._watched, node, width)))

    def show_text(self, text: str) -> None:
        self._head("Detail")
        self.show(text, lambda width: Page(wrap(Content.styled(text, MUTED), width)))

    def show_progress(self) -> None:
        self._head("Starting")
        self.show("progress", self._progress)

    def _head(self, title: str, picture: Picture | None = None) -> None:
        self.label(one_line(title))
        self.illustrate(self._watched.run.folder, picture)

    def _question(self, question: Result, width: int) -> Page:
        state, evidence = self._watched.state, question.draft.evidence
        lines = question_lines.summary(state, question, self._watched.who, width)
        source = state.passage_of(question)
        if len(lines) > self.size.height and self.size.height < _CRAMPED:
            gist = question_lines.gist(question)
            lines[:0] = (
                gist.split("   ") if source.picture else [gist]
            )  # beside it, lines are short
        passage = question_lines.passage_page(source, question.draft, width)
        out_of_sight = len(lines) + 2 + passage.key_lines.stop > self.size.height
        if passage.key_lines and out_of_sight and question.draft.kind != "label":
            lines += wrap(safe(f"»{' '.join(evidence.split())}«", question_lines.EVIDENCE), width)
        lines += [BLANK, Content.styled(question_lines.words_of(source), HEADING), *passage.lines]
        return Page(lines + question_lines.record(state, question, width))

    def _progress(self, width: int) -> Page:
        state = self._watched.state
        size = f" ({counted(state.ready.passages, 'passage')})" if state.ready else ""
        steps = {
            f"Open the knowledge base{size} and the models": state.ready is not None,
            "Choose the first passages": bool(state.nodes),
            "Write questions and check them": bool(state.results),
            "Ask the testee": False,
        }
        now = next(step for step, done in steps.items() if not done)
        lines = []
        for step, done in steps.items():
            if step == now:
                lines += wrap(Content.styled(step, "bold"), width, "▸ ")
                lines += wrap(safe(doing), width, "  ") if (doing := self._doing()) else []
            else:
                mark = Content.styled("✓ ", GOOD) if done else Content.styled("· ", MUTED)
                lines += wrap(Content.styled(step, MUTED), width, mark)
        return Page(lines)

    def _doing(self) -> str:
        waited = max(0.0, time.time() - self._watched.state.stint.at)
        return " · ".join(filter(None, [condition.activity(self._watched), f"{waited:.0f} s"]))
