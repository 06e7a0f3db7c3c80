"""The pictures that a file of questions names."""

import base64
import os
import tempfile
from pathlib import Path

from sea_tui.audit.values import Jpeg, Picture
from sea_tui.errors import BadInput
from sea_tui.knowledge.documents import Unreadable
from sea_tui.store.pictures import id_of


class PicturesBeside:
    """The file may come from a stranger, so each lies in its folder, and is cleaned."""

    def __init__(self, file: Path) -> None:
        self.read: dict[Picture, Jpeg] = {}
        self._folder = file.absolute().parent.resolve()
        self._named: dict[str, Picture] = {}

    def named(self, name: str) -> Picture | None:
        if name and name not in self._named:
            jpeg = self._cleaned(name)
            self._named[name] = picture = Picture(id_of(jpeg.data), jpeg.width, jpeg.height)
            self.read[picture] = jpeg
        return self._named.get(name)

    def _cleaned(self, name: str) -> Jpeg:
        if name.startswith("data:"):
            return _from_data_url(name)
        path = Path(os.path.realpath(self._folder / name.replace("\\", "/")))
        if not path.is_relative_to(self._folder):
            raise BadInput(f"its picture {name} lies outside the file's folder")
        if not path.is_file():
            raise BadInput(f"its picture {name} is not beside the file")
        return _clean(str(path), f"its picture {name}")


def _from_data_url(url: str) -> Jpeg:
    try:
        data = base64.b64decode(url.partition(";base64,")[2])
    except ValueError:
        raise BadInput("its picture is not valid base64") from None
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"{id_of(data)}.jpg")  # as sea names one that is clean already
        path.write_bytes(data)
        return _clean(str(path), "its picture")


def _clean(path: str, called: str) -> Jpeg:
    from sea_tui.knowledge.pictures.cleaning import clean

    try:
        return clean(path)
    except Unreadable as error:
        raise BadInput(f"{called}: {error}") from error
