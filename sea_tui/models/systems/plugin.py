"""Providers from other packages, found through the entry points of `sea_tui.providers`."""

import math
import os
import sys
from collections.abc import Iterator
from contextlib import redirect_stdout
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from sea_tui.audit.settings import ModelSettings
from sea_tui.errors import BadInput
from sea_tui.models.base import name_of
from sea_tui.models.credentials import read_credentials, refuse_secrets, variables_of
from sea_tui.models.pricing.price import by_the_call
from sea_tui.models.provider import Provider, Terms
from sea_tui.models.systems.function import Function, what_went_wrong
from sea_tui.models.systems.host import Host
from sea_tui.models.systems.system import System

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

GROUP = "sea_tui.providers"


@dataclass(frozen=True)
class Plugin:
    """One model of another package. Its entry point is a `(name, options) -> Plugin`.

    The entry point is called more than once, so slow loading belongs in the first call of `ask`.
    """

    ask: Function
    destination: str  # who receives the prompts: a URL, or words
    price_per_call: float | None = None  # in dollars; None is unknown
    private: bool = False  # no prompt leaves this computer
    media: frozenset[str] = frozenset({"text"})  # with "picture", `ask` has that parameter too

    def __post_init__(self) -> None:
        if not callable(self.ask):
            raise TypeError("ask must be a function")
        if not 0 <= (self.price_per_call or 0) < math.inf:
            raise ValueError("price_per_call must be None, or dollars from 0 up")


def installed() -> Iterator[Provider]:
    """Known from the packages' metadata alone."""
    for entry in _entries():
        yield Provider(
            f"{entry.name}:NAME",
            f"the plug-in of {_package(entry)}",
            opens=f"{__name__}:open_plugin",
            terms=partial(_terms, entry),
            loaded_terms=partial(_loaded_terms, entry),
            fields=("api_key_env", "price_per_call"),
            check=refuse_secrets,
            check_here=_build,
            blind=_blind,
        )


def open_plugin(settings: ModelSettings, role: str) -> System:
    credentials = read_credentials(settings, None, role, inherits=True)
    price = settings.price_per_call
    if price is None:
        price = _build(settings, role).price_per_call
    host = Host(f"{__name__}:load", settings, role, list(map(os.path.abspath, sys.path)))
    return System(host, settings, role, credentials, price)


def load(settings: ModelSettings, role: str) -> Function:
    return _build(settings, role).ask


def _entries() -> list["EntryPoint"]:
    from importlib.metadata import entry_points

    return list(entry_points(group=GROUP))


def _package(entry: "EntryPoint") -> str:
    return entry.dist.name if entry.dist else entry.module


def _build(settings: ModelSettings, role: str = "model") -> Plugin:
    prefix = settings.model.strip().partition(":")[0]
    entry, *rivals = (each for each in _entries() if each.name == prefix)
    if rivals:
        both = f"{_package(entry)} and {_package(rivals[0])}"
        raise BadInput(f"{both} both provide {prefix}:NAME; uninstall one")
    credentials = read_credentials(settings, None, role, inherits=True)
    options = credentials.fill(settings.options)
    try:
        with redirect_stdout(sys.stderr):
            made = entry.load()(name_of(settings), options)
    except (Exception, SystemExit) as error:
        cause = what_went_wrong(error, credentials)
        raise BadInput(f"{_package(entry)} cannot provide {settings.model}: {cause}") from None
    if not isinstance(made, Plugin):
        raise BadInput(f"{entry.value} gave {type(made).__name__}, not a sea_tui.Plugin")
    return made


def _blind(settings: ModelSettings) -> str:
    return "" if "picture" in _build(settings).media else 'its plug-in\'s media lack "picture"'


def _terms(entry: "EntryPoint", settings: ModelSettings) -> Terms:
    return Terms(
        f"the plug-in of {_package(entry)}",
        by_the_call(settings.price_per_call),
        runs=f"imports {entry.value} from the package {_package(entry)}",
        variables=variables_of(settings),
    )


def _loaded_terms(entry: "EntryPoint", settings: ModelSettings) -> Terms:
    terms, plugin = _terms(entry, settings), _build(settings)
    return replace(
        terms,
        destination=plugin.destination,
        price=terms.price or by_the_call(plugin.price_per_call, f"from {_package(entry)}"),
        private=plugin.private,
    )
