"""Excel workbooks. A sheet with a column of text holds records, and any other holds tables."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from xml.etree.ElementTree import Element

from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries
from openpyxl.utils.escape import unescape

from sea_tui.knowledge.documents import GAP, Document, Unreadable
from sea_tui.knowledge.readers import limits
from sea_tui.knowledge.readers.markup.render import UNSEEN, Rendering
from sea_tui.knowledge.readers.markup.runs import Format, add_run
from sea_tui.knowledge.readers.markup.tree import add
from sea_tui.knowledge.readers.number_formats import formatted
from sea_tui.knowledge.readers.package import Package, Xml, attribute, is_on, opened
from sea_tui.knowledge.readers.records import documents_from, simple_name
from sea_tui.knowledge.readers.source import Source, too_large

Runs = list[tuple[str, Format | None]]  # None where the cell's own format holds
Place = tuple[int, int]

_PROSE_COLUMNS = ("text", "content", "body", "pagecontent", "passage", "article", "abstract")
_HEADER_WITHIN = 10


@dataclass
class _Sheet:
    rows: dict[int, dict[int, Element]]  # the visible cells that hold something
    spans: dict[Place, Place]  # the last row and column of the cell that is merged from here
    hidden: int  # characters
    hidden_columns: set[int]


def read(source: Source) -> Iterator[Document]:
    with opened(source, "Excel") as package:
        book = _Book(package)
        title = package.title() or source.title
        for entry in book.sheets:
            name, sheet = entry.get("name", ""), book.sheet(entry)
            if entry.get("state", "visible") != "visible":
                source.leave_out(f"sheet {name[:80]!r}: hidden")
            elif header := _header_of_records(sheet, source):
                yield from documents_from(_records(sheet, header), f"{name} row", source)
            elif sheet.rows:
                page = Rendering(_tables(sheet, name))
                page.lost[UNSEEN] += sheet.hidden
                is_default = name.rstrip("0123456789 ").lower() in (
                    "sheet",
                    "tabelle",
                    "feuil",
                    "hoja",
                )
                yield page.document(title if is_default else f"{title}: {name}", source.origin)


class _Book:
    def __init__(self, package: Package) -> None:
        self._package, main = package, package.main()
        workbook, self._links = package.xml(main), package.links(main)
        self.sheets = workbook.findall("{*}sheets/{*}sheet")
        self._from_1904 = is_on(attribute(workbook.find("{*}workbookPr"), "date1904"))
        strings, styles = package.linked(main, "sharedStrings"), package.linked(main, "styles")
        self._strings = [_runs(each) for each in package.xml(strings)] if strings else []
        self._styles = _styles(package.xml(styles)) if styles else []
        self._size = 0

    def sheet(self, entry: Xml) -> _Sheet:
        xml = self._package.xml(self._links[attribute(entry, "id")][1])
        unseen: set[int] = set()
        for columns in xml.iterfind("{*}cols/{*}col[@hidden]"):
            if is_on(columns.get("hidden")) and len(unseen) < limits.SHEET_COLUMNS:
                last = min(int(columns.get("max")), limits.SHEET_COLUMNS)
                unseen.update(range(int(columns.get("min")), last + 1))
        sheet, number = _Sheet({}, {}, 0, unseen), 0
        for row in xml.iterfind("{*}sheetData/{*}row"):
            number, column = int(row.get("r", number + 1)), 0
            for cell in row.iterfind("{*}c"):
                column = coordinate_to_tuple(cell.get("r"))[1] if cell.get("r") else column + 1
                if (shown := self._cell(cell)) is None:
                    continue
                if column in unseen or is_on(row.get("hidden", "")):
                    sheet.hidden += len("".join(shown.itertext()))
                    sheet.rows.setdefault(number, {})
                else:
                    sheet.rows.setdefault(number, {})[column] = shown
        for merged in xml.iterfind("{*}mergeCells/{*}mergeCell"):
            left, top, right, bottom = range_boundaries(merged.get("ref"))
            sheet.spans[top, left] = bottom, right
        return sheet

    def _cell(self, cell: Xml) -> Element | None:
        kind, value, style = cell.get("t", "n"), cell.findtext("{*}v") or "", int(cell.get("s", 0))
        code, look = self._styles[style] if style < len(self._styles) else ("General", Format())
        runs: Runs
        if kind == "inlineStr":
            runs = [run for inline in cell.iterfind("{*}is") for run in _runs(inline)]
        elif kind == "e" or (not value and kind == "n" and cell.find("{*}f") is not None):
            runs = [(GAP, None)]  # an error, or a formula that was never calculated
        elif kind == "s":
            runs = self._strings[int(value)] if value else []
        elif kind == "b":
            runs = [("TRUE" if is_on(value) else "FALSE", None)]
        else:
            runs = [(formatted(value, code, self._from_1904) if kind == "n" else value, None)]
        if not any(text.strip() for text, _ in runs):
            return None
        self._size += sum(len(text) + 1 for text, _ in runs)  # cells can share one long string
        if self._size > limits.PACKAGE_BYTES:
            raise too_large("its unpacked text", limits.PACKAGE_BYTES)
        shown = Element("td", {"style": "visibility:hidden"} if code == ";;;" else {})
        for text, own in runs:
            first, *lines = text.split("\n")
            add_run(shown, first, own or look)
            for line in lines:
                add(shown, "hr")
                add_run(shown, line, own or look)
        return shown


def _runs(string: Xml) -> Runs:
    """A string's pieces. Its phonetic readings stand apart from these, and are left out."""
    runs: Runs = [(unescape(string.findtext("{*}t") or ""), None)]
    for run in string.iterfind("{*}r"):
        font = run.find("{*}rPr")
        runs.append((unescape(run.findtext("{*}t") or ""), None if font is None else _format(font)))
    return runs


