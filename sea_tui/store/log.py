"""The run log: one append-only SQLite table, shared by the engine and everyone watching."""

import json
import os
import sqlite3
import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec

from sea_tui.audit.events import Entry, Event
from sea_tui.errors import BadInput, SeaError
from sea_tui.files import replacing

FORMAT = 2  # 2 added kinds of event and decision; a log of version 1 is valid as it stands
_APPLICATION = 0x53454121  # "SEA!"

_encode = msgspec.json.Encoder().encode
_decode = msgspec.json.Decoder(Event).decode


class Damaged(BadInput):
    def __init__(self, path: Path, cause: object) -> None:
        super().__init__(
            f"the run log {path} is damaged ({cause}). It was left untouched: "
            "restore the folder from a copy, or try sqlite3's .recover on a copy of it"
        )


class Unwritable(SeaError):
    """The log took nothing of a write, most likely because the disk is full."""


class Ousted(SeaError):
    """The log took nothing of an engine's write, because another engine has started on it."""


class RunLog:
    """For use from one thread at a time."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._check_header()
        # Closing the last writable connection folds the WAL into the log, which would alter a
        # damaged run. With no WAL, only a writable one tidies away the files that it makes.
        if Path(f"{path}-wal").exists():
            mode = "mode=ro"
        else:
            mode = "mode=rw" if os.access(path.parent, os.W_OK) else "immutable=1"
        self._writer: sqlite3.Connection | None = None
        self._durable = False
        self._owned_to: int | None = None
        with self._reading():
            self._reader = self._connect(mode)
            try:
                self._format: int = self._reader.execute("PRAGMA user_version").fetchone()[0]
                self._check_format(self._format)
            except BaseException:
                self._reader.close()
                raise

    @staticmethod
    def create(path: Path, events: Sequence[Event]) -> None:
        """The log appears whole or not at all."""
        try:
            with replacing(path) as draft, closing(sqlite3.connect(draft)) as database:
                database.execute(f"PRAGMA application_id = {_APPLICATION}")
                database.execute(f"PRAGMA user_version = {FORMAT}")
                database.execute(
                    "CREATE TABLE events "
                    "(seq INTEGER PRIMARY KEY, at REAL NOT NULL, body TEXT NOT NULL)"
                )
                with database:
                    _insert(database, events)
                database.execute("PRAGMA journal_mode = WAL")
        except sqlite3.Error as error:
            raise Unwritable(f"cannot create {path}: {error}") from error

    def read(self, after: int = 0) -> Generator[Entry, None, None]:
        query = "SELECT seq, at, body FROM events WHERE seq > ? ORDER BY seq"
        with self._reading(), closing(self._reader.execute(query, (after,))) as rows:
            for expected, (seq, at, body) in enumerate(rows, after + 1):
                if seq != expected:
                    raise Damaged(self.path, f"event {expected} is missing")
                yield seq, at, _decode(body)

    def time_of(self, seq: int) -> float | None:
        with self._reading():
            row = self._reader.execute("SELECT at FROM events WHERE seq = ?", (seq,)).fetchone()
        return None if row is None else float(row[0])

    def verify(self) -> None:
        """Check every page, including those that a snapshot lets readers skip."""
        with self._reading():
            verdict = self._reader.execute("PRAGMA quick_check(1)").fetchone()[0]
        if verdict != "ok":
            raise Damaged(self.path, verdict)

    def own(self, seq: int) -> None:
        """From now on, refuse to append once an engine has started after event `seq`."""
        self._owned_to = seq

    def disown(self) -> None:
        self._owned_to = None

    def append(self, events: Sequence[Event], *, durable: bool = True) -> None:
        """All or none. Any write survives a crash; a `durable` one survives a power cut too."""
        try:
            if self._writer is None:
                self._writer = self._connect("mode=rw")
                self._durable = not durable
            if durable != self._durable:
                self._writer.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
                self._durable = durable
            with self._writer:
                self._writer.execute("BEGIN IMMEDIATE")
                if self._owned_to is not None:
                    self._refuse_if_ousted(self._writer)
                if self._format < FORMAT:  # so that an older sea refuses it, and says why
                    self._writer.execute(f"PRAGMA user_version = {FORMAT}")
                _insert(self._writer, events)
            self._format = FORMAT
        except sqlite3.Error as error:
            raise Unwritable(
                f"cannot write to {self.path} ({error}); "
                "free some disk space or check its permissions, then resume"
            ) from error

    def close(self) -> None:
        self._reader.close()
        if self._writer:
            self._writer.close()

    def _refuse_if_ousted(self, writer: sqlite3.Connection) -> None:
        last, started = writer.execute(
            "SELECT max(seq), max(body GLOB ?) FROM events WHERE seq > ?",
            ('{"type":"EngineStarted"*', self._owned_to),
        ).fetchone()
        if started:
            raise Ousted(f"another engine has taken over {self.path.parent}")
        self._owned_to = last or self._owned_to

    def _connect(self, mode: str) -> sqlite3.Connection:
        uri = f"{self.path.absolute().as_uri()}?{mode}"
        return sqlite3.connect(
            uri, uri=True, timeout=30, isolation_level=None, check_same_thread=False
        )

    def _check_header(self) -> None:
        """Refuse what is not ours to read before SQLite can touch it."""
        # Closing any descriptor of a file drops this process's POSIX locks on it, so where a
        # connection may be open, leave the check to SQLite.
        if Path(f"{self.path}-shm").exists():
            return
        with self.path.open("rb") as file:
            header = file.read(100)
        if not header.startswith(b"SQLite format 3\0"):
            raise Damaged(self.path, "it is not an SQLite file")
        self._check_format(int.from_bytes(header[60:64], "big"))

    def _check_format(self, version: int) -> None:
        if version > FORMAT:
            raise BadInput(
                f"{self.path.parent} was written by a newer sea (run format {version}; this one "
                f"reads up to {FORMAT}). It was left untouched: upgrade sea to open it"
            )
        if version < 1:
            raise Damaged(self.path, "it has no format version")

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            name = getattr(error, "sqlite_errorname", "")
            if any(cause in name for cause in ("FULL", "IOERR", "CANTOPEN", "BUSY", "READONLY")):
                raise SeaError(
                    f"cannot read {self.path} ({error}); check that its disk is local, "
                    "has free space and may be written to"
                ) from error
            raise Damaged(self.path, error) from error
        except (msgspec.DecodeError, UnicodeError, TypeError) as error:
            raise Damaged(self.path, error) from error


def _insert(database: sqlite3.Connection, events: Sequence[Event]) -> None:
    now = time.time()
    rows = [(now, _to_json(event)) for event in events]
    database.executemany("INSERT INTO events (at, body) VALUES (?, ?)", rows)


def _to_json(event: Event) -> str:
    try:
        return _encode(event).decode()
    except UnicodeEncodeError:  # a lone surrogate, which a model's JSON can smuggle in
        text = json.dumps(msgspec.to_builtins(event), ensure_ascii=False)
        return text.encode(errors="replace").decode()
