"""The files inside zip and tar archives. Nothing is extracted under its own name."""

import tarfile
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePosixPath
from typing import IO

from sea_tui.knowledge.documents import Skipped
from sea_tui.knowledge.readers.compression import Meter, check_expansion, unpacking
from sea_tui.knowledge.readers.formats import is_clutter, left_out_because
from sea_tui.knowledge.readers.source import Source, printable


def zip_members(source: Source, meter: Meter) -> Iterator[Source]:
    with source.seekable() as file, zipfile.ZipFile(file) as archive:
        entries = sorted(archive.infolist(), key=lambda entry: entry.filename)
        check_expansion(meter.size or meter.stored, sum(entry.file_size for entry in entries))
        for entry in entries:
            if entry.is_dir() or not _wanted(source, entry.filename):
                continue
            try:
                content = archive.open(entry)
            except (RuntimeError, zipfile.BadZipFile) as error:
                reason = "encrypted" if entry.flag_bits & 1 else f"cannot be unpacked ({error})"
                source.skip(Skipped(_path(source, entry.filename), f"{reason}; unpack it first"))
                continue
            with content:
                yield _member(source, entry.filename, content, meter)


def tar_members(source: Source, meter: Meter) -> Iterator[Source]:
    with tarfile.open(fileobj=source.stream, mode="r|") as archive:
        for entry in archive:
            wanted = entry.isfile() and _wanted(source, entry.name)
            if wanted and (content := archive.extractfile(entry)):
                yield _member(source, entry.name, content, meter)


def _wanted(archive: Source, name: str) -> bool:
    parts = [part for part in PurePosixPath(name).parts if part != ".."]
    if not parts or any(map(is_clutter, parts)):
        return False
    if reason := left_out_because(parts[-1]):
        archive.skip(Skipped(_path(archive, name), reason))
    return not reason


def _member(archive: Source, name: str, content: IO[bytes], meter: Meter) -> Source:
    stream = unpacking(content, meter)
    inner = printable(name).removeprefix("./").lstrip("/")
    return replace(
        archive,
        path=_path(archive, name),
        name=PurePosixPath(inner).name,
        origin=inner if archive.named else f"{archive.origin}/{inner}",
        stream=stream,
        named=False,
    )


def _path(archive: Source, name: str) -> str:
    return f"{archive.path}/{printable(name).removeprefix('./')}"
