"""The pages to fix: folders that stand out, then documents by what went wrong."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from textual.binding import Binding
from textual.content import Content

from sea_tui.analysis.pages import went_wrong
from sea_tui.api.apart import apart
from sea_tui.api.pages import pages
from sea_tui.audit.result import Result
from sea_tui.audit.state import RunState
from sea_tui.reports.wording import page_name
from sea_tui.tui.screens.results.browser import Browser, Json, Part, share
from sea_tui.tui.shell.messages import OpenRun, Subset, tell
from sea_tui.tui.widgets.lines import BAD, BLANK, GOOD, MUTED, WARNING, safe_line, section, wrap
from sea_tui.wording import counted

_MOST = 2000  # rows in a list
_VIEWS = ("pages", "folders", "never asked")


class PagesScreen(Browser):
    BINDINGS = [
        Binding("f", "questions(False)", "questions", id="pages.questions",
                tooltip="List its questions on the audit screen"),
        Binding("v", "questions(True)", "review", id="pages.review",
                tooltip="Review the questions that went wrong there"),
        Binding("s", "view", "view", id="pages.view",
                tooltip="List the pages, the folders, or the pages never asked"),
    ]  # fmt: skip
    HELP_TITLE = "Pages to fix"
    HELP = (
        "Questions count by their first asking. A page ranks by the share that was wrong or "
        "declined, lowered where few were asked. A folder stands out if it fares worse than the "
        "rest by more than chance."
    )

    def __init__(self, folder: Path) -> None:
        super().__init__(f"Pages of {folder.name}", "Counting…")
        self._folder = folder
        self._found: Json = {}
        self._view = 0

    async def load(self) -> None:
        self._found = await apart(pages, self._folder, limit=_MOST, examples=True)
        self._list_parts()

    def action_view(self) -> None:
        self._view = (self._view + 1) % len(_VIEWS)
        self._list_parts()

    def action_questions(self, review: bool) -> None:
        if not (row := self.selected):
            return tell(self, "Select a page or a folder first.")
        folder, passages = row.get("folder"), set(row.get("passage_ids", ()))

        def has(state: RunState, result: Result) -> bool:
            inside = folder and state.passage_of(result).origin.startswith(folder)
            return bool(inside or result.passage in passages) and (not review or went_wrong(result))

        subset = Subset(folder or page_name(row), has)
        self.app.post_message(OpenRun(self._folder, subset=subset, review=review))

    def _list_parts(self) -> None:
        found, view = self._found, _VIEWS[self._view]
        parts = [Part(Content.styled("In short", "bold"), "In short", partial(_in_short, found))]
        for row in found["folders"]:
            if view == "folders" or (view == "pages" and row["stands_out"]):
                name = row["folder"] + " stands out" * row["stands_out"]
                parts.append(
                    Part(_line(row, name), row["folder"], partial(_folder, found, row), row)
                )
        for row in found["pages"]:
            if view == ("pages" if row["asked"] else "never asked"):
                name = page_name(row)
                parts.append(Part(_line(row, name), name, partial(_page, row), row))
        subtitle = f"{found['asked']:,} asked, {found['never_asked']:,} never asked"
        self.show(parts, "Pages, worst first" if view == "pages" else view.capitalize(), subtitle)


def _line(row: Json, name: str) -> Content:
    if not row["asked"]:
        return safe_line(name)
    return Content.assemble(
        (f"{row['wrong']:>3,}", BAD if row["wrong"] else MUTED),
        (" wrong ", MUTED),
        (f"{row['declined']:>3,}", WARNING if row["declined"] else MUTED),
        (f" declined of {row['asked']:<4,}", MUTED),
        safe_line(name, "bold" if row.get("stands_out") else ""),
    )


def _in_short(found: Json, width: int) -> Iterator[Content]:
    for sentence in found["headline"]:
        yield from wrap(safe_line(sentence), width)
        yield BLANK


def _counts(row: Json) -> str:
    names = ("right", "wrong", "declined", "unscored")
    told = ", ".join(f"{row[name]:,} {name}" for name in names if row[name])
    invented = f"; {row['invented']:,} of the wrong were invented" * bool(row["invented"])
    return f"{counted(row['asked'], 'question')}: {told}{invented}" if told else "Never asked"


def _folder(found: Json, row: Json, width: int) -> Iterator[Content]:
    asked = f"{row['pages_asked']:,} of {counted(row['pages'], 'page')} asked"
    yield from wrap(Content(f"{asked} · {_counts(row)}"), width)
    if row["went_wrong"]:
        elsewhere = f", against {row['elsewhere']:.0%} elsewhere" if row["stands_out"] else ""
        yield from wrap(Content(f"{share(row['went_wrong'])} went wrong{elsewhere}"), width)
    yield from section("Pages", width)
    for page in found["pages"]:
        if page["origin"].startswith(row["folder"]):
            yield from wrap(_line(page, page["origin"].removeprefix(row["folder"])), width)


def _page(row: Json, width: int) -> Iterator[Content]:
    yield from wrap(safe_line(row["title"], "bold") + "  " + safe_line(row["origin"], MUTED), width)
    tried = f"{row['passages_tried']:,} of {counted(row['passages'], 'passage')} tried"
    yield from wrap(Content(f"{_counts(row)} · {tried}"), width)
    if row["examples"]:
        yield from section("What went wrong", width)
    for example in row["examples"]:
        yield from wrap(safe_line(example["input"]), width, "· ")
        right = safe_line(f"✓ {example['answer'] or 'the documents do not say'}", GOOD)
        got = safe_line(f"✗ {example['mistake'][:300]}", BAD) if example["mistake"] else None
        yield from wrap(right + "   " + (got or Content.styled("declined", WARNING)), width, "  ")
