"""A field that names something to be written."""

from pathlib import Path

from sea_tui.errors import BadSetting
from sea_tui.tui.widgets.fields import Entry, Paths


class Target(Entry):
    def __init__(self, value: str, hint: str) -> None:
        super().__init__("target", hint, value, suggester=Paths())
        self._warned: Path | None = None

    def confirmed(self) -> Path:
        """The path. One that exists is refused the first time, and replaced the second."""
        path = self.path()
        if path is None:
            raise BadSetting("target", "say where to write it")
        if not path.absolute().parent.is_dir():
            raise BadSetting("target", f"there is no folder {path.parent}")
        if path.exists() and path != self._warned:
            self._warned = path
            raise BadSetting("target", f"{path} exists; press Enter again to replace it")
        return path.absolute()
