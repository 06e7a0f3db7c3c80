"""Draws one sharp picture over its blocks, and again whenever a frame has written over it."""

import asyncio
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any
from weakref import WeakSet

from textual.app import App
from textual.geometry import Region

from sea_tui.tui.shell.driver import Driver
from sea_tui.tui.shell.graphics import Graphics, chosen
from sea_tui.tui.widgets.reader import Reader

if TYPE_CHECKING:
    from PIL.Image import Image

_REST = 0.08  # seconds, so that a key held down sends only blocks


@dataclass(frozen=True)
class Wanted:
    name: str
    region: Region  # on the screen
    edge: int  # the right one of its pane
    image: "Image"


class Pane(Reader):
    def wanted(self) -> Wanted | None:
        raise NotImplementedError


class Overlay:
    def __init__(self, app: App[Any], *, sparing: bool) -> None:
        self.graphics = Graphics(chosen() or "blocks")
        self.sparing = sparing
        self.panes: WeakSet[Pane] = WeakSet()  # those that have drawn a picture in blocks
        self._app = app
        self._detected = False
        self._drawn: tuple[object, tuple[str, str]] = None, ("", "")
        self._task: asyncio.Task[None] | None = None
        self._due = False

    def painted(self, update: object) -> None:
        """After each frame. One that has no `spans` was of the whole screen."""
        wanted = self._wanted()
        if wanted is None or not isinstance(self._app._driver, Driver):
            return
        left, top, _, bottom = wanted.region.corners
        right = wanted.edge  # a line is sent from the start of its pane up to its change
        spans = getattr(update, "spans", [(top, left, right)])
        if any(top <= y < bottom and start < right and end > left for y, start, end in spans):
            self._due = True
            if self._task is None or self._task.done():
                self._task = asyncio.create_task(self._draw(self._app._driver))

    def _wanted(self) -> Wanted | None:
        app = self._app
        if not (self.panes and app.screen_stack and self._may_be_sharp()):
            return None
        pane = next((p for p in self.panes if p.is_attached and p.screen is app.screen), None)
        return pane.wanted() if pane and not app.screen.query("Toast") else None

    def _may_be_sharp(self) -> bool:
        if not chosen() and (self.sparing or self._app.no_color):
            return False
        return self.graphics.way in ("kitty", "sixel") or not (self._detected or chosen())

    async def _draw(self, driver: Driver) -> None:
        from sea_tui.tui.pictures.sharp import drawing

        if not self._detected:
            self.graphics, self._detected = await driver.graphics(), True
            for pane in list(self.panes):
                pane.redraw()  # a cell's true shape may give the picture another size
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
