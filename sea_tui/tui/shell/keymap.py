"""Remaps bindings by their ids, from the user's keys.toml."""

import importlib
import itertools
import pkgutil
import re
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from textual.binding import Binding
from textual.dom import DOMNode
from textual.keys import Keys, key_to_character
from textual.screen import Screen
from textual.widget import Widget

from sea_tui import tui
from sea_tui.errors import BadInput
from sea_tui.store.locations import config_dir
from sea_tui.tui.shell.user_files import read_versioned, unknown

Keymap = Mapping[str, str]  # a binding's id, and its keys with commas between them

_MODIFIERS = ("alt", "ctrl", "shift", "super")  # in the order that Textual reports them
_NAMED = sorted({key.value for key in Keys if key.value.isalnum()} - {"return"} | {"space"})
_SPELLINGS = {
    "control": "ctrl", "meta": "alt", "option": "alt", "esc": "escape", "return": "enter",
    "del": "delete", "ins": "insert", "pgup": "pageup", "pgdn": "pagedown",
}  # fmt: skip
# Added since the first release. A file from before then may use their keys, so they make way.
NEWCOMERS = frozenset((
    "area.branch", "area.dismiss", "area.export", "area.findings", "area.fund", "area.rename",
    "area.retest", "area.review", "areas.confirm", "documents.close", "form.preview",
    "home.retest_file", "pages.questions", "pages.review", "pages.view", "question.grade",
    "question.reask", "results.pages", "review.disputes", "review.team", "team.back",
    "audit.panel", "form.priors", "form.testee", "home.panel", "panel.budget", "panel.last_section",
    "panel.leave", "panel.next_section", "panel.open", "panel.pause", "panel.report",
    "panel.review", "panel.stop",
))  # fmt: skip
# A terminal sends the same byte for both.
_TWINS = {"ctrl+i": "tab", "ctrl+m": "enter", "ctrl+h": "backspace"}


def keys_file() -> Path:
    return config_dir() / "keys.toml"


def declared(kind: type[DOMNode]) -> list[Binding]:
    """The bindings that sea gives a screen or widget, each with all of its default keys."""
    found: dict[str, Binding] = {}
    for base in kind.__mro__:
        if not base.__module__.startswith("textual."):
            for binding in vars(base).get("BINDINGS", ()):
                if isinstance(binding, Binding) and binding.id:
                    found.setdefault(binding.id, binding)
    return list(found.values())


def keys_of(binding: Binding, keymap: Keymap) -> list[str]:
    keys = keymap.get(binding.id or "", binding.key)
    return [each.key for each in Binding.make_bindings([Binding(keys, "")])]


def shown_keys(node: DOMNode, binding: Binding) -> list[str]:
    """A binding's keys as they are now, written as the footer writes them."""
    keys = keys_of(binding, getattr(node.app, "remapped", {}))
    return [node.app.get_key_display(binding.with_key(key)) for key in keys]


def key_for(node: DOMNode, binding_id: str) -> str:
    """The key to name in a hint."""
    for owner in itertools.chain(node.ancestors_with_self, node.screen.walk_children()):
        for binding in declared(type(owner)):
            if binding.id == binding_id:
                return shown_keys(node, binding)[0]
    raise LookupError(f"no binding {binding_id} on this screen")


def read_keymap(path: Path) -> Keymap:
    table = read_versioned(path)
    try:
        keys = table.pop("keys", {})
        if not isinstance(keys, dict):
            raise BadInput('keys must be a table: [keys], then lines such as audit.prune = "x"')
        owners = _all_bindings()
        ids = sorted({binding.id or "" for bindings in owners for binding in bindings})
        keymap: dict[str, str] = {}
        for binding_id, value in itertools.chain(_flattened(table), _flattened(keys)):
            if binding_id not in ids:
                raise BadInput(unknown("binding", binding_id, ids, "the help screen lists the ids"))
            if binding_id in keymap:
                raise BadInput(f'{binding_id} is set twice; list its keys once, as ["x", "y"]')
            keymap[binding_id] = ",".join(_read_keys(binding_id, value))
        _settle_clashes(keymap, owners)
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from error
    return keymap


def _flattened(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, object]]:
    """TOML reads an id with a dot in it as a table, unless it is quoted."""
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}".strip().lower(), value


def _read_keys(binding_id: str, value: object) -> list[str]:
    if isinstance(value, str):
        value = [value] if len(value) == 1 else value.split(",")
    if not isinstance(value, list) or not value or not all(isinstance(v, str) for v in value):
        raise BadInput(f'{binding_id} takes a key in quotes, such as "x", or a list of keys')
    try:
        return list(dict.fromkeys(map(_read_key, value)))
    except BadInput as error:
        raise BadInput(f"{binding_id}: {error}") from error


def _read_key(text: str) -> str:
    """Textual's name for a key, from the ways that people write one."""
    text = re.sub(r"^\^(?=.)", "ctrl+", text.strip() or text)
    *held, key = re.split(r"(?<=\w)\s*[+-]\s*(?=.)", text)
    modifiers = {_SPELLINGS.get(each.lower(), each.lower()) for each in held}
    if strange := modifiers - set(_MODIFIERS):
        raise BadInput(unknown("modifier", min(strange), _MODIFIERS))
    if len(key) != 1:
        key = _SPELLINGS.get(key.lower(), key.lower())
        if key not in _NAMED and not (key and key_to_character(key)):
            raise BadInput(unknown("key", text, _NAMED, "write one like x, X, ctrl+x, f2 or space"))
    elif not key.isalnum():
        key = {",": "comma", " ": "space"}.get(key) or keys_of(Binding(key, ""), {})[0]
    elif modifiers == {"shift"}:
        return key.upper()
    elif modifiers:
        key = key.lower()
    name = "+".join([*sorted(modifiers), key])
    if name in _TWINS:
        raise BadInput(f"terminals send {name} as {_TWINS[name]}; choose another key")
    return name


def _all_bindings() -> list[list[Binding]]:
    """In groups that apply together. Few users remap keys, so only they pay for the imports."""
    for module in pkgutil.walk_packages(tui.__path__, f"{tui.__name__}."):
        importlib.import_module(module.name)
    kinds: list[type[DOMNode]] = [DOMNode]
    for kind in kinds:
        kinds += [each for each in kind.__subclasses__() if each not in kinds]
    # A pane's keys hide its screen's. A screen's panes are those that its module imports.
    return [declared(kind) for kind in kinds] + [
        declared(screen) + declared(pane)
        for screen in kinds
        if issubclass(screen, Screen)
        for pane in vars(sys.modules[screen.__module__]).values()
        if isinstance(pane, type) and issubclass(pane, Widget) and not issubclass(pane, Screen)
    ]


def _settle_clashes(keymap: dict[str, str], owners: list[list[Binding]]) -> None:
    """Textual would let one of two bindings hide the other, without a word."""
    everywhere = [each for owner in owners for each in owner if str(each.id).startswith("app.")]
    chosen = set(keymap)
    for owner in owners:
        for one, other in itertools.permutations(owner + everywhere, 2):
            if one.id not in chosen or one.id == other.id:
                continue
            keys = keys_of(other, keymap)
            shared = set(keys_of(one, keymap)) & set(keys)
            if not (clash := shared - (set(keys_of(one, {})) & set(keys_of(other, {})))):
                continue
            if other.id in chosen or other.id not in NEWCOMERS:
                raise BadInput(
                    f"{one.id} and {other.id} would share the key {min(clash)}; "
                    "give one of them another"
                )
            keymap[other.id] = ",".join(f"alt+{key}" if key in clash else key for key in keys)
