"""A retest for CI: JUnit XML with a case for each question, and a summary for a pull request."""

from collections import Counter, defaultdict
from xml.etree import ElementTree as xml

from sea_tui.analysis import gate
from sea_tui.analysis.gate import FAILING, Gate, Outcome
from sea_tui.analysis.records import timestamp, usual_mistake
from sea_tui.audit.listing import page_of
from sea_tui.audit.result import Result
from sea_tui.audit.state import RunState
from sea_tui.plain import for_xml, one_line

_TAGS: dict[Outcome, str] = {
    "wrong": "failure",
    "declined": "failure",
    "unscored": "error",
    "not reached": "error",
    "set aside": "skipped",
    "rejected": "skipped",
}
_LONGEST_REPLY = 2000
_LISTED = 10


def junit(name: str, state: RunState) -> str:
    judged, results = gate.judge(state), list(state.results.values())
    tags = Counter(_TAGS.get(gate.outcome(result)) for result in results)
    totals = {
        "name": for_xml(f"sea {name}"),
        "tests": str(len(results)),
        "failures": str(tags["failure"]),
        "errors": str(tags["error"]),
        "time": f"{state.updated_at - state.started_at:.3f}",
    }
    root = xml.Element("testsuites", totals)
    started = timestamp(state.started_at).removesuffix("+00:00")
    suite = xml.SubElement(
        root, "testsuite", totals, skipped=str(tags["skipped"]), timestamp=started
    )
    properties = xml.SubElement(suite, "properties")
    for key, value in (("testee", state.settings.testee.model), ("gate", _word(judged))):
        xml.SubElement(properties, "property", name=key, value=for_xml(value))
    suite.extend([_case(state, result) for result in results])
    xml.SubElement(suite, "system-out").text = for_xml(summary(name, state, judged))
    xml.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{xml.tostring(root, "unicode")}\n'


def _case(state: RunState, result: Result) -> xml.Element:
    """Its name holds the id, which stays the same from build to build."""
    draft, outcome = result.draft, gate.outcome(result)
    case = xml.Element(
        "testcase",
        classname=for_xml(page_of(state.passage_of(result)) or "questions"),
        name=for_xml(f"{_short(draft.stem, 200)} [{result.id}]"),
        time="0",
    )
    if tag := _TAGS.get(outcome):
        expected = draft.answer if draft.answerable else "to decline: the documents do not say"
        message = (
            (result.reason or outcome) if tag == "skipped" else f"{outcome}; expected {expected}"
        )
        detail = xml.SubElement(case, tag, message=for_xml(_short(message, 300)))
        if tag != "skipped":
            detail.set("type", outcome)
            replies = (
                f"{result.verdict(each)}: {each.reply[:_LONGEST_REPLY] or each.note}"
                + ("" if each.pick is None else f" ({draft.options[each.pick]})")
                for each in result.askings
            )
            evidence = [f"evidence: {draft.evidence[:_LONGEST_REPLY]}"] * bool(draft.evidence)
            detail.text = for_xml(
                "\n".join([draft.stem, f"expected: {expected}", *evidence, *replies])
            )
    return case


def summary(name: str, state: RunState, judged: Gate | None = None) -> str:
    """Markdown. Outside text stands in code spans, where it can link to and mention nobody."""
    judged = judged or gate.judge(state)
    lines = [
        f"### sea: {_word(judged)}",
        "",
        f"{_code(state.settings.testee.model)} in {_code(name)}: {judged.tally}.",
        "",
        *(f"- **Failed:** {_code(each, 300)}" for each in judged.failures),
        *(f"- {_code(each, 300)}" for each in judged.remarks),
    ]
    pages: defaultdict[str, Counter[Outcome]] = defaultdict(Counter)
    for result in state.results.values():
        pages[page_of(state.passage_of(result))][gate.outcome(result)] += 1
    failing = {page: n for page, counts in pages.items() if (n := sum(counts[e] for e in FAILING))}
    if any(failing):
        columns: tuple[Outcome, ...] = ("right", *(e for e in FAILING if judged.counts[e]))
        worst = sorted(failing, key=lambda page: (-failing[page], page))
        rows = [[_code(page), *(f"{pages[page][each]:,}" for each in columns)] for page in worst]
        lines += _table(["page", *columns], rows)
    missed = [each for each in state.results.values() if gate.outcome(each) in FAILING[:3]]
    missed.sort(key=lambda result: not _was_right(state, result))
    rows = [
        [_code(each.draft.stem), _code(each.draft.answer), _code(usual_mistake(each)) or outcome]
        for each in missed
        for outcome in [gate.outcome(each)]
    ]
    return "\n".join([*lines, *_table(["question", "expected", "got"], rows)]).rstrip() + "\n"


def _was_right(state: RunState, result: Result) -> bool:
    baseline = state.retest.baseline
    return baseline is not None and all(baseline.rights.get(result.id, (False,)))


def _table(header: list[str], rows: list[list[str]]) -> list[str]:
    shown = [header, ["---"] * len(header), *rows[:_LISTED]] if rows else []
    more = ["", f"And {len(rows) - _LISTED:,} more."] * (len(rows) > _LISTED)
    return ["", *(f"| {' | '.join(row)} |" for row in shown), *more]


def _word(judged: Gate) -> str:
    return {True: "gate passed", False: "gate failed", None: "no gate set"}[judged.passed]


def _code(text: str, most: int = 100) -> str:
    inside = _short(text, most).replace("`", "'").replace("|", "¦")
    return inside and f"`{inside}`"


def _short(text: str, most: int) -> str:
    line = one_line(text)
    return line if len(line) <= most else f"{line[: most - 1]}…"
