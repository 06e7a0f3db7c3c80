"""What a reader should do next, most useful first."""

import shlex
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from sea_tui.analysis.records import Record
from sea_tui.audit.leads.outlook import near_chance
from sea_tui.reports.html.bundle import Bundle
from sea_tui.wording import counted

_MOST = 3
_MOSTLY = 0.8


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
    state, invention = page["state"], page["summary"]["invention_rate"]
    mending = [*_folders(page)]
    if page["areas"]:
        area = page["areas"][0]
        cure = (
            "Check that the model can reach those documents"
            if area["declines"]
            else "Give the model those documents, or train on them"
        )
        text = f"{cure}, then retest."
        yield Step(f"Start with “{area['name']}”.", "area1", text, "sea retest RUN --area 1")
    elif near_chance(state):
        yield Step("Do not rely on its memory.", "areas", "Give it the documents to answer from.")
    elif page["leads"]:
        command = "sea areas RUN --confirm --budget 500calls"
        yield Step("Test the leads", "areas", "on fresh questions before acting on them.", command)
    elif not mending:
        yield Step("Look further", "areas", "with a larger budget.", "sea resume RUN --budget …")
    if invention and invention["rate"] and not mending:
        text = f"It answered {invention['rate']:.0%} of questions that the documents do not."
        mending.append(Step("Let it say “I don't know”.", "findings?show=invented", text))
    yield from islice([*mending, *_open_book(bundle, index)], 1)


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
