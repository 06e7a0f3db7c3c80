import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sea_tui.audit.dag import ErrorDag
from sea_tui.audit.node import Outcome
from sea_tui.audit.settings import SearchSettings


def family(strategy, *children):
    dag = ErrorDag(SearchSettings(strategy))
    dag.add("source")
    dag.set_outcome("source", Outcome(5, 5))
    for number, outcome in enumerate(children):
        dag.add(str(number), ["source"])
        dag.set_outcome(str(number), outcome)
    return dag


def test_adaptive_prunes_on_evidence_and_paper_on_one_child():
    assert family("paper", Outcome(0, 5)).standing("source") == "weak"
    assert family("adaptive", Outcome(0, 5)).standing("source") == "source"
    assert family("adaptive", *[Outcome(0, 5)] * 3).standing("source") == "weak"


def test_a_slow_review_does_not_get_a_good_source_pruned():
    dag = family("paper", Outcome(0, 5), *[Outcome(0, 5, provisional=True)] * 2)
    assert dag.standing("source") == "source"
    dag.set_outcome("1", Outcome(0, 5))
    assert dag.standing("source") == "weak"


@given(
    st.lists(st.sets(st.integers(0, 90), max_size=3), min_size=1, max_size=90),
    st.lists(st.tuples(st.integers(0, 90), st.none() | st.integers(0, 5)), max_size=150),
)
def test_pi_is_the_mean_over_all_descendants_however_outcomes_change(parents, changes):
    dag, rates = ErrorDag(SearchSettings("paper")), {}
    for number, above in enumerate(parents):
        dag.add(str(number), {str(each % number) for each in above if number})
    for number, errors in changes:
        passage = str(number % len(parents))
        dag.set_outcome(passage, None if errors is None else Outcome(errors, 5))
        rates[passage] = None if errors is None else errors / 5
    for passage in dag.graph:
        below = [rates.get(each) for each in nx.descendants(dag.graph, passage)]
        known = [rate for rate in below if rate is not None]
        assert dag.pi(passage) == (pytest.approx(sum(known) / len(known)) if known else None)
