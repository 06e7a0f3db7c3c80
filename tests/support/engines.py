"""Starts `sea` in a process of its own, without the second that its imports would take."""

import gc
import multiprocessing
import os
import resource
import sys

from sea_tui.cli.main import main
from sea_tui.knowledge.storage import vector_index

_PROCESSES = multiprocessing.get_context("forkserver")
_PROCESSES.set_forkserver_preload(
    [
        *("sea_tui.cli.audit", "sea_tui.cli.resume", "sea_tui.api.exporting"),
        *("sea_tui.engine.process", "sea_tui.audit.dag", "sea_tui.search.paper"),
        *("sea_tui.search.adaptive.strategy", "sea_tui.search.survey.strategy"),
        *("sea_tui.models.endpoint.chat", "sea_tui.models.endpoint.transport"),
        *("sea_tui.knowledge.embedding.static", "sea_tui.knowledge.storage.faiss_side"),
        *("anyio._backends._asyncio", "httpcore2", "genai_prices.data", "scipy.special"),
        __name__,
    ]
)


class _Beside:
    """The real FAISS index, in the engine's own process."""

    def __init__(self, module, kind, *args):
        self._index = getattr(sys.modules[module], kind)(*args)

    def call(self, method, *args):
        return getattr(self._index, method)(*args)


def _sea(arguments, environment, output, file_limit, isolated):
    gc.freeze()  # a collection would copy every page that it shares with the fork server
    os.environ.clear()
    os.environ.update(environment)
    sys.path.append(str(output.parent))
    with open(output, "w") as file:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(file.fileno(), stream.fileno())
    if file_limit:
        resource.setrlimit(resource.RLIMIT_FSIZE, (file_limit, file_limit))
    if not isolated:
        vector_index.Remote = _Beside
    sys.exit(main(arguments))


def start_sea(arguments, output, *, file_limit=None, isolated=True, **variables):
    """It prints to `output`, and finds the plug-ins that are installed beside that file.

    Unless `isolated`, FAISS gets no process of its own, which would cost as much as a short life.
    """
    output.unlink(missing_ok=True)  # an earlier engine's children may still write to it
    output.touch()
    options = (arguments, {**os.environ, **variables}, output, file_limit, isolated)
    process = _PROCESSES.Process(target=_sea, args=options, daemon=True)
    process.start()
    return process
