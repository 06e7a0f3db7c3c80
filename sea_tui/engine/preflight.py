"""Completes a run's settings, and refuses what cannot work before anything is loaded or spent."""

import copy
from contextlib import suppress
from pathlib import Path
from typing import get_args

from sea_tui.audit.settings import CLOZE, Caps, ModelSettings, Settings, models_of
from sea_tui.audit.values import Role
from sea_tui.errors import BadInput, BadSetting
from sea_tui.knowledge.storage.manifest import MANIFEST, is_base, read_manifest
from sea_tui.models import registry
from sea_tui.models.provider import Provider, refusal
from sea_tui.models.registry import Functions
from sea_tui.plain import one_line
from sea_tui.store.config import Table, to_settings
from sea_tui.store.locations import user_path

DEFAULT_TESTEE = "hf:google/flan-t5-small"
DEFAULT_CALLS = 1000

_SEES = "hf:HuggingFaceTB/SmolVLM-256M-Instruct"
_PLACE = ("base_url", "url", "command")
_OF_A_PROVIDER = ("url", "method", "body", "reply", "command", "options")
_OF_THE_ENDPOINT = ("api_key_env", "headers", "headers_env")
_OF_THE_MODEL = (
    "price_in",
    "price_out",
    "price_cached",
    "extra_body",
    "max_tokens_field",
    "precision",
    "price_per_call",
    "folder",
    "tier",
)


def resolve(table: Table) -> Settings:
    """The settings that a config's keys stand for, with the defaults filled in."""
    if table.get("testees"):
        raise BadInput("[[testees]] describes a panel; run this config with `sea panel`")
    table = copy.deepcopy(table)
    table.pop("panel", None)  # a copy of a member's config describes an audit of its own
    table.setdefault("testee", {}).setdefault("model", DEFAULT_TESTEE)
    generator = table.setdefault("generator", {})
    if generator.setdefault("model", CLOZE) != CLOZE and "retest" not in table:
        table["checker"] = overlay(generator, table.get("checker", {}))
    elif not table.get("checker", {}).get("model"):
        table.pop("checker", None)
    asks_openly = table.get("questions", {}).get("ask") == "open"
    if asks_openly and "checker" in table and "retest" not in table:
        table["judge"] = overlay(table["checker"], table.get("judge", {}))
    elif not table.get("judge", {}).get("model"):
        table.pop("judge", None)
    if not table.get("budget"):
        table["budget"] = {"calls": DEFAULT_CALLS}
    if "kb" in table:
        table["kb"] = str(user_path(table["kb"]).resolve())
    if "retest" not in table:
        _suit_the_base(table)
    for role in get_args(Role):
        # A resume must reach the same model, wherever it is started and whatever its environment.
        if provider := registry.find(table.get(role, {}).get("model", "")):
            table[role] |= {k: v for k, v in provider.pinned().items() if k not in table[role]}
    return to_settings(table)


def _suit_the_base(table: Table) -> None:
    pictures = False
    with suppress(BadInput):  # the engine says what is wrong with a base
        pictures = "kb" in table and _holds_pictures(Path(table["kb"]))
    table.setdefault("questions", {})["pictures"] = pictures
    if pictures and table["generator"]["model"] == CLOZE:
        table.setdefault("search", {})["questions"] = 1  # a label is one fact


def _holds_pictures(kb: Path) -> bool:
    """Whether it is a base of pictures, or would be indexed as one."""
    if is_base(folder := kb.parent if kb.name == MANIFEST else kb):
        return read_manifest(folder).pictures
    from sea_tui.knowledge.pictures.folders import is_collection

    return is_collection(folder)


def overlay(base: Table, own: Table) -> Table:
    """One model's keys over another's. No key goes to a new place, no price to a new model."""

    def changed(key: str) -> bool:
        return bool(own.get(key, base.get(key)) != base.get(key))

    prefixes = {each["model"].partition(":")[0] for each in (base, own) if each.get("model")}
    foreign = len(prefixes) > 1
    moved = foreign or any(map(changed, _PLACE))
    dropped = {
        *(_OF_A_PROVIDER if foreign else ()),
        *(_OF_THE_ENDPOINT if moved else ()),
        *(_OF_THE_MODEL if moved or changed("model") else ()),
    }
    return {key: value for key, value in base.items() if key not in dropped} | own


def panel_testee(common: Table, own: Table) -> Table:
    """Prices and a tier that [testee] ties to no model or place hold for all, unlike a key."""
    general = common.keys().isdisjoint(("model", *_PLACE))
    kept = {key: common[key] for key in _OF_THE_MODEL if general and key in common}
    return kept | overlay({"model": own.get("model", "")} | common, own)


