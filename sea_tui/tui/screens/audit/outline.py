"""The error DAG laid out as a tree: each passage once, under the nearest source that led to it."""

from collections.abc import Iterable

from sea_tui.audit.state import RunState

ROOT = ""
OTHERS = " others"  # gathers the passages that came from no source and led nowhere


class Outline:
    def __init__(self, state: RunState) -> None:
        self._state = state
        self.folded: set[str] = set()
        self._only: set[str] | None = None
        self.parents: dict[str, list[str]] = {}  # of each tested passage, nearest first
        self.depth: dict[str, int] = {OTHERS: 0}
        self.under: dict[str, str] = {}  # the row under which each is listed
        self._below: dict[str, dict[str, None]] = {ROOT: {}, OTHERS: {}}
        self._leaders: set[str] = set()  # sources, and whatever else has mattered to the search
        self._sorted: dict[str, list[str]] = {}
        self.update(state.nodes)

    def update(self, touched: Iterable[str]) -> bool:
        """Take in changed passages. Whether any row has appeared or moved."""
        nodes, moved = self._state.nodes, False
        tested = [nodes[each] for each in touched if each in nodes and nodes[each].tested]
        for node in sorted(tested, key=lambda node: node.position):
            id = node.id
            if new := id not in self.parents:
                self.parents[id] = [each for each in node.pick.parents if each in self.parents]
                for parent in self.parents[id]:
                    if parent not in self._leaders:
                        self._place(parent, leads=True)
            leads = id in self._leaders or node.is_source
            if new or leads != (id in self._leaders):
                self._place(id, leads=leads)
                moved = True
        return moved

    def _place(self, id: str, *, leads: bool) -> None:
        if leads:
            self._leaders.add(id)
        if id in self.under:
            del self._below[self.under[id]][id]
            self._sorted.pop(self.under[id], None)
        above = self.parents[id][0] if self.parents[id] else ROOT if leads else OTHERS
        self.under[id] = above
        self.depth[id] = self.depth.get(above, -1) + 1
        self._below.setdefault(above, {})[id] = None
        self._sorted.pop(above, None)

    def children(self, id: str) -> list[str]:
        """Those listed under `id`: sources first, and otherwise in the order picked."""
        if id not in self._below:
            return []
        if id not in self._sorted:
            nodes, leaders = self._state.nodes, self._leaders
            self._sorted[id] = sorted(
                self._below[id], key=lambda each: (each not in leaders, nodes[each].position)
            )
        return self._sorted[id]

    def listed_elsewhere(self, id: str) -> list[str]:
        """The passages that `id` led to, but that are listed under another parent."""
        return [each for each, parents in self.parents.items() if id in parents[1:]]

    def rows(self) -> list[str]:
        rows = []
        stack = [OTHERS] * bool(self._below[OTHERS]) + self.children(ROOT)[::-1]
        while stack:  # a branch can be deeper than Python's recursion limit
            id = stack.pop()
            if self._only is not None and id not in self._only:
                continue
            rows.append(id)
            if id in self._below and id not in self.folded:
                stack += self.children(id)[::-1]
        return rows

    def show_only(self, passages: Iterable[str] | None) -> None:
        """List just these, and the rows above them. None lists everything again."""
        self._only = None if passages is None else {ROOT}
        for id in passages or ():
            while self._only is not None and id not in self._only:
                self._only.add(id)
                id = self.under.get(id, ROOT)

    def unfold_to(self, id: str) -> None:
        while id := self.under.get(id, ROOT):
            self.folded.discard(id)

    def fold_all(self) -> None:
        self.folded = set(self._below) - {ROOT}
