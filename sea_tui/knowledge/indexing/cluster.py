"""Workers on a Dask cluster. Only the main process writes the base."""

import logging
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

import distributed

from sea_tui.errors import BadInput, SeaError
from sea_tui.knowledge.embedder_spec import EmbedderSpec
from sea_tui.knowledge.embedding.static import TABLE_FILES
from sea_tui.knowledge.indexing.workers import Workers, install

_CONNECT_TIMEOUT = 10  # seconds
_PATIENCE = 10  # seconds without a result before asking whether any worker is left
_READS_UP_TO = 512_000_000  # a file's text must fit in a worker's memory


class _EmbedderPlugin(distributed.WorkerPlugin):
    """Gives the embedder to every worker, including those that join or restart later."""

    def __init__(self, spec: EmbedderSpec, table: Path | None, device: str | None) -> None:
        self._spec, self._device = spec, device
        self._files = {name: (table / name).read_bytes() for name in TABLE_FILES} if table else {}

    def setup(self, worker: Any) -> None:
        table = None
        if self._files:
            table = Path(tempfile.mkdtemp(prefix="sea-table-", dir=worker.local_directory))
            for name, data in self._files.items():
                (table / name).write_bytes(data)
        install(self._spec, table, self._device)


class _Task:
    def __init__(self, future: Any, client: Any, say: Callable[[str], None]) -> None:
        self._future, self._client, self._say = future, client, say

    def result(self) -> Any:
        while True:
            try:
                return self._future.result(_PATIENCE)
            except TimeoutError:
                if self._future.done():
                    raise
                if not self._client.nthreads():
                    self._say("Waiting for a Dask worker to join the cluster")


def connect(address: str) -> Any:
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # we report its errors ourselves
    try:
        return distributed.Client(address, timeout=_CONNECT_TIMEOUT, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise BadInput(
            f"cannot reach a Dask scheduler at {address}: {error}. Start one with "
            "`dask scheduler`, and give the address that it prints."
        ) from error


@contextmanager
def cluster_workers(
    client: Any,
    spec: EmbedderSpec,
    table: Path | None,
    device: str | None,
    say: Callable[[str], None],
) -> Iterator[Workers]:
    name = f"sea-{uuid.uuid4().hex}"
    threads, asked = 0, 0.0

    def width() -> int:
        nonlocal threads, asked
        if time.monotonic() - asked > _PATIENCE:
            threads, asked = sum(client.nthreads().values()), time.monotonic()
        return 2 * max(threads, 1) + 2

    def submit(function: Callable[..., Any], *arguments: Any) -> _Task:
        # Bound beforehand, so that Dask does not walk through the documents in search of tasks.
        task = partial(function, *arguments)
        return _Task(client.submit(task, key=f"sea-{uuid.uuid4().hex}"), client, say)

    try:
        client.register_plugin(_EmbedderPlugin(spec, table, device), name=name)
        yield Workers(submit, width, _READS_UP_TO)
    except SeaError:
        raise
    except Exception as error:  # whatever a worker or the connection raised
        if isinstance(error, OSError) and error.errno and client.status == "running":
            raise  # a local matter, such as a full disk
        raise SeaError(
            f"the Dask cluster failed: {type(error).__name__}: {str(error)[:300]}. Check that it "
            "is up and that the scheduler and workers have this version of sea, then run the "
            "command again to resume."
        ) from error
    finally:
        if client.status == "running":
            with suppress(Exception):  # the cluster may be gone
                client.unregister_worker_plugin(name)
