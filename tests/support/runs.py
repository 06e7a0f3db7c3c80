"""Builds runs event by event, with no engine."""

import itertools

from msgspec.structs import replace

from sea_tui.audit import events
from sea_tui.audit.values import Draft, Passage, Usage
from sea_tui.engine.preflight import resolve
from sea_tui.store.run import Run

OPTIONS = ("Venice", "Naples", "Lyon", "Ghent")
FINDING, KNOWN = "www", "r"


def with_adaptive(table):
    """Most tests are about rules that need no survey, so one that wants it must name it."""
    return table | {"search": {"strategy": "adaptive"} | table.get("search", {})}


class Script:
    """Plays the engine's part in a new run. `table` holds config keys."""

    def __init__(self, folder, **table):
        settings = replace(resolve(with_adaptive(table)), panel=table.get("panel", []))
        self.run = Run.create(settings, folder, [events.EngineStarted()])
        self.state = self.run.state
        self._calls = itertools.count(1)

    def record(self, *happened):
        return self.run.record(*happened, durable=False)

    def passage(self, id, *questions, parents=(), arm=None, step=1, title=None, text=None, usd=0.0):
        """Test a passage. Each question is a string of verdicts: r right, w wrong, u unscored.

        The questions' ids are `id`-0, `id`-1 and so on, and their key is the first option.
        """
        evidence = f"The theatre of {id} opened in Venice."
        passage = Passage(id, title or f"Title {id}", text or f"{evidence} It burned.", f"doc-{id}")
        pick = events.Pick(passage, arm or ("search" if parents else "random"), tuple(parents))
        written = tuple(
            events.Written(f"{id}-{n}", Draft(f"Where did theatre {n} open?", OPTIONS, 0, evidence))
            for n in range(len(questions))
        )
        self.record(events.BatchPlanned(step, (pick,)), events.QuestionsWritten(id, written))
        for question, verdicts in zip(written, questions, strict=True):
            self.ask(question.id, verdicts, usd)

    def ask(self, id, verdicts, usd=0.0):
        question = self.state.results[id]
        happened = []
        for number, verdict in enumerate(verdicts, len(question.askings)):
            call = next(self._calls)
            pick = {"r": question.draft.key, "w": (question.draft.key + 1) % 4, "u": None}[verdict]
            reply, note = ("", "cut off") if pick is None else ("ABCD"[pick], "")
            asking = events.Asking(number, (0, 1, 2, 3), reply, pick, note)
            happened += [
                events.CallReserved(call, "testee", "ask", usd, question.passage),
                events.CallSettled(call, usd, Usage(60, 1)),
                events.Asked(id, asking, question.question.revision),
            ]
        self.record(*happened)
