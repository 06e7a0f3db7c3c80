"""The pictures that a knowledge base or a run keeps in its folder, each named by its content."""

import hashlib
import io
import re
from collections.abc import Container
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from sea_tui.audit.values import Jpeg, Picture
from sea_tui.errors import SeaError
from sea_tui.files import replacing

if TYPE_CHECKING:
    from PIL.Image import Image

FOLDER = "pictures"
LONGEST_SIDE = 1024  # pixels

_ID = re.compile(r"[0-9a-f]{24}")


class MissingPicture(SeaError):
    """The folder lacks the picture, or holds something else under its name."""


def id_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:24]


def name_of(picture: Picture) -> str:
    """Its path within the folder that keeps it."""
    return f"{FOLDER}/{picture.id}.jpg"


def path_of(folder: Path, picture: Picture) -> Path:
    """Where the base or run at `folder` keeps it. A log from elsewhere can name no other file."""
    if not _ID.fullmatch(picture.id):
        raise MissingPicture(f"{picture.id!r} is not the name of a picture")
    return folder / name_of(picture)


def read(folder: Path, picture: Picture) -> bytes:
    """The very bytes that were indexed, so that nothing else is ever sent or shown."""
    path = path_of(folder, picture)
    try:
        data = path.read_bytes()
    except OSError as error:
        raise MissingPicture(f"cannot read the picture {path}: {error.strerror}") from error
    if id_of(data) != picture.id:
        raise MissingPicture(f"the picture {path} is damaged")
    return data


def load(folder: Path, picture: Picture) -> Jpeg:
    return Jpeg(read(folder, picture), picture.width, picture.height)


def decoded(folder: Path, picture: Picture) -> "Image":
    """For showing. A run from elsewhere may keep anything under a name that fits it."""
    from PIL import Image

    try:
        image = Image.open(io.BytesIO(read(folder, picture)), formats=["JPEG"])
        if max(image.size) <= LONGEST_SIDE:
            return image.convert("RGB")
    except (OSError, Image.DecompressionBombError):
        pass
    raise MissingPicture(f"the picture {path_of(folder, picture)} is damaged")


def holds(folder: Path, picture: Picture) -> bool:
    try:
        read(folder, picture)
    except MissingPicture:
        return False
    return True


def keep(folder: Path, data: bytes, width: int, height: int) -> Picture:
    """Store a JPEG that is already clean."""
    picture = Picture(id_of(data), width, height)
    if not holds(folder, picture):
        (folder / FOLDER).mkdir(exist_ok=True)
        with replacing(path_of(folder, picture)) as draft:
            draft.write_bytes(data)
    return picture


def copy(picture: Picture, source: Path, target: Path) -> None:
    """From one base, run or export to another, unless it is there already."""
    if not holds(target, picture):
        keep(target, read(source, picture), picture.width, picture.height)


def sweep(folder: Path, wanted: Container[str] = ()) -> None:
    """Remove all but those with these ids. Any other file stays."""
    with suppress(OSError):
        for path in (folder / FOLDER).glob("*.jpg"):
            if _ID.fullmatch(path.stem) and path.stem not in wanted:
                path.unlink()
        (folder / FOLDER).rmdir()
