"""How many unanswerable questions a passage gets, and the search of the base for their answers."""

import random
import re

from msgspec.structs import replace

from sea_tui.audit.settings import Settings
from sea_tui.audit.values import Draft
from sea_tui.knowledge.base import KnowledgeBase

_NOWHERE = re.compile("“(.+)” occurs nowhere")
_NEAREST = 5  # passages that the checker and the judge are shown


def how_many(settings: Settings, passage: str, answerable: int) -> int:
    """They come on top of the others, which stay a fair sample, so as to make up their share."""
    share, most = settings.questions.unanswerable, settings.search.questions
    wanted = answerable * share / (1 - share) if share < 1 else most
    return min(
        most, int(wanted + random.Random(f"{settings.seed}/{passage}/unanswerable").random())
    )


def searched(base: KnowledgeBase, draft: Draft, title: str) -> Draft | None:
    """The draft with what the whole base has to say of it as its evidence, or None if that is an
    answer. One from `cloze` asks about an invented term; an LLM's is left to the checker."""
    if term := draft.evidence:
        evidence = f"“{term}” occurs nowhere in the documents."
        return None if base.mentions(term) else replace(draft, evidence=evidence, ask="open")
    nearest = base.search(f"{title}. {draft.stem}", _NEAREST)
    return replace(draft, evidence="\n\n".join(f"{each.title}: {each.text}" for each, _ in nearest))


def may_now_be_answered(base: KnowledgeBase, draft: Draft, title: str) -> bool:
    """Whether the base has gained its term, or a nearer passage than it was checked against."""
    if term := _NOWHERE.match(draft.evidence):
        return base.mentions(term[1])
    # A person's own note on why it is unanswerable lists no passages.
    nearest = base.search(f"{title}. {draft.stem}", 1) if "\n\n" in draft.evidence else []
    return any(each.text not in draft.evidence for each, _ in nearest)
