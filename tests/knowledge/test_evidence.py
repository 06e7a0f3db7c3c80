import numpy as np
import pytest

from sea_tui.audit.values import Passage
from sea_tui.knowledge import evidence
from sea_tui.knowledge.base import KnowledgeBase
from tests.support.bases import invented_documents, make_base

PAGES = {
    "Uploads": "Files are kept for a week. An upload may be 500 MB. Ask an owner for more room.",
    "History": "An upload may be 250 MB. That was the rule in the first year of the service.",
    "Flags": "Use `--frozen` to keep\nthe lockfile. It needs Python >= 3.9 at the very least.",
}
BEFORE = "Files are kept for a week. An upload may be 250 MB. Ask an owner for more room."


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    documents = [{"title": title, "text": text} for title, text in PAGES.items()]
    folder = make_base(tmp_path_factory.mktemp("kb") / "kb", documents + invented_documents(12))
    with KnowledgeBase.open(folder) as opened:
        yield opened


@pytest.mark.parametrize(
    ("title", "quote", "gone"),
    [
        ("Uploads", "An upload may be 250 MB.", True),  # though another page still says so
        ("Uploads", "An upload may be 50", True),
        ("Uploads", "Files are kept for a week.", False),
        ("Removed", "Ask an owner for more room. Use --frozen to keep the lockfile.", False),
        ("Flags", "Use -frozen to keep the lockfile.", True),
        ("Flags", "It needs Python <= 3.9 at the very least.", True),
        ("", "it needs python >=3.9", False),
    ],
)
def test_evidence_goes_when_its_facts_do_and_not_when_it_moves(base, title, quote, gone):
    passage = Passage("old", title, BEFORE if title == "Uploads" else quote)
    assert bool(evidence.gone(base, [(passage, quote)])) is gone


@pytest.mark.parametrize("exact_up_to", [0, 100])
def test_a_view_draws_and_finds_only_its_own_documents(base, exact_up_to, monkeypatch):
    monkeypatch.setattr("sea_tui.knowledge.storage.subindex._EXACT_UP_TO", exact_up_to)
    view = base.within(np.array([1, 4, 5, 9]))
    titles = {base.pages()[number].title for number in (1, 4, 5, 9)}
    for found in (view, view.shuffled("s"), view.spread(99, "s"), dict(view.search("opera", 99))):
        assert {passage.title for passage in found} == titles
    assert {passage.title for passage in base if view.get(passage.id)} == titles
