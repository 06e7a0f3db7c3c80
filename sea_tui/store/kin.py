"""Runs that share questions: an audit and its retests, a panel, a run and its priors.

A person's word on a question is appended to the log of each, so that every one still stands alone.
A run names those that it drew on in its settings. They learn of it from `related.json`.
"""

from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from pathlib import Path

import msgspec

from sea_tui.audit.events import Event, RunStarted
from sea_tui.audit.settings import Settings
from sea_tui.errors import SeaError
from sea_tui.files import replacing
from sea_tui.store import catalogue
from sea_tui.store.log import RunLog

RELATED = "related.json"
FORMAT = 1


class _Related(msgspec.Struct):
    version: int = FORMAT
    folders: list[str] = []


def introduce(folder: Path, settings: Settings) -> None:
    """Tell the runs that a new one draws on. One that cannot be written to is found by the list."""
    for elder in elders(folder, settings):
        with suppress(OSError), replacing(elder / RELATED) as draft:
            known = [*_named_in(elder), str(folder.resolve())]
            draft.write_bytes(msgspec.json.encode(_Related(FORMAT, list(dict.fromkeys(known)))))


class Family:
    """Keep one for as long as a run is open: it reads each other run's settings once."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._elders: dict[Path, set[Path]] = {}

    def others(self) -> list[Path]:
        listed = [entry.resolve() for entry in catalogue.listed()]
        members = [self._folder]
        for member in members:
            named = filter(None, (found(member, each) for each in _named_in(member)))
            younger = (each for each in (*listed, *named) if member in self._elders_of(each))
            members += sorted({*self._elders_of(member), *younger}.difference(members))
        return members[1:]

    def tell(self, events: Sequence[Event]) -> list[str]:
        """Append `events` to every other member's log. Returns why any could not be told."""
        failures = []
        for folder in self.others():
            try:
                with closing(RunLog(folder / catalogue.LOG)) as log:
                    log.append(events)
            except (SeaError, OSError) as error:
                failures.append(f"{folder.name} has the same questions, but was not told: {error}")
        return failures

    def _elders_of(self, folder: Path) -> set[Path]:
        if folder not in self._elders:
            start = _start_of(folder)
            self._elders[folder] = set(elders(folder, start.settings) if start else ())
        return self._elders[folder]


def elders(folder: Path, settings: Settings) -> Iterator[Path]:
    """The runs that the one in `folder` draws on, as far as they can be found."""
    return filter(None, (found(folder, each) for each in settings.draws_on))


def found(folder: Path, named: str) -> Path | None:
    """The run that was at `named`: the one beside `folder` if the two were moved or copied."""
    there = Path(named)
    beside = folder.resolve().parent / there.name
    original, neighbour = _start_of(there), _start_of(beside)
    if neighbour and beside != folder.resolve() and (not original or original.id == neighbour.id):
        return beside.resolve()
    return there.resolve() if original else None


def _start_of(folder: Path) -> RunStarted | None:
    with (
        suppress(SeaError, OSError, ValueError),
        closing(RunLog(folder / catalogue.LOG)) as log,
        closing(log.read()) as entries,
    ):
        _, _, first = next(entries, (0, 0.0, None))
        return first if isinstance(first, RunStarted) else None
    return None


def _named_in(folder: Path) -> list[str]:
    try:
        related = msgspec.json.decode((folder / RELATED).read_bytes(), type=_Related)
    except (OSError, msgspec.DecodeError):
        return []
    return related.folders if related.version == FORMAT else []
