"""The columns of a list, as many as its width has room for. The first takes what is left."""

from collections.abc import Mapping
from typing import NamedTuple

from textual.content import Content

from sea_tui.tui.widgets.lines import BLANK, MUTED, spread


class Column(NamedTuple):
    title: str
    size: int
    least: int = 0  # the list's width from which it shows
    figure: bool = False  # set to the right


class Columns:
    def __init__(self, first: str, *others: Column, gap: int = 2) -> None:
        self._first, self._others, self._gap = first, others, gap

    def heading(self, width: int) -> Content:
        """For the line above a `Rows`, which gives one cell to its cursor and one to its bar."""
        titles = {each.title: Content(each.title) for each in self._others}
        return self.line(Content(self._first), titles, width - 2).stylize(MUTED).pad_left(1)

    def line(
        self, name: Content, cells: Mapping[str, Content], width: int, tag: Content = BLANK
    ) -> Content:
        """`tag` follows the name, which gives way to it."""
        rest = Content()
        for title, size, least, figure in self._others:
            if width >= least:
                cell = cells.get(title, BLANK).truncate(size, ellipsis=True)
                spare = size - cell.cell_length
                rest += cell.pad(self._gap + spare, 0) if figure else cell.pad(self._gap, spare)
        room = max(1, width - rest.cell_length)
        return spread(name, tag, room).truncate(room, pad=True) + rest
