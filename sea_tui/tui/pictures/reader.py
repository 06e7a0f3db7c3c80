"""A pane of text with a picture that stays in sight, beside the text or under it."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from textual.content import Content
from textual.geometry import Region

from sea_tui.audit.values import Picture
from sea_tui.store import pictures
from sea_tui.tui.pictures.overlay import Overlay, Pane, Wanted
from sea_tui.tui.shell.terminal import terminal_encoding
from sea_tui.tui.widgets.lines import BLANK, MUTED, wrap

if TYPE_CHECKING:
    from PIL.Image import Image

_TEXT_COLUMNS = 28  # at least, beside a picture
_SPARING_ROWS = 10


class IllustratedReader(Pane):
    """`text_rows` are the least that the text gets above a picture."""

    def __init__(self, title: str, *, text_rows: int, id: str | None = None) -> None:
        super().__init__(title, id=id)
        self._text_rows = text_rows
        self._picture: Picture | None = None
        self._image: Image | None = None  # None beside a picture: the run has lost its file
        self._region = Region()
        self._blocks: tuple[object, list[Content]] = None, []

    @property
    def _overlay(self) -> Overlay:
        return cast(Overlay, cast(Any, self.app).overlay)

    def illustrate(self, folder: Path, picture: Picture | None) -> None:
        """Before `show`, which draws it."""
        if picture and self._overlay.graphics.way == "none":
            picture = None
        if picture != self._picture:
            self._picture, self._image = picture, _opened(folder, picture) if picture else None

    def wanted(self) -> Wanted | None:
        if not (self._picture and self._image and self._region and self.size):
            return None
        region = self._region.translate(self.content_region.offset)
        return Wanted(self._picture.id, region, self.region.right, self._image)

    def draw(self, width: int, height: int) -> list[Content]:
        self._region = region = self._place(width, height)
        if not region:
            return super().draw(width, height)
        self._overlay.panes.add(self)
        drawn = self._lines_of(region)
        if region.y:
            text = super().draw(width, region.y)
            text += [BLANK] * (region.y - len(text))
            return text + [line.pad_left(region.x) for line in drawn]
        text = super().draw(region.x - 1, height)
        text += [BLANK] * (len(drawn) - len(text))
        beside = (line.truncate(region.x, ellipsis=True, pad=True) for line in text)
        return [*(a + b for a, b in zip(beside, drawn, strict=False)), *text[len(drawn) :]]

    def _place(self, width: int, height: int) -> Region:
        """Wherever it comes out larger."""
        if self._picture is None:
            return Region()
        columns, rows = self._fitted(min(width - _TEXT_COLUMNS, width * 3 // 5) - 1, height)
        beside = Region(width - columns, 0, columns, rows)
        columns, rows = self._fitted(width - 1, height - self._text_rows)
        under = Region((width - 1 - columns) // 2, height - rows, columns, rows)
        return max(beside, under, key=lambda region: region.area)

    def _fitted(self, columns: int, rows: int) -> tuple[int, int]:
        from sea_tui.tui.pictures.sharp import MOST_ROWS

        across, down = self._overlay.graphics.cell
        width, height = self._image.size if self._image else (4, 3)
        shape = width / height * down / across  # columns a row
        rows = min(rows, _SPARING_ROWS if self._overlay.sparing else MOST_ROWS)
        if columns < 4 or rows < 2:
            return 0, 0
        rows = max(1, min(rows, int(columns / shape)))
        return max(1, min(columns, round(rows * shape))), rows

    def _lines_of(self, region: Region) -> list[Content]:
        from sea_tui.tui.pictures.blocks import Glyphs, blocks

        if self._image is None:
            lost = Content.styled("The picture is missing from the run's folder.", MUTED)
            return wrap(lost, region.width)[: region.height]
        if self._blocks[0] != (key := (self._picture, region.size)):
            coloured: Glyphs = "quarters" if terminal_encoding() == "utf-8" else "spaces"
            glyphs: Glyphs = "shades" if self.app.no_color else coloured
            few = self.app.console.color_system != "truecolor"
            self._blocks = key, blocks(self._image, region.width, region.height, glyphs, few=few)
        return self._blocks[1]


def _opened(folder: Path, picture: Picture) -> "Image | None":
    try:
        return pictures.decoded(folder, picture)
    except pictures.MissingPicture:
        return None
