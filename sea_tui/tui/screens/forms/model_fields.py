"""The fields for one model and for a budget, and the checks that point at them."""

from collections.abc import Iterator
from contextlib import contextmanager

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.suggester import SuggestFromList
from textual.widgets import Input, Label

from sea_tui.audit.settings import CLOZE, Caps, ModelSettings, Settings, models_of
from sea_tui.engine import preflight
from sea_tui.errors import BadInput
from sea_tui.models.credentials import read_credentials
from sea_tui.models.endpoint import address
from sea_tui.models.prices import price_of
from sea_tui.store.config import Table
from sea_tui.tui.widgets.fields import Entry, Mistake, Row

_EXAMPLES = (
    "openai:gpt-4o-mini", "hf:google/flan-t5-small", "hf:google/flan-t5-base", CLOZE,
)  # fmt: skip
_HINTS = {
    "testee": "The model to audit: openai:NAME at any compatible endpoint, or hf:NAME.",
    "generator": "Writes the questions: openai:NAME, hf:NAME, or cloze, which needs no LLM.",
    "writer": "The LLM that describes the areas: openai:NAME or hf:NAME.",
}


class ModelFields(Vertical):
    """A model's name, and for an endpoint its address, key variable and prices."""

    DEFAULT_CSS = """
    ModelFields { height: auto; }
    ModelFields > .remote { display: none; }
    ModelFields.-remote > .remote { display: block; }
    ModelFields Entry.price { width: 9; }
    """

    def __init__(self, role: str, given: Table | None = None, default: str = "") -> None:
        super().__init__()
        self._role, self._given = role, given or {}
        price = "Dollars per million {} tokens; 0 if free. Empty: the model's listed price."
        entries = {
            "model": (_HINTS[role], default),
            "base_url": ("Any server that speaks OpenAI's chat API.", address.OPENAI_URL),
            "api_key_env": ("The environment variable that holds the key, never the key.", ""),
            "price_in": (price.format("input"), "listed"),
            "price_out": (price.format("output"), "listed"),
        }
        self._entries = {
            key: Entry(f"{role}.{key}", hint, placeholder=placeholder)
            for key, (hint, placeholder) in entries.items()
        }
        self._entries["model"].suggester = SuggestFromList(_EXAMPLES)

    def compose(self) -> ComposeResult:
        model, url, key, price_in, price_out = self._entries.values()
        yield Row(self._role.title(), model)
        yield Row("  endpoint", url, classes="remote")
        prices = Label("$/M in"), price_in.add_class("price"), Label("out"), price_out
        price_out.add_class("price")
        yield Row("  key name", key, *prices, classes="remote")

    def on_mount(self) -> None:
        self.show(self._given)

    def show(self, given: Table) -> None:
        self._given = given
        for key, entry in self._entries.items():
            entry.show(given.get(key))
        self._fit()

    def on_input_changed(self, event: Input.Changed) -> None:
        # A key that was given must not follow to another endpoint, nor a price to another model.
        prices = ("price_in", "price_out")
        for key, tied in (("model", prices), ("base_url", ("api_key_env", *prices))):
            if event.input is self._entries[key] and not self._as_given(key):
                for each in filter(self._as_given, tied):
                    self._entries[each].clear()
        self._fit()

    def _as_given(self, key: str) -> bool:
        return self._entries[key].value == str(self._given.get(key, ""))

    def _fit(self) -> None:
        self.set_class(self._entries["model"].value.strip().startswith("openai:"), "-remote")
        url, key = self._entries["base_url"], self._entries["api_key_env"]
        usual = address.same_origin(url.text() or address.default_url(), address.default_url())
        key.placeholder = "OPENAI_API_KEY" if usual else "no key"
        try:
            url.placeholder = address.base_url(ModelSettings())
        except BadInput:
            url.placeholder = "$OPENAI_BASE_URL"

    def table(self) -> Table:
        """The fields, over whichever given keys have no field and still apply."""
        model, url, key, price_in, price_out = self._entries.values()
        shown: Table = dict.fromkeys(self._entries) | {"model": model.text()}
        if self.has_class("-remote"):
            shown |= {
                "base_url": url.text(),
                "api_key_env": (key.text() or "").removeprefix("$") or None,
                "price_in": price_in.dollars(),
                "price_out": price_out.dollars(),
            }
        merged = preflight.overlay(self._given, shown)
        return {name: value for name, value in merged.items() if value is not None}

    def pinned(self) -> Table:
        """`table`, with the endpoint on show even if left empty, so that none is inherited."""
        table = self.table()
        return {"base_url": address.default_url()} | table if self.has_class("-remote") else table


class BudgetFields(Row):
    DEFAULT_CSS = "BudgetFields > Entry { width: 14; }"

    def __init__(self, caps: Caps | None = None) -> None:
        self._usd = Entry("budget.usd", "The most to spend, on every model together.")
        self._calls = Entry("budget.calls", "The most askings. The first cap reached ends the run.")
        super().__init__("Budget", self._usd, Label("dollars, or"), self._calls, Label("calls"))
        self._usd.placeholder = self._calls.placeholder = "no cap"
        self._given = caps or Caps()

    def on_mount(self) -> None:
        self.show(self._given)

    def show(self, caps: Caps) -> None:
        self._usd.show(caps.usd)
        self._calls.show(caps.calls)

    def table(self) -> Table:
        caps = {"usd": self._usd.dollars(), "calls": self._calls.count()}
        if caps["usd"] is None and caps["calls"] is None:
            raise Mistake("budget.usd", "give a budget in dollars, in calls, or both")
        return {name: cap for name, cap in caps.items() if cap is not None}


class MissingKey(Mistake):
    """The settings are sound, but the variable that they name is not set here."""


@contextmanager
def _blaming(field: str) -> Iterator[None]:
    try:
        yield
    except BadInput as error:
        raise Mistake(field, str(error).removesuffix("; set --generator")) from error


def check(settings: Settings) -> None:
    """What `preflight.check` refuses, in the form's own words and with the field to mend."""
    models = models_of(settings)
    for role, model in models.items():
        with _blaming(f"{role}.model"):
            address.split_name(model.model)
        if not address.is_endpoint(model):
            continue
        with _blaming(f"{role}.base_url"):
            url = address.base_url(model)
        price = price_of(model)
        if price is None and settings.budget.usd is not None:
            raise Mistake(
                f"{role}.price_in" if model.price_in is None else f"{role}.price_out",
                f"no price is listed for {model.model}; give both of its prices (0 if it is free)",
            )
        paid = not address.is_loopback(url) if price is None else not price.free
        if role != "testee" and paid and settings.budget.usd is None:
            raise Mistake("budget.usd", f"a paid {role} needs a budget in dollars")
    with _blaming("generator.model"):  # what is left is a strategy that needs an LLM
        preflight.check(settings, keys=False)
    for role, model in models.items():
        if address.is_endpoint(model):
            _check_key(role, model)


def _check_key(role: str, model: ModelSettings) -> None:
    try:
        read_credentials(model, address.base_url(model), role)
    except BadInput as error:
        if not str(error).startswith("the key is missing") or model.headers_env:
            raise Mistake(f"{role}.api_key_env", str(error)) from error
        raise MissingKey(
            f"{role}.api_key_env",
            f"{model.api_key_env or 'OPENAI_API_KEY'} is not set; "
            "export it and restart sea, or name another",
        ) from error
