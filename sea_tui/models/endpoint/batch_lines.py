"""A request as a line of a batch, and the output cap that such a line needs."""

import json
from dataclasses import dataclass

from sea_tui.audit.values import Prompt, Usage
from sea_tui.models.base import size
from sea_tui.models.endpoint.batch_api import ROUTE
from sea_tui.models.endpoint.dialect import Body

_ROOM = 6  # times the longest reply to a prompt of the same kind
_LEAST_CAP = 32

_Kind = tuple[str, bool]


@dataclass(frozen=True)
class Line:
    prompt: Prompt
    body: Body
    cap: int
    usd: float  # at worst

    def encoded(self, name: str) -> bytes:
        request = {"custom_id": name, "method": "POST", "url": ROUTE, "body": self.body}
        return json.dumps(request).encode() + b"\n"


class SnugCaps:
    """A whole batch is reserved at once, so room that no reply uses would cost round trips.

    Prompts with the same instructions are of one kind. A kind that reasons, or that has been cut
    off, gets no lower cap.
    """

    def __init__(self) -> None:
        self._longest: dict[_Kind, int] = {}
        self._a_byte: dict[_Kind, float] = {}  # the most output for the size of the prompt
        self._unbounded: set[_Kind] = set()

    def observe(self, prompt: Prompt, usage: Usage, *, cut_off: bool) -> None:
        kind = _kind(prompt)
        if cut_off or usage.reasoning:
            self._unbounded.add(kind)
        if usage.output:
            self._longest[kind] = max(self._longest.get(kind, 0), usage.output)
            share = usage.output / max(1, size(prompt))
            self._a_byte[kind] = max(self._a_byte.get(kind, 0), share)

    def cap(self, prompt: Prompt, usual: int) -> int:
        kind = _kind(prompt)
        if kind in self._unbounded or kind not in self._longest:
            return usual
        expected = max(self._longest[kind], self._a_byte[kind] * size(prompt))
        return min(usual, max(_LEAST_CAP, round(_ROOM * expected)))


def _kind(prompt: Prompt) -> _Kind:
    """One letter says nothing of the room that a list of answers needs."""
    return prompt.system, bool(prompt.choices)
