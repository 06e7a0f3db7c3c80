"""How much of each file's text a base kept, and why it lost the rest."""

from collections.abc import Iterable
from pathlib import Path

import msgspec
from msgspec import Struct

from sea_tui.knowledge.storage.manifest import Manifest, catalog_dir, damaged

_FILE = "shares.json"


class Share(Struct):
    """Counts of characters."""

    file: str  # its path within its source
    kept: int = 0
    lost: dict[str, int] = {}  # by reason

    @property
    def whole(self) -> int:
        return self.kept + sum(self.lost.values())

    @property
    def share(self) -> float:
        return self.kept / self.whole if self.whole else 0.0

    def add(self, kept: int, lost: dict[str, int]) -> None:
        self.kept += kept
        for reason, size in lost.items():
            if size:
                self.lost[reason] = self.lost.get(reason, 0) + size


def write_shares(catalog: Path, shares: Iterable[Share]) -> None:
    worst_first = sorted(shares, key=lambda share: (share.share, share.file))
    (catalog / _FILE).write_bytes(msgspec.json.encode(worst_first))


def read_shares(folder: Path, manifest: Manifest) -> list[Share]:
    """The files that kept least come first. A base of format 1 did not record any."""
    if manifest.format < 2:
        return []
    try:
        data = (catalog_dir(folder, manifest.generation) / _FILE).read_bytes()
        return msgspec.json.decode(data, type=list[Share])
    except (OSError, msgspec.DecodeError) as error:
        raise damaged(folder, error) from error
