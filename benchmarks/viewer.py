"""Measures `sea attach` on a long run, in a real pseudo-terminal of 80×24.

    python benchmarks/viewer.py [--passages 8000] [--seconds 10] [--keys-only]

The run is invented: five questions a passage, each asked five times, in steps of 40 passages.
This process plays its engine, and the viewer is the real command.
"""

import argparse
import fcntl
import itertools
import os
import pty
import random
import select
import statistics
import struct
import subprocess
import sys
import tempfile
import termios
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import psutil

from sea_tui.audit import events
from sea_tui.audit.values import Draft, Passage, Usage
from sea_tui.engine.preflight import resolve
from sea_tui.store import lock, snapshot
from sea_tui.store.run import SNAPSHOT_EVERY, Run

BATCH, QUESTIONS, ASKINGS = 40, 5, 5
VERDICTS_A_SECOND = 20
KEYS = 100  # of each kind


class Inventor:
    """Makes up a run's events, in groups of which each ends in one verdict."""

    def __init__(self, first_step=1, first_call=1, sources=()):
        self.rng = random.Random(first_step)
        self.steps, self.calls = itertools.count(first_step), itertools.count(first_call)
        self.sources = list(sources)
        syllables = [a + b for a in "bdfgklmnprstv" for b in "aeiou"]
        self.words = ["".join(self.rng.sample(syllables, 1 + n % 4)) for n in range(3000)]

    def text(self, words):
        return " ".join(self.rng.choices(self.words, k=words)).capitalize()

    def verdicts(self):
        for step in self.steps:
            rng, picks, written, asks = self.rng, [], [], []
            recent = self.sources[-120:]
            for n in range(BATCH):
                id, sentences = f"p{step}x{n}", [f"{self.text(22)}." for _ in range(8)]
                parents = rng.sample(recent, min(len(recent), rng.randint(1, 5))) * (n >= 4)
                passage = Passage(id, self.text(3), " ".join(sentences), id)
                picks.append(events.Pick(passage, "search" if parents else "control", (*parents,)))
                drafts = [
                    Draft(f"{self.text(16)}?", tuple(self.text(2) for _ in range(4)), 0, evidence)
                    for evidence in sentences[:QUESTIONS]
                ]
                questions = tuple(events.Written(f"{id}q{k}", d) for k, d in enumerate(drafts))
                written.append(events.QuestionsWritten(id, questions))
                hardness = rng.betavariate(2, 2)
                asks += [(id, each.id, hardness) for each in questions]
                self.sources += [id] * (hardness > 0.65)
            # Neighbours in the stream differ in passage, so each move retitles the detail pane.
            asks.sort(key=lambda ask: ask[1][-1])
            group = [events.BatchPlanned(step, tuple(picks)), *written]
            for passage, question, hardness in asks:
                stems = tuple(f"{self.text(16)}?" for _ in range(ASKINGS - 1))
                group.append(events.Rephrased(question, stems))
                for number in range(ASKINGS):
                    call, order = next(self.calls), tuple(rng.sample(range(4), 4))
                    pick = rng.randint(1, 3) if rng.random() < hardness else 0
                    asking = events.Asking(
                        number, order, "ABCD"[order.index(pick)], pick, "", number
                    )
                    yield [
                        *group,
                        events.CallReserved(call, "testee", "ask", 0.0004, passage),
                        events.CallSettled(call, 0.0002, Usage(80, 1)),
                        events.Asked(question, asking),
                    ]
                    group = []


def build(folder, passages):
    """A run whose snapshot is as far behind its log as an engine ever lets it fall."""
    table = {"search": {"strategy": "paper"}, "budget": {"usd": 100.0}}
    groups = itertools.islice(Inventor().verdicts(), passages * QUESTIONS * ASKINGS)
    happened = [event for group in groups for event in group]
    with Run.create(resolve(table), folder, [events.EngineStarted(), events.EngineReady()]) as run:
        run.record(*happened[: 1 - SNAPSHOT_EVERY], durable=False)
        snapshot.save(folder, run.state)
        run.record(*happened[1 - SNAPSHOT_EVERY :], durable=False)


@contextmanager
def streaming(folder):
    """Append verdicts at a steady pace."""
    with Run(folder, read_only=True) as run:
        state = run.state
        sources = [node.id for node in state.nodes.values() if node.is_source]
        inventor = Inventor(state.step + 1, state.ledger.next_call, sources)
        del state, run.state
        done = threading.Event()

        def feed():
            start = time.monotonic()
            for count, group in enumerate(inventor.verdicts()):
                if done.wait(start + count / VERDICTS_A_SECOND - time.monotonic()):
                    return
                run.log.append(group, durable=False)

        thread = threading.Thread(target=feed)
        thread.start()
        try:
            yield
        finally:
            done.set()
            thread.join()


