"""Tells a person how work is going, in a terminal, a log or a notebook."""

import contextlib
import sys
from collections.abc import Callable

from sea_tui.plain import one_line, plain

Say = Callable[[str], None]


def say(text: str) -> None:
    """On stderr, to stay out of a result. The reader may be gone, and the work goes on."""
    with contextlib.suppress(OSError, ValueError):
        print(plain(text), file=sys.stderr, flush=True)


def keep_quiet(text: str) -> None:
    pass


def notebook_line() -> Say | None:
    """In Jupyter, a line of the cell's output that each call replaces."""
    ipython = sys.modules.get("IPython")
    if not hasattr(ipython and ipython.get_ipython(), "kernel"):
        return None
    from IPython.display import display

    handle = display({"text/plain": ""}, raw=True, display_id=True)
    return lambda text: handle.update({"text/plain": one_line(text)}, raw=True)
