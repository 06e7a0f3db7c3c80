"""The error DAG, as a tree to move about in."""

from collections.abc import Collection

from textual.binding import Binding
from textual.content import Content
from textual.message import Message

from sea_tui.audit.leads.view import Lead, branch
from sea_tui.audit.node import Node
from sea_tui.plain import one_line
from sea_tui.tui.screens.audit.outline import OTHERS, Outline
from sea_tui.tui.screens.run.watch import Watch
from sea_tui.tui.widgets.lines import ACCENT, BAD, MUTED, WARNING, safe_line, spread
from sea_tui.tui.widgets.prompts import Choice, Choose, put
from sea_tui.tui.widgets.rows import Rows


class DagTree(Rows):
    BINDINGS = [
        Binding("left,h", "fold", "fold", False, id="move.fold",
                tooltip="Fold the branch, or go to the parent"),
        Binding("right,l", "unfold", "unfold", False, id="move.unfold",
                tooltip="Unfold the branch, or go to its first child"),
        Binding("minus", "fold_all", "fold all", False, id="tree.fold_all",
                tooltip="Fold every branch"),
        Binding("plus,equals_sign", "unfold_all", "unfold all", False, id="tree.unfold_all",
                tooltip="Unfold every branch"),
        Binding("enter", "open", "questions", id="tree.open",
                tooltip="List only this passage's questions"),
        Binding("m", "links", "other parents", id="tree.links",
                tooltip="Jump to another parent, or to a child listed elsewhere"),
    ]  # fmt: skip
    HELP_TITLE = "Error DAG"
    HELP = """\
Each passage stands under the source that led to it, with its error rate.
π.66  the mean error rate of its descendants
+2↖   it has 2 more parents
✂ ★   pruned, by a person or because π is low; pinned against that
Deep in a branch, each row begins with its depth."""

    class Opened(Message):
        """The person wants the selected passage's questions."""

    def __init__(self, watched: Watch) -> None:
        self._title = "Passages" if watched.state.settings.retest else "Error DAG"
        super().__init__(self._title)
        self._watched = watched
        self.outline = Outline(watched.state)
        self.rows = self.outline.rows()
        self._visited = False
        self._levels = 0  # of indentation that fit
        self._base: int | None = None  # the depth drawn at the margin, where they do not all fit

    @property
    def node(self) -> Node | None:
        return self._watched.state.nodes.get(self.selected or "")

    def update(self, touched: Collection[str]) -> None:
        if self.outline.update(touched):
            self.set_rows(self.outline.rows())
            if not self._visited and not self.has_focus:
                self.cursor = self.top = 0
        self.redraw()

    def set_area(self, lead: Lead | None) -> None:
        state = self._watched.state
        self.outline.show_only([each.id for each in branch(state, lead)] if lead else None)
        self.label(one_line(f"Branch · {lead.name}") if lead else self._title)
        self.set_rows(self.outline.rows())
        self.redraw()

    def select(self, passage: str) -> bool:
        if passage not in self.outline.under:
            return False
        self.outline.unfold_to(passage)
        self.rows = self.outline.rows()
        if passage not in self.rows:  # it lies outside the area on show
            return False
        self.move_to(self.rows.index(passage))
        return True

    def move_to(self, index: int) -> None:
        self._visited = True
        super().move_to(index)

    def window(self, width: int, height: int) -> list[Content]:
        depths = [self.outline.depth[each] for each in self.rows[self.top : self.top + height]]
        self._levels = max(3, width // 8)
        self._base = min(depths) if depths and max(depths) > self._levels else None
        return super().window(width, height)

    def _margin(self, id: str) -> str:
        depth = self.outline.depth[id]
        if self._base is None:
            return "  " * depth
        return f"{depth:<3} " + " " * min(depth - self._base, 2 * self._levels - 4)

    def row(self, id: str, width: int) -> Content:
        outline, dag = self.outline, self._watched.dag
        children = len(outline.children(id))
        fold = "· " if not children else "▸ " if id in outline.folded else "▾ "
        left = Content.styled(self._margin(id) + fold, MUTED)
        if id == OTHERS:
            name = (
                "Other passages" if len(self.rows) and self.rows[0] != OTHERS else "No source yet"
            )
            return spread(
                left.append_text(name, MUTED), Content.styled(f"{children:,}", MUTED), width
            )
        node, mark = self._watched.state.nodes[id], self._watched.state.marks.get(id)
        cut = mark == "pruned" or (dag is not None and dag.standing(id) == "weak")
        if cut or mark:
            left = left.append_text("✂ " if cut else "★ ", WARNING)
        left += safe_line(node.title, MUTED if cut or not node.is_source else "")
        right = Content("")
        if others := len(outline.parents[id][1:]):
            right = right.append_text(f"+{others}↖ ", ACCENT)
        if mark == "pruned":
            right = right.append_text("pruned ", WARNING)
        elif dag and (pi := dag.pi(id)) is not None:
            right = right.append_text(f"π{pi:.2f} ".replace("π0", "π"), WARNING if cut else MUTED)
        rate = f"{node.outcome.rate:4.0%}" if node.outcome else "   …"
        if node.tally.pending and not node.is_source:
            rate = "review"  # its findings do not count yet, so any rate would mislead
        return spread(left, right.append_text(rate, BAD if node.is_source else MUTED), width)

    def empty_text(self) -> str:
        return "No passage has been tested yet."

    def _refold(self) -> None:
        self.set_rows(self.outline.rows())
        self.move_to(self.cursor)

    def action_fold(self) -> None:
        outline, id = self.outline, self.selected
        if id and outline.children(id) and id not in outline.folded:
            outline.folded.add(id)
            self._refold()
        elif id and (above := outline.under.get(id)):
            self.move_to(self.rows.index(above))

    def action_unfold(self) -> None:
        if self.selected in self.outline.folded:
            self.outline.folded.remove(self.selected)
            self._refold()
        elif self.selected and self.outline.children(self.selected):
            self.action_step(1)

    def action_fold_all(self) -> None:
        while self.cursor and self.outline.depth[self.rows[self.cursor]]:
            self.cursor -= 1
        self.outline.fold_all()
        self._refold()

    def action_unfold_all(self) -> None:
        self.outline.folded.clear()
        self._refold()

    def action_open(self) -> None:
        if self.node:
            self.post_message(self.Opened())
        else:
            self._toggle()

    def action_links(self) -> None:
        if not (node := self.node):
            return
        nodes = self._watched.state.nodes
        links = [Choice(id, f"↖ {nodes[id].title}") for id in self.outline.parents[node.id][1:]]
        links += [
            Choice(id, f"→ {nodes[id].title}") for id in self.outline.listed_elsewhere(node.id)
        ]
        if len(links) == 1:
            self.select(links[0].value)
        elif links:
            hint = "↖ also led to this passage. → is a child, listed under another parent."
            put(self, Choose(node.title, hint, links), self.select)
        else:
            self.notify("This passage has no links beyond those that the tree shows.", timeout=3)

    def _toggle(self) -> None:
        if self.selected and self.outline.children(self.selected):
            self.outline.folded ^= {self.selected}
            self._refold()

    def activate(self) -> None:
        self.action_open()

    def clicked(self, x: int) -> None:
        if not (id := self.selected):
            return
        width = self.size.width - 2
        if x < len(self._margin(id)) + 2:
            self._toggle()
        elif "↖" in self.row(id, width).plain[x - width - 1 :][:4] and x > width // 2:
            self.action_links()
