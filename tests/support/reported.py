"""Runs for the tests of exports, analyses and reports."""

import random

from sea_tui.audit import events
from sea_tui.audit.values import Draft, Passage
from tests.support.runs import FINDING, KNOWN, Script

AWKWARD = (
    "<script>window.hacked=1</script><img src=x onerror=window.hacked=1><!--",
    "{{ 7*7 }} {{target}} {{{x}}} {% if x %} {# note #} {question} {0} ${HOME} {{ env.HOME }}",
    "file://missing.js",
    "=1+1",
    'quotes \' " """ \\ \\n and\na new line',
    "東京 é 🙂 \x1b[2J \u2028 \u202e \uffff \x00",
)

TOPICS = {
    "opera": "opera soprano libretto aria overture composer orchestra theatre singer premiere",
    "volcano": "volcano lava magma eruption crater basalt ash caldera summit earthquake",
    "football": "football goalkeeper striker league stadium penalty referee match club season",
}


def add_question(script, id, stem, options, verdicts, *, title="Topic", text=None, **written):
    """Test a passage with one question of the given wording, keyed to its first option."""
    passage = Passage(f"p-{id}", title, text or f"It is so. {stem}", f"doc-{id}")
    draft = Draft(stem, tuple(options), 0, written.pop("evidence", stem))
    script.record(
        events.BatchPlanned(1, (events.Pick(passage, "random"),)),
        events.QuestionsWritten(passage.id, (events.Written(id, draft, **written),)),
    )
    script.ask(id, verdicts)


def awkward_run(folder):
    """Each awkward text stands as a finding's title, question, passage and key."""
    script = Script(folder)
    for number, text in enumerate(AWKWARD):
        options = (text, "two", "three", "four")
        add_question(script, f"q{number}", text, options, FINDING, title=text)
    return script


def open_run(folder, **table):
    """Two open questions that were missed, and an unanswerable one that was answered."""
    script = Script(folder, questions={"ask": "open"}, **table)
    text = "An upload may be 250 MB. It is kept for a week."
    drafts = {
        "limit": Draft("How large?", ("250 MB",), 0, text[:24], "", "open", ("{{ 0.25 GB }}",)),
        "kept": Draft("For how long is it kept?", ("a week", "a day"), 0, text[25:], ask="open"),
        "turbo": Draft("What does turbo cost?", (), 0, "“turbo” occurs nowhere.", ask="open"),
    }
    script.record(
        events.BatchPlanned(1, (events.Pick(Passage("p", "Uploads", text), "control"),)),
        events.QuestionsWritten("p", tuple(events.Written(*each) for each in drafts.items())),
    )
    for id in drafts:
        askings = (events.Asking(n, (), "It is 12.", grade="wrong") for n in range(3))
        script.record(*(events.Asked(id, each) for each in askings))
    return script


def topical_run(folder, **table):
    """Opera is mostly missed and leads on; volcanoes are missed less; football is known."""
    script, chance = Script(folder, **table), random.Random(0)
    verdicts = {
        "opera": (FINDING, FINDING, KNOWN),
        "volcano": (FINDING, KNOWN, KNOWN),
        "football": (KNOWN, KNOWN, KNOWN),
    }
    for number in range(8):
        for topic, vocabulary in TOPICS.items():
            text = " ".join(chance.sample(vocabulary.split(), 8))
            id, led = f"{topic}{number}", topic == "opera" and number
            script.passage(
                id,
                *verdicts[topic],
                title=f"{topic.title()} {number}",
                text=f"The {topic} {text}. The theatre of {id} opened in Venice.",
                parents=[f"opera{(number - 1) // 2}"] if led else [],
                arm="search" if led else "control" if number % 2 else "random",
                step=number + 1,
                usd=0.001,
            )
    return script


def retest(source, folder, verdicts, *, model="hf:other", mode="closed"):
    """Ask the source's findings again. `verdicts(question)` gives a string as `Script` takes."""
    table = {"of": str(source.run.folder), "mode": mode}
    script = Script(folder, testee={"model": model}, retest=table)
    for node in source.state.nodes.values():
        found = [each for each in source.state.results_of(node) if each.status == "finding"]
        if found:
            written = tuple(events.Written(each.id, each.draft) for each in found)
            script.record(
                events.BatchPlanned(1, (events.Pick(node.pick.passage, "retest"),)),
                events.QuestionsWritten(node.id, written),
            )
            for each in found:
                script.ask(each.id, verdicts(each))
    return script
