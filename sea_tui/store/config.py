"""Reads and writes config files."""

import difflib
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, get_args

import msgspec
import tomli_w

from sea_tui.audit import settings as schema
from sea_tui.audit.settings import Settings
from sea_tui.audit.values import Ask, Role
from sea_tui.errors import BadInput
from sea_tui.files import Undecodable, decode
from sea_tui.plain import is_utf8
from sea_tui.store.locations import user_path

FORMAT = 1

LARGEST = 2**20  # bytes

Table = dict[str, Any]

_DEEPEST = 32
_TOO_DEEP = f"nests tables or lists more than {_DEEPEST} deep"
_LONG_KEY = re.compile(r"(?:\.[^.\s=,]{1,16}+){200}")

_TABLES: dict[str, type[schema.Section]] = {
    "": Settings,
    "testee": schema.ModelSettings,
    "testees": schema.ModelSettings,
    "generator": schema.ModelSettings,
    "checker": schema.ModelSettings,
    "judge": schema.ModelSettings,
    "questions": schema.QuestionSettings,
    "budget": schema.Caps,
    "search": schema.SearchSettings,
    "review": schema.ReviewSettings,
    "retest": schema.RetestSettings,
}


def read_toml(path: Path) -> Table:
    """Any TOML file, in the encodings that editors save."""
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST + 1)
        if len(data) > LARGEST:
            raise BadInput(f"{path} is over the limit of 1 MB for a TOML file")
        text = decode(data, prose=False)
        if _LONG_KEY.search(text):  # which tomllib reads in quadratic time
            raise RecursionError
        return tomllib.loads(text)
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from error
    except Undecodable as error:
        raise BadInput(f"cannot read {path}: {error}") from error
    except RecursionError:
        raise BadInput(f"{path} {_TOO_DEEP}") from None
    except ValueError as error:
        raise BadInput(f"{path} is not valid TOML: {error}") from error


def read(path: Path) -> Table:
    """A config file's keys, checked. A relative `kb` is taken from the file's own folder."""
    table = read_toml(path)
    try:
        to_settings(table)
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from error
    if "kb" in table:
        table["kb"] = str(path.absolute().parent / user_path(table["kb"]))
    if "prior" in table:  # a folder beside the file, or else a run's name
        beside = ((path.absolute().parent / user_path(each), each) for each in table["prior"])
        table["prior"] = [str(folder) if folder.is_dir() else name for folder, name in beside]
    return table


def require_storable(value: object, where: tuple[str, ...] = ()) -> None:
    """Refuse what a log, a config file or the system would choke on later."""
    name = ".".join(where[:3]) or "the config"
    if len(where) > _DEEPEST:
        raise BadInput(f"{name} {_TOO_DEEP}")
    if isinstance(value, Mapping):
        for key, each in value.items():
            if not isinstance(key, str):
                raise BadInput(f"{name} has the key {key!r}, which is not text")
            require_storable(key, where)
            require_storable(each, (*where, key))
    elif isinstance(value, list | tuple):
        for number, each in enumerate(value):
            require_storable(each, (*where, str(number)))
    elif isinstance(value, str) and "\0" in value:
        raise BadInput(f"{name} holds a NUL character")
    elif isinstance(value, str) and not is_utf8(value):
        raise BadInput(f"{name} is not valid UTF-8: {value[:200]!a}")
    elif isinstance(value, int) and not -(2**63) <= value < 2**63:
        raise BadInput(f"{name} is too large a number")


def to_settings(table: Table) -> Settings:
    require_storable(table)
    version = table.get("version", FORMAT)
    if isinstance(version, int) and version > FORMAT:
        raise BadInput(f"config version {version} is from a newer sea; upgrade sea to use it")
    for name, section in _TABLES.items():
        keys = table.get(name) if name else table
        listed = keys if name == "testees" and isinstance(keys, list) else [keys]
        for key in (key for each in listed if isinstance(each, dict) for key in each):
            if key not in section.__struct_encode_fields__:
                raise BadInput(_unknown_key(name, key, section))
    try:
        return msgspec.convert(table, Settings)
    except msgspec.ValidationError as error:
        problem, _, where = str(error).partition(" - at `$.")
        where = where.rstrip("`")
        choices = _CHOICES.get(where)
        problem = f"must be one of {choices}" if choices else problem.replace(" | null", "")
        raise BadInput(f"{where}: {problem}") from error


def to_table(settings: Settings) -> Table:
    table = _without_none(msgspec.to_builtins(settings))
    for key in table.keys() & _TABLES.keys():
        each = table[key]
        table[key] = list(map(_without_none, each)) if key == "testees" else _without_none(each)
    return table


def dumps(settings: Settings) -> str:
    try:
        text = tomli_w.dumps(to_table(settings))
    except TypeError as error:  # only a dict from Python can hold such a value
        raise BadInput(f"the config cannot be stored: {error}") from error
    if len(text.encode()) > LARGEST:
        raise BadInput("the config is over the limit of 1 MB")
    return text


def _without_none(table: Table) -> Table:
    return {key: value for key, value in table.items() if value not in (None, {}, [])}


def _unknown_key(table: str, key: str, section: type[schema.Section]) -> str:
    where = f"unknown key {key!r}" + (f" in [{table}]" if table else "")
    if key.lower() in ("api_key", "apikey", "key", "token"):
        return f"{where}; keys are never stored: name the variable that holds it in api_key_env"
    close = difflib.get_close_matches(key.lower(), section.__struct_encode_fields__, n=1)
    if close:
        return f"{where}; did you mean {close[0]!r}?"
    return f"{where}; the keys are {', '.join(section.__struct_encode_fields__)}"


_CHOICES = {
    "review.mode": ", ".join(get_args(schema.ReviewMode)),
    "questions.ask": ", ".join(get_args(Ask)),
    **{f"{role}.tier": ", ".join(get_args(schema.Tier)) for role in get_args(Role)},
}
