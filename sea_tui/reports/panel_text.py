"""A panel's testees side by side, as tables of text for the command line and the screen."""

import textwrap
from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

from rich.cells import cell_len, set_cell_size

from sea_tui.analysis.records import Record
from sea_tui.audit.budget import dollars
from sea_tui.plain import one_line
from sea_tui.reports import panel_wording as says
from sea_tui.reports.wording import correlation, percent

_WIDTH = 80
_GAP = 2  # cells between columns
_LEAST_NAME, _ENOUGH_NAME = 14, 19  # cells
_ALL_PAIRS_UP_TO = 4  # testees

Tone = Literal["", "quiet", "strong", "right", "wrong"]


class Cell(NamedTuple):
    text: str
    tone: Tone = ""


Row = list[Cell]


class Section(NamedTuple):
    title: str
    lead: str
    rows: list[Row]  # padded already, so each is its cells end to end
    note: str


def describe(status: Record) -> str:
    """`status` is that of `Panel.status`."""
    parts = [_testees(status, _WIDTH), differences(status, _WIDTH)]
    parts += [each(status, _WIDTH) for each in (areas, transfer, correlations)]
    parts += [doubts(status, _WIDTH, 5)] * bool(status["doubted"])
    return "\n\n".join("\n".join(_lines(part)) for part in parts)


def _lines(section: Section) -> Iterator[str]:
    yield section.title
    yield from textwrap.wrap(one_line(section.lead), _WIDTH, break_on_hyphens=False)
    yield from ("".join(cell.text for cell in row).rstrip() for row in section.rows)
    yield from textwrap.wrap(section.note, _WIDTH, break_on_hyphens=False)


def cost(testee: Record) -> str:
    if testee["priced"]:
        return dollars(testee["usd"])
    return f"{dollars(testee['usd'])}+" if testee["usd"] else "unpriced"


def _testees(status: Record, width: int) -> Section:
    rows = [_quiet("", "state", "calls", "cost", "findings", "random error")]
    for label, each, run in zip(_labels(status), status["testees"], status["runs"], strict=True):
        figures = f"{each['calls']:,}", cost(each), f"{each['findings']:,}"
        rows.append([*map(Cell, (label, run["state"], *figures, percent(each["control_error"])))])
    note = f"{dollars(status['spent_usd'])} in all. The ranges are 95% intervals."
    if awaited := [one_line(each["name"]) for each in status["runs"] if each["batches"]]:
        note += f" Batches are out for {', '.join(awaited)}, and are not yet in the cost."
    if status["missing"]:
        note += f" Moved or deleted, and left out: {one_line(', '.join(status['missing']))}."
    return Section(
        f"{one_line(status['name'])}: a panel of {len(rows) - 1}", "", _table(rows, width), note
    )


def differences(
    together: Record, width: int, *, of: str | None = None, chart: bool = False
) -> Section:
    """Where there are many testees, only the pairs with the one named `of`."""
    found, labels = says.gaps(together), _labels(together)
    title, lead, note = "Differences", says.conclusion(together), says.DIFFERENCES * bool(found)
    reach = max((max(gap.high, -gap.low) for gap in found), default=1)
    if found and of and of in says.names(together) and len(labels) > _ALL_PAIRS_UP_TO:
        title, lead, note = f"Differences from {one_line(of)}", "", f"{note} Over all: {lead}"
        at = says.names(together).index(of)
        found = [gap for gap in found if at in (gap.worse, gap.better)]
    rows = [_quiet("missed more", "than", "by", "", "of")]
    for gap in found:
        tone: Tone = "quiet" if gap.within_noise else "strong"
        figure = Cell(f"{gap.size} ({gap.interval})", tone)
        verdict = Cell("within noise" if gap.within_noise else "beyond noise", tone)
        names = Cell(labels[gap.worse]), Cell(labels[gap.better])
        rows.append([*names, figure, verdict, Cell(f"{gap.questions:,}", "quiet")])
    worse, better, *others = _widths(rows)
    spare = width - sum(others) - min(worse + better, 2 * _ENOUGH_NAME)
    if chart and (room := min(41, spare)) >= 11:
        rows[0].append(Cell(""))
        for row, gap in zip(rows[1:], found, strict=True):
            row.append(Cell(_whisker(gap, reach, room), row[2].tone))
    table = _table(rows, width, names=2) if found else []
    return Section(title, lead, table, note)


def _whisker(gap: says.Gap, reach: float, cells: int) -> str:
    """The interval against 0, which it touches only if it includes it."""
    zero = cells // 3

    def at(points: float) -> int:
        place = max(0, zero + round(points / reach * (cells - 1 - zero)))
        return place if gap.within_noise else max(place, zero + 1)

    line = ["─" if at(gap.low) <= x <= at(gap.high) else " " for x in range(cells)]
    line[zero] = "┼" if gap.within_noise else "│"
    line[at(gap.points)] = "●"
    return "".join(line)


def transfer(together: Record, width: int) -> Section:
    labels, matrix = _labels(together), together["transfer"]
    if not any(map(any, matrix)):
        return Section("Transfer", says.transfer(together), [], "")
    usual = [each["control_error"] for each in together["testees"]]

    def rows(told: Callable[[Record], str]) -> list[Row]:
        def cell(rate: Record | None, base: Record | None) -> Cell:
            above = says.carries_over(rate, base)
            return Cell(told(rate), "strong" if above else "") if rate else Cell("-", "quiet")

        return [
            _quiet("findings of", *_numbers(together)),
            *(
                [Cell(name), *map(cell, row, usual)]
                for name, row in zip(labels, matrix, strict=True)
            ),
            _quiet("at random", *(told(each) if each else "-" for each in usual)),
        ]

    ways = (lambda rate: f"{percent(rate)} of {rate['count']:,}", percent, _share)
    table = _richest(map(rows, ways), width)
    return Section("Transfer", says.transfer(together), table, says.TRANSFER)


