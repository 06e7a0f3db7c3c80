"""Before a run: who will receive text, at what price, and how far the budget should reach."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from sea_tui.audit.settings import ModelSettings, Settings, models_of
from sea_tui.audit.strides import round_trips
from sea_tui.audit.values import Passage, Role, Usage
from sea_tui.models.base import name_of
from sea_tui.models.defaults import passages_a_call
from sea_tui.models.pricing.pixels import PictureTokens
from sea_tui.models.pricing.price import Price
from sea_tui.models.provider import Terms
from sea_tui.models.registry import provider_of, terms_of
from sea_tui.wording import counted

# Typical tokens of our prompts and their replies, on a passage of 150 words, schemas included.
_ASK = Usage(70, 3)
_CHECK_INPUT, _A_CHECK = 255, Usage(60, 4)
_WRITE_INPUT, _WRITE_OUTPUT_A_QUESTION = 490, 65
_ROWS_INPUT, _A_PASSAGE, _A_ROW = 235, 235, 45  # the same, where calls are compact
_ANSWER = Usage(50, 60)  # to an open question
_JUDGE = Usage(250, 3)
_REPHRASE_INPUT, _A_REPHRASING = 100, 23

_PICTURE = (1024, 768)  # pixels, until the real ones are known

_MISS_RATE = 0.35  # of first askings
_ASKINGS_A_MISS = 3.6  # until 3 are wrong or 3 right
_REPHRASE_CALLS_A_MISS = 1.4  # for two wordings each
_ASKINGS_IN_FULL = 5
_PURSUED = 0.05  # of a survey's questions

_RECEIVES: dict[Role, str] = {
    "testee": "titles and questions",
    "generator": "passages",
    "checker": "passages and questions",
    "judge": "questions, evidence and replies",
}
_RECEIVES_WITH_PICTURES: dict[Role, str] = {
    "testee": "pictures and questions",
    "generator": "pictures and captions",
    "checker": "pictures, captions and questions",
}


@dataclass(frozen=True)
class Party:
    """One model's part in a run."""

    role: Role
    model: str
    url: str | None
    receives: str
    price: Price | None
    usd_a_passage: float
    private: bool
    destination: str
    runs: str


class Supply(NamedTuple):
    """What there is to ask."""

    passages: int
    questions: float  # on each
    picture: tuple[int, int] | None = None  # the width and height of a typical one


