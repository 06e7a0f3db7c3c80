"""Times `sea report` on a run of 20,000 findings, and the page in headless Chromium.

    python benchmarks/report.py ../shared/data/corpora/wikipedia.jsonl.gz

The passages are real. The questions, verdicts and DAG are made up, to give the report its size.
"""

import argparse
import itertools
import os
import random
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from sea_tui.audit import events
from sea_tui.audit.values import Draft
from sea_tui.engine.preflight import resolve
from sea_tui.knowledge.documents import Columns
from sea_tui.knowledge.indexing.passages import split
from sea_tui.knowledge.readers import read_documents
from sea_tui.store.run import Run

BATCH = 40
SEARCHES = ("r", "ri", "riv", "river", "river bridge", "no such words", "")
CLICKS = {"next": ".pager a", "map": ".map circle", "DAG": ".dag circle"}
# Types or clicks, and waits for the frame after the one that shows it.
ACT = """async ([selector, text]) => {
    const target = document.querySelector(selector);
    if (text !== null) target.value = text;
    const how = {bubbles: true, cancelable: true};
    target.dispatchEvent(new Event(text === null ? "click" : "input", how));
    await new Promise(done => requestAnimationFrame(() => setTimeout(done)));
}"""


def passages_of(corpus):
    seen = set()
    for document in read_documents(corpus, Columns(), lambda _: None):
        for passage in split(document).passages[:3]:
            if passage.id not in seen:
                seen.add(passage.id)
                yield passage


def tested(passage, misses, calls, chance):
    """Five questions on the passage, of which `misses` become findings."""
    words = passage.text.split()
    for number in range(5):
        at = chance.randrange(max(1, len(words) - 25))
        stem, evidence = " ".join(words[at : at + 24]), " ".join(words[at : at + 25])
        options = tuple(chance.choices(words, k=4))
        question = events.Written(
            f"{passage.id}-{number}", Draft(f"{stem} ____", options, 0, evidence)
        )
        askings = []
        for asking, pick in enumerate([1, 2, 1] if number < misses else [0]):
            call = next(calls)
            askings += [
                events.CallReserved(call, "testee", "ask", 0.0004, passage.id),
                events.CallSettled(call, 0.0004),
                events.Asked(question.id, events.Asking(asking, (0, 1, 2, 3), "ABCD"[pick], pick)),
            ]
        yield question, askings


def build(folder, corpus, findings):
    chance, calls = random.Random(0), itertools.count(1)
    happened, sources, left = [], [], findings
    for count, passage in enumerate(passages_of(corpus)):
        if not left:
            break
        misses = min(left, chance.randint(0, 5))
        left -= misses
        control = count % 10 == 0 or count < BATCH
        parents = () if control else tuple(chance.sample(sources, 3))
        pick = events.Pick(passage, "control" if control else "search", parents)
        questions, askings = zip(*tested(passage, misses, calls, chance), strict=True)
        happened.append(events.BatchPlanned(1 + count // BATCH, (pick,)))
        happened += [events.QuestionsWritten(passage.id, questions), *itertools.chain(*askings)]
        if misses > 2:
            sources.append(passage.id)
    with Run.create(resolve({"kb": str(corpus)}), folder, happened) as run:
        print(f"{run.state.tally.findings:,} findings on {run.state.tally.tested:,} passages")


def write_report(folder, out):
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "sea_tui", "report", folder, "--out", out], check=True)
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(
        f"sea report: {time.perf_counter() - start:.1f} s ({used.ru_utime + used.ru_stime:.1f} s "
        f"of CPU), {used.ru_maxrss / 1024:.0f} MB of memory, a file of "
        f"{out.stat().st_size / 1e6:.1f} MB"
    )


def use_page(out):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(300_000)
        tools = page.context.new_cdp_session(page)
        tools.send("Performance.enable", {"timeDomain": "threadTicks"})

        def busy():
            """Milliseconds of CPU that the page's own thread has used."""
            metrics = tools.send("Performance.getMetrics")["metrics"]
            return 1000 * next(each["value"] for each in metrics if each["name"] == "TaskDuration")

        def act(selector, text=None):
            before = busy()
            page.evaluate(ACT, [selector, text])
            return f"{busy() - before:.0f}"

        page.goto(out.as_uri())
        page.locator(".finding").first.wait_for()
        print(f"open: {busy():.0f} ms of CPU")
        page.get_by_role("searchbox").click()
        times = [act("[type=search]", text) for text in SEARCHES]
        print(f"search, key to frame: {', '.join(times)} ms of CPU")
        for name, selector in CLICKS.items():
            page.locator(selector).first.scroll_into_view_if_needed()
            print(f"{name}, click to frame: {act(selector)} ms of CPU")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--findings", type=int, default=20_000)
    parser.add_argument("--out", type=Path, help="keep the report here")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["SEA_HOME"] = scratch  # keeps the made-up run out of `sea runs`
        folder, out = Path(scratch, "run"), (args.out or Path(scratch, "report.html")).resolve()
        build(folder, args.corpus, args.findings)
        write_report(folder, out)
        use_page(out)


if __name__ == "__main__":
    main()
