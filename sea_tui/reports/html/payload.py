"""The data that the page's script searches and shows: passages, findings and area names."""

from collections import Counter
from collections.abc import Mapping, Sequence

from sea_tui.analysis.areas import Area
from sea_tui.analysis.compare import identity
from sea_tui.analysis.records import Record, evidence_span
from sea_tui.audit.node import Node
from sea_tui.audit.result import Result
from sea_tui.audit.state import RunState
from sea_tui.plain import plain
from sea_tui.store.run import Run

_LONGEST_REPLY = 300
_MOST_PARENTS = 12


def payload(
    runs: Sequence[Run],
    index: int,
    nodes: Sequence[Node],
    areas: Sequence[Area],
    area_of: Mapping[str, int],
) -> Record:
    state = runs[index].state
    numbers = {node.id: number for number, node in enumerate(nodes)}
    elsewhere = {
        number: {identity(each): each.status for each in run.state.results.values()}
        for number, run in enumerate(runs, 1)
        if run is not runs[index]
    }
    ranked = dict.fromkeys(each.id for area in areas for each in area.findings)
    ranked |= dict.fromkeys(each.id for each in state.findings())
    findings = []
    for result in map(state.results.__getitem__, ranked):
        key = identity(result)
        others = {number: known[key] for number, known in elsewhere.items() if key in known}
        findings.append(_lean(_finding(state, result, numbers) | {"others": others}))
    return {
        "areas": [area.name for area in areas],
        "passages": [_lean(_passage(state, node, numbers, area_of)) for node in nodes],
        "findings": findings,
    }


def _passage(
    state: RunState, node: Node, numbers: Mapping[str, int], area_of: Mapping[str, int]
) -> Record:
    passage, dag = node.pick.passage, state.dag
    pi = dag.pi(node.id)
    return {
        "title": plain(passage.title),
        "text": plain(passage.text),
        "origin": plain(passage.origin),
        "area": area_of.get(node.id),
        "arm": node.pick.arm,
        "step": node.step,
        "findings": node.tally.findings,
        "decided": node.tally.findings + node.tally.known,
        "reach": dag.reach(node.id),
        "pi": None if pi is None else round(pi, 2),
        "standing": dag.standing(node.id),
        "parents": [numbers[each] for each in dag.parents(node.id)[:_MOST_PARENTS]],
    }


def _finding(state: RunState, result: Result, numbers: Mapping[str, int]) -> Record:
    draft, picks = result.draft, Counter(result.picks())
    start, end = evidence_span(state, result)
    written = (
        each.reply for each in result.askings if not each.order and result.verdict(each) == "wrong"
    )
    options = draft.choices or (draft.answer or "(the documents do not say)",)
    key, verdicts = draft.key if draft.choices else 0, result.verdicts()
    picks[key] = verdicts.count("right")
    return {
        "id": result.id,
        "passage": numbers[result.passage],
        "stem": plain(draft.stem),
        "options": [plain(option) for option in options],
        "key": key,
        "picks": [picks[option] for option in range(len(options))],
        "scored": len(verdicts),
        "evidence": plain(state.passage_of(result).text[start:end]),
        "review": result.review,
        "ungrounded": not result.question.grounded or None,
        "phrasings": [plain(stem) for stem in result.question.wording.stems],
        "replies": [plain(reply)[:_LONGEST_REPLY] for reply in dict.fromkeys(written)],
    }


def _lean(record: Record) -> Record:
    return {name: value for name, value in record.items() if value not in (None, [], {})}
