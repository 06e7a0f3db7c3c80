"""What each role asks of a model where the config is silent."""

from dataclasses import dataclass

from sea_tui.audit.settings import ModelSettings, Settings
from sea_tui.audit.values import Role

_MOST_PASSAGES = 8  # in one call; beyond that the instructions are too small a part to matter
_MOST_QUESTIONS = 20
_TOKENS_A_QUESTION = 100  # of the output cap: twice the usual, for other scripts


@dataclass(frozen=True)
class Decoding:
    max_tokens: int
    temperature: float
    top_p: float | None = None


_BY_ROLE: dict[Role, Decoding] = {
    "testee": Decoding(512, 0.1, 0.9),  # the paper's temperature and top-p
    "generator": Decoding(2048, 0.7),
    "checker": Decoding(512, 0.0),
    "judge": Decoding(512, 0.0),
}


def decoding(settings: ModelSettings, role: Role) -> Decoding:
    default = _BY_ROLE[role]
    return Decoding(
        settings.max_tokens or default.max_tokens,
        default.temperature if settings.temperature is None else settings.temperature,
        default.top_p if settings.top_p is None else settings.top_p,
    )


def passages_a_call(settings: Settings, questions: int) -> int:
    """How many the generator is given at once, if it is to write so many `questions` on each."""
    room = decoding(settings.generator, "generator").max_tokens // _TOKENS_A_QUESTION
    return max(1, min(_MOST_PASSAGES, min(room, _MOST_QUESTIONS) // questions))
