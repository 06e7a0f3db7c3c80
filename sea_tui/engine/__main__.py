"""The detached engine, as `launch.spawn` starts it: with a run's folder and its locks held."""

import os
import sys
from pathlib import Path

from sea_tui.engine.journal import Journal
from sea_tui.engine.process import Engine
from sea_tui.store.run import Run

if __name__ == "__main__":
    locks = list(map(int, sys.argv[2:]))
    for lock in locks:
        os.set_inheritable(lock, False)
    with Run(Path(sys.argv[1])) as run:
        ended = Engine(Journal(run, headless=False)).serve_and_wait()
    for lock in locks:
        os.close(lock)
    sys.exit(ended.reason if ended.ending == "failed" else 0)
