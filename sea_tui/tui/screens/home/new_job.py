"""What the form describes: one audit or, with several testees, a panel."""

from collections.abc import Callable, Mapping
from pathlib import Path

from sea_tui.api import jobs, panels
from sea_tui.api.settings import resolve
from sea_tui.audit.settings import Settings
from sea_tui.errors import BadInput, BadSetting
from sea_tui.store.config import Table
from sea_tui.tui.screens.forms.checks import check, in_a_forms_words


class NewJob:
    """`testees` are by the names of their fields. Its methods are slow, so for use in a thread."""

    def __init__(
        self, rest: Table, testees: Mapping[str, Table], folder: Callable[[], Path]
    ) -> None:
        self._rest, self._testees = rest, testees
        first, *others = testees.values()
        self._panel = folder() if others else None
        self.config = rest | ({"testees": [first, *others]} if others else {"testee": first})

    def runs(self) -> list[Settings]:
        """Each run's settings, in which a panel's budget is shared out."""
        if self._panel is None:
            return [resolve(self.config)]
        return list(self._as_a_panel(self._panel).settings.values())

    def check(self) -> None:
        for name, testee in self._testees.items():
            try:
                check(resolve(self._rest | {"testee": testee}))
            except BadInput as error:
                if isinstance(error, BadSetting):
                    error.field = error.field.replace("testee", name)
                if name != "testee":
                    error.args = (f"{name}: {error}",)
                raise

    def detach(self) -> Path:
        with in_a_forms_words():
            if self._panel is None:
                return jobs.audit(config=self.config).detach()
            self.check()
            return self._as_a_panel(self._panel).detach()

    def _as_a_panel(self, folder: Path) -> panels.PanelJob:
        try:
            return panels.job(out=folder, config=self.config)
        except BadInput:
            self.check()  # which knows whose field is at fault
            raise
