"""`python:MODULE:FUNCTION`"""

import importlib.machinery
import importlib.util
import inspect
import os
import pkgutil
import sys
from pathlib import Path

from sea_tui.audit.settings import ModelSettings
from sea_tui.errors import BadInput
from sea_tui.models.base import name_of
from sea_tui.models.credentials import read_credentials, refuse_secrets, variables_of
from sea_tui.models.pricing.price import by_the_call
from sea_tui.models.provider import Provider, Terms, refusal
from sea_tui.models.systems.function import Function, picture_parameter
from sea_tui.models.systems.host import Host
from sea_tui.models.systems.processes import current_folder, folder_of
from sea_tui.models.systems.system import System

# The module of a function that only the program which made it can supply. Importing a script
# would run all of it again, and a notebook cannot be imported.
_CALLER = "__main__"


def table_for(function: Function) -> dict[str, str]:
    """The config keys that stand for a function passed from Python."""
    name = getattr(function, "__qualname__", type(function).__qualname__)
    module = sys.modules.get(getattr(function, "__module__", _CALLER))
    found: object = module
    for part in name.split("."):
        found = getattr(found, part, None)
    file = getattr(module, "__file__", None)
    if module is None or file is None or module.__name__ == _CALLER or found != function:
        return {"model": f"python:{_CALLER}:{name.rpartition('.')[2]}"}
    table = {"model": f"python:{module.__name__}:{name}"}
    depth = module.__name__.count(".") + (Path(file).stem == "__init__")
    root = Path(file).absolute().parents[depth]
    installed = root.name in ("site-packages", "dist-packages")
    return table if installed else table | {"folder": str(root)}


def search_path(settings: ModelSettings) -> list[str]:
    return [str(folder_of(settings)), os.getcwd(), *map(os.path.abspath, sys.path)]


def open_python(settings: ModelSettings, role: str) -> System:
    credentials = read_credentials(settings, None, role, inherits=True)
    host = Host(f"{__name__}:load", settings, role, search_path(settings))
    return System(host, settings, role, credentials, settings.price_per_call)


def load(settings: ModelSettings, role: str) -> Function:
    module, name = _parts(settings)
    function: Function = pkgutil.resolve_name(module + ":")
    for part in name.split("."):
        if not hasattr(function, part):
            raise BadInput(f"{module} has no {name}")
        function = getattr(function, part)
    if not callable(function):
        raise BadInput(f"it is {type(function).__name__}, not a function")
    picture = picture_parameter(function)
    try:
        inspect.signature(function).bind("", **{picture.name: b""} if picture else {})
    except TypeError as error:
        raise BadInput(
            f"it must take the prompt as its one argument, or that and `picture` ({error})"
        ) from None
    except ValueError:
        pass  # built-in functions may have no signature
    return function


def _parts(settings: ModelSettings) -> tuple[str, str]:
    module, _, name = name_of(settings).partition(":")
    return module, name


def _terms(settings: ModelSettings) -> Terms:
    module, name = _parts(settings)
    runs = f"imports {module} in {folder_of(settings)}, and calls its {name}"
    return Terms(
        "your function",
        by_the_call(settings.price_per_call),
        runs=f"calls {name}, passed from Python" if module == _CALLER else runs,
        variables=variables_of(settings),
    )


def _check(settings: ModelSettings, role: str) -> None:
    module, name = _parts(settings)
    dotted = all(part.isidentifier() for part in f"{module}.{name}".split("."))
    if module != _CALLER and (not dotted or module.endswith(".py")):
        raise refusal(role, "model", "must be python:MODULE:FUNCTION; for bot.py, python:bot:ask")
    refuse_secrets(settings, role)


def _check_here(settings: ModelSettings, role: str) -> None:
    module, name = _parts(settings)
    if module == _CALLER:
        raise refusal(
            role,
            "model",
            f"is the function {name}, which was passed from Python and cannot be imported. Pass "
            f"it again there, as {role}=FUNCTION to sea_tui.resume_run or sea_tui.run_retest",
        )
    read_credentials(settings, None, role)
    top = module.partition(".")[0]  # looking deeper would import the package
    nearby = importlib.machinery.PathFinder.find_spec(top, search_path(settings))
    if not (nearby or top in sys.modules or importlib.util.find_spec(top)):
        problem = f"names the module {top}, which is neither in {folder_of(settings)} nor installed"
        raise refusal(role, "model", problem)


PYTHON = Provider(
    "python:MODULE:FUNCTION",
    "a function",
    opens=f"{__name__}:open_python",
    terms=_terms,
    fields=("price_per_call",),
    check=_check,
    check_here=_check_here,
    pinned=current_folder,
)
