"""Completes a run's settings, and refuses what cannot work before anything is loaded or spent."""

import copy
from pathlib import Path

from sea_tui.audit.settings import CLOZE, Caps, ModelSettings, Settings, models_of
from sea_tui.audit.values import Role
from sea_tui.errors import BadInput
from sea_tui.models.credentials import read_credentials
from sea_tui.models.endpoint import address
from sea_tui.models.prices import price_of
from sea_tui.store.config import Table, to_settings

DEFAULT_TESTEE = "hf:google/flan-t5-small"
DEFAULT_CALLS = 1000

_OF_THE_ENDPOINT = ("api_key_env", "headers", "headers_env")
_OF_THE_MODEL = (
    "price_in",
    "price_out",
    "price_cached",
    "extra_body",
    "max_tokens_field",
    "precision",
)


def resolve(table: Table) -> Settings:
    """The settings that a config's keys stand for, with the defaults filled in."""
    table = copy.deepcopy(table)
    table.setdefault("testee", {}).setdefault("model", DEFAULT_TESTEE)
    generator = table.setdefault("generator", {})
    if generator.setdefault("model", CLOZE) != CLOZE and "retest" not in table:
        table["checker"] = overlay(generator, table.get("checker", {}))
    elif not table.get("checker", {}).get("model"):
        table.pop("checker", None)
    if not table.get("budget"):
        table["budget"] = {"calls": DEFAULT_CALLS}
    if "kb" in table:
        table["kb"] = str(Path(table["kb"]).expanduser().resolve())
    for role in ("testee", "generator", "checker"):
        # A resume must reach the same endpoint, whatever its environment says.
        if table.get(role, {}).get("model", "").startswith("openai:"):
            table[role].setdefault("base_url", address.default_url())
    return to_settings(table)


def overlay(base: Table, own: Table) -> Table:
    """One model's keys over another's. No key goes to a new endpoint, no price to a new model."""
    moved = own.get("base_url", base.get("base_url")) != base.get("base_url")
    renamed = own.get("model", base.get("model")) != base.get("model")
    dropped = (_OF_THE_ENDPOINT if moved else ()) + (_OF_THE_MODEL if moved or renamed else ())
    return {key: value for key, value in base.items() if key not in dropped} | own


def check(settings: Settings, caps: Caps | None = None, *, keys: bool = True) -> None:
    """Raise `BadInput` for whatever can be seen to be wrong without calling or loading a model."""
    for role, model in models_of(settings).items():
        address.split_name(model.model)
        if address.is_endpoint(model):
            if keys:
                read_credentials(model, address.base_url(model), role)
            _check_price(role, model, caps or settings.budget)
    if settings.retest:
        return
    strategy = settings.search.strategy
    if settings.search.method.consults and settings.generator.model == CLOZE:
        raise BadInput(f"the {strategy} strategy needs an LLM generator; set --generator")
    if settings.kb is not None and not Path(settings.kb).exists():
        raise BadInput(
            f"there is no knowledge base, folder or file at {settings.kb}; "
            "build one with `sea index SOURCE --kb DIR`"
        )


def _check_price(role: Role, model: ModelSettings, caps: Caps) -> None:
    if role == "testee" and caps.usd is None:
        return
    price = price_of(model)
    if price is None and caps.usd is not None:
        raise BadInput(
            f"no price is known for {model.model}, so dollars cannot be capped; set price_in and "
            f"price_out under [{role}] (USD per million tokens, 0 if it is free)"
        )
    free = address.is_loopback(address.base_url(model)) if price is None else price.free
    if not free and caps.usd is None:
        raise BadInput(
            f"a paid {role} needs a dollar cap, since `calls` counts only the testee; add "
            f"--budget 5usd, or set price_in = 0 and price_out = 0 under [{role}] if it is free"
        )
