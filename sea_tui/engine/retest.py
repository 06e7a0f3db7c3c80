"""Sets up a run that asks another run's findings again."""

import random
from pathlib import Path

from sea_tui.audit.events import BatchPlanned, Event, Pick, QuestionsWritten, Rephrased, Written
from sea_tui.audit.rules import MOST_ASKINGS
from sea_tui.audit.settings import RetestMode, Settings
from sea_tui.audit.state import RunState
from sea_tui.engine import preflight
from sea_tui.errors import BadInput
from sea_tui.models.registry import Functions, price_of
from sea_tui.store.config import Table, to_table
from sea_tui.store.run import Run

_PRICES = ("price_in", "price_out", "price_cached")


def retest_settings(source: Run, table: Table, mode: RetestMode) -> Settings:
    """`table` holds config keys. What it leaves out of [testee] is as in `source`."""
    before = to_table(source.state.settings)
    findings = source.state.tally.findings
    if not findings:
        raise BadInput(f"{source.name} has no findings to retest")
    own = table.get("testee", {})
    if "model" in own:
        before["testee"].pop("folder", None)  # a model named now is looked for from here
    model = own.get("model", before["testee"]["model"])
    same_kind = model.partition(":")[0] == before["testee"]["model"].partition(":")[0]
    testee = preflight.overlay(before["testee"], own) if same_kind else own
    keys = {
        "seed": table.get("seed", before["seed"]),
        "testee": testee | {"model": model},
        "generator": {"model": before["generator"]["model"]},
        # Enough to ask everything, with room for retries.
        "budget": table.get("budget") or {"calls": 2 * MOST_ASKINGS * findings},
        "retest": table.get("retest", {}) | {"of": str(source.folder), "mode": mode},
    }
    settings = preflight.resolve(keys)
    same_endpoint = same_kind and settings.testee.base_url == source.state.settings.testee.base_url
    if same_endpoint and price_of(settings.testee) is None:
        # Another model on the user's own server: their price for it is the only one known.
        keys["testee"] |= {key: before["testee"][key] for key in _PRICES if key in before["testee"]}
        settings = preflight.resolve(keys)
    return settings


def create_retest(
    source: Run,
    table: Table,
    mode: RetestMode,
    folder: Path | None = None,
    functions: Functions | None = None,
) -> Run:
    settings = retest_settings(source, table, mode)
    preflight.check(settings, functions=functions)
    return Run.create(settings, folder, _copy_findings(source.state, settings.seed))


def _copy_findings(state: RunState, seed: int) -> list[Event]:
    """In random order, so that a budget that ends early still leaves a fair sample."""
    nodes = [node for node in state.nodes.values() if node.tally.findings]
    random.Random(seed).shuffle(nodes)
    picks = (Pick(node.pick.passage, "retest", reason="it has findings") for node in nodes)
    events: list[Event] = [BatchPlanned(1, tuple(picks))]
    for node in nodes:
        findings = [each for each in state.results_of(node) if each.status == "finding"]
        written = (
            Written(each.id, each.draft, grounded=each.question.grounded) for each in findings
        )
        events.append(QuestionsWritten(node.id, tuple(written)))
        events += [
            Rephrased(each.id, each.question.wording.stems)
            for each in findings
            if each.question.wording.stems
        ]
    return events
