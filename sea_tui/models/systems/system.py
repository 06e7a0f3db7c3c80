"""Makes a model of anything that turns a text, and perhaps a picture, into a text."""

import io
import math
from functools import cache
from typing import Protocol

from sea_tui.audit.settings import ModelSettings
from sea_tui.audit.values import Jpeg, Prompt, Reply, Usage
from sea_tui.errors import BadInput
from sea_tui.models.base import CallFault, Completion, no_pictures, system_text
from sea_tui.models.credentials import Credentials


class Channel(Protocol):
    """The way to one system. It keeps to the timeout and to the limit on a reply's size."""

    blind: str  # why it takes no pictures, or ""; known once it has started

    async def start(self) -> None: ...

    async def ask(self, prompt: str, picture: Jpeg | None = None) -> str:
        """Make exactly one attempt. Raises `CallFault`."""

    async def close(self) -> None: ...


def broken(message: str) -> CallFault:
    """The system was asked and failed, so it may have been paid all the same."""
    return CallFault("flaky", message, usd=None)


@cache
def blank_picture(colour: str = "grey") -> Jpeg:
    """For a system that must be given a picture, when the prompt has none."""
    from PIL import Image

    image, file = Image.new("RGB", (224, 224), colour), io.BytesIO()
    image.save(file, "JPEG")
    return Jpeg(file.getvalue(), *image.size)


def colour_question(colour: str) -> Prompt:
    return Prompt("Name this picture's colour in one word.", pictures=(blank_picture(colour),))


def text_of(reply: bytes, encoding: str = "utf-8") -> str:
    """A garbled answer would be graded as a wrong one, so it is a fault instead."""
    try:
        return reply.decode(encoding).removeprefix("\ufeff")
    except UnicodeDecodeError:
        raise broken(f"the reply is not valid {encoding}; send it as UTF-8") from None


class System:
    local = False

    def __init__(
        self,
        channel: Channel,
        settings: ModelSettings,
        role: str,
        credentials: Credentials,
        price_per_call: float | None,
    ) -> None:
        self.concurrency = settings.concurrency
        self.close = channel.close
        self._channel = channel
        self._settings, self._role = settings, role
        self._credentials = credentials
        self._usd = price_per_call
        self._pictures = False

    def worst_case(self, prompt: Prompt) -> float:
        return self._usd or 0.0

    def observe(self, prompt_size: int, usage: Usage, usd: float | None) -> None:
        """Every call costs the same, so there is nothing to learn."""

    def expect_pictures(self) -> None:
        self._pictures = True

    async def start(self) -> None:
        await self._channel.start()
        if self._pictures and self._channel.blind:
            raise BadInput(no_pictures(self._role, self._settings, self._channel.blind))

    def warnings(self) -> list[str]:
        return []

    async def complete(self, prompt: Prompt, reserved: float = math.inf) -> Completion:
        if prompt.pictures and self._channel.blind:
            cause = no_pictures(self._role, self._settings, self._channel.blind)
            raise CallFault("fatal", cause, bad_input=True)
        system = system_text(self._settings.system_prompt, prompt)
        asked = f"{system}\n\n{prompt.user}" if system else prompt.user
        text = await self._channel.ask(asked, *prompt.pictures)
        # Half a surrogate pair could not be stored.
        text = self._credentials.hide(text.encode(errors="replace").decode())
        return Completion(Reply(text, "" if text.strip() else "empty"), Usage(), self._usd)
