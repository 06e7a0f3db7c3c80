"""Keeps FAISS and scikit-learn each in a process of its own, away from torch.

The macOS wheel of each of the three bundles its own OpenMP runtime, and two of those in one
process abort or crash (pytorch issues 149201 and 132372, faiss-wheels issue 73). A module that
needs one is therefore never imported, only named here. Calls travel as MessagePack, with arrays.

The same means gives plain Python work a core of its own, which a thread cannot.
"""

import atexit
import contextlib
import importlib
import io
import itertools
import os
import subprocess
import sys
import threading
from collections import deque
from typing import IO, Any

import msgspec
import numpy as np

from sea_tui import arrays
from sea_tui.errors import BadInput, SeaError

_ERRORS = {error.__name__: error for error in (BadInput, SeaError, OSError, RuntimeError)}


class _Host:
    """The process for one module. It ends when its pipe closes, however this process ends."""

    def __init__(self, module: str) -> None:
        self.module = module
        self.released: deque[int] = deque()
        self._lock = threading.Lock()
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, module],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # Ctrl-C is for the caller to act on. A new session would lose its share of the CPU.
            process_group=0,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        )
        atexit.register(self.end)

    def ask(self, owner: int | None, name: str, args: tuple[Any, ...], keep: int | None) -> Any:
        assert self.process.stdin and self.process.stdout
        with self._lock:
            released = [self.released.popleft() for _ in range(len(self.released))]
            try:
                _send(self.process.stdin, (owner, name, args, keep, released))
                error, value = _receive(self.process.stdout)
            except BaseException as cause:
                self.end()  # its answer would be taken for that to the next call
                if not isinstance(cause, OSError | EOFError | ValueError):
                    raise
                raise SeaError(
                    f"the process that runs {self.module} has ended, perhaps for lack of memory"
                ) from cause
        if error:
            raise _ERRORS[error](*value)
        return value

    def end(self) -> None:
        with contextlib.suppress(OSError), self.process:
            self.process.kill()


_hosts: dict[str, _Host] = {}
_starting = threading.Lock()
_handles = itertools.count()
os.register_at_fork(after_in_child=_hosts.clear)


def _host(module: str) -> _Host:
    with _starting:
        if module not in _hosts or _hosts[module].process.poll() is not None:
            _hosts[module] = _Host(module)
        return _hosts[module]


def call(module: str, function: str, *args: Any) -> Any:
    return _host(module).ask(None, function, args, None)


class Remote:
    """An object that lives in its module's process for as long as this lives here."""

    def __init__(self, module: str, kind: str, *args: Any) -> None:
        self._host, self._handle = _host(module), next(_handles)
        self._host.ask(None, kind, args, self._handle)

    def call(self, method: str, *args: Any) -> Any:
        return self._host.ask(self._handle, method, args, None)

    def __del__(self) -> None:
        with contextlib.suppress(AttributeError):
            self._host.released.append(self._handle)


def _pack(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    np.save(data := io.BytesIO(), value, allow_pickle=False)
    return msgspec.msgpack.Ext(0, data.getbuffer())


def _send(stream: IO[bytes], message: object) -> None:
    data = msgspec.msgpack.encode(message, enc_hook=_pack)
    stream.write(len(data).to_bytes(8))
    stream.write(data)
    stream.flush()


def _receive(stream: IO[bytes]) -> Any:
    size = int.from_bytes(stream.read(8))
    if not size or len(data := stream.read(size)) < size:
        raise EOFError
    return msgspec.msgpack.decode(data, ext_hook=lambda _, array: arrays.load(io.BytesIO(array)))


def _serve(name: str) -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # what a library prints is no answer
    module, kept = importlib.import_module(name), dict[int, Any]()
    while True:
        owner, function, args, keep, released = _receive(sys.stdin.buffer)
        for handle in released:
            kept.pop(handle, None)
        answer: tuple[str, Any]
        try:
            value = getattr(module if owner is None else kept[owner], function)(*args)
            if keep is not None:
                kept[keep], value = value, None
            answer = "", value
        except OSError as error:
            answer = "OSError", error.args
        except Exception as error:
            kind = next((k for k, each in _ERRORS.items() if isinstance(error, each)), None)
            answer = kind or "RuntimeError", [str(error) if kind else repr(error)]
        _send(answers, answer)


if __name__ == "__main__":
    with contextlib.suppress(EOFError, BrokenPipeError):
        _serve(sys.argv[1])
    os._exit(0)  # without flushing to a caller that has gone