def _format(font: Xml) -> Format:
    def setting(name: str) -> str:
        found = font.find(f"{{*}}{name}")
        return "" if found is None else str(found.get("val", "on"))

    name = setting("name") or setting("rFont")
    return Format(is_on(setting("strike")), setting("vertAlign"), is_on(setting("b")), name)


def _styles(sheet: Xml) -> list[tuple[str, Format]]:
    """The number format and the font of each style of cell."""
    own = {int(f.get("numFmtId")): f.get("formatCode") for f in sheet.iterfind("{*}numFmts/*")}
    codes = BUILTIN_FORMATS | own
    fonts = dict(enumerate(map(_format, sheet.iterfind("{*}fonts/*"))))
    return [
        (
            codes.get(int(style.get("numFmtId", 0)), "General"),
            fonts.get(int(style.get("fontId", 0)), Format()),
        )
        for style in sheet.iterfind("{*}cellXfs/*")
    ]


def _shown(cell: Element) -> str:
    return "\n\n".join(block.text for block in Rendering(cell).blocks)


def _header_of_records(sheet: _Sheet, source: Source) -> int:
    """The number of the row that names a column of text, if one does."""
    wanted = (simple_name(source.columns.text),) if source.columns.text else _PROSE_COLUMNS
    for number in sorted(sheet.rows)[:_HEADER_WITHIN]:
        if any(simple_name(_shown(cell)) in wanted for cell in sheet.rows[number].values()):
            return number
    return 0


def _records(sheet: _Sheet, header: int) -> Iterator[tuple[int, dict[str, str]]]:
    names = {column: _shown(cell) for column, cell in sheet.rows[header].items()}
    merged: dict[int, tuple[int, str]] = {}
    for number, cells in sorted(sheet.rows.items()):
        if number > header and cells:
            texts = {column: text for column, (last, text) in merged.items() if last >= number}
            for column, cell in cells.items():
                texts[column] = _shown(cell)
                if span := sheet.spans.get((number, column)):
                    merged[column] = span[0], texts[column]
            yield number, {name: texts.get(column, "") for column, name in names.items()}


def _tables(sheet: _Sheet, name: str) -> Element:
    """A table for each run of rows. An empty row starts another, if a header follows it."""
    root = Element("root")
    holder = add(root, "div", data_place=f", sheet {name}")
    groups: list[list[int]] = []
    for _, run in groupby(enumerate(sorted(sheet.rows)), key=lambda pair: pair[1] - pair[0]):
        numbers = [number for _, number in run]
        if groups and _continues(sheet.rows[groups[-1][-1]], sheet.rows[numbers[0]]):
            groups[-1] += numbers
        else:
            groups.append(numbers)
    for numbers in groups:
        for columns in _side_by_side(sheet, numbers):
            _table(sheet, [n for n in numbers if sheet.rows[n]], columns, add(holder, "table"))
    return root


def _side_by_side(sheet: _Sheet, numbers: list[int]) -> list[list[int]]:
    """The columns of each table. One begins with labels of its own, after an empty column."""
    rows = [sheet.rows[number] for number in numbers]
    used = sorted({column for row in rows for column in row})
    labelled = {at for row in rows[1:] for at, cell in row.items() if not _is_figure(cell)}
    merged = [
        sheet.spans[n, at][1] for n in numbers for at in sheet.rows[n] if (n, at) in sheet.spans
    ]
    taken = {*used, *merged, *sheet.hidden_columns}
    tables: list[list[int]] = []
    for column in used:
        apart = column - 1 not in taken and column + 1 in taken and column in labelled
        if not tables or (apart and len(tables[-1]) > 1):
            tables.append([])
        tables[-1].append(column)
    return tables


def _is_figure(cell: Element) -> bool:
    return "".join(cell.itertext()).strip("$€£-(")[:1].isdigit()


def _continues(above: dict[int, Element], row: dict[int, Element]) -> bool:
    def shape(cells: dict[int, Element]) -> list[tuple[int, bool]]:
        return [(at, _is_figure(cell)) for at, cell in cells.items()]

    return shape(above) == shape(row) and any(is_figure for _, is_figure in shape(row))


def _table(sheet: _Sheet, numbers: list[int], columns: list[int], table: Element) -> None:
    if len(columns) * len(numbers) > limits.TABLE_GROWTH * sum(
        len(sheet.rows[n]) + 1 for n in numbers
    ):
        raise Unreadable(
            f"a sheet's table has more than {limits.TABLE_GROWTH} empty cells for each full one, "
            "which is the limit; put its parts on sheets of their own"
        )
    covered: dict[int, int] = {}  # for each column, the last row that a merged cell takes
    for at, number in enumerate(numbers):
        line = add(table, "tr")
        for position, column in enumerate(columns):
            if covered.get(column, 0) >= number:
                continue
            line.append(cell := sheet.rows[number].get(column, Element("td")))
            if span := sheet.spans.get((number, column)):
                across = columns[position : bisect_right(columns, span[1])]
                covered |= dict.fromkeys(across, span[0])
                cell.set("colspan", str(len(across)))
                cell.set("rowspan", str(bisect_right(numbers, span[0]) - at))