def check(
    settings: Settings,
    caps: Caps | None = None,
    *,
    keys: bool = True,
    functions: Functions | None = None,
) -> None:
    """Raise `BadSetting` for whatever can be seen to be wrong without calling or loading a model.

    Without `keys` it reads only the settings: no variable, no module and no plug-in.
    """
    caps, passed = caps or settings.budget, functions or {}
    models = models_of(settings)
    for role, model in models.items():
        check_model(role, model, caps, keys=False)
    if not settings.retest:
        _check_search(settings)
    if settings.questions.pictures and not settings.retest:
        _check_pictures(settings)
    for role, model in models.items():
        if keys and role not in passed:
            check_model(role, model, caps)
    for role in settings.roles_shown_pictures if keys else ():
        registry.check_sight(models[role], role, passed.get(role))


def check_model(role: Role, model: ModelSettings, caps: Caps, *, keys: bool = True) -> None:
    try:
        provider = registry.provider_of(model.model)
        provider.check(model, role)
        if model.tier in ("flex", "batch") and "tier" not in provider.fields:
            raise refusal(role, "tier", f"goes with openai:NAME, and {model.model} has none")
        if keys:
            provider.check_here(model, role)
        if keys or not provider.loaded_terms:
            _check_price(role, model, provider, caps)
    except BadSetting:
        raise
    except BadInput as error:
        raise BadSetting(f"{role}.model", str(error)) from None


def about_to_run(settings: Settings, functions: Functions | None = None) -> list[str]:
    """A line for each model that runs code or sends text away. Nothing is imported or run."""
    lines = []
    for role, model in models_of(settings).items():
        if role in (functions or {}) or not registry.find(model.model):
            continue
        terms = registry.terms_of(model)
        if doing := terms.runs or (terms.url and f"sends its prompts to {terms.url}"):
            variables = ", ".join(f"${name}" for name in terms.variables)
            lines.append(one_line(f"the {role} {doing}" + (variables and f", with {variables}")))
    return lines


def _check_search(settings: Settings) -> None:
    if settings.search.method.consults and settings.generator.model == CLOZE:
        raise BadSetting(
            "generator.model",
            f"the {settings.search.strategy} strategy needs an LLM generator; set --generator",
        )
    if settings.kb is not None and not Path(settings.kb).exists():
        raise BadSetting(
            "kb",
            f"there is no knowledge base, folder or file at {settings.kb}; "
            "build one with `sea index SOURCE --kb DIR`",
        )


def _check_pictures(settings: Settings) -> None:
    if settings.testee.model == DEFAULT_TESTEE:  # said even before its config is downloaded
        raise BadSetting(
            "testee.model",
            f"the testee {DEFAULT_TESTEE} takes no pictures; name one that does, such as {_SEES}",
        )
    if settings.search.method.consults:
        raise BadSetting(
            "search.strategy", f"the {settings.search.strategy} strategy is for text, not pictures"
        )
    if settings.questions.unanswerable:
        raise BadSetting(
            "questions.unanswerable", "unanswerable questions are for text; set it to 0"
        )
    if settings.questions.ask == "open" and settings.generator.model == CLOZE:
        raise BadSetting(
            "questions.ask",
            "a picture can rightly be called other things than its label, so labels give only "
            "multiple choice; open questions need a --generator that sees pictures",
        )


def _check_price(role: Role, model: ModelSettings, provider: Provider, caps: Caps) -> None:
    if role == "testee" and caps.usd is None:
        return
    terms, keys = registry.terms_of(model, load=True), provider.price_keys
    if terms.price is None and caps.usd is not None:
        unit = "per million tokens" if terms.by_tokens else "a call"
        missing = next(key for key in keys if getattr(model, key) is None)
        raise BadSetting(
            f"{role}.{missing}",
            f"no price is known for {model.model}, so dollars cannot be capped; set "
            f"{' and '.join(keys)} under [{role}] (USD {unit}, 0 if it is free)",
        )
    # A judge is called only about a testee's reply, so `calls` bounds it too.
    bounded = role == "judge" and not terms.by_tokens
    free = terms.own_server or bounded if terms.price is None else terms.price.free
    if not free and caps.usd is None:
        zeros = " and ".join(f"{key} = 0" for key in keys)
        raise BadSetting(
            "budget.usd",
            f"a paid {role} needs a dollar cap, since `calls` counts only the testee; add "
            f"--budget 5usd, or set {zeros} under [{role}] if it is free",
        )
