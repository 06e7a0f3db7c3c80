"""A run's confirmed weak areas and its leads. Nothing else may be called a weak area."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from sea_tui.analysis import summaries
from sea_tui.analysis.areas import find_areas
from sea_tui.analysis.atlas import Atlas
from sea_tui.analysis.records import Record, brief_record
from sea_tui.audit import team
from sea_tui.audit.figures import rate_fields
from sea_tui.audit.leads import outlook, view
from sea_tui.audit.leads.view import Lead
from sea_tui.audit.result import Result
from sea_tui.audit.state import RunState
from sea_tui.store.run import Run

_COLOURS = 8
_EXAMPLES = 2
_TITLES = 4
_UNTESTED = " So one of any size could have been missed, and any lead may be chance."


@dataclass(frozen=True)
class Topic:
    name: str
    passages: Sequence[str]
    questions: Sequence[Result]  # its findings or, where it is one of declines, those
    lead: Lead | None  # None: similar findings, grouped after the run
    summary: summaries.Summary | None

    @property
    def confirmed(self) -> bool:
        return self.lead is not None and self.lead.confirmed


@dataclass(frozen=True)
class Topics:
    """A topic's rank is its place in `listed`, from 1. Confirmed areas come first."""

    listed: Sequence[Topic] = ()
    closed: Sequence[Lead] = ()  # leads that were dropped or dismissed
    conclusion: str = ""

    @property
    def coloured(self) -> int:
        """How many have a colour: the confirmed areas or, failing any, the first leads."""
        return min(_COLOURS, sum(each.confirmed for each in self.listed) or len(self.listed))

    def colour_of_passages(self) -> dict[str, int]:
        ranked = list(enumerate(self.listed[: self.coloured], 1))
        return {passage: rank for rank, topic in reversed(ranked) for passage in topic.passages}

    def ranks_of_questions(self) -> dict[str, list[int]]:
        ranks: dict[str, list[int]] = {}
        for rank, topic in enumerate(self.listed, 1):
            for result in topic.questions:
                ranks.setdefault(result.id, []).append(rank)
        return ranks


def find_topics(run: Run, atlas: Atlas) -> Topics:
    state = run.state
    leads = view.leads_of(state)
    closed = [each for each in leads if each.standing in ("dropped", "dismissed")]
    areas = find_areas(state, atlas)
    written = summaries.match(state, areas, summaries.bought(run.folder))
    listed = [
        Topic(
            area.name,
            [node.id for node in area.nodes],
            area.findings or area.declined,
            area.lead,
            summary,
        )
        for area, summary in zip(areas, written, strict=True)
    ]
    conclusion = outlook.conclusion(state, leads).replace("testee", "model")
    return Topics(listed, closed, conclusion + ("" if view.base_rate(state) else _UNTESTED))


def topic_records(state: RunState, topics: Topics) -> list[Record]:
    bases = {each: rate_fields(view.base_rate(state, each)) for each in ("errors", "declines")}
    records = []
    for rank, topic in enumerate(topics.listed, 1):
        lead = topic.lead
        signal = lead.signal if lead else "errors"
        titles = Counter(state.passage_of(each).title for each in topic.questions)
        records.append(
            {
                "rank": rank,
                "key": lead.id if lead else None,
                "colour": rank if rank <= topics.coloured else 0,
                "name": topic.name,
                "confirmed": topic.confirmed,
                "standing": view.STANDINGS[lead.standing] if lead else "not tested",
                "declines": signal == "declines",
                "fresh": rate_fields(lead.fresh) if lead else None,
                "base": bases[signal],
                "p_value": lead.p_value if lead else None,
                "documents": lead.documents if lead else None,
                "passages": len(topic.passages),
                "questions": len(topic.questions),
                "verified": team.standings(topic.questions)["verified"],
                "titles": [title for title, _ in titles.most_common(_TITLES) if title],
                "summary": topic.summary,
                "examples": [example(state, each) for each in best_examples(topic.questions)],
            }
        )
    return records


def best_examples(questions: Sequence[Result]) -> list[Result]:
    """Those that people verified come first, and no two are from one passage."""
    ordered = sorted(questions, key=lambda each: each.question.consensus.standing != "verified")
    firsts: dict[str, Result] = {}
    for result in ordered:
        firsts.setdefault(result.passage, result)
    return list(firsts.values())[:_EXAMPLES]


def example(state: RunState, result: Result) -> Record:
    return brief_record(state, result) | {"standing": result.question.consensus.standing}
