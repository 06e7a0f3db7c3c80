"""What a provider of models states about itself. Stating it imports and runs nothing."""

from collections.abc import Callable
from dataclasses import dataclass

from sea_tui.audit.settings import ModelSettings
from sea_tui.errors import BadSetting
from sea_tui.models.pricing.price import Price


class MissingVariable(BadSetting):
    """The settings are sound, but a variable that they name is not set here."""

    def __init__(self, field: str, message: str, variable: str) -> None:
        super().__init__(field, message)
        self.variable = variable


def refusal(role: str, key: str, problem: str) -> BadSetting:
    return BadSetting(f"{role}.{key}", f"[{role}] {key} {problem}")


@dataclass(frozen=True)
class Terms:
    """What calling one model involves. Each default is the cautious answer."""

    destination: str  # who receives its text, in words
    price: Price | None = None  # None: unknown
    url: str | None = None
    private: bool = False  # its text is sure to stay on this computer
    runs: str = ""  # what it imports or runs on this computer, such as "runs `./ask` in /srv"
    variables: tuple[str, ...] = ()  # the environment variables whose values it is given
    by_tokens: bool = False  # it takes an output cap and bills by the token
    own_server: bool = False  # with no price known, it may still go without a dollar cap


@dataclass(frozen=True)
class Provider:
    """One kind of model. The registry knows it by the prefix of its `usage`."""

    usage: str
    about: str
    # MODULE:NAME of a `(settings, role) -> Model`. By name, since its libraries may be heavy.
    opens: str
    terms: Callable[[ModelSettings], Terms]
    fields: tuple[str, ...] = ()  # the keys that a form should offer
    # Each raises `BadSetting`, given the settings and the role. The first reads only the
    # settings; the second looks for what they name here, such as variables and files.
    check: Callable[[ModelSettings, str], object] = lambda settings, role: None
    check_here: Callable[[ModelSettings, str], object] = lambda settings, role: None
    # Why it takes no pictures, if that shows before it is started.
    blind: Callable[[ModelSettings], str] = lambda settings: ""
    # Defaults from the surroundings, which are saved so that a resume calls the same thing.
    pinned: Callable[[], dict[str, str]] = dict
    # Terms that only the provider's own outside code can state.
    loaded_terms: Callable[[ModelSettings], Terms] | None = None

    @property
    def prefix(self) -> str:
        return self.usage.partition(":")[0]

    @property
    def price_keys(self) -> tuple[str, ...]:
        return tuple(key for key in self.fields if key.startswith("price_"))
