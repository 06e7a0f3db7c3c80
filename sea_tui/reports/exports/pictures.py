"""How a table's pictures travel with it: in a folder beside it, or else inside it."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from sea_tui.analysis.records import Record
from sea_tui.audit.values import Picture
from sea_tui.store import pictures


class Enclosures:
    """`out` is the table's file. None is a stream, which has nothing beside it."""

    def __init__(self, run: Path, shown: Iterable[Picture | None], out: Path | None) -> None:
        self._run = run
        self._by_path = {pictures.name_of(each): each for each in shown if each}
        self.folder = out.with_name(f"{out.stem}-pictures") if out and self._by_path else None

    def __bool__(self) -> bool:
        return bool(self._by_path)

    def files(self) -> dict[Path, Iterable[bytes]]:
        folder = self.folder
        return {
            folder / Path(path).name: map(pictures.read, [self._run], [picture])
            for path, picture in self._by_path.items()
            if folder
        }

    def named_in(self, records: Iterable[Record], *, inline: bool) -> Iterator[Record]:
        for record in records:
            path = record.get("picture")
            if path and self.folder:
                yield record | {"picture": f"{self.folder.name}/{Path(path).name}"}
            elif path and inline:
                yield record | {"picture": pictures.load(self._run, self._by_path[path]).data_url}
            else:
                yield record
