"""Themes are TOML files: those that come with sea, and the user's own."""

import re
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
import tomli_w
from textual.color import Color, ColorParseError
from textual.css.constants import VALID_STYLE_FLAGS
from textual.theme import Theme

from sea_tui.errors import BadInput
from sea_tui.store.locations import bundled, config_dir
from sea_tui.tui.shell.user_files import FORMAT, read_versioned, unknown

DEFAULT = "dark"
SIXTEEN = "16-colour"

_COLORS = (
    "primary", "secondary", "accent", "success", "warning", "error",
    "foreground", "background", "surface", "panel",
)  # fmt: skip


class _ThemeFile(msgspec.Struct, frozen=True):
    extends: str | None = None
    dark: bool | None = None
    ansi: bool | None = None
    colors: dict[str, Any] = {}
    variables: dict[str, Any] = {}


def load_themes() -> tuple[dict[str, Theme], list[str]]:
    """Every usable theme by name, and what is wrong with each of the other files."""
    own = {path.stem: read_theme(path, {}) for path in _files_in(bundled("themes"))}
    themes, problems = dict(own), []
    for path in _files_in(config_dir() / "themes"):
        try:
            theme = read_theme(path, own)
            themes[theme.name] = theme
        except BadInput as error:
            problems.append(str(error))
    return themes, problems


def _files_in(folder: Path) -> list[Path]:
    return sorted(folder.glob("[!.]*.[Tt][Oo][Mm][Ll]"))


def read_theme(path: Path, bases: dict[str, Theme]) -> Theme:
    """The theme in a file. What it leaves out comes from the one of `bases` that it extends."""
    table = read_versioned(path)
    try:
        for key in table:
            if key not in _ThemeFile.__struct_fields__:
                where = "colours go under [colors]" if key in _COLORS else ""
                raise BadInput(unknown("key", key, _ThemeFile.__struct_fields__, where))
        # Textual makes a CSS class of the name.
        name = re.sub(r"[^A-Za-z0-9_-]+", "-", path.stem)
        return _build(name, msgspec.convert(table, _ThemeFile), bases)
    except (BadInput, msgspec.ValidationError) as error:
        raise BadInput(f"{path}: {str(error).replace('$.', '')}") from error


def _build(name: str, file: _ThemeFile, bases: dict[str, Theme]) -> Theme:
    fields: dict[str, Any] = {"variables": {}}
    if file.extends is not None:
        if file.extends not in bases:
            raise BadInput(unknown("theme to extend", file.extends, bases))
        fields = dict(vars(bases[file.extends]))
    for key, value in file.colors.items():
        if key not in _COLORS:
            raise BadInput(unknown("colour", key, _COLORS))
        fields[key] = _colour(key, value)
    if "primary" not in fields:
        raise BadInput('a theme needs primary under [colors], or a line such as extends = "dark"')
    variables = {key: _variable(key, value) for key, value in file.variables.items()}
    flags = {key: getattr(file, key) for key in ("dark", "ansi") if getattr(file, key) is not None}
    fields.update(flags, name=name, variables=fields["variables"] | variables)
    theme = Theme(**fields)
    if theme.ansi:  # Textual's own styles use these two without defining them
        for key in ("ansi-background", "ansi-foreground"):
            theme.variables.setdefault(key, "ansi_default")
    return theme


def _colour(key: str, value: object) -> str:
    try:
        colour = Color.parse(str(value).strip().lower())
    except ColorParseError:
        raise BadInput(
            f'{key} = {value!r} is not a colour; write it like "#4fb3d9", "teal" or "ansi_cyan"'
        ) from None
    return colour.hex


def _variable(key: str, value: object) -> str:
    """Checked here, because Textual stops the app over a bad value in its CSS."""
    if key not in _variable_names():
        raise BadInput(unknown("variable", key, _variable_names(), "see Textual's theme guide"))
    if "style" not in key:
        return _colour(key, value)
    words = str(value).lower().split()
    flags = sorted(flag for flag in VALID_STYLE_FLAGS if len(flag) > 3 and flag != "none")
    if words != ["none"] and not (words and set(words) <= set(flags)):
        raise BadInput(f"{key} = {value!r} is not a style; use none, or any of {', '.join(flags)}")
    return " ".join(words)


@cache
def _variable_names() -> list[str]:
    generated = Theme("any", "blue", ansi=True).to_color_system().generate()
    return [*generated, "ansi-background", "ansi-foreground"]


def _choice_file() -> Path:
    return config_dir() / "appearance.toml"


def remembered() -> str | None:
    """The theme last chosen in the app."""
    if not _choice_file().exists():
        return None
    name = read_versioned(_choice_file()).get("theme")
    return None if name is None else str(name)


def remember(name: str) -> None:
    path = _choice_file()
    table = read_versioned(path) if path.exists() else {}
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(tomli_w.dumps({"version": FORMAT} | table | {"theme": name}), "utf-8")
    except OSError as error:
        raise BadInput(f"cannot write {path}: {error.strerror}") from error
