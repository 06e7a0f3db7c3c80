"""The live list of weak areas and leads."""

from textual.content import Content
from textual.message import Message

from sea_tui.audit.leads.view import Lead
from sea_tui.audit.state import RunState
from sea_tui.tui.screens.audit import area_lines
from sea_tui.tui.screens.audit.digest import Digest
from sea_tui.tui.widgets.lines import MUTED
from sea_tui.tui.widgets.rows import Rows
from sea_tui.wording import counted

_DROPPED = " dropped"  # the row that folds them away, since most leads come to nothing


class AreaList(Rows):
    HELP_TITLE = "Areas and leads"
    HELP = area_lines.LEGEND

    class Opened(Message):
        """The person wants a closer look at the selected one."""

    def __init__(self, state: RunState, digest: Digest) -> None:
        super().__init__("Areas and leads")
        self._state, self._digest = state, digest
        self._unfolded = False
        self._dropped = 0
        self._chosen = ""  # stays in view even if it is dropped meanwhile

    @property
    def lead(self) -> Lead | None:
        return self._digest.leads.get(self.selected or "")

    def update(self) -> None:
        leads = self._digest.leads
        dropped = {id: None for id, lead in leads.items() if lead.standing == "dropped"}
        below = [id for id in dropped if self._unfolded or id == self._chosen]
        self._dropped = len(dropped)
        self.set_rows(
            [*(id for id in leads if id not in dropped), *[_DROPPED][: len(dropped)], *below]
        )
        if not self._chosen:  # until the person moves, the best is on show
            self.cursor = self.top = 0
        self.redraw()

    def hold(self) -> None:
        self._chosen = self.selected or ""

    def select(self, lead: str) -> None:
        if lead in self._digest.leads:
            self._chosen = lead
            self.update()
            self.move_to(self.rows.index(lead))

    def move_to(self, index: int) -> None:
        super().move_to(index)
        self.hold()

    def row(self, id: str, width: int) -> Content:
        if lead := self._digest.leads.get(id):
            return area_lines.row(self._state, lead, self._digest.bases[lead.signal], width)
        fold = "▾" if self._unfolded else "▸"
        return Content.styled(f"{fold} {counted(self._dropped, 'dropped lead')}", MUTED)

    def empty_text(self) -> str:
        return "No lead yet. One opens where a miss is worth following."

    def activate(self) -> None:
        if self.selected == _DROPPED:
            self._unfolded ^= True
            self.hold()
            self.update()
        elif self.selected:
            self.post_message(self.Opened())
