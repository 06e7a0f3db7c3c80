"""What each role asks of a model where the config is silent."""

from dataclasses import dataclass

from sea_tui.audit.settings import ModelSettings
from sea_tui.audit.values import Role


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
