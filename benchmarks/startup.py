"""Times `sea --help`, and the default audit's first frame and first verdict, in a real pty.

python benchmarks/startup.py [--repeats N]
"""

import argparse
import fcntl
import os
import pty
import select
import statistics
import struct
import subprocess
import sys
import tempfile
import termios
import time
from pathlib import Path

from sea_tui.audit.events import Decided
from sea_tui.store.run import Run

SEA = Path(sys.executable).with_name("sea")


def time_help():
    start = time.perf_counter()
    subprocess.run([SEA, "--help"], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def time_default_audit(home):
    """Seconds to the first frame and to the first verdict. A new `home` has no base yet."""
    folder = Path(tempfile.mkdtemp(dir=home)) / "run"
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", 24, 80, 0, 0))
    start = time.perf_counter()
    screen = subprocess.Popen(
        [SEA, "audit", "--run", folder],
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
        env=os.environ | {"SEA_HOME": str(home), "TERM": "xterm-256color"},
    )
    try:
        shown = b""
        while b"Questions" not in shown:
            if not select.select([ours], [], [], 30)[0]:
                sys.exit(f"no frame came: {shown.decode(errors='replace')}")
            shown += os.read(ours, 65536)
        frame = time.perf_counter() - start
        with Run(folder) as run:
            while not run.state.tally.tested:
                if run.state.ended:
                    sys.exit(run.state.ended.reason)
                if select.select([ours], [], [], 0.05)[0]:
                    os.read(ours, 65536)
                run.sync()
            verdict = time.perf_counter() - start
            run.record(Decided("stop", "benchmark"))
            screen.kill()
            while run.engine_alive():
                time.sleep(0.1)
    finally:
        screen.kill()
        screen.wait()
        os.close(ours)
        os.close(theirs)
    return frame, verdict


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    repeats = parser.parse_args().repeats
    print(f"sea --help     {statistics.median(time_help() for _ in range(20)):.3f} s")
    new, used = [], []
    for _ in range(repeats):
        with tempfile.TemporaryDirectory() as home:
            new.append(time_default_audit(home))
            used.append(time_default_audit(home))
    print(f"first frame    {statistics.median(frame for frame, _ in new + used):.2f} s")
    for label, times in (("indexing on the way", new), ("base built", used)):
        print(f"first verdict  {statistics.median(verdict for _, verdict in times):.1f} s, {label}")
    print(f"load average   {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()
