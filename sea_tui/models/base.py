"""What the engine needs of a model, whether it is an endpoint or runs here."""

import math
from dataclasses import dataclass
from typing import Literal, Protocol

from sea_tui.audit.settings import ModelSettings
from sea_tui.audit.values import Prompt, Reply, Usage

FaultKind = Literal["busy", "full", "flaky", "adjusted", "refused", "fatal"]

REPLY_LIMIT = 2_000_000  # bytes of one reply, counted after unpacking
TEXT_LIMIT = 100_000  # characters that are read for an answer; reading more would stall the engine


@dataclass(frozen=True)
class Completion:
    reply: Reply
    usage: Usage
    usd: float | None  # None: the endpoint did not say, so the whole reservation is charged
    over_cap: bool = False  # it wrote more tokens than the output cap allows
    tier: str = ""  # the service tier that the endpoint says it used


class CallFault(Exception):
    """One attempt that brought no reply. The message is short and holds no secret.

    busy:     rate-limited or overloaded; wait, lower the concurrency and try again
    full:     the flex tier has no capacity; the same, with far more patience, and it is no call
    flaky:    a timeout, a dropped connection or a server error; wait and try again
    adjusted: the request did not suit the endpoint and the next one will; try again at once
    refused:  this prompt will never be accepted, though others may be
    fatal:    no prompt will be accepted (a bad key, no quota, an unknown model)
    """

    def __init__(
        self,
        kind: FaultKind,
        message: str,
        *,
        usd: float | None = 0.0,
        retry_after: float | None = None,
        bad_input: bool = False,
    ) -> None:
        super().__init__(message)
        self.kind = kind
        self.usd = usd  # None: it may have been billed, so the whole reservation is charged
        self.retry_after = retry_after
        self.bad_input = bad_input  # fatal because a setting is wrong


class Model(Protocol):
    concurrency: int
    local: bool  # its weights are in this process, so it never bills and needs no trial call

    def worst_case(self, prompt: Prompt) -> float:
        """The most that one attempt can cost, given what the endpoint has shown so far."""

    def observe(self, prompt_size: int, usage: Usage, usd: float | None) -> None:
        """Learn from a settled call, made by this engine or an earlier one."""

    def expect_pictures(self) -> None:
        """Before `start`, which then raises `BadInput` if the model can be seen to take none."""

    async def start(self) -> None:
        """Load the weights, or check free of charge that the endpoint can be reached."""

    def warnings(self) -> list[str]:
        """What `start` showed that a person should know, though calls may work."""

    async def complete(self, prompt: Prompt, reserved: float = math.inf) -> Completion:
        """Make exactly one attempt, asking for no more than `reserved` dollars cover.

        Raises `CallFault`.
        """

    async def close(self) -> None: ...


def too_large(limit: int = REPLY_LIMIT) -> str:
    return f"a reply over the limit of {limit / 1e6:g} MB"


def readable(reply: Reply) -> Reply:
    """A reply too long to read is flawed, unless it is only its reasoning that is long."""
    if len(reply.text) <= TEXT_LIMIT:
        return reply
    answer = reply.text.rpartition("</think>")[2]
    if len(answer) <= TEXT_LIMIT:
        return Reply(answer, reply.flaw)
    return Reply(f"{reply.text[:1000]}…", reply.flaw or "too long to read")


def too_slow(seconds: float) -> str:
    return f"no reply within {seconds:g} s"


def no_pictures(role: str, settings: ModelSettings, cause: str) -> str:
    return f"the {role} {settings.model} takes no pictures ({cause}), and this audit shows them"


def name_of(settings: ModelSettings) -> str:
    """What follows the provider's prefix."""
    return settings.model.partition(":")[2].strip()


def size(prompt: Prompt) -> int:
    """The UTF-8 bytes of the prompt's text. No tokenizer makes more tokens than that."""
    return len((prompt.system + prompt.user + prompt.schema).encode(errors="replace"))


def system_text(configured: str | None, prompt: Prompt) -> str:
    """The user's own system prompt, then the one that comes with `prompt`."""
    return "\n\n".join(filter(None, (configured, prompt.system)))
