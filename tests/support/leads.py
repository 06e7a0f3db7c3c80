"""Builds a run's leads event by event, with no strategy."""

import itertools

from sea_tui.audit import events
from sea_tui.audit.values import Draft, Passage
from tests.support.runs import OPTIONS, Script


class Surveyed(Script):
    """Samples are strings with a letter for each passage: r right, w wrong, - still in flight."""

    def __init__(self, folder, **table):
        super().__init__(folder, **table)
        self._numbers = itertools.count(1)
        self._plan(design=events.Design("document", 5000, 5000, 1))

    def base(self, verdicts):
        ids = self.probes(verdicts, "control", "Elsewhere")
        self._plan(surveyed=ids)
        return ids

    def lead(self, id, name, verdicts="w", **step):
        """Open a lead from its first passage, and gather on the others."""
        source = self.probes(verdicts[:1], "random", name)
        others = self.probes(verdicts[1:], "search", name, source)
        self.step(id, source=source[0], name=name, members=source + others, **step)

    def test(self, id, verdicts, documents=100):
        """Fix the lead's region, if it has none, and draw more of its sample."""
        trail = self.state.inquiry.trails[id]
        if trail.region is None:
            region = events.Region("word", trail.name, units=documents, documents=documents)
            self.step(id, region=region, members=trail.members, extends=trail.extends)
        ids = self.probes(verdicts, "search", trail.name, (trail.source,))
        self.step(id, drawn=ids, members=ids)
        return ids

    def pursue(self, ids):
        """Make a finding of each miss among the passages."""
        self._plan(pursued=tuple(ids))
        for id in ids:
            if self.state.nodes[id].first.wrong:
                self.ask(f"{id}-0", "ww")

    def step(self, id, **fields):
        self._plan(leads=(events.LeadStep(id, **fields),))

    def probes(self, verdicts, arm, subject, parents=()):
        ids = tuple(f"p{next(self._numbers):04}" for _ in verdicts)
        for id, verdict in zip(ids, verdicts, strict=True):
            evidence = f"The theatre of {id} opened in Venice."
            passage = Passage(id, f"{subject} {id}", evidence, f"doc-{id}")
            draft = Draft(f"Where did the theatre of {id} open?", OPTIONS, 0, evidence)
            self._plan(events.Pick(passage, arm, parents, questions=1))
            self.record(events.QuestionsWritten(id, (events.Written(f"{id}-0", draft),)))
            self.ask(f"{id}-0", verdict.strip("-"))
        return ids

    def _plan(self, *picks, **fields):
        self.record(events.BatchPlanned(1, picks, **fields))
