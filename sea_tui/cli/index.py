"""`sea index`."""

import argparse
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sea_tui.knowledge.indexing.progress import Progress, duration
from sea_tui.plain import one_line

_LISTED = 20


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Reads text, Markdown, HTML, PDF, DOCX, CSV, TSV, JSON, JSON lines, Parquet, MediaWiki XML "
        "and wikiextractor output, plain or compressed. Run it again to resume or to update."
    )
    parser.add_argument("sources", nargs="+", metavar="SOURCE", help="a file or folder")
    parser.add_argument("--kb", required=True, type=Path, metavar="DIR", help="the base's folder")
    parser.add_argument(
        "--replace", action="store_true", help="drop the sources indexed earlier and not named now"
    )
    columns = parser.add_argument_group("columns of tables and records (detected by default)")
    for name in ("title", "text", "category"):
        columns.add_argument(f"--{name}-column", metavar="NAME")
    search = parser.add_argument_group("search (chosen by size, language and hardware by default)")
    search.add_argument(
        "--embedder",
        metavar="NAME",
        help="auto, static, full, multilingual, or KIND:MODEL with static, quick, full or openai",
    )
    search.add_argument("--device", help="for a full model: cpu, cuda, cuda:1 or mps")
    search.add_argument("--base-url", metavar="URL", help="of an embeddings endpoint")
    search.add_argument("--api-key-env", metavar="NAME", help="the variable that holds its key")
    search.add_argument("--index", metavar="KIND", help="auto, flat, ivf or a FAISS factory string")
    work = parser.add_argument_group("workers")
    work.add_argument("--jobs", type=_count, metavar="N", help="processes, or endpoint requests")
    work.add_argument("--scheduler", metavar="ADDRESS", help="read and embed on a Dask cluster")


def _count(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 256:
        raise argparse.ArgumentTypeError("give a whole number from 1 to 256")
    return int(text)


def run(args: argparse.Namespace) -> int | None:
    from sea_tui.cli.kb.info import describe
    from sea_tui.knowledge.documents import Columns
    from sea_tui.knowledge.indexing.build import build
    from sea_tui.knowledge.indexing.options import Options

    options = Options(
        columns=Columns(args.title_column, args.text_column, args.category_column),
        embedder=args.embedder,
        index=args.index,
        device=args.device,
        base_url=args.base_url,
        api_key_env=args.api_key_env,
        scheduler=args.scheduler,
        jobs=args.jobs,
        replace=args.replace,
    )
    began = time.monotonic()
    try:
        with _progress() as progress:
            outcome = build(list(map(Path, args.sources)), args.kb, options, progress)
    except KeyboardInterrupt:
        _say("Stopped. Run the same command again to resume.")
        raise
    for source in outcome.other_sources:
        _say(f"Kept {source}, which was indexed earlier; --replace would drop it.")
    print(describe(args.kb, outcome.manifest, _LISTED))
    print(f"Embedded {outcome.embedded:,} documents in {duration(time.monotonic() - began)}.")
    return None


def _say(text: str) -> None:
    print(one_line(text), file=sys.stderr, flush=True)


@contextmanager
def _progress() -> Iterator[Progress]:
    """A bar on a terminal; plain lines in a log."""
    if not sys.stderr.isatty():
        yield Progress(_say, every=3.0)
        return
    import rich.console
    import rich.progress

    bar = rich.progress.Progress(
        "{task.description}",
        rich.progress.BarColumn(bar_width=20),
        "{task.percentage:3.0f}%",
        "{task.fields[note]}",
        console=rich.console.Console(stderr=True),
        transient=True,
        refresh_per_second=4,
    )
    task = bar.add_task("Starting", total=1.0, note="")

    class Bar(Progress):
        def begin(self, stage: str, total: int) -> None:
            super().begin(stage, total)
            self.show(stage, 0.0, "")

        def show(self, stage: str, share: float, note: str) -> None:
            bar.update(task, description=stage, completed=share, note=note)

    with bar:
        yield Bar(_say, every=0.1)
