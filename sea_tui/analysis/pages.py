"""Which documents to fix: what went wrong on each page, and in each folder."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from operator import itemgetter
from statistics import NormalDist

from sea_tui.analysis.records import Record, brief_record
from sea_tui.audit import listing
from sea_tui.audit.figures import rate_fields
from sea_tui.audit.listing import Page
from sea_tui.audit.rates import clustered, wilson
from sea_tui.audit.result import Result
from sea_tui.audit.state import RunState
from sea_tui.errors import SeaError

COUNTS = ("asked", "right", "wrong", "declined", "invented", "unscored", "findings")

_NONE = dict.fromkeys(COUNTS, 0)
_FALSE_ALARMS = 0.05  # the chance that any folder is named when all are alike


@dataclass
class _Asked:
    """What came of one page's passages."""

    counts: Counter[str] = field(default_factory=Counter)
    examples: list[Record] = field(default_factory=list)
    ids: list[str] = field(default_factory=list)  # of its passages
    tried: int = 0  # passages, whether or not they gave a question
    passages: list[tuple[int, int]] = field(default_factory=list)  # what went wrong, of how many


@dataclass(frozen=True)
class Pages:
    rows: list[Record]  # worst first; those never asked come last
    folders: list[Record]  # those that stand out come first
    note: str  # why pages that were never asked are missing, if they are

    @property
    def never_asked(self) -> list[Record]:
        return [row for row in self.rows if not row["asked"]]


def find_pages(state: RunState, examples: int = 0, moved_base: str | None = None) -> Pages:
    """With `examples`, each row lists its passages, and up to so many questions that went wrong."""
    pages, note = _in_scope(state, moved_base)
    place, listed = listing.finder(pages), len(pages)
    unlisted: dict[str, int] = {}  # documents that have left the base, or were never listed
    asked: defaultdict[int, _Asked] = defaultdict(_Asked)
    for node in state.nodes.values():
        passage, results = node.pick.passage, state.results_of(node)
        if node.pick.drafts or not node.written or any(not r.question.grounded for r in results):
            continue
        counts = Counter(word for result in results for word in _first_asking(result))
        if (number := place(passage)) is None:
            if state.scope and state.scope.listing and not counts:
                continue
            number = unlisted.setdefault(passage.document or passage.title, len(pages))
            if number == len(pages):
                pages.append(Page.of(passage, 0))
        page = asked[number]
        page.counts += counts
        page.tried += 1
        page.ids.append(node.id)
        page.passages.append(_trouble(counts))
        for result in results:
            if len(page.examples) < examples and went_wrong(result):
                page.examples.append(brief_record(state, result))
    nothing = _Asked()
    rows = [_row(page, asked.get(n, nothing), n < listed) for n, page in enumerate(pages)]
    for number, row in enumerate(rows if examples else ()):
        page = asked.get(number, nothing)
        row["examples"], row["passage_ids"] = page.examples, page.ids
    rows.sort(key=itemgetter("origin"))
    ranked = sorted((row for row in rows if row["asked"]), key=lambda r: (-r["score"], r["asked"]))
    return Pages(ranked + [row for row in rows if not row["asked"]], _folders(pages, asked), note)


def went_wrong(result: Result) -> bool:
    return bool({"wrong", "declined"} & {*_first_asking(result)})


def _first_asking(result: Result) -> list[str]:
    """The counts that a question adds to."""
    if result.status == "rejected" or not result.askings:
        return []
    first, answerable = result.askings[0], result.draft.answerable
    verdict = "declined" if answerable and result.declined(first) else result.verdict(first)
    invented = verdict == "wrong" and not answerable
    return [
        "asked",
        verdict,
        *["invented"] * invented,
        *["findings"] * (result.status == "finding"),
    ]


def _trouble(counts: Counter[str]) -> tuple[int, int]:
    bad = counts["wrong"] + counts["declined"]
    return bad, bad + counts["right"]


def _row(page: Page, asked: _Asked, listed: bool) -> Record:
    bad, scored = _trouble(asked.counts) if asked.tried else (0, 0)
    return {
        "origin": page.origin,
        "title": page.title,
        "passages": page.passages if listed else asked.tried,
        **_NONE,
        **asked.counts,
        "passages_tried": asked.tried,
        "score": wilson(bad, scored).low if bad else 0.0,
    }


def _in_scope(state: RunState, moved_base: str | None) -> tuple[list[Page], str]:
    if state.scope and state.scope.listing:
        return listing.unpack(state.scope.listing), ""
    if state.settings.retest:
        return [], ""
    if state.scope:
        return [], (
            f"Only the pages that were tried are listed: {state.scope.documents:,} are in scope, "
            f"and a run lists at most {listing.MOST_LISTED:,}. Narrow an audit with --only."
        )
    if state.ready is None:
        return [], "The audit has not yet opened its knowledge base."
    from sea_tui.knowledge.base import KnowledgeBase

    for folder in filter(None, (moved_base, state.ready.base)):
        with suppress(SeaError, OSError), KnowledgeBase.open(folder) as base:
            if base.manifest.documents <= listing.MOST_LISTED:
                return base.pages(), ""
    return [], (
        "Only the pages that were tried are listed: the release that made this run kept no list, "
        f"and none can be read from {state.ready.base}."
    )


