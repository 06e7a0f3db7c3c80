"""A corpus of documents with hand-made vectors, and surveys of it against a simulated testee."""

import numpy as np

from sea_tui.audit.leads.view import leads_of
from sea_tui.audit.values import Passage
from sea_tui.bench.planted.simulation import Simulation
from sea_tui.bench.rows import RowCorpus
from sea_tui.search.survey.strategy import Survey
from tests.support.corpora import searching


class Library(RowCorpus):
    """Document n is on subject n % `subjects`, which shows only in its vector unless `labelled`."""

    def __init__(self, documents=1200, subjects=20, lengths=lambda n: 1 + n % 3, labelled=False):
        rng = np.random.default_rng(0)
        vectors = np.eye(subjects, 32)[np.arange(documents) % subjects]
        vectors = vectors + rng.normal(0, 0.1, (documents, 32))
        self._own = (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)
        self.subjects = subjects
        self.documents = [
            [
                Passage(
                    f"{n}.{part}",
                    f"Page {n}",
                    "Some text.",
                    str(n),
                    origin=f"shelf{n % subjects}/{n}.md" if labelled else "",
                )
                for part in range(lengths(n))
            ]
            for n in range(documents)
        ]
        self._passages = [passage for each in self.documents for passage in each]
        self._numbers = {passage.id: number for number, passage in enumerate(self._passages)}
        self._vectors = self._own[[int(passage.document) for passage in self._passages]]

    @property
    def document_count(self):
        return len(self.documents)

    def opening(self, document):
        return self.documents[document][0]

    def passages_of(self, document):
        return self.documents[document]

    def document_vectors(self, documents):
        return self._own[list(documents)]

    def subject(self, passage):
        return int(passage.document) % self.subjects

    def weak_on(self, *subjects):
        return lambda passage: 0.85 if self.subject(passage) in subjects else 0.05


class Surveying(Simulation):
    def __init__(self, library, lacks, seed=0, **search):
        super().__init__(searching("survey", seed, **{"questions": 1} | search), lacks)
        self.library = library
        self.resume()

    def resume(self):
        self._strategy = Survey(self.library, self.state.settings)

    def spend(self, calls):
        """The picks that so many more calls bring."""
        batches = self.steps(self._strategy, self.calls + calls)
        return [pick for batch in batches for pick in batch.picks]

    def areas(self):
        return [lead for lead in leads_of(self.state) if lead.confirmed]
