"""Crossings between ordinary code and event loops."""

import asyncio
import contextvars
import inspect
from collections.abc import Awaitable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from functools import wraps
from typing import Any, TypeVar

from sea_tui.models.systems.function import Function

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


def awaited_here(function: Function) -> Function:
    """`function`, with its coroutines run on this loop, to which its clients may be tied."""
    loop = asyncio.get_running_loop()

    async def here(reply: Awaitable[str]) -> str:
        return await reply

    async def there(reply: Awaitable[str]) -> str:
        return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(here(reply), loop))

    @wraps(function)  # its signature says whether it takes a picture
    def call(prompt: str, **picture: bytes) -> str | Awaitable[str]:
        reply = function(prompt, **picture)
        return there(reply) if inspect.isawaitable(reply) else reply

    return call
