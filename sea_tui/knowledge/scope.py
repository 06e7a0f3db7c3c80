"""The part of a base that `--only` and `--except` leave to an audit."""

import fnmatch
import re
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from sea_tui.audit.listing import RECORD
from sea_tui.audit.values import Passage
from sea_tui.errors import BadInput
from sea_tui.knowledge.base import KnowledgeBase


def scoped(base: KnowledgeBase, only: Sequence[str], without: Sequence[str]) -> KnowledgeBase:
    """A view of the documents that match one of `only`, if any is given, and none of `without`."""
    if not only and not without:
        return base
    firsts = (first for first, _ in base.openings())
    return base.within(np.array(in_scope(firsts, base.manifest.sources, only, without)))


def in_scope(
    firsts: Iterable[Passage], sources: Sequence[str], only: Sequence[str], without: Sequence[str]
) -> list[int]:
    """The numbers of the documents that are left, given the first passage of each."""
    matchers = {glob: _matcher(glob) for glob in (*only, *without)}
    unmatched, kept = set(matchers), []
    examples: list[str] = []
    for number, first in enumerate(firsts):
        names = _names(first, sources)
        hits = {glob for glob, matches in matchers.items() if any(map(matches, names))}
        unmatched -= hits
        if (not only or not hits.isdisjoint(only)) and hits.isdisjoint(without):
            kept.append(number)
        if number in (1, 20, 40) or not examples:
            examples += names[:1]
    for glob in filter(unmatched.__contains__, matchers):
        raise BadInput(
            f"{'--only' if glob in only else '--except'} {glob!r} matches no document. It must "
            "match a whole origin, category or title, in the same case; origins here look like "
            + ", ".join(map(repr, examples[-3:]))
        )
    if not kept and without:
        raise BadInput("--except leaves no document to ask about")
    return kept


def _matcher(glob: str) -> Callable[[str], object]:
    """A `*` crosses slashes, and a folder stands for all that is in it."""
    path = glob.removeprefix("./")
    forms = (glob, path, path.replace("**/", ""), f"{path.rstrip('/')}/*")
    # A name such as "[id].md" is also itself.
    return re.compile("|".join([*map(fnmatch.translate, forms), rf"{re.escape(glob)}\Z"])).match


def _names(passage: Passage, sources: Sequence[str]) -> list[str]:
    origin = passage.document_origin
    path = _path_within(origin, sources)
    names = (path, RECORD.sub("", path), origin, passage.category, passage.title)
    return list(filter(None, names))


def _path_within(origin: str, sources: Sequence[str]) -> str:
    """A base built by release 0.1.0 holds whole paths."""
    for source in sources if origin.startswith("/") else ():
        if origin.startswith(f"{source}/"):
            return origin[len(source) + 1 :]
        if origin.startswith(source):
            return origin[source.rfind("/") + 1 :]
    return origin
