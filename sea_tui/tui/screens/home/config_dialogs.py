"""Saves the form as a config file, and fills it from one."""

from pathlib import Path

import tomli_w
from textual.app import ComposeResult

from sea_tui.errors import BadInput, BadSetting
from sea_tui.store import config
from sea_tui.store.locations import bundled
from sea_tui.tui.widgets.dialog import Dialog
from sea_tui.tui.widgets.fields import Entry, Paths, Row
from sea_tui.tui.widgets.out_path import Target


class SaveDialog(Dialog[Path]):
    VERB = "Save"

    def __init__(self, table: config.Table) -> None:
        super().__init__("Save config", "The file names key variables, and holds no key.")
        self._table = table

    def fields(self) -> ComposeResult:
        command = "panel --out DIR" if "testees" in self._table else "audit"
        yield Row("File", Target("sea.toml", f"Run it later with: sea {command} --config FILE"))

    async def perform(self) -> Path:
        path = self.query_one(Target).confirmed()
        path.write_text(tomli_w.dumps({"version": config.FORMAT} | self._table), encoding="utf-8")
        return path


class LoadDialog(Dialog[config.Table]):
    VERB = "Load"

    def __init__(self) -> None:
        super().__init__("Load config", "Keys that the form has no field for are kept as they are.")
        self._examples = {path.stem: path for path in sorted(bundled("configs").glob("*.toml"))}

    def fields(self) -> ComposeResult:
        hint = f"A TOML file, or one of the examples: {', '.join(self._examples)}."
        yield Row("File", Entry("file", hint, "sea.toml" * Path("sea.toml").is_file(), "", Paths()))

    async def perform(self) -> config.Table:
        path = self.query_one(Entry).path()
        if path is None:
            raise BadSetting("file", "name a config file")
        table = config.read(path if path.is_file() else self._examples.get(str(path), path))
        if "retest" in table:
            raise BadInput(f"{path} describes a retest; start one from a run's results")
        return table
