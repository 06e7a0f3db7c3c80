"""Waits for a coroutine from ordinary code."""

import asyncio
import contextvars
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

T = TypeVar("T")


def run_to_end(work: Coroutine[Any, Any, T]) -> T:
    """`asyncio.run`, which takes a thread if a loop is running already, as in a notebook."""
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        with ThreadPoolExecutor(1, "sea") as thread:
            context = contextvars.copy_context()
            return thread.submit(lambda: context.run(asyncio.run, work)).result()
    return asyncio.run(work)
