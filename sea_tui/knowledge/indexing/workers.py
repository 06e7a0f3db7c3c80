"""Where reading and embedding run: in this process, or in one process a core."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sea_tui.errors import SeaError
from sea_tui.knowledge.embedder_spec import EmbedderSpec
from sea_tui.knowledge.embedding import Embedder, load_embedder
from sea_tui.knowledge.indexing.chunks import Chunk, make_part
from sea_tui.knowledge.storage.parts import Part

_WORTH_PROCESSES = 4_000_000  # bytes of input; below this, starting them costs more than it saves
_MOST_PROCESSES = 8  # the process that reads and writes cannot feed more
_ENDPOINT_THREADS = 4

_embedders: dict[EmbedderSpec, Embedder] = {}  # those of this process


@dataclass(frozen=True)
class Workers:
    submit: Callable[..., Any]  # gives something with `result()`
    width: Callable[[], int]  # tasks worth having in flight
    reads_up_to: int = 0  # bytes; a larger file is streamed by the main process


def install(spec: EmbedderSpec, table: Path | None, device: str | None) -> None:
    """Readies this process for `work`."""
    _embedders[spec] = load_embedder(spec, table, device)


def work(spec: EmbedderSpec, chunk: Chunk, known: dict[int, bytes]) -> Part:
    return make_part(chunk, known, _embedders[spec])


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def local_workers(
    embedder: Embedder, table: Path | None, size: int, jobs: int | None
) -> Iterator[Workers]:
    """Workers for `size` bytes of input. A full model uses every core, or the GPU, by itself."""
    spec = embedder.spec
    count = jobs or (min(cores(), _MOST_PROCESSES) if size > _WORTH_PROCESSES else 1)
    if spec.has_table and count > 1:
        context = multiprocessing.get_context("spawn")
        processes = ProcessPoolExecutor(count, context, _start_process, (spec, table))
        try:
            yield Workers(processes.submit, lambda: 2 * count + 2, reads_up_to=16_000_000)
        except BrokenExecutor as error:
            raise SeaError(
                "a worker process died, perhaps for lack of memory. Run the command again to "
                "resume; --jobs 1 needs the least memory."
            ) from error
        finally:
            processes.shutdown(cancel_futures=True)
        return
    _embedders[spec] = embedder
    try:
        if spec.kind == "openai":
            count = jobs or _ENDPOINT_THREADS
            with ThreadPoolExecutor(count) as threads:
                yield Workers(threads.submit, lambda: count)
        else:
            yield Workers(_run_now, lambda: 1)
    finally:
        _embedders.pop(spec, None)


def _run_now(function: Callable[..., Any], *arguments: Any) -> "Future[Any]":
    future: Future[Any] = Future()
    future.set_result(function(*arguments))
    return future


def _start_process(spec: EmbedderSpec, table: Path | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the main process winds things up
    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    threading.Thread(target=_follow_parent, daemon=True).start()
    install(spec, table, None)


def _follow_parent() -> None:
    """Ends this process if the main one is killed; nothing else would."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
