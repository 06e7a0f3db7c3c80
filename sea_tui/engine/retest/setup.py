"""Sets up a run that asks fixed questions: those of another run, or of a file."""

import random
from collections import defaultdict
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from msgspec import structs

from sea_tui.audit import events
from sea_tui.audit.rules import MOST_ASKINGS
from sea_tui.audit.settings import CLOZE, ModelSettings, Settings
from sea_tui.audit.values import Role
from sea_tui.engine import preflight
from sea_tui.engine.retest.baseline import baseline_for
from sea_tui.engine.retest.items import Item, QuestionSet, Wanted
from sea_tui.errors import BadInput, BadSetting
from sea_tui.models.registry import Functions, price_of
from sea_tui.store import pictures
from sea_tui.store.config import Table, to_table
from sea_tui.store.run import Run

_PRICES = ("price_in", "price_out", "price_cached")


@dataclass(frozen=True)
class Retest:
    settings: Settings
    items: list[Item]
    baseline: events.Baseline | None
    source: QuestionSet

    def create(self, folder: Path | None = None, functions: Functions | None = None) -> Run:
        preflight.check(self.settings, functions=functions)
        run = Run.create(self.settings, folder, self._events())
        with ExitStack() as discarding_on_failure:
            discarding_on_failure.callback(run.discard)
            for picture in filter(None, {each.passage.picture for each in self.items}):
                pictures.keep(run.folder, *structs.astuple(self.source.picture(picture)))
            discarding_on_failure.pop_all()
        return run

    def _events(self) -> list[events.Event]:
        """In random order, so that a budget that ends early still leaves a fair sample."""
        by_passage: defaultdict[str, list[Item]] = defaultdict(list)
        for each in self.items:
            by_passage[each.passage.id].append(each)
        groups = list(by_passage.values())
        random.Random(self.settings.seed).shuffle(groups)
        picks = (
            events.Pick(group[0].passage, "retest", reason="to be retested") for group in groups
        )
        known = tuple(each.id for each in self.items if each.status == "known")
        planned: list[events.Event] = [
            events.RetestPlanned(known, self.baseline),
            events.BatchPlanned(1, tuple(picks)),
        ]
        for group in groups:
            written = (events.Written(e.id, e.draft, grounded=e.grounded) for e in group)
            planned.append(events.QuestionsWritten(group[0].passage.id, tuple(written)))
            planned += [events.Rephrased(each.id, each.stems) for each in group if each.stems]
        return planned


def plan_retest(
    source: QuestionSet,
    table: Table,
    wanted: Wanted | None = None,
    baseline: QuestionSet | None = None,
) -> Retest:
    """`table` holds config keys. What it leaves out of [testee] and [judge] is as in a run."""
    wanted = wanted or Wanted()
    items = wanted.among(source, baseline)
    if not items:
        raise BadInput(_nothing_to_ask(source, wanted))
    if source.settings is None and table.get("questions", {}).get("ask") == "open":
        items = [replace(each, draft=structs.replace(each.draft, ask="open")) for each in items]
    if table.get("retest", {}).get("mode") == "open-book":
        for each in items:
            if not each.passage.text and each.draft.answerable:
                raise BadInput(f"open-book needs evidence, and “{each.draft.stem}” has none")
    before = baseline_for(items, baseline) if baseline else None
    return Retest(_settings(source, table, items), items, before, source)


def _nothing_to_ask(source: QuestionSet, wanted: Wanted) -> str:
    approved = "approved " * wanted.approved
    if source.settings is None or wanted.known:
        return f"{source.name} has no {approved}questions to ask, other than any that are rejected"
    advice = "" if wanted.approved else "; --all asks its known questions too"
    return f"{source.name} has no {approved}findings to retest{advice}"


def _settings(source: QuestionSet, table: Table, items: list[Item]) -> Settings:
    before = to_table(source.settings) if source.settings else {}
    if not before and "model" not in table.get("testee", {}):
        raise BadInput(f"name the model to ask {source.name} of, with --testee or --config")
    keys: Table = {
        "seed": table.get("seed", before.get("seed", 0)),
        "generator": {"model": before.get("generator", {}).get("model", CLOZE)},
        "questions": {
            "ask": "choice" if all(each.draft.choices for each in items) else "open",
            "pictures": any(each.passage.picture for each in items),
        },
        # Enough to ask everything, with room for retries.
        "budget": table.get("budget") or {"calls": 2 * MOST_ASKINGS * len(items)},
        # Verdicts hold in both runs, so it takes as many in each.
        "review": {"reviewers": source.settings.review.reviewers if source.settings else 1},
        "retest": table.get("retest", {}) | {"of": str(source.path)},
        **{key: table[key] for key in ("kb",) if key in table},
    }
    roles: tuple[Role, ...] = ("testee", "judge")
    for role in roles:
        keys[role] = _model(before.get(role, {}), table.get(role, {}))
    settings = preflight.resolve(keys)
    if source.settings is None:
        return settings
    if _on_the_same_server(source.settings.testee, settings.testee):
        # Another model on the user's own server: their price for it is the only one known.
        keys["testee"] |= {key: before["testee"][key] for key in _PRICES if key in before["testee"]}
    if "usd" in before["budget"] and _needs_a_dollar_cap(settings):
        keys["budget"] = keys["budget"] | {"usd": before["budget"]["usd"]}
    return preflight.resolve(keys)


def _model(before: Table, own: Table) -> Table:
    if "model" not in own:
        return preflight.overlay(before, own)
    if _provider(own["model"]) != _provider(before.get("model", "")):
        return own
    # A model named now is looked for from here.
    return preflight.overlay({k: v for k, v in before.items() if k != "folder"}, own)


def _on_the_same_server(before: ModelSettings, now: ModelSettings) -> bool:
    same = _provider(before.model) == _provider(now.model) and before.base_url == now.base_url
    return same and price_of(now) is None


def _needs_a_dollar_cap(settings: Settings) -> bool:
    """As a paid judge does, whose calls the default budget does not count."""
    try:
        preflight.check(settings, keys=False)
    except BadSetting as error:
        return error.field == "budget.usd"
    return False


def _provider(model: str) -> str:
    return model.partition(":")[0]
