"""Which reader takes which file."""

import re
from pathlib import PurePosixPath

# Each format is the module of that name in this package, with a `read(source)`.
BY_SUFFIX = {
    **dict.fromkeys((".txt", ".text", ".rst"), "text"),
    **dict.fromkeys((".md", ".markdown", ".mdx", ".qmd", ".rmd"), "markdown"),
    **dict.fromkeys((".json", ".jsonl", ".ndjson", ".jsonlines"), "json"),
}
COMPRESSED = (".gz", ".gzip", ".bz2", ".xz", ".zst", ".zstd")
_CLUTTER = ("__macosx", "__pycache__", "node_modules", "thumbs.db", "desktop.ini")


def suffix_of(name: str) -> str:
    """The suffix that tells the format: `.xml` for `dump.xml-p1p41242.bz2`."""
    path = PurePosixPath(name.lower())
    while path.suffix in COMPRESSED:
        path = PurePosixPath(path.stem)
    suffix = re.match(r"\.[a-z][a-z0-9]*(?=$|-)", path.suffix)
    return suffix[0] if suffix else ""


def left_out_because(name: str) -> str | None:
    """Why a file found in a folder or archive is not read, if its name is enough to tell."""
    suffix = suffix_of(name)
    if not suffix or suffix in BY_SUFFIX:
        return None
    return f"{suffix} is not a document format that sea reads"


def format_of(name: str, head: bytes) -> str:
    return BY_SUFFIX.get(suffix_of(name), "text")


def is_clutter(name: str) -> bool:
    """Hidden files, and what operating systems, editors and tools leave beside documents."""
    return name.startswith((".", "~$")) or name.lower() in _CLUTTER
