"""Reads and writes config files."""

import difflib
import tomllib
from pathlib import Path
from typing import Any, get_args

import msgspec
import tomli_w

from sea_tui.audit import settings as schema
from sea_tui.audit.settings import Settings
from sea_tui.audit.values import Ask
from sea_tui.errors import BadInput
from sea_tui.files import Undecodable, decode

FORMAT = 1

Table = dict[str, Any]

_TABLES: dict[str, type[schema.Section]] = {
    "": Settings,
    "testee": schema.ModelSettings,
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
        return tomllib.loads(decode(path.read_bytes()))
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from error
    except Undecodable as error:
        raise BadInput(f"cannot read {path}: {error}") from error
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise BadInput(f"{path} is not valid TOML: {error}") from error


def read(path: Path) -> Table:
    """A config file's keys, checked. A relative `kb` is taken from the file's own folder."""
    table = read_toml(path)
    try:
        to_settings(table)
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from error
    if "kb" in table:
        table["kb"] = str(path.absolute().parent / Path(table["kb"]).expanduser())
    return table


def to_settings(table: Table) -> Settings:
    version = table.get("version", FORMAT)
    if isinstance(version, int) and version > FORMAT:
        raise BadInput(f"config version {version} is from a newer sea; upgrade sea to use it")
    for name, section in _TABLES.items():
        keys = table.get(name) if name else table
        for key in keys if isinstance(keys, dict) else ():
            if key not in section.__struct_fields__:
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
    return {key: _without_none(each) if key in _TABLES else each for key, each in table.items()}


def dumps(settings: Settings) -> str:
    return tomli_w.dumps(to_table(settings))


def _without_none(table: Table) -> Table:
    return {key: value for key, value in table.items() if value not in (None, {})}


def _unknown_key(table: str, key: str, section: type[schema.Section]) -> str:
    where = f"unknown key {key!r}" + (f" in [{table}]" if table else "")
    if key.lower() in ("api_key", "apikey", "key", "token"):
        return f"{where}; keys are never stored: name the variable that holds it in api_key_env"
    close = difflib.get_close_matches(key.lower(), section.__struct_fields__, n=1)
    if close:
        return f"{where}; did you mean {close[0]!r}?"
    return f"{where}; the keys are {', '.join(section.__struct_fields__)}"


_CHOICES = {
    "review.mode": ", ".join(get_args(schema.ReviewMode)),
    "questions.ask": ", ".join(get_args(Ask)),
}