def correlations(together: Record, width: int) -> Section:
    matrix = says.correlations(together)
    if not any(map(any, matrix)):
        return Section("Error correlation", "Too few random questions, or all alike.", [], "")

    def rows(told: Callable[[Record], str]) -> list[Row]:
        def cell(phi: Record | None) -> Cell:
            if phi is None or phi["within_noise"]:
                return Cell(f"{told(phi)}~" if phi else "-", "quiet")
            return Cell(told(phi), "strong")

        # It is symmetric, so half of it says everything.
        labelled = list(enumerate(zip(_labels(together), matrix, strict=True)))[1:]
        blanks = [Cell("")] * len(labelled)
        return [
            _quiet("", *_numbers(together)[:-1]),
            *([Cell(name), *map(cell, row[:at]), *blanks[at:]] for at, (name, row) in labelled),
        ]

    table = _richest(map(rows, (correlation, lambda phi: f"{phi['value']:+.2f}")), width)
    noisy = any(phi and phi["within_noise"] for row in matrix for phi in row)
    return Section("Error correlation", "", table, says.CORRELATION + " ~ is within noise." * noisy)


def areas(together: Record, width: int) -> Section:
    if not together["areas"]:
        return Section("Weak areas", says.NO_AREA, [], "")
    numbers = _numbers(together)

    def cell(standing: Record) -> Cell:
        if standing["confirmed"]:
            return Cell(f"{_share(standing['error'])}*", "wrong")
        return Cell(_share(standing["error"]), "quiet")

    def rows(spell_out: bool) -> list[Row]:
        found = [_quiet("", "confirmed in", *numbers)]
        for area in together["areas"]:
            whose, count = says.confirmed_in(area, numbers), len(area["weak_in"])
            if not spell_out and 1 < count < len(numbers):
                whose = f"{count} of {len(numbers)}"
            found.append([Cell(one_line(area["name"])), Cell(whose), *map(cell, area["testees"])])
        bases = (_share(each["base_error"]) for each in together["areas"][0]["testees"])
        return [*found, _quiet("base rate", "", *bases)]

    table = _richest(map(rows, (True, False)), width)
    return Section("Weak areas", "", table, f"* is confirmed. {says.AREAS}")


def doubts(together: Record, width: int, most: int) -> Section:
    if not together["doubted"]:
        return Section("Doubtful keys", "None: most testees never picked one wrong option.", [], "")
    rows: list[Row] = []
    for each in [each for each in together["doubted"] if each["standing"] == "open"][:most]:
        stem = textwrap.wrap(
            one_line(each["input"][:600]), width - 2, max_lines=2, placeholder=" …"
        )
        rows += [[Cell(f"{' ' if at else '·'} {line}")] for at, line in enumerate(stem)]
        key = Cell(_cut(f"  key: {one_line(each['answer'])}", width // 3), "right")
        picked = f"{each['agreeing']} of {each['asked']} picked: {one_line(each['mistake'])}"
        mistake = Cell(f"  {_cut(picked, width - cell_len(key.text + each['id']) - 4)}", "wrong")
        rows.append([key, mistake, Cell(f"  {each['id']}", "quiet")])
    return Section("Doubtful keys", f"{says.doubts(together)}.", rows, says.DOUBTS)


def _numbers(together: Record) -> list[str]:
    return [f"#{number}" for number, _ in enumerate(together["testees"], 1)]


def _labels(together: Record) -> list[str]:
    return list(map("{} {}".format, _numbers(together), map(one_line, says.names(together))))


def _share(rate: Record | None) -> str:
    return f"{rate['rate']:.0%}" if rate else "-"


def _quiet(*texts: str) -> Row:
    return [Cell(text, "quiet") for text in texts]


def _cut(text: str, width: int) -> str:
    return text if cell_len(text) <= width else f"{set_cell_size(text, max(0, width - 1))}…"


def _widths(rows: Sequence[Row]) -> list[int]:
    """Each with the gap that follows it."""
    columns = zip(*rows, strict=True)
    return [max(cell_len(cell.text) for cell in column) + _GAP for column in columns]


def _richest(tables: Iterator[list[Row]], width: int) -> list[Row]:
    """The first of the tables that fits. If even the last is too wide, it is shown in parts."""
    for rows in tables:
        name, *others = _widths(rows)
        if min(name, _LEAST_NAME + _GAP) + sum(others) - _GAP <= width:
            return _table(rows, width)
    step = max(1, (width - _LEAST_NAME) // max(others))
    return [
        line
        for start in range(1, len(rows[0]), step)
        for line in _table([[row[0], *row[start : start + step]] for row in rows], width)
    ]


def _table(rows: Sequence[Row], width: int, names: int = 1) -> list[Row]:
    """Aligned. The first columns hold `names`, which are cut short to make the rest fit."""
    sizes = _widths(rows)
    while sum(sizes) - _GAP > width and (longest := max(sizes[:names])) > _LEAST_NAME // 2:
        sizes[sizes.index(longest)] -= 1

    def padded(cell: Cell, size: int) -> Cell:
        return Cell(set_cell_size(_cut(cell.text, size - _GAP), size), cell.tone)

    return [list(map(padded, row, sizes)) for row in rows]
