"""Asks which LLM describes the areas and leads, and for how much."""

from pathlib import Path

from textual.app import ComposeResult

from sea_tui.api import analyses
from sea_tui.api.apart import apart
from sea_tui.audit.settings import CLOZE
from sea_tui.errors import BadSetting, SeaError
from sea_tui.store import config
from sea_tui.store.run import CONFIG
from sea_tui.tui.screens.forms.model_fields import ModelFields
from sea_tui.tui.screens.results.browser import Json
from sea_tui.tui.widgets.dialog import Dialog
from sea_tui.tui.widgets.fields import Entry, Row


class SummariseDialog(Dialog[Json]):
    """Gives back the areas, with their summaries."""

    VERB = "Summarise"
    WORKING = "Asking the model…"
    INTERRUPTIBLE = False

    def __init__(self, folder: Path) -> None:
        super().__init__(
            "Summarise the areas",
            "An LLM receives a few findings from each area, and describes their pattern.",
        )
        self._folder = folder
        self._writer = ModelFields("writer", _own_llm(folder))
        self._usd = Entry("usd", "The total for all of this run's summaries.", "0.10")

    def fields(self) -> ComposeResult:
        yield self._writer
        yield Row("Dollars", self._usd)

    async def perform(self) -> Json:
        writer = self._writer.pinned()
        if "model" not in writer:
            raise BadSetting("writer.model", "name an LLM")
        if (usd := self._usd.dollars()) is None:
            raise BadSetting("usd", "state a budget")
        flags = {"budget": f"{usd:f}usd", "config": {"generator": writer}}
        found: Json = await apart(analyses.areas, self._folder, summarise=True, **flags)
        return found


def _own_llm(folder: Path) -> config.Table:
    """The run's generator. A retest knows only its name, and not where it is."""
    try:
        table = config.read(folder / CONFIG)
    except SeaError:
        return {}
    generator: config.Table = table.get("generator", {})
    return {} if "retest" in table or generator.get("model") == CLOZE else generator
