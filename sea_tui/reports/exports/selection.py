"""Which questions an export holds."""

from dataclasses import dataclass

from sea_tui.audit.result import Result
from sea_tui.audit.state import RunState


@dataclass(frozen=True)
class Selection:
    """A question must pass every filter that is set."""

    statuses: tuple[str, ...] = ()
    arms: tuple[str, ...] = ()
    approved: bool = False
    grounded: bool = False
    match: str = ""
    ids: frozenset[str] | None = None

    def questions(self, state: RunState) -> list[Result]:
        return [each for each in state.results.values() if self._admits(state, each)]

    def _admits(self, state: RunState, result: Result) -> bool:
        node, draft = state.nodes[result.passage], result.draft
        # The uniform sample includes passages that another arm happened to pick first.
        arms = {node.pick.arm, "control"} if node.control else {node.pick.arm}
        return (
            (not self.statuses or result.status in self.statuses)
            and (self.ids is None or result.id in self.ids)
            and (not self.arms or not arms.isdisjoint(self.arms))
            and (not self.approved or result.review == "approved")
            and (not self.grounded or result.question.grounded)
            and any(
                self.match.casefold() in text.casefold()
                for text in (node.title, node.pick.passage.category, draft.stem, *draft.options)
            )
        )
