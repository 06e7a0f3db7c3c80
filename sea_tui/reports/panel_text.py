"""A panel's testees side by side, as plain text for the command line and the screen."""

from collections.abc import Iterator

from sea_tui.analysis.records import Record
from sea_tui.audit.budget import dollars
from sea_tui.plain import one_line
from sea_tui.reports.wording import correlation, percent
from sea_tui.wording import counted, table

_DOUBTS_SHOWN = 5


def describe(status: Record) -> str:
    return "\n\n".join(f"{title}\n{body}" for title, body in sections(status))


def sections(status: Record) -> Iterator[tuple[str, str]]:
    """Each one's title and body. `status` is that of `Panel.status`."""
    testees = status["testees"]
    numbers = [f"#{number}" for number in range(1, len(testees) + 1)]
    number_of = {each["name"]: number for each, number in zip(testees, numbers, strict=True)}
    rows = [
        [
            *(f"{number} {each['name']}", run["state"], f"{each['calls']:,}"),
            dollars(each["usd"]) if each["priced"] else "unknown",
            *(f"{each['findings']:,}", percent(each["control_error"])),
        ]
        for number, each, run in zip(numbers, testees, status["runs"], strict=True)
    ]
    header = ["testee", "state", "calls", "cost", "findings", "random error"]
    yield "Testees (95% intervals in brackets)", table([header, *rows])

    rows = [
        [
            f"{number_of[each['first']]} and {number_of[each['second']]}",
            f"{each['questions']:,}",
            verdict(each, number_of[each["first"]], number_of[each["second"]]),
            correlation(each["correlation"]),
        ]
        for each in status["differences"]
    ]
    header = ["pair", "asked", "difference in errors", "error correlation"]
    yield "On the random questions that both were asked", table([header, *rows])

    rows = [
        [number, *(f"{cell['rate']:.0%} of {cell['count']:,}" if cell else "-" for cell in row)]
        for number, row in zip(numbers, status["transfer"], strict=True)
    ]
    yield (
        "Transfer: how often each column missed each row's findings",
        table([["", *numbers], *rows]),
    )
    yield "Confirmed weak areas", _areas(status, numbers, number_of)
    if doubted := status["doubted"]:
        lines = [
            one_line(
                f"{each['id']} {each['input']} (key: {each['answer']}; picked: {each['mistake']})"
            )
            for each in doubted[:_DOUBTS_SHOWN]
        ]
        title = f"{counted(len(doubted), 'doubtful key')}: most picked the same wrong option"
        yield f"{title}. Review these first", "\n".join(lines)


def verdict(pair: Record, first: str, second: str) -> str:
    """A paired difference in words, with its interval in points."""
    if pair["difference"] is None:
        return "too few to tell"
    low, high = (100 * each for each in pair["interval"])
    gap = 100 * pair["difference"]
    if pair["within_noise"]:
        return f"within noise: {gap:+.0f} ({low:+.0f} to {high:+.0f})"
    worse, (low, high) = (second, (low, high)) if gap > 0 else (first, (-high, -low))
    return f"{worse} worse by {abs(gap):.0f} ({low:.0f} to {high:.0f})"


def weak_in(area: Record, names: list[str]) -> str:
    """`names` are those of the testees that it is confirmed for."""
    if len(names) == len(area["testees"]):
        return "all"
    return f"only {names[0]}" if len(names) == 1 else ", ".join(names)


def _areas(status: Record, numbers: list[str], number_of: dict[str, str]) -> str:
    if not status["areas"]:
        return "None is confirmed for any testee. `sea areas RUN` says what could have been missed."
    rows = [
        [
            area["name"][:32],
            weak_in(area, [number_of[name] for name in area["weak_in"]]),
            *(
                f"{each['error']['rate']:.0%}{'*' * each['confirmed']}" if each["error"] else "-"
                for each in area["testees"]
            ),
        ]
        for area in status["areas"]
    ]
    note = "* confirmed on fresh questions. The other rates are of whatever was asked there."
    return f"{table([['area', 'confirmed in', *numbers], *rows])}\n{note}"
