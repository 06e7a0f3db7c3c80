"""Calls a model the way the engine does, for tests of the model alone."""

import pytest

from sea_tui.audit.values import Passage
from sea_tui.models.base import CallFault, size
from sea_tui.questions.asking import ask_prompt

QUESTION = ask_prompt("Tides", "What mainly raises the tides?", ["Wind", "The Moon", "Rain", "Ice"])
PASSAGE = Passage(
    "p1",
    "Orlan Lighthouse",
    "The Orlan lighthouse was built in 1843 by the engineer Marta Veld on a granite reef. Its "
    "lamp first burned whale oil, and later paraffin, until a cable brought electricity from "
    "the mainland. Three keepers lived in the tower, and a supply boat called every second "
    "Thursday. A storm carried away the landing stage during the winter of 1902.",
)


async def fault_of(model, prompt=QUESTION):
    with pytest.raises(CallFault) as raised:
        await model.complete(prompt)
    return raised.value


async def settle(model, prompt=QUESTION):
    """The completion, after any adjustments, and a (reserved, charged) pair for each attempt."""
    attempts = []
    while len(attempts) < 10:
        reserved = model.worst_case(prompt)
        try:
            completion = await model.complete(prompt, reserved)
        except CallFault as fault:
            assert fault.kind == "adjusted", fault
            attempts.append((reserved, fault.usd))
        else:
            model.observe(size(prompt), completion.usage, completion.usd)
            return completion, [*attempts, (reserved, completion.usd)]
    raise AssertionError("the model never stopped adjusting")