class Viewer:
    def __init__(self, folder, *flags):
        self.terminal, child = pty.openpty()
        fcntl.ioctl(child, termios.TIOCSWINSZ, struct.pack("HHHH", 24, 80, 0, 0))
        terminal = {"TERM": "xterm-256color", "COLORTERM": "truecolor", "LANG": "C.UTF-8"}
        started = time.perf_counter()
        self.process = subprocess.Popen(
            [sys.executable, "-m", "sea_tui", "attach", str(folder), *flags],
            stdin=child, stdout=child, stderr=child, env=os.environ | terminal,
        )  # fmt: skip
        os.close(child)
        self.wait_for("findings")
        self.first_frame = time.perf_counter() - started
        self.cpu = sum(psutil.Process(self.process.pid).cpu_times()[:2])

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self.terminal)

    def wait_for(self, text):
        seen, deadline = b"", time.monotonic() + 30
        while text.encode() not in seen:
            left = deadline - time.monotonic()
            if left < 0 or not select.select([self.terminal], [], [], left)[0]:
                raise SystemExit(f"the viewer never showed {text!r}")
            seen += os.read(self.terminal, 1 << 16)

    def read_for(self, seconds):
        count, end = 0, time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            if select.select([self.terminal], [], [], left)[0]:
                count += len(os.read(self.terminal, 1 << 16))
        return count

    def press(self, keys):
        os.write(self.terminal, keys.encode())
        self.read_for(1)

    def latencies(self, key, expected):
        """Milliseconds from each press until the pane that it changes has arrived."""
        rng, times = random.Random(0), []
        for _ in range(KEYS):
            self.read_for(rng.uniform(0.08, 0.16))
            start = time.perf_counter()
            os.write(self.terminal, key.encode())
            self.wait_for(expected)
            times.append(1000 * (time.perf_counter() - start))
        return (
            f"{statistics.median(times):.0f} ms, p95 {statistics.quantiles(times, n=20)[-1]:.0f} ms"
        )

    def peak_memory(self):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return f"{int(status.split('VmHWM:')[1].split()[0]) * 1024 / 1e6:.0f} MB"


def show(name, value):
    print(f"{name:52}{value}", flush=True)


def attach_times(name, folder, repeats):
    results = []
    for _ in range(repeats):
        with Viewer(folder, "--read-only") as viewer:  # read-only, so that it saves no snapshot
            viewer.read_for(2)
            results.append((viewer.first_frame, viewer.cpu, viewer.peak_memory()))
    wall, cpu, memory = sorted(results)[repeats // 2]
    show(name, f"{wall:.2f} s ({cpu:.2f} s of CPU), peak {memory}")


def attaching(folder, small):
    attach_times("first frame, 40 passages", small, 5)
    attach_times("attach, with the engine's stalest snapshot", folder, 5)
    saved = folder / "snapshot.msgpack"
    saved.rename(folder / "aside")
    attach_times("attach, with no snapshot", folder, 3)
    (folder / "aside").rename(saved)


def bandwidth(folder, seconds):
    for flags in ([], ["--low-bandwidth"]):
        with Viewer(folder, *flags) as viewer:
            viewer.read_for(4)
            if not flags:
                show("idle", f"{viewer.read_for(seconds)} bytes in {seconds} s")
            with streaming(folder):
                viewer.read_for(2)
                rate = viewer.read_for(seconds) / seconds / 1000
            show(" ".join(["20 verdicts a second", *flags]), f"{rate:.1f} kB/s")


def keys(folder):
    with Viewer(folder) as viewer, streaming(folder):
        viewer.read_for(4)
        for name, enter, key, expected in [
            ("stream, page up", "k", "\x15", "Detail"),
            ("tree, down", "\x1b[Z", "j", "Detail"),
            ("review, reject and move on", "v", "r", "Question "),
        ]:
            viewer.press(enter)
            psutil.cpu_percent()
            times = viewer.latencies(key, expected)
            show(f"key to frame: {name}", f"{times} (machine {psutil.cpu_percent():.0f}% busy)")
        show("peak memory", viewer.peak_memory())


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--passages", type=int, default=8000)
    parser.add_argument("--seconds", type=int, default=10, help="of each bandwidth measurement")
    parser.add_argument("--keys-only", action="store_true", help="measure only key to frame")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["SEA_HOME"] = scratch
        folder, small = Path(scratch, "long"), Path(scratch, "short")
        build(small, BATCH)
        build(folder, args.passages)
        askings = args.passages * QUESTIONS * ASKINGS
        show("run", f"{args.passages:,} passages, {askings:,} askings")
        descriptor = lock.acquire(folder)
        if not args.keys_only:
            attaching(folder, small)
            bandwidth(folder, args.seconds)
        keys(folder)
        os.close(descriptor)
        show("load average", f"{os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")


if __name__ == "__main__":
    main()
