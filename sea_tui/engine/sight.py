"""Shows each endpoint a plain picture, so that none is paid for work that another cannot use.

An endpoint that takes no pictures may say so only when it is sent one, and bills nothing for that.
"""

from contextlib import suppress

from sea_tui.audit.events import Consulted
from sea_tui.audit.settings import Settings, models_of
from sea_tui.audit.state import RunState
from sea_tui.audit.values import Prompt, Reply, Role
from sea_tui.engine.call import Call, Unaffordable
from sea_tui.engine.caller import CALL_FAILED, Caller
from sea_tui.models.endpoint.provider import ENDPOINT
from sea_tui.models.registry import find
from sea_tui.models.systems.system import colour_question

# One that is refused without a cause proves nothing, but the endpoint is given up at the third.
_COLOURS = ("green", "red", "blue")


async def try_pictures(state: RunState, caller: Caller) -> None:
    """Once in a run, before its first question. Raises `Halted` at a model that fails it."""
    roles = _in_doubt(state.settings)
    if not roles or state.results:
        return
    if not any(model.worst_case(Prompt("")) for model in caller.models.values()):
        return
    with suppress(Unaffordable):  # the loop says what the budget lacks
        for role in roles:
            for colour in _COLOURS:
                if _key(role) not in state.consultations:
                    await caller.make(_call(role, colour))


def _in_doubt(settings: Settings) -> list[Role]:
    """The generator is called first, or else the testee is alone, so that call is its own test."""
    models, shown = models_of(settings), settings.roles_shown_pictures
    if settings.retest or "generator" not in shown:
        return []
    roles, tried = [], {(settings.generator.model, settings.generator.base_url)}
    for role in shown:
        model = models[role]
        if find(model.model) is ENDPOINT and (model.model, model.base_url) not in tried:
            tried.add((model.model, model.base_url))
            roles.append(role)
    return roles


def _key(role: Role) -> str:
    return f"picture for the {role}"


def _call(role: Role, colour: str) -> Call:
    def read(reply: Reply) -> list[Consulted]:
        return [] if CALL_FAILED in reply.flaw else [Consulted(_key(role), reply.text)]

    return Call(role, "plan", colour_question(colour), read)