def _folders(pages: Sequence[Page], asked: dict[int, _Asked]) -> list[Record]:
    beside: defaultdict[str, list[int]] = defaultdict(list)
    for number, page in enumerate(pages):
        beside[page.origin[: page.origin.rfind("/", 0, -1) + 1]].append(number)
    members: defaultdict[str, list[int]] = defaultdict(list)
    for numbers in beside.values():
        for folder in listing.folders_of(pages[numbers[0]].origin):
            members[folder] += numbers
    parts = {folder: each for folder, each in members.items() if len(each) < len(pages)}
    shares = {
        number: found
        for number, page in asked.items()
        if (found := [bad / scored for bad, scored in page.passages if scored])
    }
    tested = {folder: shares.keys() & each for folder, each in parts.items()}
    named = _standing_out({folder: each for folder, each in tested.items() if each}, shares)
    rows = []
    for folder, numbers in parts.items():
        inside = [asked[number] for number in numbers if number in asked]
        counts = sum((page.counts for page in inside), Counter[str]())
        rate = clustered(each for page in inside for each in page.passages)
        rows.append(
            {
                "folder": folder,
                "pages": len(numbers),
                "pages_asked": sum(page.counts["asked"] > 0 for page in inside),
                **{name: counts[name] for name in COUNTS},
                "went_wrong": rate_fields(rate),
                "stands_out": folder in named,
                "elsewhere": named.get(folder),
                "score": rate.low if rate and rate.value else 0.0,
            }
        )
    return sorted(rows, key=lambda row: (not row["stands_out"], -row["score"], row["folder"]))


def _standing_out(folders: dict[str, set[int]], shares: dict[int, list[float]]) -> dict[str, float]:
    """The folders that fare worse than the rest by more than chance, each with the rest's rate.

    The one that explains most is named and taken out, and so on, so that a folder is not blamed
    for its subfolder. A passage is one trial, since its questions fail together.
    """
    bar = NormalDist().inv_cdf(1 - _FALSE_ALARMS / max(len(folders), 1)) ** 2 / 2
    named: dict[str, float] = {}
    left = set(shares)
    while True:
        hits, count = _summed(shares[number] for number in left)
        best = bar, "", 0.0
        for folder, numbers in folders.items():
            inside = [shares[number] for number in numbers & left]
            own_hits, own = _summed(inside)
            if not 0 < own < count:
                continue
            rest = (hits - own_hits) / (count - own)
            gain = _fit(own_hits, own) + _fit(hits - own_hits, count - own) - _fit(hits, count)
            widespread = 2 * sum(sum(page) > rest * len(page) for page in inside) > len(inside)
            if own_hits > rest * own and widespread and gain > best[0]:
                best = gain, folder, rest
        _, folder, rest = best
        if not folder:
            return named
        named[folder] = rest
        left -= folders[folder]


def _summed(pages: Iterable[list[float]]) -> tuple[float, int]:
    shares = [share for page in pages for share in page]
    return math.fsum(shares), len(shares)


def _fit(hits: float, count: int) -> float:
    """The log-likelihood of the trials at their own rate."""
    return sum(part * math.log(part / count) for part in (hits, count - hits) if part > 1e-9)


def headline(found: Pages) -> list[str]:
    """What the pages amount to, in sentences."""
    silent, total = found.never_asked, len(found.rows)
    troubled = sum(row["score"] > 0 for row in found.rows)
    lines = [f"Something went wrong on {troubled:,} of the {total - len(silent):,} pages asked."]
    for folder in found.folders:
        if folder["stands_out"]:
            mostly = "declined" if folder["declined"] > folder["wrong"] else "wrong"
            hint = "Check that the assistant's index holds it." * (mostly == "declined")
            lines.append(
                f"{folder['folder']} stands out: {folder['went_wrong']['rate']:.0%} of its "
                f"{folder['went_wrong']['count']:,} questions went wrong, mostly {mostly}, "
                f"against {folder['elsewhere']:.0%} elsewhere. {hint}".strip()
            )
    if silent:
        barren = sum(row["passages_tried"] >= row["passages"] for row in silent)
        causes = {"gave no usable question": barren, "had passages left": len(silent) - barren}
        why = ", and ".join(f"{count:,} {cause}" for cause, count in causes.items() if count)
        lines.append(f"{len(silent):,} of {total:,} pages were never asked: {why}.")
    return [*lines, *filter(None, [found.note])]
