"""`sea-kb.json`, which marks a folder as a knowledge base and names its current files."""

import os
from pathlib import Path

import msgspec
from msgspec import Struct

from sea_tui.errors import BadInput
from sea_tui.files import replacing
from sea_tui.knowledge.documents import Skipped
from sea_tui.knowledge.embedder_spec import EmbedderSpec

FORMAT = 2  # 2 added headings, origins within the source, and the share of each file that was kept
MANIFEST = "sea-kb.json"
LOCK = "sea-kb.lock"
UNFINISHED = "sea-kb.unfinished"  # marks a folder whose first build has begun


class IndexSpec(Struct, frozen=True, omit_defaults=True):
    factory: str  # as FAISS's index_factory reads it
    nprobe: int = 0
    recall: float | None = None  # at 50, measured against exact search when built


class Choices(Struct, frozen=True):
    """What the user asked for, so that an update need not repeat it."""

    embedder: str = "auto"
    index: str = "auto"


class Manifest(Struct, frozen=True):
    format: int
    generation: int
    pack: str
    documents: int
    passages: int
    categories: int
    embedder: EmbedderSpec
    index: IndexSpec
    choices: Choices
    sources: list[str]
    dropped: dict[str, int]
    skipped: list[Skipped]

    @property
    def pictures(self) -> bool:
        """A base holds either pictures or text."""
        return self.embedder.kind == "siglip"


class _Versioned(Struct):
    format: int


def catalog_dir(folder: Path, generation: int) -> Path:
    return folder / f"catalog-{generation}"


def table_dir(folder: Path, embedder: EmbedderSpec) -> Path | None:
    return folder / f"table-{embedder.space}" if embedder.has_table else None


def is_base(folder: Path) -> bool:
    return (folder / MANIFEST).is_file()


def damaged(folder: Path, cause: object) -> BadInput:
    return BadInput(
        f"the knowledge base {folder} is damaged ({cause}). It was left as it is; "
        "index your documents into a new folder."
    )


def read_manifest(folder: Path) -> Manifest:
    if not is_base(folder):
        if (folder / UNFINISHED).exists():
            raise BadInput(
                f"indexing of {folder} has not finished. Wait for it, or run the same "
                "`sea index` command again to resume it."
            )
        problem = "is not a knowledge base" if folder.exists() else "does not exist"
        raise BadInput(f"{folder} {problem}. Build one with `sea index SOURCE... --kb DIR`.")
    data = (folder / MANIFEST).read_bytes()
    try:
        found = msgspec.json.decode(data, type=_Versioned).format
        if found > FORMAT:
            raise BadInput(
                f"{folder} was written by a newer sea (format {found}; this one reads "
                f"{FORMAT}). Upgrade sea to use it."
            )
        manifest = msgspec.json.decode(data, type=Manifest)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise damaged(folder, f"{MANIFEST}: {error}") from error
    if Path(manifest.pack).name != manifest.pack:
        raise damaged(folder, f"{MANIFEST} names a file outside the base")
    return manifest


def write_manifest(folder: Path, manifest: Manifest) -> None:
    """The one step that makes a build visible. Everything it names is on disk first."""
    for path in catalog_dir(folder, manifest.generation).iterdir():
        with path.open("rb+") as file:
            os.fsync(file.fileno())
    with replacing(folder / MANIFEST) as draft:
        draft.write_bytes(msgspec.json.format(msgspec.json.encode(manifest)) + b"\n")
