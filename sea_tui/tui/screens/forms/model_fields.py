"""The fields for one model, whichever its provider, and for a budget."""

import json
import re
import shlex
import tomllib
from typing import Any, get_args

import tomli_w
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.suggester import SuggestFromList
from textual.widget import Widget
from textual.widgets import Input, Label

from sea_tui.api.settings import overlay
from sea_tui.audit.settings import CLOZE, Caps, ModelSettings, Tier
from sea_tui.errors import BadInput, BadSetting
from sea_tui.models import address, registry
from sea_tui.plain import one_line
from sea_tui.store.config import Table
from sea_tui.tui.widgets.fields import Entry, Row

_EXAMPLES = (
    "openai:gpt-6-luna", "hf:google/flan-t5-small", "hf:google/flan-t5-base", CLOZE,
)  # fmt: skip
_ROLES = {
    "testee": "The model to audit: {}",
    "generator": "Writes the questions: cloze (no LLM), {}",
    "judge": "Grades the replies that sea cannot: {}",
    "writer": "The LLM that describes the areas: {}",
}
_TOKENS = "Dollars per million {} tokens; 0 if free. Empty: the model's listed price."
# Each key that a provider may ask for: its hint and its placeholder.
_KEYS = {
    "base_url": ("Any server that speaks OpenAI's chat API.", address.OPENAI_URL),
    "url": ("Where each prompt is sent, such as http://127.0.0.1:8000/ask", "required"),
    "body": ('The JSON to send, such as {"question": "{prompt}"}', "required"),
    "reply": ("Where the answer is in the JSON that returns, such as data.answer", "all of it"),
    "command": ("It gets the prompt on stdin and replies on stdout; no shell.", "required"),
    "api_key_env": ("The environment variable that holds the key, never the key.", ""),
    "price_in": (_TOKENS.format("input"), "listed"),
    "price_out": (_TOKENS.format("output"), "listed"),
    "tier": ("Half the standard price: flex takes minutes a call, batch hours a trip.", "standard"),
    "price_per_call": ("Dollars for each call; 0 if free. A cap in dollars needs it.", "unknown"),
}
# A row shows if its first key does. The other keys follow, each after its label.
_ROWS = [
    {"base_url": "endpoint", "tier": "tier"},
    {"url": "url"},
    {"body": "body"},
    {"reply": "reply"},
    {"command": "command"},
    {"api_key_env": "key name", "price_in": "$/M in", "price_out": "out"},
    {"price_per_call": "$ a call"},
]
_PRICES = ("price_in", "price_out", "price_per_call")
_PLACES = ("base_url", "url", "command")


