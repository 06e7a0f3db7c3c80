"""Sentences on the method that must fit the run in hand."""

from sea_tui.analysis.records import Record
from sea_tui.audit.settings import SearchSettings


def follows_errors(search: SearchSettings) -> bool:
    """Whether the strategy has sources, and so a DAG to prune."""
    return search.method.control != "whole" and not search.method.consults


def search_rate(search: Record, control: Record | None) -> str:
    """How to read the error rate outside the random sample."""
    if control is None:
        return "These passages are no random sample, so this is not the model's error rate."
    low, high = control["interval"]
    if search["rate"] > high:
        return "Higher by design, since the search seeks errors. Not the model's error rate."
    if search["rate"] < low:
        return "Lower than on the random sample: here the search did not find weaker passages."
    return "Within the random sample's range: the search did not find clearly weaker passages."


def pruning_rule(search: SearchSettings) -> str:
    source = f"A passage with more than {search.source_threshold:.0%} wrong becomes a source."
    if not search.prune:
        return f"{source} Only people prune sources."
    sure = ", even at its upper 95% bound" * search.method.prunes_on_evidence
    return (
        f"{source} A source is pruned when π, the mean error rate of the passages that it led "
        f"to, is below {search.prune_threshold:.0%}{sure}."
    )
