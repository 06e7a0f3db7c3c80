"""The audits behind a comparison of strategies: one run for each arm and seed, in one folder."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from sea_tui.audit.budget import describe_caps
from sea_tui.audit.settings import Caps, ReviewSettings, Settings
from sea_tui.errors import BadInput
from sea_tui.store import catalogue
from sea_tui.store.run import Run

# Each arm's keys under [search].
ARMS: dict[str, dict[str, Any]] = {
    "paper": {"strategy": "paper"},
    "paper-no-prune": {"strategy": "paper", "prune": False},
    "random": {"strategy": "random"},
    "random-once": {"strategy": "adaptive", "control": 1.0},
    "survey": {"strategy": "survey"},
    "adaptive": {"strategy": "adaptive"},
    "adaptive-no-prune": {"strategy": "adaptive", "prune": False},
    "adaptive-no-screen": {"strategy": "adaptive", "screen": False},
    "autobencher": {"strategy": "autobencher"},
    "acd": {"strategy": "acd"},
}


class Trial(NamedTuple):
    arm: str
    settings: Settings
    folder: Path

    @property
    def begun(self) -> bool:
        return (self.folder / catalogue.LOG).exists()

    def open(self) -> Run:
        return Run(self.folder) if self.begun else Run.create(self.settings, self.folder)


def trials_of(settings: Settings, arms: Sequence[str], seeds: int, folder: Path) -> list[Trial]:
    """Seed by seed, so that a comparison that is cut short is still even."""
    unreviewed = replace(settings, review=ReviewSettings())
    return [
        Trial(
            arm,
            replace(unreviewed, seed=seed, search=replace(settings.search, **ARMS[arm])),
            folder / f"{arm}-seed{seed}",
        )
        for seed in range(settings.seed, settings.seed + seeds)
        for arm in arms
    ]


def still_to_spend(trial: Trial) -> Caps | None:
    """The most that the trial can yet cost, or None if it is finished."""
    caps = trial.settings.budget
    if not trial.begun:
        return caps
    with Run(trial.folder, read_only=True) as run:
        state = run.state
    if _identity(state.settings) != _identity(trial.settings):
        raise BadInput(
            f"{trial.folder} holds a run with other settings; give --out a new folder, "
            "or use the settings in its config.toml"
        )
    for old, new in ((state.caps.usd, caps.usd), (state.caps.calls, caps.calls)):
        if (old is None) != (new is None) or (new or 0) < (old or 0):
            raise BadInput(
                f"{trial.folder} has a budget of {describe_caps(state.caps)}, which may only be "
                "raised; give --out a new folder for another"
            )
    if state.caps == caps and state.ended and state.ended.ending == "finished":
        return None
    return Caps(
        None if caps.usd is None else max(0.0, state.ledger.usd_left(caps)),
        None if caps.calls is None else max(0, caps.calls - state.ledger.testee_calls),
    )


def _identity(settings: Settings) -> object:
    """What must agree for two runs to be the same trial."""
    models = settings.testee, settings.generator, settings.checker
    paced = [each and replace(each, concurrency=1, timeout=1, retries=0) for each in models]
    return settings.kb, settings.seed, settings.search, paced


def total(budgets: Sequence[Caps]) -> Caps:
    usd = [each.usd for each in budgets if each.usd is not None]
    calls = [each.calls for each in budgets if each.calls is not None]
    return Caps(sum(usd) if usd else None, sum(calls) if calls else None)