def typical_picture(passages: Iterable[Passage]) -> tuple[int, int] | None:
    sizes = [(each.picture.width, each.picture.height) for each in passages if each.picture]
    sizes.sort(key=lambda size: size[0] * size[1])
    return sizes[len(sizes) // 2] if sizes else None


@dataclass(frozen=True, repr=False)
class Estimate:
    parties: tuple[Party, ...]
    passages: int | None  # None: no cap limits the run
    questions: int | None
    calls: int | None
    usd: float | None  # None: a price is unknown, or nothing limits the run
    runs_out: bool = False  # of passages, before the budget does
    trips: int | None = None  # times that batches go out, if a role is batched

    def __repr__(self) -> str:
        return describe(self)


def estimate(settings: Settings, supply: Supply | None = None, *, load: bool = False) -> Estimate:
    """`load` lets plug-ins be imported, to state their prices."""
    search = settings.search
    questions = supply.questions if supply else search.questions
    if search.method.surveys and not settings.retest:
        questions = min(questions, search.on_a_probe(supply.passages) if supply else 1)
    if settings.questions.unanswerable < 1:
        questions /= 1 - settings.questions.unanswerable
    misses = questions * _MISS_RATE
    lazy = settings.search.method.asking == "once"
    pursued = _PURSUED * questions if search.method.surveys else misses
    askings = questions + pursued * (_ASKINGS_A_MISS - 1) if lazy else questions * _ASKINGS_IN_FULL
    if settings.retest and settings.retest.mode != "open-book":
        askings = questions * _ASKINGS_A_MISS
    elif settings.retest:
        askings = questions * _ASKINGS_IN_FULL
    rephrase = Usage(_REPHRASE_INPUT, _A_REPHRASING * (2 if lazy else _ASKINGS_IN_FULL - 1))
    rephrased = pursued * _REPHRASE_CALLS_A_MISS if lazy else questions
    work: dict[Role, list[tuple[float, Usage]]] = {
        "testee": [(askings, _ANSWER if settings.asks_openly else _ASK)],
        "generator": [_writing(settings, questions), (rephrased, rephrase)],
        "checker": [_checking(settings, questions)],
        "judge": [(askings * _MISS_RATE, _JUDGE)],
    }
    for role in settings.roles_shown_pictures:
        pixels = PictureTokens(name_of(models_of(settings)[role]))
        tokens = pixels.typical(*(supply and supply.picture) or _PICTURE)
        calls, usage = work[role][0]
        work[role][0] = calls, Usage(usage.input + tokens, usage.output)
    parties = tuple(
        _party(settings, role, model, terms_of(model, load=load), work[role])
        for role, model in models_of(settings).items()
    )

    usd = sum(party.usd_a_passage for party in parties)
    reaches: list[float] = [supply.passages] if supply else []
    if settings.budget.calls is not None and askings:
        reaches.append(settings.budget.calls / askings)
    if settings.budget.usd is not None and usd:
        reaches.append(settings.budget.usd / usd)
    if not reaches:
        return Estimate(parties, None, None, None, None)
    reach = min(reaches)
    priced = all(party.price is not None for party in parties)
    return Estimate(
        parties,
        round(reach),
        round(reach * questions),
        round(reach * askings),
        reach * usd if priced else None,
        supply is not None and reach == supply.passages,
        round_trips(settings, reach, reach * usd) if settings.batched else None,
    )


def _compact(settings: Settings) -> bool:
    """Where calls cost money, which is all that an estimate counts."""
    return settings.questions.compact is not False and not settings.questions.pictures


def _writing(settings: Settings, questions: float) -> tuple[float, Usage]:
    """The calls that one passage takes, and the tokens of each."""
    if not _compact(settings):
        return 1, Usage(_WRITE_INPUT, round(_WRITE_OUTPUT_A_QUESTION * questions))
    bundle = passages_a_call(settings, max(1, round(questions)))
    return 1 / bundle, Usage(_ROWS_INPUT + _A_PASSAGE * bundle, round(_A_ROW * questions * bundle))


def _checking(settings: Settings, questions: float) -> tuple[float, Usage]:
    misses = questions * _MISS_RATE
    calls = min(misses, 1 - (1 - _MISS_RATE) ** questions) if _compact(settings) else misses
    each = misses / calls if calls else 1
    return calls, Usage(_CHECK_INPUT + round(_A_CHECK.input * each), round(_A_CHECK.output * each))


def _party(
    settings: Settings,
    role: Role,
    model: ModelSettings,
    terms: Terms,
    work: list[tuple[float, Usage]],
) -> Party:
    price = terms.price
    system = len(model.system_prompt or "") // 4
    usd = sum(n * price.cost(Usage(u.input + system, u.output)) for n, u in work) if price else 0.0
    open_book = settings.retest is not None and settings.retest.mode == "open-book"
    receives = _RECEIVES_WITH_PICTURES if role in settings.roles_shown_pictures else _RECEIVES
    return Party(
        role,
        model.model,
        terms.url,
        receives["checker" if open_book and role == "testee" else role],
        price,
        usd,
        terms.private,
        terms.destination,
        terms.runs,
    )


def describe(estimate: Estimate) -> str:
    lines = [line for party in estimate.parties for line in _describe_party(party)]
    if estimate.passages is None:
        return "\n".join([*lines, f"{'reach':<10}no cap applies: until the passages run out"])
    cost = f", ${estimate.usd:,.2f}" if estimate.usd and estimate.usd >= 0.005 else ""
    lines.append(
        f"{'reach':<10}about {estimate.passages:,} passages, {estimate.questions:,} questions, "
        f"{estimate.calls:,} testee calls{cost}"
    )
    if estimate.trips:
        trips = counted(estimate.trips, "round trip")
        lines.append(f"{'':<10}in about {trips} of batches, each of which may take up to 24 h")
    if estimate.runs_out:
        lines.append(f"{'':<10}that is all there is to ask, and the budget covers it")
    assumed = f"assumes {_MISS_RATE:.0%} of questions missed"
    if estimate.usd and any(party.price and party.price.output for party in estimate.parties):
        assumed += "; reasoning and long replies cost more"
    return "\n".join([*lines, f"{'':<10}{assumed}"])


def _describe_party(party: Party) -> list[str]:
    free = party.price is not None and party.price.free
    if party.private:
        first = f"{party.model}{', free' if free else ''}; its text stays on this computer"
    elif party.url:
        first = f"{party.model} at {party.url} receives {party.receives}"
    else:
        first = f"{party.model} ({party.destination}) receives {party.receives}"
    keys = " and ".join(provider_of(party.model).price_keys)
    price = party.price or f"price unknown: a dollar cap needs {keys} in [{party.role}]"
    more = [party.runs and f"it {party.runs}", "" if party.private and free else price]
    return [f"{party.role:<10}{first}", *(f"{'':<10}{line}" for line in more if line)]
