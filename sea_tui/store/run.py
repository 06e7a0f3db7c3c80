"""An open run: its log, and the state folded from it."""

import errno
import gc
import getpass
import os
import uuid
from collections.abc import Iterable
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Self

from sea_tui.audit import echoes
from sea_tui.audit.events import Event, RunStarted
from sea_tui.audit.fold import Changes, begin, fold
from sea_tui.audit.settings import Settings
from sea_tui.audit.state import Condition, RunState
from sea_tui.errors import BadInput, SeaError
from sea_tui.store import catalogue, kin, lock, pictures, snapshot
from sea_tui.store.anchor import Anchor
from sea_tui.store.locations import AnyPath, require_utf8
from sea_tui.store.log import Damaged, RunLog

CONFIG = "config.toml"
ENGINE_OUTPUT = "engine.log"
SNAPSHOT_EVERY = 30_000  # events

_LOG_FILES = (catalogue.LOG, f"{catalogue.LOG}-wal", f"{catalogue.LOG}-shm")
_OWN_FILES = (*_LOG_FILES, CONFIG, lock.NAME, ENGINE_OUTPUT, ".summary")


def whoami() -> str:
    """The name that decisions carry. `SEA_USER` tells apart people who share an account."""
    try:
        return os.environ.get("SEA_USER") or getpass.getuser()
    except (KeyError, OSError):
        return f"uid {os.getuid()}"


class Run:
    def __init__(
        self, folder: Path, *, read_only: bool = False, known: RunState | None = None
    ) -> None:
        """`known` is a state folded from this log before, which is then brought up to date."""
        self.folder = folder.resolve()
        self.read_only = read_only
        self.untold: list[str] = []  # why the latest verdict or edit did not reach a related run
        self._family = kin.Family(self.folder)
        self.log = RunLog(self.folder / catalogue.LOG)
        self._made: list[Path] = []  # by `create`
        collecting = gc.isenabled()
        gc.disable()  # the fold makes no cycles, and collecting would double its time
        try:
            with ExitStack() as closing_on_failure:
                closing_on_failure.callback(self.log.close)
                self.anchor = Anchor(self.folder)
                closing_on_failure.callback(self.anchor.close)
                self.state = self._earliest_state(known)
                self._snapshot_seq = self.state.seq
                self.sync()
                self.save_snapshot()
                closing_on_failure.pop_all()
        finally:
            if collecting:
                gc.enable()

    @classmethod
    def open(cls, name: AnyPath, *, read_only: bool = False) -> Self:
        """Open a run by its folder or its name."""
        return cls(catalogue.find(name), read_only=read_only)

    @classmethod
    def create(
        cls, settings: Settings, folder: Path | None = None, events: Iterable[Event] = ()
    ) -> Self:
        from sea_tui.store.config import dumps

        config = dumps(settings)
        if folder is None:
            folder = catalogue.fresh_folder(settings)
            folders = [folder]
        else:
            _require_unused(folder)
            folders = [each for each in (folder, *folder.parents) if not os.path.lexists(each)]
        for elder in kin.elders(folder, settings):
            with cls(elder, read_only=True) as earlier:
                events = [*events, *echoes.of_history(earlier.state, edits=not settings.retest)]
        files = [folder / name for name in _OWN_FILES if not os.path.lexists(folder / name)]
        made = [each.resolve() for each in files + folders]
        try:
            folder.mkdir(parents=True, exist_ok=True)
            RunLog.create(folder / catalogue.LOG, [RunStarted(uuid.uuid4().hex, settings), *events])
            (folder / CONFIG).write_text(config, encoding="utf-8")
            run = cls(folder)
        except BaseException as error:
            _remove(made)
            if isinstance(error, OSError):
                fault = SeaError if error.errno == errno.ENOSPC else BadInput
                raise fault(f"cannot make the run {folder}: {error.strerror}") from error
            raise
        run._made = made
        catalogue.register(folder)
        kin.introduce(folder, settings)
        return run

    @property
    def name(self) -> str:
        return self.folder.name

    def engine_alive(self) -> bool:
        return lock.is_held(self.follow())

    def follow(self) -> Path:
        """The folder, which is followed through a rename. Raises `Gone` if the log is."""
        if (folder := self.anchor.follow()) != self.folder:
            self.folder, self.log.path = folder, folder / catalogue.LOG
        return folder

    def condition(self) -> Condition:
        """Call `sync` after this, not before, to see all that an ended engine wrote."""
        return self.state.condition(self.engine_alive())

    def sync(self) -> Changes:
        """Fold in whatever has been appended since the last time."""
        try:
            with closing(self.log.read(self.state.seq)) as entries:
                return fold(self.state, entries)
        except (LookupError, ValueError) as error:
            raise Damaged(self.log.path, f"event {self.state.seq} makes no sense") from error

    def record(self, *events: Event, durable: bool = True) -> Changes:
        if self.read_only:
            raise BadInput("this run was opened read-only")
        self.log.append(events, durable=durable)
        changes = self.sync()
        if told := echoes.of_news(self.state, events):
            self.untold = self._family.tell(told)
        return changes

    def save_snapshot(self) -> None:
        """Save one if enough has happened since the last."""
        if not self.read_only and self.state.seq - self._snapshot_seq >= SNAPSHOT_EVERY:
            snapshot.save(self.folder, self.state)
            self._snapshot_seq = self.state.seq

    def discard(self) -> None:
        """Remove only what was made for the run. A folder stays if anything else is in it."""
        self.close()
        if self.state.settings.questions.pictures:
            pictures.sweep(self.folder)
        _remove(self._made or [*(self.folder / name for name in _OWN_FILES), self.folder])
        catalogue.forget(self.folder)

    def close(self) -> None:
        self.log.close()
        self.anchor.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _earliest_state(self, known: RunState | None) -> RunState:
        saved = known or snapshot.load(self.folder)
        if saved and self.log.time_of(saved.seq) == saved.updated_at:
            return saved
        try:
            with closing(self.log.read()) as entries:
                return begin(next(entries))
        except (StopIteration, ValueError) as error:
            raise Damaged(self.log.path, "its first event is missing") from error


def _require_unused(folder: Path) -> None:
    require_utf8(folder, "--run")
    if (folder / catalogue.LOG).exists():
        raise BadInput(
            f"{folder} already holds a run; continue it with `sea resume`, "
            "or give --run a new folder"
        )
    if folder.is_file() or any(os.path.lexists(folder / name) for name in (CONFIG, *_LOG_FILES)):
        raise BadInput(f"{folder} is in use for something else; give --run a new folder")


def _remove(paths: Iterable[Path]) -> None:
    for path in paths:
        with suppress(OSError):
            path.rmdir() if path.is_dir() else path.unlink()
