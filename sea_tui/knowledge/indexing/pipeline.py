"""Streams files through the workers into the pack, with a bounded amount in flight."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from sea_tui.errors import SeaError
from sea_tui.knowledge.documents import Skipped
from sea_tui.knowledge.embedder_spec import EmbedderSpec
from sea_tui.knowledge.indexing.chunks import Chunk
from sea_tui.knowledge.indexing.inputs import Ending, Input, Piece, read_if_same, read_pieces
from sea_tui.knowledge.indexing.workers import Workers, work
from sea_tui.knowledge.progress import Progress
from sea_tui.knowledge.storage.pack import FileEntry, Pack

FAILED = ""  # the stamp of a file that could not be read, so that it is tried again


@dataclass(frozen=True)
class _Step:
    source: Input
    piece: Chunk | Ending
    position: int
    task: Any  # None where there is nothing to make


class Pipeline:
    def __init__(self, pack: Pack, spec: EmbedderSpec, workers: Workers, progress: Progress):
        self.entries: list[FileEntry] = []
        self.embedded = 0
        self._pack, self._spec, self._workers, self._progress = pack, spec, workers, progress
        # A part is the most that a kill can lose, so slow embedders get small ones.
        self._typical = 16 if spec.stores_passages else 512
        self._parts: list[str] = []
        self._documents = self._bytes = 0

    def run(self, inputs: Sequence[Input]) -> None:
        self._progress.begin("Indexing", sum(source.size for source in inputs))
        steps: deque[_Step] = deque()
        try:
            for source, pieces in self._files(inputs):
                for piece, position in pieces:
                    steps.append(_Step(source, piece, position, self._submit(piece)))
                    while len(steps) >= self._workers.width():
                        self._finish(steps.popleft())
            while steps:
                self._finish(steps.popleft())
        except (SeaError, KeyboardInterrupt):
            if self._spec.kind == "openai":
                self._salvage(steps)
            raise

    def _files(self, inputs: Sequence[Input]) -> Iterator[tuple[Input, Iterable[Piece]]]:
        """Each file's pieces, in order, while workers read the files that come next."""
        ahead: deque[tuple[Input, Any]] = deque()

        def take() -> tuple[Input, Iterable[Piece]]:
            source, task = ahead.popleft()
            return source, (task and task.result()) or read_pieces(source, self._typical)

        for source in inputs:
            remote = len(inputs) > 1 and 0 < source.size <= self._workers.reads_up_to
            task = self._workers.submit(read_if_same, source, self._typical) if remote else None
            ahead.append((source, task))
            if len(ahead) > self._workers.width() // 2:
                yield take()
        while ahead:
            yield take()

    def _submit(self, piece: Chunk | Ending) -> Any:
        if isinstance(piece, Ending) or piece.key in self._pack.places:
            return None
        known = self._pack.known_vectors(piece.contents)
        return self._workers.submit(work, self._spec, piece, known)

    def _finish(self, step: _Step) -> None:
        if step.task is not None:
            part = step.task.result()
            self._pack.add_part(part)
            self.embedded += part.embedded
        if isinstance(step.piece, Chunk):
            self._parts.append(step.piece.key)
            self._documents += len(step.piece.contents)
        self._progress.advance(self._bytes + step.position, f"{self._documents:,} documents")
        if isinstance(step.piece, Ending):
            self._end_file(step.source, step.piece)

    def _end_file(self, source: Input, ending: Ending) -> None:
        skipped = list(ending.skipped)
        if ending.failure is not None:
            skipped.append(Skipped(source.name, ending.failure))
        elif not self._parts and not skipped:
            skipped.append(Skipped(source.name, "it holds no text"))
        failed = ending.failure is not None or not self._parts
        stamp = FAILED if failed else source.stamp
        entry = FileEntry(source.name, stamp, source.columns, self._parts, skipped)
        if not failed:
            self._pack.note(entry)
        self.entries.append(entry)
        self._parts = []
        self._bytes += source.size

    def _salvage(self, steps: Iterable[_Step]) -> None:
        """Keeps the parts that were in flight, as they have been paid for."""
        for step in steps:
            if step.task is not None:
                with suppress(SeaError):
                    self._pack.add_part(step.task.result())
