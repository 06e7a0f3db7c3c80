"""Which questions an export holds."""

from dataclasses import dataclass

from sea_tui.audit.question import Question
from sea_tui.audit.state import RunState


@dataclass(frozen=True)
class Selection:
    """A question must pass every filter that is set."""

    statuses: tuple[str, ...] = ()
    arms: tuple[str, ...] = ()
    approved: bool = False
    grounded: bool = False
    match: str = ""

    def questions(self, state: RunState) -> list[Question]:
        return [each for each in state.questions.values() if self._admits(state, each)]

    def _admits(self, state: RunState, question: Question) -> bool:
        node, draft = state.nodes[question.passage], question.draft
        # The uniform sample includes passages that another arm happened to pick first.
        arms = {node.pick.arm, "control"} if node.control else {node.pick.arm}
        return (
            (not self.statuses or question.status in self.statuses)
            and (not self.arms or not arms.isdisjoint(self.arms))
            and (not self.approved or question.review == "approved")
            and (not self.grounded or question.grounded)
            and any(
                self.match.casefold() in text.casefold()
                for text in (node.title, node.pick.passage.category, draft.stem, *draft.options)
            )
        )
