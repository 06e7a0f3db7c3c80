"""Whether an endpoint's model takes pictures, so far as that shows without paying for a call."""

from typing import Any

from sea_tui.audit.values import Prompt
from sea_tui.models.endpoint.failures import Failure
from sea_tui.models.endpoint.profiles import means
from sea_tui.models.endpoint.responses import dig

_REFUSALS_TO_GIVE_UP = 3


def listed_as_blind(entry: Any) -> bool:
    """By its entry in /models, where OpenRouter and Mistral say what a model takes."""
    inputs = dig(entry, "architecture", "input_modalities") or dig(entry, "input_modalities")
    if isinstance(inputs, list):
        return "image" not in inputs
    return dig(entry, "capabilities", "vision") is False


class Sight:
    """Once a picture has been taken, a refusal concerns only the picture that met it."""

    def __init__(self) -> None:
        self.wanted = False
        self._proven = False
        self._refused: set[Prompt] = set()

    def taken(self, prompt: Prompt) -> None:
        self._proven |= bool(prompt.pictures)

    def denied(self, prompt: Prompt, failure: Failure) -> bool:
        """Some servers say so with a 404 or a 500, so the words decide."""
        return bool(prompt.pictures) and not self._proven and means("no pictures", failure.said)

    def hopeless(self, prompt: Prompt, failure: Failure) -> bool:
        """For a prompt that is given up, in words that name no cause."""
        if prompt.pictures and not self._proven and failure.cause != "filtered":
            self._refused.add(prompt)
        return not self._proven and len(self._refused) >= _REFUSALS_TO_GIVE_UP
