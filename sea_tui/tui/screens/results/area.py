"""An area, as a screen names it to a retest or an export."""

from typing import NamedTuple

from textual.binding import Binding

# For a screen whose `action_result` calls `menu.show` with the area under its cursor.
BINDINGS = [
    Binding("T", "result('retest')", "retest", id="area.retest", tooltip="Retest its findings"),
    Binding("E", "result('export')", "export", id="area.export", tooltip="Export its findings"),
]


class Area(NamedTuple):
    name: str
    key: str  # as `--area` takes it
