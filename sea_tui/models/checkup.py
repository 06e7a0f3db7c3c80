"""Tries a model with one tiny call, and says what that showed."""

import time
from collections.abc import AsyncIterator

from msgspec.structs import replace

from sea_tui.audit.budget import dollars
from sea_tui.audit.settings import ModelSettings
from sea_tui.audit.values import Prompt, Role
from sea_tui.errors import BadInput, SeaError
from sea_tui.models.base import CallFault, Completion, Model, size
from sea_tui.models.endpoint.responses import CUT_OFF_THINKING
from sea_tui.models.registry import open_model, provider_of, terms_of
from sea_tui.models.systems.function import Function
from sea_tui.models.systems.system import colour_question

# The full answer is far longer than the cap, so the same call shows whether the cap holds.
_PROMPT = Prompt("Count from 1 to 40, with commas between the numbers.")
_CAP = 16
_MOST_ADJUSTMENTS = 6
_TEMPLATE_TOKENS = 40


async def examine(
    settings: ModelSettings, role: Role, function: Function | None = None, *, pictures: bool = False
) -> AsyncIterator[str]:
    """Yield each observation. Raises `SeaError` if an audit could not use the model."""
    model = open_model(replace(settings, max_tokens=_CAP), role, function, pictures=pictures)
    try:
        terms = terms_of(settings, load=True)
        if terms.runs:
            yield f"it {terms.runs}"
        if terms.url:
            yield f"at {terms.url}"
        if not model.local:
            keys = " and ".join(provider_of(settings.model).price_keys)
            yield str(terms.price or f"no price known: set {keys}")
        await model.start()
        for warning in model.warnings():
            yield f"warning: {warning}"
        if settings.tier == "flex":
            yield "the flex tier may take minutes to reply"
        for attempt in range(_MOST_ADJUSTMENTS + 1):
            began = time.monotonic()
            try:
                completion = await model.complete(_PROMPT)
                break
            except CallFault as fault:
                if fault.kind == "full":
                    yield f"the flex tier has no room now ({fault}); an audit would wait for it"
                    return
                if fault.kind != "adjusted" or attempt == _MOST_ADJUSTMENTS:
                    raise _error(fault) from None
                yield str(fault)
        seconds = time.monotonic() - began
        if pictures:
            yield await _try_a_picture(model)
    finally:
        await model.close()

    cost = f", for {dollars(completion.usd)}" if completion.usd else ""
    yield f"replied in {seconds:.1f} s{cost}: {completion.reply.text[:40]!r}"
    if terms.by_tokens:
        for note in _billing_notes(settings, completion):
            yield note
    if settings.tier == "batch":
        yield "it has a batch API; that call was an ordinary one, and no batch was sent"
    if settings.tier == "flex" and completion.tier != "flex":
        yield "warning: it did not serve the call in the flex tier, so there is no discount"
    if completion.over_cap:
        raise SeaError(
            f"it ignored an output cap of {_CAP} tokens, so its cost cannot be bounded. "
            f'Try max_tokens_field = "max_completion_tokens" in [{role}]'
        )
    if completion.reply.flaw in ("empty", "refused"):
        raise SeaError(f"its reply was {completion.reply.flaw}, and could not be scored")


def _error(fault: CallFault) -> SeaError:
    return (BadInput if fault.bad_input else SeaError)(str(fault))


async def _try_a_picture(model: Model) -> str:
    """Some gateways take a picture, and pass only the text on."""
    try:
        reply = (await model.complete(colour_question("green"))).reply
    except CallFault as fault:
        raise _error(fault) from None
    if "green" in reply.text.lower():
        return "it named the colour of a picture"
    if reply.flaw == CUT_OFF_THINKING:
        return "it took a picture, and thought for too long to say what it saw"
    return f"warning: it may be dropping pictures, since it called a green one {reply.text[:40]!r}"


def _billing_notes(settings: ModelSettings, completion: Completion) -> list[str]:
    usage, notes = completion.usage, []
    thinking = usage.reasoning or completion.reply.flaw == CUT_OFF_THINKING
    if not usage.input and not thinking:
        notes.append("it reports no token counts, so each call is charged at its worst case")
    added = usage.input - (size(_PROMPT) + len((settings.system_prompt or "").encode())) // 3
    if added > _TEMPLATE_TOKENS:
        notes.append(f"it adds about {added:,} tokens of its own to a prompt")
    if thinking:
        advice = ": leave max_tokens unset, or allow thousands" if settings.max_tokens else ""
        notes.append(f"it reasons before it answers, which is billed as output{advice}")
    elif completion.reply.flaw.startswith("cut off") and not completion.over_cap:
        notes.append("the output cap holds")
    return notes
