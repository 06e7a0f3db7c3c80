"""The testees of a new audit. With more than one it is a panel, which needs a folder."""

import time
from pathlib import Path

from textual.app import ComposeResult
from textual.containers import Vertical

from sea_tui.api.settings import DEFAULT_TESTEE, panel_testee
from sea_tui.errors import BadSetting
from sea_tui.store import panel
from sea_tui.store.config import Table
from sea_tui.store.locations import runs_dir
from sea_tui.tui.screens.forms.model_fields import ModelFields
from sea_tui.tui.widgets.fields import Entry, Paths, Row


class TesteeFields(Vertical):
    DEFAULT_CSS = """
    TesteeFields { height: auto; }
    TesteeFields > Row { display: none; }
    TesteeFields.-panel > Row { display: block; }
    """

    def __init__(self) -> None:
        super().__init__()
        self._models = [ModelFields("testee", default=DEFAULT_TESTEE)]
        hint = "A new folder. It gets a run for each testee; they share questions and the budget."
        self._folder = Entry("out", hint, "", "beside your other runs", Paths())

    def compose(self) -> ComposeResult:
        yield from self._models
        yield Row("Panel folder", self._folder)

    async def add(self, given: Table | None = None) -> ModelFields:
        name, empty = f"testee {len(self._models) + 1}", "another model, to compare on a panel"
        self._models.append(fields := ModelFields("testee", given, otherwise=empty, name=name))
        self.add_class("-panel")
        await self.mount(fields, after=self._models[-2])
        return fields

    async def show(self, config: Table) -> None:
        common = config.get("testee", {})
        listed = [panel_testee(common, each) for each in config.get("testees", ())]
        first, *others = listed or [common]
        self.remove_class("-panel")
        self._models[0].show(first)
        while self._models[1:]:
            await self._models.pop().remove()
        for each in others:
            await self.add(each)

    def tables(self) -> dict[str, Table]:
        """By the name of each one's fields. Those left empty are left out."""
        return {str(each.name): table for each in self._models if (table := each.table())}

    def folder(self) -> Path:
        folder = self._folder.path() or runs_dir() / time.strftime("%Y%m%d-%H%M%S-panel")
        if panel.is_panel(folder):
            raise BadSetting("out", f"{folder} holds a panel already; name a new folder")
        return folder
