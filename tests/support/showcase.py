"""Runs that between them use every part of the report."""

from sea_tui.audit import decisions, events
from tests.support.leads import Surveyed
from tests.support.reported import open_run, retest, topical_run
from tests.support.runs import FINDING


def reviewed_run(folder):
    """Of 24 findings, 3 are verified, 1 rejected, 1 in dispute and 1 half reviewed."""
    script = topical_run(folder, review={"reviewers": 2})

    def say(who, action, *ids, reason="", **how):
        script.record(decisions.review(script.state, who, action, ids, reason, **how))

    say("ann", "approve", "opera0-0", "opera1-0", "opera2-0", "opera4-0", "opera5-0")
    say("bob", "approve", "opera0-0", "opera1-0")
    say("bob", "reject", "opera2-0", "opera3-0", "opera4-0", reason="vague")
    say("ann", "reject", "opera3-0")
    script.record(decisions.edit(script.state, "bob", "opera2-0", key=2))
    script.record(decisions.undo(script.state, "ann"))
    say("cy", "approve", "opera2-0", reason="clear enough", settle=True)
    return script


def surveyed_run(folder):
    """One confirmed area, a lead under test, and one that was dropped."""
    script = Surveyed(folder)
    script.base("rrrrrrrrrw" * 8)
    script.lead("a1", "Norway, GDP", "ww")
    script.pursue(script.test("a1", "wwwr" * 5, documents=120))
    script.lead("a2", "Glaciers", "ww")
    script.pursue(script.test("a2", "wrr"))
    script.lead("a3", "Bees", "wr")
    script.step("a3", dropped=True)
    return script


def judged_run(folder):
    """Open questions: the judge upholds one miss, and a person overrules it on another."""
    script = open_run(folder, judge={"model": "hf:umpire"})
    script.record(*(events.Judged(id, 0, "wrong") for id in ("limit", "kept", "turbo")))
    script.record(decisions.grade(script.state, "ann", "kept", "declined"))
    return script


def showcase(folder):
    """In the order of the report's pages."""
    audit = reviewed_run(folder / "audit")
    tuned = retest(audit, folder / "tuned", lambda q: "rrr" if "opera" in q.id else FINDING)
    book = retest(audit, folder / "book", lambda _: "", mode="open-book")
    free = retest(audit, folder / "free", lambda _: "", mode="free-response")
    for id in book.state.results:
        for number, style in enumerate(
            ("before", "after", "highlighted", "evidence", "instructed")
        ):
            pick = int(style == "after")
            asking = events.Asking(number, (2, 0, 3, 1), "BD"[pick], pick, style=style)
            book.record(events.Asked(id, asking))
    for id in list(free.state.results)[:4]:
        askings = (events.Asking(n, (), "Surely Rome.", grade="wrong") for n in range(3))
        free.record(*(events.Asked(id, each) for each in askings))
    free.record(events.EngineEnded("finished", "the budget is reached"))
    return [audit, tuned, book, free, surveyed_run(folder / "survey"), judged_run(folder / "open")]
