"""What a reader should do next, most useful first."""

import shlex
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from sea_tui.analysis.records import Record
from sea_tui.audit import health
from sea_tui.audit.leads.outlook import near_chance
from sea_tui.reports.html.bundle import Bundle
from sea_tui.wording import counted, quoted

_MOST = 3
_OFTEN, _MOSTLY = 0.1, 0.8


class Step(NamedTuple):
    title: str
    section: str  # of the page
    text: str
    command: str = ""  # with RUN for the run


def advice(bundle: Bundle, index: int, page: Record) -> list[Step]:
    """`page` is what the rest of the run's page shows."""
    first = _after_a_retest(page) if page["retest"] else _after_an_audit(bundle, index, page)
    name = shlex.quote(bundle.runs[index].name)
    steps = islice([*first, *_review(page["summary"]["review"])], _MOST)
    return [each._replace(command=each.command.replace("RUN", name)) for each in steps]


def _after_an_audit(bundle: Bundle, index: int, page: Record) -> Iterator[Step]:
    pictures = page["state"].settings.questions.pictures
    mending = [] if pictures else [*_folders(page), *_manners(page["summary"])]
    warned = health.warnings(page["state"])
    if page["areas"]:
        area = page["areas"][0]
        cure = (
            "Check that the model can reach those documents"
            if area["declines"]
            else "Give the model those documents, or train on them"
        )
        text = f"{'Train it on pictures of these things' if pictures else cure}, then retest."
        yield Step(f"Start with {quoted(area['name'])}.", "area1", text, "sea retest RUN --area 1")
    elif pictures and "picture" in warned:
        yield Step("Check the questions:", "method", "the picture makes little difference to them.")
    elif not pictures and (near_chance(page["state"]) or "chance" in warned):
        yield Step("Do not rely on its memory.", "areas", "Give it the documents to answer from.")
    elif page["leads"]:
        command = "sea areas RUN --confirm --budget 500calls"
        yield Step("Test the leads", "areas", "on fresh questions first.", command)
    elif not mending:
        yield Step("Look further", "areas", "with a larger budget.", "sea resume RUN --budget …")
    yield from islice([*mending, *_open_book(bundle, index)], 1)


def _manners(summary: Record) -> Iterator[Step]:
    """Curing one of these two makes the other worse, so only the commoner is named."""
    rates = (summary["decline_rate"], summary["invention_rate"])
    declines, invents = (each["rate"] if each else 0 for each in rates)
    if declines > max(invents, _OFTEN):
        text = f"It declined {declines:.0%} of the random sample, which the documents answer."
        yield Step("Check its retrieval.", "findings?show=declined", text)
    elif invents > _OFTEN:
        text = f"It answered {invents:.0%} of the questions that have no answer."
        yield Step("Let it say “I don't know”.", "findings?show=invented", text)


def _folders(page: Record) -> Iterator[Step]:
    for folder in page["pages"]["folders"]:
        if folder["stands_out"]:
            declined = folder["declined"] > folder["wrong"]
            text = "Check that the model's index holds it." if declined else "It fares worst."
            yield Step(f"Look at {folder['folder']}", "pages", f"first. {text}")


def _open_book(bundle: Bundle, index: int) -> Iterator[Step]:
    rates = bundle.comparison["accuracy"][index]
    for run, rate in zip(bundle.comparison["runs"], rates, strict=True):
        if run["retest_of"] == index and run["mode"] == "open-book" and rate:
            text = f"With the passage shown, {rate['rate']:.0%} of findings were answered right."
            helps = rate["rate"] >= _MOSTLY
            yield Step("Add retrieval." if helps else "Retrieval is not enough.", "compare", text)


def _after_a_retest(page: Record) -> Iterator[Step]:
    counts = page["retest"]["counts"]
    if counts["not reached"]:
        text = f"to ask the {counted(counts['not reached'], 'question')} that it did not reach."
        yield Step("Resume it", "findings?show=not+reached", text, "sea resume RUN --budget …")
    if counts["wrong"]:
        yield Step(
            "Read what is wrong now:", "findings?show=finding", f"{counts['wrong']:,} remain."
        )
    if counts["declined"]:
        text = "although the documents answer them: check that it can reach those."
        title = f"It declined {counted(counts['declined'], 'question')}"
        yield Step(title, "findings?show=declined", text)


def _review(review: Record) -> Iterator[Step]:
    counts = review["findings"]
    if counts["disputed"]:
        title = f"Settle {counted(counts['disputed'], 'dispute')}"
        yield Step(title, "findings?show=disputed", "between the reviewers.", "sea attach RUN")
    elif counts["unreviewed"] > counts["verified"]:
        text = f"of the {counts['unreviewed']:,} unreviewed findings before you publish."
        yield Step("Review a sample", "findings?show=unreviewed", text, "sea attach RUN")
