"""Tells the base that a run began on, even moved or indexed again, from another one.

It goes by the passages in the log, which every run has, and not by a mark on the base, which would
be lost when the same documents are indexed afresh.
"""

from collections import Counter, defaultdict

from sea_tui.audit.state import RunState
from sea_tui.audit.values import Passage
from sea_tui.errors import BadInput
from sea_tui.knowledge.base import KnowledgeBase

_LATEST = 200  # documents; earlier ones may have been replaced a few at a time
_KEPT_IN_PLACE = 0.2  # of those, in a base built anew where the run last found its own
_KEPT_ELSEWHERE = 0.5


def require_same_base(state: RunState, base: KnowledgeBase) -> None:
    documents: dict[str, list[Passage]] = defaultdict(list)
    for node in list(state.nodes.values()):
        if not node.pick.drafts:  # a strategy's own topics are in no base
            documents[node.pick.passage.document or node.id].append(node.pick.passage)
    if state.ready is None or not documents:
        return
    in_place = str(base.folder) == state.ready.base
    if in_place and base.manifest.generation > 1:
        return  # it was updated, however much; questions whose evidence has gone are set aside
    latest = list(documents.values())[-_LATEST:]
    needed = len(latest) * (_KEPT_IN_PLACE if in_place else _KEPT_ELSEWHERE)
    changed = [each[0].title for each in latest if not any(base.get(p.id) for p in each)]
    kept = len(latest) - len(changed)
    # An edited document is known by its title, unless many share it, as a file's rows may.
    titles = {title for title, count in Counter(changed).items() if count <= 2}
    for passage in base if kept < needed and titles else ():
        if passage.title in titles:
            titles.remove(passage.title)
            if (kept := kept + changed.count(passage.title)) >= needed:
                break
    if kept < needed:
        raise BadInput(
            f"{base.folder} is another knowledge base: it holds {kept} of the last {len(latest)} "
            f"documents that this run took from {state.ready.base}, and one error rate must not "
            "mix the two. Set kb in the run's config.toml to that base, or start a new audit"
        )
