"""Drawing from and searching an open base."""

import json
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sea_tui.audit.values import Passage
from sea_tui.errors import BadInput
from sea_tui.knowledge import base as base_module
from sea_tui.knowledge.base import KnowledgeBase
from sea_tui.knowledge.shuffle import permutation
from tests.support.bases import invented_documents, make_base


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return make_base(tmp_path_factory.mktemp("base") / "kb", invented_documents(120, separate=True))


@pytest.fixture
def kb(folder):
    with KnowledgeBase.open(folder) as opened:
        yield opened


def ids(passages):
    return [passage.id for passage in passages]


@pytest.mark.parametrize("index", ["flat", "ivf"])
def test_a_documents_stored_vector_is_that_of_its_opening(tmp_path, index):
    folder = make_base(tmp_path / "kb", invented_documents(60, separate=True), index=index)
    with KnowledgeBase.open(folder) as kb:
        wanted = [41, 2, 59]
        likeness = kb.document_vectors(range(60)) @ kb.vectors([kb.opening(n) for n in wanted]).T
        assert likeness.argmax(axis=0).tolist() == wanted
        assert [p for n in range(kb.document_count) for p in kb.passages_of(n)] == list(kb)


def test_every_passage_is_found_by_its_id(kb):
    assert len(kb) == 240
    assert all(kb.get(passage.id) == passage for passage in kb)
    assert kb.get("no such id") is None


@given(st.integers(0, 300), st.text(max_size=5), st.integers(0, 300))
def test_a_permutation_holds_each_number_once_and_can_start_anywhere(size, seed, start):
    whole = list(permutation(size, seed))
    assert sorted(whole) == list(range(size))
    assert list(permutation(size, seed, start)) == whole[start:]


def test_a_permutation_favours_no_opening_pair():
    pairs = Counter(tuple(permutation(4, str(seed)))[:2] for seed in range(1200))
    chi_square = sum((count - 100) ** 2 / 100 for count in pairs.values())
    assert len(pairs) == 12
    assert chi_square < 31.3  # p = 0.001


def test_a_sample_follows_its_seed_and_avoids_what_is_excluded(kb):
    first = kb.sample(30, "a")
    assert first == kb.sample(30, "a") != kb.sample(30, "b")
    rest = kb.sample(1000, "b", set(ids(first)))
    assert sorted(ids(first + rest)) == sorted(ids(kb))


def test_a_spread_is_even_over_categories_of_unequal_size(tmp_path):
    documents = invented_documents(40, separate=True)
    for number, document in enumerate(documents):
        document["category"] = "rare" if number < 4 else "common"
    with KnowledgeBase.open(make_base(tmp_path / "kb", documents)) as kb:
        first = kb.spread(10, "s")
        assert Counter(passage.category for passage in first) == {"rare": 5, "common": 5}
        assert sorted(ids(first + kb.spread(99, "t", set(ids(first))))) == sorted(ids(kb))


def test_neighbours_share_the_topic_and_come_nearest_first(kb):
    sources = kb.sample(8, "sources")
    for source, found in zip(sources, kb.neighbours(sources, 10), strict=True):
        passages, scores = zip(*found, strict=True)
        assert len(found) == 10
        assert source not in passages
        assert {passage.category for passage in passages} == {source.category}
        assert list(scores) == sorted(scores, reverse=True)
        assert np.allclose(kb.vectors(passages) @ kb.vectors([source])[0], scores, atol=1e-5)


def test_retrieval_reaches_past_tested_passages_until_the_base_runs_out(kb):
    source = kb.sample(1, "source")[0]
    far = [passage for passage in kb if passage.category != source.category][:3]
    tested = set(ids(kb)) - set(ids(far))
    [found] = kb.neighbours([source], 5, tested)
    assert {passage for passage, _ in found} == set(far)
    assert kb.neighbours([source], 5, set(ids(kb))) == [[]]
    assert kb.neighbours([], 5) == []


def test_a_source_that_left_the_base_still_retrieves(kb):
    gone = Passage("gone", "Trains", "Steam locomotives pulled carriages along the railway line.")
    assert {passage.category for passage in kb.similar(gone, 5)} == {"railways"}


def test_results_do_not_depend_on_the_cache_or_on_other_threads(folder, kb, monkeypatch):
    sources = kb.sample(40, "threads")
    expected = [kb.similar(source, 12) for source in sources]
    monkeypatch.setattr(base_module, "_CACHED_VECTORS", 30)
    with KnowledgeBase.open(folder) as other, ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda source: other.similar(source, 12), sources)) == expected
        assert other._cached < len(other) / 2


def test_any_text_embeds_to_a_unit_vector(kb):
    vectors = kb.embed(["", "the", "?!", "\ud800", "東京は日本の首都です", "orchid " * 5000])
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1)
    assert vectors[-1] @ kb.embed(["orchid"])[0] == pytest.approx(1)  # no overflow


def test_searching_a_static_base_does_not_import_torch(folder):
    program = (
        "import sys; from sea_tui.cli.main import main;"
        f"main(['kb', 'search', {str(folder)!r}, 'stars in the night sky', '--json', '--limit=3']);"
        "assert 'torch' not in sys.modules"
    )
    found = json.loads(subprocess.check_output([sys.executable, "-c", program]))
    assert [row["category"] for row in found] == ["astronomy"] * 3
    assert {"id", "title", "text", "score"} <= set(found[0])


@pytest.mark.parametrize(
    "pattern", ["sea-kb.json", "pack-*.data", "catalog-1/index.faiss", "catalog-1/ids.npy"]
)
def test_a_damaged_base_says_so(tmp_path, pattern):
    [path] = make_base(tmp_path / "kb").glob(pattern)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(BadInput, match="is damaged"):
        KnowledgeBase.open(tmp_path / "kb")
