"""What the screen knows of a panel. Another process reads the logs and works out the figures."""

from pathlib import Path

from sea_tui.api.tables import Record
from sea_tui.audit.budget import dollars
from sea_tui.audit.settings import Caps
from sea_tui.store import panel

# The first that any run is in is the panel's.
_CONDITIONS = ("running", "paused", "interrupted", "stopped", "failed", "unreadable", "finished")


class PanelView:
    def __init__(self, folder: Path, *, read_only: bool = False) -> None:
        self.folder, self.read_only = folder.resolve(), read_only
        self.names = [each.name for each in panel.members(folder)]
        self.runs: dict[str, Record] = {}  # empty until the first look
        self.together: Record | None = None
        self.workings = 0  # how many times the figures have come
        self.doubts: dict[str, int] = {}
        self.trouble = ""  # why it is no longer followed

    def take(self, look: Record) -> None:
        """One of `api.panel_looks.looks`."""
        self.runs = {each["name"]: each for each in look["runs"]}
        self.together = look.get("together", self.together)
        self.workings += "together" in look
        self.doubts = look.get("doubts", self.doubts)

    @property
    def readable(self) -> list[Record]:
        return [each for each in self.runs.values() if each["state"] != "unreadable"]

    @property
    def alive(self) -> bool:
        return not self.trouble and any(each["alive"] for each in self.runs.values())

    @property
    def stopping(self) -> bool:
        return self.alive and all(each["stopping"] for each in self.readable if each["alive"])

    @property
    def condition(self) -> str:
        """Empty until the first look."""
        states = {"unreadable"} if self.trouble else {each["state"] for each in self.runs.values()}
        first = next((each for each in _CONDITIONS if each in states), "")
        return "partial" if first in ("failed", "unreadable") and "finished" in states else first

    @property
    def caps(self) -> Caps:
        usd, calls = ([each["budget"][key] for each in self.readable] for key in ("usd", "calls"))
        return Caps(None if None in usd else sum(usd), None if None in calls else sum(calls))

    def total(self, field: str) -> float:
        return float(sum(each[field] for each in self.readable))

    def figures_of(self, name: str) -> Record | None:
        testees = self.together["testees"] if self.together else ()
        return next((each for each in testees if each["name"] == name), None)

    def spending(self) -> str:
        caps, usd, calls = self.caps, self.total("usd"), self.total("calls")
        money = dollars(usd) + (f" of {dollars(caps.usd)}" if caps.usd else "")
        asked = f"{calls:,.0f}" + (f" of {caps.calls:,}" if caps.calls else "")
        return f"{money}, " * bool(usd or caps.usd) + f"{asked} calls"
