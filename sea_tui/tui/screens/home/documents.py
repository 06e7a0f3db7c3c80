"""Shows what sea makes of a file or folder, or what a base kept of its files."""

from pathlib import Path

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.screen import ModalScreen

from sea_tui.api.apart import apart
from sea_tui.errors import SeaError
from sea_tui.tui.shell.keymap import key_for
from sea_tui.tui.widgets.lines import HEADING, safe, wrap
from sea_tui.tui.widgets.reader import Page, Reader


class DocumentsScreen(ModalScreen[None]):
    DEFAULT_CSS = """
    DocumentsScreen > Reader { width: 100%; max-width: 120; height: 100%; background: $background; }
    """
    BINDINGS = [
        Binding("escape,q", "dismiss", "close", id="documents.close", tooltip="Close the preview")
    ]
    HELP_TITLE = "Documents"

    def __init__(self, path: Path) -> None:
        super().__init__()
        self._path, self._reader = path, Reader("Documents")

    def compose(self) -> ComposeResult:
        yield self._reader

    def on_mount(self) -> None:
        self._reader.label(subtitle=f"arrows scroll · {key_for(self, 'documents.close')} close")
        self._show(f"Reading {self._path}…")
        self._read()

    @work
    async def _read(self) -> None:
        from sea_tui.api.previews import describe_documents

        try:
            self._show(await apart(describe_documents, self._path))
        except SeaError as error:
            self._show(str(error))

    def _show(self, text: str) -> None:
        lines = [
            safe(line).stylize(HEADING) if line.startswith("-- ") else safe(line)
            for line in text.split("\n")
        ]
        self._reader.show(
            text, lambda width: Page([p for line in lines for p in wrap(line, width)])
        )
