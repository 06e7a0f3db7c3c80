"""From a config and flags to a run's settings."""

import difflib
import os
from collections.abc import Mapping, Sequence
from typing import Any, TypedDict, get_args

from sea_tui.audit.budget import parse_caps, with_caps
from sea_tui.audit.settings import Caps, ReviewMode, Settings, Tier, models_of
from sea_tui.audit.values import Ask, Role
from sea_tui.engine.preflight import (
    DEFAULT_CALLS,
    DEFAULT_TESTEE,
    check,
    overlay,
    panel_testee,
    resolve,
)
from sea_tui.errors import BadInput
from sea_tui.models.registry import Functions, table_for
from sea_tui.models.systems.function import Function as Function
from sea_tui.store import config as config_files
from sea_tui.store import panel
from sea_tui.store.config import Table
from sea_tui.store.locations import AnyPath, user_path

__all__ = ["DEFAULT_CALLS", "DEFAULT_TESTEE", "check", "overlay", "panel_testee", "resolve"]

Budget = str | Sequence[str] | Caps
Config = AnyPath | Mapping[str, Any]


class ModelFlags(TypedDict, total=False):
    """What a retest and an audit both take. None leaves a flag out."""

    config: Config | None
    testee: str | Function | None
    judge: str | Function | None
    budget: Budget | None
    seed: int | None
    tier: Tier | None


class Flags(ModelFlags, total=False):
    """What describes an audit."""

    kb: AnyPath | None
    generator: str | Function | None
    ask: Ask | None
    strategy: str | None
    review: ReviewMode | None
    prior: AnyPath | Sequence[AnyPath] | None
    only: str | Sequence[str] | None
    except_: str | Sequence[str] | None  # `except` is one of Python's own words


# The config key that each flag sets, and its table.
KEYS = {
    "kb": ("", "kb"),
    "seed": ("", "seed"),
    "testee": ("testee", "model"),
    "generator": ("generator", "model"),
    "judge": ("judge", "model"),
    "ask": ("questions", "ask"),
    "strategy": ("search", "strategy"),
    "review": ("review", "mode"),
    "only": ("search", "only"),
    "except_": ("search", "except"),
}


_DEFAULTS: tuple[tuple[Role, Role], ...] = (("checker", "generator"), ("judge", "checker"))


def caps_of(budget: Budget | None) -> Caps | None:
    if budget is None or isinstance(budget, Caps):
        return budget
    caps = None
    for amount in budget if isinstance(budget, list | tuple) else [budget]:
        caps = with_caps(caps or Caps(), parse_caps(str(amount)))
    return caps


def table_of(flags: Mapping[str, Any], allowed: type = Flags) -> Table:
    """The config's keys with the flags over them."""
    known = allowed.__annotations__
    flags = {"except_" if name == "except" else name: value for name, value in flags.items()}
    for name in flags.keys() - known.keys():
        close = difflib.get_close_matches(name, known, n=1)
        hint = f"did you mean {close[0]!r}?" if close else f"there are {', '.join(known)}"
        raise BadInput(f"unknown option {name!r}; {hint}")
    table = _config(flags.get("config"))
    for name, (section, key) in KEYS.items():
        if (value := flags.get(name)) is not None:
            (table.setdefault(section, {}) if section else table)[key] = _stored(value)
    for role, function in _passed(flags).items():
        table.setdefault(role, {}).update(table_for(function))
    if priors := _priors(flags.get("prior") or table.get("prior")):
        table["prior"] = priors
    set_tier(flags.get("tier"), table)
    caps = caps_of(flags.get("budget")) or Caps()
    for key, cap in (("usd", caps.usd), ("calls", caps.calls)):
        if cap is not None:
            table.setdefault("budget", {})[key] = cap
    config_files.to_settings(table)  # so that whatever reads the table can trust its types
    return table


def _priors(given: AnyPath | Sequence[AnyPath] | None) -> list[str]:
    """The folders of the runs, each named as a run or as a panel."""
    names = [given] if isinstance(given, str | os.PathLike) else given or ()
    return [str(each.resolve()) for each in panel.runs_named(names)]


def set_tier(tier: Tier | None, table: Table, testees: Sequence[Table] = ()) -> None:
    """For every `openai:` model. With none named, it is for the testee that a retest inherits."""
    if tier is not None:
        named = (*(table[role] for role in get_args(Role) if role in table), *testees)
        endpoints = [each for each in named if str(each.get("model")).startswith("openai:")]
        for each in endpoints or testees or [table.setdefault("testee", {})]:
            each["tier"] = tier


def functions_of(flags: Mapping[str, Any], settings: Settings) -> Functions:
    """The functions that were passed, also for the roles that default to their models."""
    functions, models = _passed(flags), models_of(settings)
    for role, default in _DEFAULTS:
        if role in models and default in functions and models[role].model == models[default].model:
            functions.setdefault(role, functions[default])
    return functions


def _passed(flags: Mapping[str, Any]) -> dict[Role, Function]:
    config, passed = flags.get("config"), {}
    for role in get_args(Role):
        table = config.get(role) if isinstance(config, Mapping) else None
        model = table.get("model") if isinstance(table, Mapping) else None
        if callable(given := model if flags.get(role) is None else flags[role]):
            passed[role] = given
    return passed


def _config(config: Config | None) -> Table:
    if config is None:
        return {}
    if not isinstance(config, Mapping):
        return config_files.read(user_path(config))
    config_files.require_storable(config)
    table: Table = _stored(config)
    config_files.to_settings(table)
    return table


def _stored(value: Any) -> Any:
    """A copy of `value` as a config file would hold it."""
    if isinstance(value, Mapping):
        return {key: _stored(each) for key, each in value.items() if each is not None}
    if isinstance(value, list | tuple):
        return [_stored(each) for each in value]
    if callable(value):
        return table_for(value)["model"]
    return value.__fspath__() if hasattr(value, "__fspath__") else value
