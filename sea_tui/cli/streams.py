"""Standard streams whose trouble never hides how a command ended."""

import io
import os
import sys

from sea_tui.errors import BadInput, SeaError

TYPE_CHECKING = False  # `typing` is slow to import
if TYPE_CHECKING:
    from _typeshed import ReadableBuffer


class _Outlet(io.FileIO):
    """Once its reader has gone it takes everything, so that the command runs on to its verdict."""

    gone = False

    def write(self, data: "ReadableBuffer") -> int:
        if not self.gone:
            try:
                return super().write(data)
            except OSError as error:
                self.gone = True
                if self.fileno() == 1 and not isinstance(error, BrokenPipeError):
                    raise SeaError(f"cannot write to standard output: {error.strerror}") from error
        return memoryview(data).nbytes


def prepare() -> None:
    closed = sys.stdout is None
    for number, name in enumerate(("stdin", "stdout", "stderr")):
        stream = getattr(sys, name)
        if stream is None:  # or the next file to be opened would take its number
            os.dup2(os.open(os.devnull, os.O_RDWR), number)
            os.set_inheritable(number, True)
            setattr(sys, name, os.fdopen(number, "w" if number else "r", errors="replace"))
        elif number and stream is getattr(sys, f"__{name}__"):
            stream.reconfigure(errors="replace")
            outlet = io.BufferedWriter(_Outlet(number, "w", closefd=False))
            by_line = stream.line_buffering or stream.write_through
            setattr(sys, name, io.TextIOWrapper(outlet, stream.encoding, "replace", None, by_line))
    if closed:
        raise BadInput("standard output is closed; to discard it, send it to /dev/null")


def reader_has_gone() -> bool:
    """For a command that would otherwise print on for a long time, and can no longer fail."""
    return bool(getattr(getattr(sys.stdout.buffer, "raw", None), "gone", False))
