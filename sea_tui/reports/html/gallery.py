"""The pictures of a report: small copies within a fixed allowance, and what each was taken for."""

import io
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest

from sea_tui.analysis.records import Record, usual_mistake
from sea_tui.audit.result import Result
from sea_tui.audit.state import RunState
from sea_tui.audit.values import Jpeg, Picture
from sea_tui.store import pictures
from sea_tui.store.run import Run

_ALLOWANCE = 12_000_000  # bytes of the page
_SIDES = {400: 360, 1200: 224}  # pixels, for up to so many pictures
_SMALLEST, _IN_A_GALLERY = 144, 240
_QUALITY = 70
_GALLERY, _MISTAKES, _NAMED = 12, 12, 2


class Album:
    """Whoever asks first is served first: the galleries, then the questions as they are listed."""

    def __init__(self) -> None:
        self.listed: dict[str, str] = {}  # data URLs by id, for the page's script
        self._room = _ALLOWANCE

    def for_a_gallery(self, run: Run, picture: Picture) -> str:
        return self._copy(run, picture, _IN_A_GALLERY)

    def add(self, wanted: Iterable[tuple[Run, Picture]]) -> None:
        distinct = {picture.id: (run, picture) for run, picture in wanted}
        side = next((side for most, side in _SIDES.items() if len(distinct) <= most), _SMALLEST)
        for id, (run, picture) in distinct.items():
            if url := self._copy(run, picture, side):
                self.listed[id] = url

    def _copy(self, run: Run, picture: Picture, side: int) -> str:
        """Empty if the allowance is spent, or the run has lost the picture."""
        if self._room <= 0:
            return ""
        try:
            image = pictures.decoded(run.folder, picture)
        except pictures.MissingPicture:
            return ""
        image.thumbnail((side, side))
        image.save(file := io.BytesIO(), "JPEG", quality=_QUALITY, optimize=True)
        url = Jpeg(file.getvalue(), *image.size).data_url
        self._room -= len(url)
        return url if self._room >= 0 else ""


def gallery(run: Run, passages: Sequence[str], album: Album) -> list[Record]:
    """An area's misses, a picture once. Findings lead, and each kind of thing gets a turn."""
    state = run.state
    by_answer: dict[str, list[Result]] = {}
    missed = {each.passage: each for each in reversed(_findings_first(_misses(state, passages)))}
    for result in _findings_first(missed.values()):
        by_answer.setdefault(result.draft.answer, []).append(result)
    turns = filter(None, chain.from_iterable(zip_longest(*by_answer.values())))
    shown = _findings_first(turns)[:_GALLERY]
    return [
        {
            "id": each.id,
            "finding": each.status == "finding",
            "question": "" if each.draft.kind == "label" else each.draft.stem,
            "answer": each.draft.answer,
            "mistake": usual_mistake(each),
            "url": url,
        }
        for each in shown
        if (picture := state.passage_of(each).picture)
        and (url := album.for_a_gallery(run, picture))
    ]


def mistakes(state: RunState, passages: Iterable[str]) -> list[Record]:
    """The labels that were missed most. Counted by the pair, one whose options vary would sink."""
    asked = [each for each in _scored(state, passages) if each.draft.kind == "label"]
    times = Counter(each.draft.answer for each in asked)
    taken_for: dict[str, Counter[str]] = {}
    for each in filter(_missed, asked):
        taken_for.setdefault(each.draft.answer, Counter())[usual_mistake(each)] += 1
    worst = sorted(taken_for.items(), key=lambda each: (-each[1].total(), times[each[0]]))
    return [
        {"answer": answer, "mistake": _listed(wrong), "count": wrong.total(), "of": times[answer]}
        for answer, wrong in worst[:_MISTAKES]
    ]


def _listed(wrong: Counter[str]) -> str:
    names = [name for name, _ in wrong.most_common(_NAMED)]
    return ", ".join(names) + " and others" * (len(wrong) > _NAMED)


def _scored(state: RunState, passages: Iterable[str]) -> list[Result]:
    results = (each for id in passages for each in state.results_of(state.nodes[id]))
    return [each for each in results if each.status != "rejected" and each.verdicts()]


def _missed(result: Result) -> bool:
    return result.status != "known" and "wrong" in result.verdicts()


def _misses(state: RunState, passages: Iterable[str]) -> list[Result]:
    return list(filter(_missed, _scored(state, passages)))


def _findings_first(results: Iterable[Result]) -> list[Result]:
    return sorted(results, key=lambda each: each.status != "finding")
