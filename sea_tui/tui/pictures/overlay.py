"""Draws one sharp picture over its blocks, and again whenever a frame has written over it."""

import asyncio
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from textual.app import App
from textual.geometry import Region

from sea_tui.tui.shell.driver import Driver
from sea_tui.tui.shell.graphics import Graphics, chosen

if TYPE_CHECKING:
    from PIL.Image import Image

_REST = 0.08  # seconds, so that a key held down sends only blocks


@dataclass(frozen=True)
class Wanted:
    name: str
    region: Region  # on the screen
    image: "Image"


class Overlay:
    def __init__(self, app: App[Any], *, sparing: bool) -> None:
        self.graphics = Graphics(chosen() or "blocks")
        self.sparing = sparing
        self._app = app
        self._detected = False
        self._pane: Any = None  # an `IllustratedReader`
        self._drawn: tuple[object, tuple[str, str]] = None, ("", "")
        self._task: asyncio.Task[None] | None = None
        self._due = False

    def follow(self, pane: Any) -> None:
        """A pane has drawn a picture in blocks."""
        self._pane = pane

    def painted(self, update: object) -> None:
        """After each frame. One that has no `spans` was of the whole screen."""
        wanted = self._wanted()
        if wanted is None or not isinstance(self._app._driver, Driver):
            return
        left, top, _, bottom = wanted.region.corners
        right = self._pane.region.right  # a line is sent from the pane's edge up to its change
        spans = getattr(update, "spans", [(top, left, right)])
        if any(top <= y < bottom and start < right and end > left for y, start, end in spans):
            self._due = True
            if self._task is None or self._task.done():
                self._task = asyncio.create_task(self._draw(self._app._driver))

    def _wanted(self) -> Wanted | None:
        pane, app = self._pane, self._app
        plain = self.graphics.way in ("blocks", "none") and (self._detected or chosen())
        if pane is None or plain or (not chosen() and (self.sparing or app.no_color)):
            return None
        panes = app.screen.query(type(pane)) if app.screen_stack else ()
        self._pane = pane = next(iter(panes), pane)
        if not (pane.is_attached and pane.screen is app.screen) or app.screen.query("Toast"):
            return None
        wanted: Wanted | None = pane.wanted()
        return wanted

    async def _draw(self, driver: Driver) -> None:
        from sea_tui.tui.pictures.sharp import drawing

        if not self._detected:
            self.graphics, self._detected = await driver.graphics(), True
            self._pane.redraw()  # a cell's true shape may give it another size
        while self._due:
            self._due = False
            await asyncio.sleep(_REST)
            if self._due or not (wanted := self._wanted()):
                continue
            key = wanted.name, wanted.region
            made = self._drawn[1]
            if key != self._drawn[0]:
                made = await asyncio.to_thread(drawing, wanted.image, wanted.region, self.graphics)
            if not self._due and self._wanted() == wanted and self._app.is_running:
                driver.write("".join(made))
                self._drawn = key, ("", made[1])
