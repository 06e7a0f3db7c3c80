"""Starting a panel: several testees audited on shared questions, under one budget."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Unpack

from msgspec.structs import replace

from sea_tui import console
from sea_tui.api import jobs
from sea_tui.api.panel import Panel, is_panel, panel_of, share_of
from sea_tui.api.panel_job import PanelJob
from sea_tui.api.settings import Budget, Flags, Function, caps_of, functions_of, set_tier, table_of
from sea_tui.audit import sharing
from sea_tui.audit.settings import Caps, Settings
from sea_tui.console import keep_quiet
from sea_tui.engine import preflight
from sea_tui.errors import BadInput
from sea_tui.models.registry import Functions, table_for
from sea_tui.store import catalogue, panel
from sea_tui.store import run as stored
from sea_tui.store.config import Table
from sea_tui.store.locations import AnyPath, require_utf8, user_path

__all__ = ["Panel", "PanelJob", "is_panel", "panel_of"]

Testee = str | Function

MOST_TESTEES = 32


def job(*, out: AnyPath, testees: Sequence[Testee] = (), **flags: Unpack[Flags]) -> PanelJob:
    """A new panel, or the one in `out` again."""
    if out == "":  # as an unset shell variable gives
        raise BadInput("--out is empty; name a folder for the panel")
    folder = user_path(out).resolve()
    require_utf8(folder, "--out")
    if folder.is_file() or (folder / catalogue.LOG).exists():
        raise BadInput(f"{folder} is in use for something else; give --out a new folder")
    if isinstance(testees, str) or callable(testees) or flags.get("testee") is not None:
        raise BadInput("a panel takes a list: testees=[...]")
    table = table_of({**flags, "tier": None})
    own = _tables(table, testees)
    if not testees and isinstance(given := flags.get("config"), Mapping):
        testees = [each["model"] for each in given.get("testees", ())]  # perhaps functions
    set_tier(flags.get("tier"), table, own)
    if not 2 <= len(own) <= MOST_TESTEES:
        raise BadInput(
            f"a panel needs from 2 to {MOST_TESTEES} testees; give --testee for each, "
            "or [[testees]] tables in the config"
        )
    if not table.get("budget"):
        raise BadInput("a panel needs a total budget, such as --budget 5usd or --budget 3000calls")
    names = panel.names_for([each["model"] for each in own])
    made = PanelJob(folder, {})
    for at, name in enumerate(names):
        settings = preflight.resolve(table | {"testee": own[at]})
        peers = [str(folder / each) for each in names if each != name]
        settings = replace(settings, panel=peers, budget=sharing.share(settings.budget, len(names)))
        preflight.check(settings, keys=False)
        made.settings[name] = settings
        made.functions[name] = _functions(flags, settings, testees, at)
    return _again(made, Caps(**table["budget"])) if panel.is_panel(folder) else made


def resume(folder: AnyPath, *, budget: Budget | None = None) -> PanelJob:
    """`budget` is the panel's new total."""
    home, total = user_path(folder).resolve(), caps_of(budget)
    settings = {each.name: jobs.resume(each).settings for each in panel.remaining(home)}
    return PanelJob(home, settings, share=total and share_of(total, home), resumed=True)


def _again(made: PanelJob, total: Caps) -> PanelJob:
    """The panel that is in the job's folder already, if the job describes that one.

    It takes only a new budget, and another testee in the place of one that has never answered.
    """

    def identity(each: Settings) -> object:
        models = each.testee.model, each.generator.model
        return models, each.kb, each.seed, each.search, each.questions, each.prior

    again, members = resume(made.folder, budget=total), panel.members(made.folder)
    was, again.settings = again.settings, {}
    another = BadInput(
        f"{made.folder} holds another panel, of {', '.join(was)}; continue that "
        "with `sea resume`, or give --out a new folder"
    )
    if len(members) != len(made.settings):
        raise another
    for run, (called, wanted) in zip(members, made.settings.items(), strict=True):
        name, settings = run.name, was.get(run.name)
        if settings is None:
            continue
        if settings.testee != wanted.testee and _never_answered(run):
            name = name if (made.folder / called).exists() else called
            settings, again.corrected[name] = replace(settings, testee=wanted.testee), run
        if identity(settings) != identity(wanted):
            raise another
        again.settings[name], again.functions[name] = settings, made.functions[called]
    return again


def _never_answered(folder: Path) -> bool:
    with stored.Run(folder, read_only=True) as run:
        spend = run.state.ledger.roles["testee"]
    return spend.calls == spend.faults


def _tables(table: Table, testees: Sequence[Testee]) -> list[Table]:
    """Takes the testees out of `table`. Each is laid over [testee], and flags override a config."""
    common, listed = table.pop("testee", {}), table.pop("testees", [])
    by_model = {each.get("model"): each for each in listed}
    named = [table_for(each) if callable(each) else {"model": each} for each in testees]
    chosen = [by_model.get(each["model"], {}) | each for each in named] or listed
    if not all(each.get("model") for each in chosen):
        raise BadInput("every [[testees]] table needs a model")
    return [preflight.panel_testee(common, each) for each in chosen]


def _functions(flags: Flags, settings: Settings, testees: Sequence[Testee], at: int) -> Functions:
    return functions_of({**flags, "testee": testees[at] if testees else None}, settings)


def run_panel(
    *, out: AnyPath, testees: Sequence[Testee] = (), progress: bool = True, **flags: Unpack[Flags]
) -> Panel:
    """Audit `testees` on shared questions until the total `budget` is reached.

    The other keywords are those of `run_audit`. Calling it again with the same `out` resumes.
    """
    work = job(out=out, testees=testees, **flags)
    return work.conclude(work.run_here(console.say if progress else keep_quiet))
