"""What a retest keeps of its baseline, so that its gate needs nothing but its own log."""

from collections.abc import Sequence

from sea_tui.audit.events import Baseline
from sea_tui.audit.listing import page_of
from sea_tui.audit.rules import MAJORITY
from sea_tui.engine.retest.items import MISSED, Item, QuestionSet
from sea_tui.errors import BadInput


def baseline_for(items: Sequence[Item], earlier: QuestionSet) -> Baseline:
    """Only askings made whatever the reply compare fairly: an audit's first, a retest's three."""
    decided = [each for each in earlier.items if each.status in (*MISSED, "known")]
    depth = MAJORITY if decided and all(len(each.rights) >= MAJORITY for each in decided) else 1
    asked = [each for each in earlier.items if len(each.rights) >= depth]
    if not asked:
        raise BadInput(
            f"{earlier.name} holds no results, so it cannot be a baseline; "
            "give a run, or what `sea export RUN` wrote"
        )
    by_id = {(each.id, each.content): each for each in asked}
    by_content = {each.content: each for each in asked}
    matches = {
        each.id: match
        for each in items
        if (match := by_id.get((each.id, each.content)) or by_content.get(each.content))
    }
    if not matches:
        raise BadInput(
            f"the baseline {earlier.name} was asked none of these questions; "
            "make one with `sea retest` on the same questions"
        )
    matched = {each.id for each in matches.values()}
    left_out: dict[str, tuple[int, int]] = {}
    for each in asked:
        if each.id not in matched:
            page, knew = page_of(each.passage), all(each.rights[:depth])
            right, missed = left_out.get(page, (0, 0))
            left_out[page] = right + knew, missed + (not knew)
    rights = {id: match.rights[:depth] for id, match in matches.items()}
    return Baseline(earlier.name, rights, left_out, _may_have_lost_its_misses(earlier, depth))


def _may_have_lost_its_misses(earlier: QuestionSet, depth: int) -> bool:
    """A file of nothing but known questions was probably filtered, unless none ever wavered."""
    if earlier.sifted or earlier.settings is not None:
        return earlier.sifted
    flawless = depth == MAJORITY and all(all(each.rights) for each in earlier.items)
    return not flawless and all(each.status == "known" for each in earlier.items)
