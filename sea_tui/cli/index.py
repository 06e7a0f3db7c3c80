"""`sea index`."""

import argparse

from sea_tui.api.bases import build_index


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Reads text, Markdown, MDX, reStructuredText, HTML, PDF, Word, PowerPoint, Excel, EPUB, "
        "Jupyter notebooks, CSV, TSV, JSON, JSON lines, Parquet, MediaWiki XML and wikiextractor "
        "output, plain or compressed. It also reads pictures: a folder for each label, or with a "
        "metadata.csv or .jsonl. Run it again to resume or to update. "
        "`sea kb preview FILE` shows what it makes of one file."
    )
    parser.add_argument("sources", nargs="+", metavar="SOURCE", help="a file or folder")
    parser.add_argument("--kb", required=True, metavar="DIR", help="the base's folder")
    parser.add_argument(
        "--replace", action="store_true", help="drop the sources indexed earlier and not named now"
    )
    parser.add_argument(
        "--pictures", action="store_true", help="index pictures, though documents lie beside them"
    )
    columns = parser.add_argument_group("columns of tables and records (detected by default)")
    for name in ("title", "text", "category", "label"):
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
    work.add_argument("--jobs", type=int, metavar="N", help="processes, or endpoint requests")
    work.add_argument("--scheduler", metavar="ADDRESS", help="read and embed on a Dask cluster")


def run(args: argparse.Namespace) -> None:
    base = build_index(**vars(args))
    print(base.describe())
    print(base.built)
