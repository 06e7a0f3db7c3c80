"""Drives the app and reads its screen."""

import contextlib

from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

from sea_tui.tui.app import SeaApp

SIZES = [(80, 24), (160, 48)]


class Frames(SingleFileSnapshotExtension):
    """Keeps each snapshot as a text file, so that a change reads as a diff."""

    _file_extension = file_extension = "txt"
    _write_mode = WriteMode.TEXT


def text_of(app):
    """What the terminal shows."""
    update = app.screen._compositor.render_strips()
    return "\n".join(strip.text.rstrip() for strip in update) + "\n"


async def settled(pilot):
    """Let the screen read the log and finish its background work. Gives its text."""
    await pilot.pause()
    while any(not worker.is_finished for worker in pilot.app.workers):
        await pilot.pause(0.02)
    if tick := getattr(pilot.app.screen, "tick", None):
        tick()
    await pilot.pause()
    return text_of(pilot.app)


async def after(pilot, *keys):
    await pilot.press(*keys)
    return await settled(pilot)


@contextlib.asynccontextmanager
async def viewing(run, size=SIZES[0], **options):
    """A pilot of the app, attached to `run`."""
    async with SeaApp(run, **options).run_test(size=size, notifications=True) as pilot:
        await settled(pilot)
        yield pilot
