"""Checks each model of a config with one tiny call."""

from dataclasses import dataclass
from typing import Unpack

from sea_tui.api.settings import Flags, Function, functions_of, resolve, table_of
from sea_tui.audit.settings import ModelSettings, models_of
from sea_tui.audit.values import Role
from sea_tui.console import Say, keep_quiet
from sea_tui.engine.threads import run_to_end
from sea_tui.errors import SeaError
from sea_tui.models.checkup import examine
from sea_tui.plain import one_line


@dataclass(frozen=True)
class Checkup:
    """What one model showed. `error` is why an audit could not use it."""

    role: Role
    model: str
    observations: tuple[str, ...]
    error: SeaError | None = None

    @property
    def ok(self) -> bool:
        return self.error is None


def check_models(*, say: Say = keep_quiet, **flags: Unpack[Flags]) -> list[Checkup]:
    """What `sea doctor` does. `say` is given each line as it comes."""
    table = table_of(flags)
    if table.get("judge", {}).get("model"):
        table.setdefault("questions", {})["ask"] = "open"  # or the judge would go unchecked
    settings = resolve(table)
    models, functions = models_of(settings), functions_of(flags, settings)
    checkups: list[Checkup] = []
    for role, model in models.items():
        say(f"{role:<10}{one_line(model.model)}")
        same = [each for each in checkups if models[each.role] == model]
        if twin := next((e for e in same if functions.get(e.role) is functions.get(role)), None):
            checkups.append(
                Checkup(role, model.model, (f"the same as the {twin.role}",), twin.error)
            )
            say(f"{'':<10}{checkups[-1].observations[0]}")
        else:
            pictures = role in settings.roles_shown_pictures
            checkups.append(run_to_end(_check(role, model, functions.get(role), pictures, say)))
    return checkups


async def _check(
    role: Role, model: ModelSettings, function: Function | None, pictures: bool, say: Say
) -> Checkup:
    observations, failure = [], None
    try:
        async for observation in examine(model, role, function, pictures=pictures):
            observations.append(one_line(observation))
            say(f"{'':<10}{observations[-1]}")
    except SeaError as error:
        failure = error
    say(f"{'':<10}{'FAILED' if failure else 'ok'}")
    return Checkup(role, model.model, tuple(observations), failure)
