"""The detached engine, as `launch.spawn` starts it: with a run's folder and its lock held."""

import asyncio
import os
import sys
from pathlib import Path

from sea_tui.engine.process import serve
from sea_tui.store.run import Run

if __name__ == "__main__":
    lock = int(sys.argv[2])
    os.set_inheritable(lock, False)
    with Run(Path(sys.argv[1])) as run:
        asyncio.run(serve(run, headless=False))
    os.close(lock)
