"""Everything that one run's page shows."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlsplit

from sea_tui.analysis import atlas
from sea_tui.analysis.atlas import Atlas
from sea_tui.analysis.compare import mode_of
from sea_tui.analysis.records import Record
from sea_tui.audit import figures, team
from sea_tui.audit.settings import models_of
from sea_tui.audit.state import RunState
from sea_tui.reports.html import charts, drawings, gallery, listing
from sea_tui.reports.html.advice import advice
from sea_tui.reports.html.bundle import Bundle
from sea_tui.reports.html.caveats import caveats
from sea_tui.reports.html.documents import pages_to_fix
from sea_tui.reports.html.paths import LocalPaths
from sea_tui.reports.html.payload import payload
from sea_tui.reports.html.retests import before_and_after
from sea_tui.reports.html.topics import Topics, best_examples, example, find_topics, topic_records

_SOURCES = 8
_REASONS = 6
_LEAD_CARDS = 4


def subjects(bundle: Bundle, say: Callable[[str], None]) -> list[Record]:
    """A retest has no areas of its own. It shows those of its audit."""
    atlases, topics = {}, {}
    for index, run in enumerate(bundle.runs):
        if run.state.settings.retest is None:
            say(f"Analysing {run.name}")
            atlases[index] = atlas.survey(run.state, say)
            topics[index] = find_topics(run, atlases[index])
    pages: list[Record] = []
    for index, run in enumerate(bundle.runs):
        source = bundle.source_of(index)
        own = topics.get(index if source is None else source, Topics())
        page = _any_run(bundle, index, own)
        if index in atlases:
            page |= _audit(run.state, atlases[index], own) | {"retest": None}
            page |= _illustrated(bundle, index, own, page)
        else:
            page |= {"retest": before_and_after(bundle, index, own)}
        pages.append(page | {"advice": advice(bundle, index, page)})
    bundle.album.add(
        (run, picture)
        for run, page in zip(bundle.runs, pages, strict=True)
        for picture in page["pictures"]
    )
    return pages


def _illustrated(bundle: Bundle, index: int, topics: Topics, page: Record) -> Record:
    """The areas, and the leads that get a card, with their galleries."""
    run = bundle.runs[index]
    if not run.state.settings.questions.pictures:
        return {"mistakes": []}
    for card in page["areas"] or page["leads"][:_LEAD_CARDS]:
        passages = topics.listed[card["rank"] - 1].passages
        card["gallery"] = gallery.gallery(run, passages, bundle.album)
        card["mistakes"] = gallery.mistakes(run.state, passages)
    return {"mistakes": gallery.mistakes(run.state, run.state.nodes)}


def _any_run(bundle: Bundle, index: int, topics: Topics) -> Record:
    run, paths = bundle.runs[index], bundle.paths
    state = run.state
    summary = figures.summary(state, run.engine_alive())
    questions = listing.listed(bundle, index, topics)
    # The tested passages come first, in the atlas's order, so that a dot's number holds here too.
    nodes = {id: node for id, node in state.nodes.items() if node.tested}
    nodes |= {each.result.passage: state.nodes[each.result.passage] for each in questions}
    data = payload(state, list(nodes.values()), questions, topics, paths)
    shown = [state.passage_of(each.result) for each in questions]
    return bundle.labels[index] | {
        "index": index,
        "state": state,
        "mode": mode_of(state),
        "base": Path(state.settings.kb).name if state.settings.kb else "Python's documentation",
        "summary": summary,
        "ending": paths.message(summary["reason"] or ""),
        "caveats": caveats(state, summary),
        "pages": pages_to_fix(state, bundle.pages[index], questions, paths),
        "priors": [Path(each).name for each in state.settings.prior],
        "guided": sum(node.pick.guided for node in state.nodes.values() if node.tested),
        "models": _models(state),
        "quality": _quality(state, paths),
        "choices": listing.choices(bundle, index, questions),
        "payload": data,
        "pictures": [picture for passage in shown if (picture := passage.picture)],
    }


def _audit(state: RunState, placed: Atlas, topics: Topics) -> Record:
    records, colours = topic_records(state, topics), topics.colour_of_passages()
    numbers = {node.id: number for number, node in enumerate(placed.nodes)}
    design = state.inquiry.design
    examples = best_examples(topics.listed[0].questions if topics.listed else state.findings())
    return {
        "conclusion": topics.conclusion,
        "areas": [each for each in records if each["confirmed"]],
        "leads": [each for each in records if not each["confirmed"]],
        "lead_cards": _LEAD_CARDS,
        "coloured": records[: topics.coloured],
        "dropped": sum(each.standing == "dropped" for each in topics.closed),
        "dismissed": [each.name for each in topics.closed if each.standing == "dismissed"],
        "documents": design.documents if design else None,
        "example": example(state, examples[0]) if examples else None,
        "shared": sum(node.control and node.pick.arm != "control" for node in placed.nodes),
        "steps": charts.findings_per_step(state),
        "curves": charts.findings_against_cost(state),
        "map": drawings.passage_map(placed, colours),
        "dag": drawings.dag(state, numbers, colours),
        "sources": _sources(state, numbers),
    }


def _sources(state: RunState, numbers: dict[str, int]) -> list[Record]:
    dag = state.dag
    leading = sorted((each for each in numbers if dag.reach(each)), key=dag.reach, reverse=True)
    return [
        {
            "number": numbers[each],
            "title": state.nodes[each].title,
            "reach": dag.reach(each),
            "pi": dag.pi(each),
            "standing": dag.standing(each),
        }
        for each in leading[:_SOURCES]
    ]


def _models(state: RunState) -> list[Record]:
    """A report gets passed around, so of an endpoint it names only the host."""
    return [
        {
            "role": role,
            "model": model.model,
            "host": urlsplit(model.base_url or model.url or "").hostname,
            "prompted": bool(model.system_prompt),
            "int8": model.precision == "int8" and model.model.startswith("hf:"),
            "spend": state.ledger.roles[role],
        }
        for role, model in models_of(state.settings).items()
    ]


def _quality(state: RunState, paths: LocalPaths) -> Record:
    results = state.results.values()
    replies: Counter[str] = Counter()
    unscored: Counter[str] = Counter()
    graders: Counter[str] = Counter()
    for result in results:
        for asking in result.askings:
            verdict = result.verdict(asking)
            replies["declined" if result.declined(asking) else verdict] += 1
            if verdict == "unscored" and not result.declined(asking):
                unscored[paths.message(asking.note).partition(":")[0] or "unreadable"] += 1
            if ruling := result.ruling(asking):
                did = "agreed" if ruling == asking.grade else "overruled"
                graders[f"the judge {did if asking.grade else 'decided an unclear reply'}"] += 1
            graders["a person decided"] += asking.reply in result.overruled
    verdicts = (v.event for each in results for v in team.verdicts_on(state, each.id))
    reasons = Counter(each.text for each in verdicts if each.action == "reject" and each.text)
    return {
        "replies": replies.most_common(),
        "unscored": unscored.most_common(_REASONS),
        "graders": (+graders).most_common(),
        "reasons": reasons.most_common(_REASONS),
        "edited": sum(each.question.edited is not None for each in results),
    }
