"""What a screen may ask of the app. No screen imports the app itself."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from textual.dom import DOMNode
from textual.message import Message
from textual.notifications import SeverityLevel

from sea_tui.audit.result import Result
from sea_tui.audit.state import RunState
from sea_tui.plain import plain
from sea_tui.store import panel


@dataclass(frozen=True)
class Subset:
    """Some of a run's questions, such as a page's."""

    name: str
    has: Callable[[RunState, Result], bool]


@dataclass
class OpenRun(Message):
    folder: Path
    at_areas: bool = False
    subset: Subset | None = None  # to list
    review: bool = False  # the subset, instead


@dataclass
class OpenPanel(Message):
    folder: Path
    resume: bool = False  # offer to, if no engine is at work


class Leave(Message):
    """Close the top screen, and with the last one the app."""


def open_run(asker: DOMNode, folder: Path, *, at_areas: bool = False) -> None:
    asker.app.post_message(OpenRun(folder, at_areas))


def open_panel_of(asker: DOMNode, run: Path, *, resume: bool = False) -> None:
    if folder := panel.holding(run):
        asker.app.post_message(OpenPanel(folder, resume))
    else:
        tell(asker, "This run has been moved out of its panel's folder.", "warning")


def tell(asker: DOMNode, text: str, severity: SeverityLevel = "information") -> None:
    timeout = 15 if severity == "error" else 5
    asker.app.notify(plain(text[:2000]), severity=severity, timeout=timeout, markup=False)
