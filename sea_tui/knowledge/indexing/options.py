"""What a user can ask of a build, and the embedder that follows from it."""

import os
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from sea_tui.audit.settings import ModelSettings
from sea_tui.errors import BadInput
from sea_tui.files import replacing
from sea_tui.knowledge.documents import Columns, Skipped, Unreadable
from sea_tui.knowledge.embedder_spec import EmbedderSpec
from sea_tui.knowledge.embedding import Embedder, load_embedder
from sea_tui.knowledge.embedding.choose import SMALL, choose_kind, choose_model
from sea_tui.knowledge.embedding.distil import cached_table
from sea_tui.knowledge.embedding.spec import parse_name
from sea_tui.knowledge.embedding.static import TABLE_FILES
from sea_tui.knowledge.indexing.inputs import Input, documents_of
from sea_tui.knowledge.pictures.folders import is_picture
from sea_tui.knowledge.progress import Progress
from sea_tui.knowledge.storage.folder import NothingToIndex
from sea_tui.knowledge.storage.manifest import Manifest, table_dir
from sea_tui.models.address import base_url

_SMALL_BASE = 1000  # passages; a full model for more than these was not chosen for their number
_LISTED = 10
_NO_TEXT = "no readable text"

PICTURES_NEED = (
    "Pictures need a folder for each label, or a metadata.csv or metadata.jsonl with file_name "
    "and label or text."
)


@dataclass(frozen=True)
class Options:
    """None keeps what the base recorded, or else chooses."""

    columns: Columns = field(default_factory=Columns)
    embedder: str | None = None
    index: str | None = None
    device: str | None = None
    base_url: str | None = None
    api_key_env: str | None = None
    scheduler: str | None = None
    jobs: int | None = None
    replace: bool = False
    pictures: bool = False  # the sources are pictures, whatever lies beside them


def nothing_to_index(skipped: Sequence[Skipped], cause: str = _NO_TEXT) -> NothingToIndex:
    lines = [f"\n  {record.path}: {record.reason}" for record in skipped[:_LISTED]]
    if len(skipped) > _LISTED:
        lines.append(f"\n  and {len(skipped) - _LISTED:,} more")
    if cause == _NO_TEXT and any(is_picture(record.path) for record in skipped):
        lines.append(f"\n{PICTURES_NEED}")
    return NothingToIndex(
        f"nothing to index: the sources hold {cause}. "
        "`sea index --help` lists the formats." + "".join(lines)
    )


def wanted_embedder(
    options: Options, earlier: Manifest | None, inputs: Sequence[Input], skipped: list[Skipped]
) -> EmbedderSpec:
    """The embedder to use; its dimensions are left at zero unless it is the earlier one."""
    earlier = None if earlier and earlier.pictures else earlier
    name = options.embedder or (earlier.choices.embedder if earlier else "auto")
    kind, model = parse_name(name)
    if kind == "siglip":
        raise BadInput(f"siglip embeds pictures, and the sources are documents. {PICTURES_NEED}")
    if kind == "openai" and not model:
        raise BadInput("name the endpoint's model, as in openai:text-embedding-3-small.")
    if kind != "openai" and (options.base_url or options.api_key_env):
        raise BadInput("--base-url and --api-key-env go with --embedder openai:NAME.")
    recorded = earlier.embedder if earlier else None
    if earlier and name == earlier.choices.embedder:
        # A choice stands, except a full model that was chosen because the base was small.
        model = earlier.embedder.model
        if earlier.embedder.kind != "full" or earlier.passages > _SMALL_BASE:
            kind = earlier.embedder.kind
    if not (kind and model and earlier):
        sample = _sample(inputs, skipped)
        size = sum(source.size for source in inputs)
        model = model or choose_model(sample)
        kind = kind or choose_kind(model, len(sample), size, options.device)
    if kind != "openai" and os.path.isdir(model):
        model = os.path.abspath(model)
    url = base_url(ModelSettings(base_url=options.base_url)) if kind == "openai" else None
    if recorded is None or (recorded.kind, recorded.model) != (kind, model):
        return EmbedderSpec(kind, model, 0, url, options.api_key_env)
    if options.base_url is None or url == recorded.base_url:
        return replace(recorded, api_key_env=options.api_key_env or recorded.api_key_env)
    # The recorded key belongs to the recorded endpoint.
    return replace(recorded, base_url=url, api_key_env=options.api_key_env)


def _sample(inputs: Sequence[Input], skipped: list[Skipped]) -> str:
    """SMALL characters or more, or else all the text. Bad input ends before a model loads."""
    texts, size, problems = [], 0, list(skipped)
    for source in sorted(inputs, key=lambda source: source.size):
        try:
            for document in documents_of(source, problems.append):
                texts.append(document.text[:SMALL])
                size += len(texts[-1])
                if size >= SMALL:
                    return "\n".join(texts)
        except (Unreadable, OSError) as error:
            problems.append(Skipped(source.name, str(error)))
    if not any(map(str.strip, texts)):
        raise nothing_to_index(problems)
    return "\n".join(texts)


def prepare_embedder(
    spec: EmbedderSpec, folder: Path, device: str | None, progress: Progress
) -> Embedder:
    """Loads the embedder, tries it once to learn its dimensions, and puts its table in the base."""
    table = table_dir(folder, spec)
    if table is not None and not table.is_dir():
        table = cached_table(spec, device, progress)
    embedder = load_embedder(spec, table, device)
    if not spec.dimensions:
        if spec.kind == "full":
            progress.say(f"Loading {spec.model}")
        embedder.spec = replace(spec, dimensions=embedder.embed(["sea"]).shape[1])
    own = table_dir(folder, embedder.spec)
    if table is None or own is None or table == own:
        return embedder
    if own.is_dir():
        return load_embedder(embedder.spec, own)
    _copy_table(table, own)
    return embedder


def _copy_table(table: Path, target: Path) -> None:
    """The base keeps its own table, so that it can be moved and outlives the cache."""
    with replacing(target) as draft:
        draft.mkdir()
        for name in TABLE_FILES:
            try:
                os.link(table / name, draft / name)
            except OSError:
                shutil.copyfile(table / name, draft / name)
