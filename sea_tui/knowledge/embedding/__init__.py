"""Turns text into unit vectors: by a static table, a full model or an endpoint."""

from collections.abc import Callable
from pathlib import Path

from sea_tui.errors import BadInput
from sea_tui.knowledge.embedder_spec import EmbedderSpec
from sea_tui.knowledge.embedding.distil import cached_table
from sea_tui.knowledge.embedding.neural import NeuralEmbedder
from sea_tui.knowledge.embedding.siglip import SiglipEmbedder
from sea_tui.knowledge.embedding.spec import ENGLISH, Embedder, Vectors, parse_name
from sea_tui.knowledge.embedding.static import StaticEmbedder
from sea_tui.knowledge.progress import Progress

__all__ = ["Embedder", "Vectors", "load_embedder", "open_embedder"]


def open_embedder(
    name: str, device: str | None = None, say: Callable[[str], None] = lambda _: None
) -> Embedder:
    """The embedder called `static`, `full` or `KIND:MODEL`, for use outside any base."""
    kind, model = parse_name(name)
    if kind == "openai" and not model:
        raise BadInput("name the endpoint's model, as in openai:text-embedding-3-small.")
    spec = EmbedderSpec(kind or "static", model or ENGLISH)
    table = cached_table(spec, device, Progress(say)) if spec.has_table else None
    return load_embedder(spec, table, device)


def load_embedder(spec: EmbedderSpec, table: Path | None, device: str | None = None) -> Embedder:
    """The embedder that a base recorded. A static one comes with the folder of its table."""
    if table is not None:
        return StaticEmbedder(spec, table)
    if spec.kind == "openai":
        from sea_tui.knowledge.embedding.endpoint import EndpointEmbedder

        return EndpointEmbedder(spec)
    if spec.kind == "siglip":
        return SiglipEmbedder(spec, device)
    return NeuralEmbedder(spec, device)