class ModelFields(Vertical):
    """A model's name, and the fields that its provider asks for. Typing imports nothing."""

    DEFAULT_CSS = """
    ModelFields { height: auto; }
    ModelFields Entry.price { width: 9; }
    ModelFields Entry.price.tier { width: 11; }
    """

    def __init__(
        self,
        role: str,
        given: Table | None = None,
        default: str = "",
        otherwise: str = "",
        name: str = "",
    ) -> None:
        """An empty field stands for the model `default`, or for what `otherwise` says.

        `name` tells it from others of its role.
        """
        super().__init__(name=(name := name or role))
        self._role, self._given, self._default = role, given or {}, default
        self._providers = registry.providers()
        self._model = Entry(
            f"{name}.model", "", "", default or otherwise, SuggestFromList(_EXAMPLES)
        )
        self._entries = {"model": self._model} | {
            key: Entry(f"{name}.{key}", hint, placeholder=placeholder)
            for key, (hint, placeholder) in _KEYS.items()
        }
        self._entries["tier"].add_class("tier").suggester = SuggestFromList(get_args(Tier))
        self._asked_for: tuple[str, ...] = ()
        self._parts: list[tuple[str, Widget]] = []  # and the key that makes each show

    def compose(self) -> ComposeResult:
        yield Row(str(self.name).title(), self._model)

    def _add_rows(self) -> None:
        """Only once a provider asks for them, since they double the time that a form takes."""
        for (first, name), *others in map(dict.items, _ROWS):
            after: list[tuple[str, Widget]] = []
            for key, label in others:
                after += (key, Label(label)), (key, self._entries[key].add_class("price"))
            entry = self._entries[first].set_class(first in _PRICES, "price")
            row = Row(f"  {name}", entry, *(part for _, part in after))
            self._parts += (first, row), *after
            self.mount(row)

    def on_mount(self) -> None:
        self.show(self._given)

    def show(self, given: Table) -> None:
        self._given = given
        for key, entry in self._entries.items():
            entry.show(_written(key, given.get(key)))
        self._fit()

    def on_input_changed(self, event: Input.Changed) -> None:
        # A key that was given must not follow to another place, nor a price to another model.
        for key, entry in self._entries.items():
            if entry is event.input and key in ("model", *_PLACES) and not self._as_given(key):
                moved = key != "model" or _prefix(entry.value) != _prefix(self._given.get(key, ""))
                for each in filter(self._as_given, (*_PRICES, "tier", *["api_key_env"] * moved)):
                    self._entries[each].clear()
        self._fit()

    def _as_given(self, key: str) -> bool:
        return self._entries[key].value == one_line(_written(key, self._given.get(key)))

    def _fit(self) -> None:
        provider = self._providers.get(_prefix(self._model.value.strip() or self._default))
        self._asked_for = provider.fields if provider else ()
        if self._asked_for and not self._parts:
            self._add_rows()
        for key, part in self._parts:
            part.display = key in self._asked_for
        self._model.hint = _ROLES[self._role].format(" ".join(f"{p}:" for p in self._providers))
        if provider and self._model.value:
            self._model.hint = f"{provider.usage} is {provider.about}."
        url, variable = self._entries["base_url"], self._entries["api_key_env"]
        usual = address.same_origin(url.text() or address.default_url(), address.default_url())
        variable.placeholder = (
            "OPENAI_API_KEY" if usual and "base_url" in self._asked_for else "no key"
        )
        try:
            url.placeholder = address.base_url(ModelSettings())
        except BadInput:
            url.placeholder = "$OPENAI_BASE_URL"

    def table(self) -> Table:
        """The fields, over whichever given keys have no field and still apply."""
        shown: Table = {"model": self._model.text() or self._default}
        for key in filter(_KEYS.__contains__, self._asked_for):
            kept = self._as_given(key)  # as stored, though it is shown on one line
            shown[key] = self._given.get(key) if kept else _read(key, self._entries[key])
        merged = overlay(self._given, shown)
        return {key: value for key, value in merged.items() if value is not None and shown["model"]}

    def pinned(self) -> Table:
        """`table`, with the endpoint on show even if left empty, so that none is inherited."""
        usual = {"base_url": address.default_url()} if "base_url" in self._asked_for else {}
        return usual | self.table()

    @property
    def emptied(self) -> Table:
        """The fields left empty, for laying over a table that would otherwise fill them."""
        return {key: None for key in self._asked_for if key != "command"}


def _prefix(model: str) -> str:
    prefix, colon, _ = model.strip().partition(":")
    return prefix if colon else ""


def _written(key: str, value: Any) -> str:
    if value is None:
        return ""
    if key == "command":
        return shlex.join(value)
    return json.dumps(value, ensure_ascii=False, default=str) if key == "body" else str(value)


def _read(key: str, entry: Entry) -> object:
    if not (text := entry.text()):
        return None
    if key in _PRICES:
        return entry.dollars()
    if key == "tier":
        if text.lower() not in get_args(Tier):
            raise BadSetting(entry.name or "", f"the tier is one of {', '.join(get_args(Tier))}")
        return text.lower()
    try:
        if key == "command":
            return shlex.split(text)
        if key == "body":  # as JSON, or as a config file has it
            is_toml = re.match(r'\{\s*("[^"]*"|[\w.-]+)\s*=', text)
            body = tomllib.loads(f"body = {text}")["body"] if is_toml else json.loads(text)
            tomli_w.dumps({"body": body})  # a run's config has no way to hold a null
            return body
    except (ValueError, TypeError, RecursionError) as error:
        raise BadSetting(entry.name or "", f"the {key} cannot be read: {error}") from None
    return text.removeprefix("$") if key == "api_key_env" else text


class BudgetFields(Row):
    DEFAULT_CSS = "BudgetFields > Entry { width: 14; }"

    def __init__(self, caps: Caps | None = None, otherwise: str = "") -> None:
        """`otherwise` names the budget that stands if none is given. Without it, one must be."""
        self._otherwise = otherwise
        self._usd = Entry("budget.usd", "The most to spend, on every model together.")
        self._calls = Entry("budget.calls", "The most askings. The first cap reached ends the run.")
        super().__init__("Budget", self._usd, Label("dollars, or"), self._calls, Label("calls"))
        self._usd.placeholder, self._calls.placeholder = "no cap", otherwise or "no cap"
        self._given = caps or Caps()

    def on_mount(self) -> None:
        self.show(self._given)

    def show(self, caps: Caps) -> None:
        self._usd.show(caps.usd)
        self._calls.show(caps.calls)

    def table(self) -> Table:
        caps = {"usd": self._usd.dollars(), "calls": self._calls.count()}
        if caps["usd"] is None and caps["calls"] is None and not self._otherwise:
            raise BadSetting("budget.usd", "give a budget in dollars, in calls, or both")
        return {name: cap for name, cap in caps.items() if cap is not None}
