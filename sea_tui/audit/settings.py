"""Everything that a config file can say. A run's log holds these, so none may be a secret."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from sea_tui.audit.strategies import DEFAULT_STRATEGY, STRATEGIES, Method
from sea_tui.audit.values import Ask, Role

Share = Annotated[float, Meta(ge=0, le=1)]
Count = Annotated[int, Meta(ge=1, le=10**12)]
Dollars = Annotated[float, Meta(ge=0, le=1e9)]

ReviewMode = Literal["off", "findings", "all"]
RetestMode = Literal["closed", "open-book", "free-response"]
Tier = Literal["standard", "flex", "batch"]

CLOZE = "cloze"

_PROBES_WANTED = 2000


class Section(Struct, frozen=True, forbid_unknown_fields=True):
    """A table of the config file."""


class ModelSettings(Section, frozen=True):
    """One model. A key left at None takes a default that suits the model and its role."""

    model: str = ""
    base_url: str | None = None
    api_key_env: str | None = None
    price_in: Dollars | None = None  # per million tokens
    price_out: Dollars | None = None
    price_cached: Dollars | None = None
    max_tokens: Count | None = None
    max_tokens_field: Literal["max_tokens", "max_completion_tokens"] | None = None
    concurrency: Annotated[int, Meta(ge=1, le=1024)] = 8
    temperature: Annotated[float, Meta(ge=0, le=2)] | None = None
    top_p: Share | None = None
    timeout: Annotated[float, Meta(gt=0, le=86400)] = 120.0
    retries: Annotated[int, Meta(ge=0, le=100)] = 5
    system_prompt: str | None = None
    headers: dict[str, str] = {}
    headers_env: dict[str, str] = {}  # a header's name, and the variable that holds its value
    extra_body: dict[str, Any] = {}
    device: str | None = None
    precision: Literal["full", "int8"] = "full"
    price_per_call: Dollars | None = None
    url: str | None = None  # of a `rest:` service
    method: Literal["POST", "PUT", "GET"] | None = None
    body: dict[str, Any] | list[Any] | None = None
    reply: str | None = None  # a JMESPath into the JSON that comes back
    command: tuple[str, ...] | None = None
    folder: str | None = None  # where a `command:` runs and a `python:` module is looked for
    options: dict[str, Any] = {}  # for a provider from another package
    tier: Tier | None = None


class Caps(Section, frozen=True):
    """The budget. The first cap reached ends the run."""

    usd: Dollars | None = None
    calls: Annotated[int, Meta(ge=0, le=10**12)] | None = None


class SearchSettings(Section, frozen=True):
    strategy: str = DEFAULT_STRATEGY
    prune: bool = True
    batch: Annotated[int, Meta(ge=1, le=10_000)] | None = None  # passages a step
    questions: Annotated[int, Meta(ge=1, le=20)] = 5  # a passage
    neighbours: Annotated[int, Meta(ge=1, le=10_000)] = 50  # the paper's k
    source_threshold: Share = 0.5  # ξ
    prune_threshold: Share = 0.5  # γ
    control: Share = 0.1  # the random arm's share of each `adaptive` batch, and a survey's least
    screen: bool = True  # `adaptive` asks only the `cloze` drafts that it expects to be missed
    only: tuple[str, ...] | str = ()  # globs for a document's origin, category or title
    except_: tuple[str, ...] | str = field(default=(), name="except")

    def __post_init__(self) -> None:
        if self.strategy not in STRATEGIES:
            raise ValueError(f"strategy must be one of {', '.join(STRATEGIES)}")

    @property
    def globs(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """`only` and `except`, either of which may have been written without a list."""
        only, without = ((g,) if isinstance(g, str) else g for g in (self.only, self.except_))
        return only, without

    @property
    def method(self) -> Method:
        return STRATEGIES[self.strategy]

    def on_a_probe(self, passages: int) -> int:
        """A survey's questions on each passage: one, unless the base has too few passages."""
        return min(self.questions, -(-_PROBES_WANTED // max(1, passages)))


class QuestionSettings(Section, frozen=True):
    ask: Ask = "choice"
    unanswerable: Share = 0.0  # of open questions: those that the documents do not answer
    compact: bool | None = None  # several passages or checks a call; None: where calls cost money
    pictures: bool = False  # they come with pictures; sea sets it by what the base holds

    def __post_init__(self) -> None:
        if self.unanswerable and self.ask != "open":
            raise ValueError('unanswerable questions have no options, so they need ask = "open"')


class ReviewSettings(Section, frozen=True):
    mode: ReviewMode = "off"
    ahead: Count = 50  # questions that may wait for a person before generation holds
    reviewers: Annotated[int, Meta(ge=1, le=20)] = 1  # independent verdicts wanted on a question
    sample: Count | None = None  # the size of a spot check


class RetestSettings(Section, frozen=True):
    """Marks a run that asks the findings of the run at `of` again."""

    of: str
    mode: RetestMode = "closed"
    fail_above: Share | None = None


class Settings(Section, frozen=True):
    version: int = 1
    kb: str | None = None
    seed: int = 0
    testee: ModelSettings = field(default_factory=ModelSettings)
    generator: ModelSettings = field(default_factory=ModelSettings)
    checker: ModelSettings | None = None
    budget: Caps = field(default_factory=Caps)
    search: SearchSettings = field(default_factory=SearchSettings)
    review: ReviewSettings = field(default_factory=ReviewSettings)
    retest: RetestSettings | None = None
    questions: QuestionSettings = field(default_factory=QuestionSettings)
    judge: ModelSettings | None = None
    prior: list[str] = []  # the folders of earlier runs that guide this one
    panel: list[str] = []  # and of the other runs of its panel
    testees: list[ModelSettings] = []  # only in the config of a panel

    @property
    def draws_on(self) -> list[str]:
        """The folders of the runs whose questions it shares."""
        return [self.retest.of] if self.retest else [*self.prior, *self.panel]

    @property
    def roles_shown_pictures(self) -> list[Role]:
        """A judge compares words with words."""
        return [role for role in models_of(self) if self.questions.pictures and role != "judge"]

    @property
    def batched(self) -> list[Role]:
        """The roles whose calls go out in their providers' batches."""
        return [role for role, model in models_of(self).items() if model.tier == "batch"]

    @property
    def asks_openly(self) -> bool:
        """Whether the testee may have to answer in its own words."""
        free = self.retest is not None and self.retest.mode == "free-response"
        return free or self.questions.ask == "open"


def models_of(settings: Settings) -> dict[Role, ModelSettings]:
    """The models that a run calls."""
    models: dict[Role, ModelSettings] = {"testee": settings.testee}
    if settings.retest is None:
        if settings.generator.model != CLOZE:
            models["generator"] = settings.generator
        if settings.checker:
            models["checker"] = settings.checker
    if settings.judge and settings.asks_openly:
        models["judge"] = settings.judge
    return models
