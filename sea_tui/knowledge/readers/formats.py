"""Which reader takes which file."""

import re
from pathlib import PurePosixPath

from sea_tui.files import decode_blocks
from sea_tui.knowledge.documents import Unreadable

# Each format but the archives is the module of that name in this package, with a `read(source)`.
BY_SUFFIX = {
    **dict.fromkeys((".txt", ".text"), "text"),
    **dict.fromkeys((".rst", ".rest"), "rst"),
    **dict.fromkeys((".md", ".markdown", ".mdx", ".qmd", ".rmd"), "markdown"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".json", ".jsonl", ".ndjson", ".jsonlines"), "json"),
    **dict.fromkeys((".csv", ".tsv", ".tab"), "csv"),
    **dict.fromkeys((".parquet", ".pq"), "parquet"),
    **dict.fromkeys((".docx", ".docm"), "docx"),
    **dict.fromkeys((".pptx", ".pptm", ".ppsx"), "pptx"),
    **dict.fromkeys((".xlsx", ".xlsm"), "xlsx"),
    **dict.fromkeys((".tar", ".tgz", ".tbz2", ".txz"), "tar"),
    ".epub": "epub",
    ".ipynb": "notebook",
    ".pdf": "pdf",
    ".xml": "mediawiki",
    ".zip": "zip",
}
COMPRESSED = (".gz", ".gzip", ".bz2", ".xz", ".zst", ".zstd")

_REMEDIES = {
    **dict.fromkeys((".doc", ".odt", ".rtf", ".pages"), "save it as .docx"),
    **dict.fromkeys((".xls", ".xlsb", ".ods", ".numbers"), "save it as .xlsx"),
    **dict.fromkeys((".ppt", ".odp", ".key"), "save it as .pptx"),
    **dict.fromkeys((".png", ".jpg", ".jpeg", ".tif", ".tiff"), "an image of text needs OCR"),
    **dict.fromkeys((".7z", ".rar"), "unpack it first"),
}
_CLUTTER = ("__macosx", "__pycache__", "node_modules", "thumbs.db", "desktop.ini")
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_PACKAGES = {"docx": b"word/", "pptx": b"ppt/", "xlsx": b"xl/", "epub": b"application/epub+zip"}
_XML_PROLOGUE = r"\s*(?:<\?xml[^>]*>\s*)?(?:<!--[^>]*>\s*)*"
_BY_OPENING = {
    "wikiextractor": re.compile(r"\s*<doc id="),
    "mediawiki": re.compile(rf"{_XML_PROLOGUE}<mediawiki\b"),
    "html": re.compile(rf"{_XML_PROLOGUE}<(?:!doctype html|html)\b", re.IGNORECASE),
    "notebook": re.compile(r'\s*\{\s*"cells":\s*\[\s*\{[^{]*"cell_type"'),
    "json": re.compile(r'\s*(?:\[\s*)?\{\s*"'),
}


def format_of(name: str, head: bytes) -> str:
    """The format that a file's first bytes show or, failing that, its name."""
    suffix = _suffix(name)
    named = BY_SUFFIX.get(suffix)
    if not head:
        raise Unreadable("the file is empty")
    if head.startswith(b"version https://git-lfs"):
        raise Unreadable("a Git LFS pointer, not the file itself; run `git lfs pull`")
    if suffix in _REMEDIES:
        raise Unreadable(str(left_out_because(name)))
    if head.startswith(_OLD_OFFICE):
        raise Unreadable("encrypted, or in Office's old format; save it anew without a password")
    if head.startswith(b"%PDF-"):
        return "pdf"
    if head.startswith(b"PAR1\x15"):
        return "parquet"
    if head.startswith((b"PK\3\4", b"PK\5\6")):
        marked = (kind for kind, mark in _PACKAGES.items() if not named and mark in head[:4096])
        return named if named and named in _PACKAGES else next(marked, "zip")
    if head[257:263] in (b"ustar\0", b"ustar "):
        return "tar"
    if named and named not in ("text", "mediawiki"):
        return named
    opening = next(decode_blocks([head[:4096]]))
    shown = next((found for found, mark in _BY_OPENING.items() if mark.match(opening)), None)
    return shown or named or "text"


def left_out_because(name: str) -> str | None:
    """Why a file found in a folder or archive is not read, if its name is enough to tell."""
    suffix = _suffix(name)
    if not suffix or suffix in BY_SUFFIX:
        return None
    reason = f"{suffix} is not a document format that sea reads"
    return f"{reason}; {_REMEDIES[suffix]}" if suffix in _REMEDIES else reason


def is_clutter(name: str) -> bool:
    """Hidden files, and what operating systems, editors and tools leave beside documents."""
    return name.startswith((".", "~$")) or name.lower() in _CLUTTER


def _suffix(name: str) -> str:
    """The suffix that tells the format: `.xml` for `dump.xml-p1p41242.bz2`."""
    path = PurePosixPath(name.lower())
    while path.suffix in COMPRESSED:
        path = PurePosixPath(path.stem)
    suffix = re.match(r"\.(?:7z|[a-z][a-z0-9]*)(?=$|-)", path.suffix)
    return suffix[0] if suffix else ""
