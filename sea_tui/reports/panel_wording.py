"""What a panel's figures say, alike on the screen, on the command line and in the report.

`together` is what `analysis.panel.side_by_side` gives.
"""

from collections import Counter
from typing import NamedTuple

from sea_tui.analysis.records import Record

DIFFERENCES = (
    "Points more wrong, on the random questions that both were asked. The intervals hold for all "
    "the pairs at once in 95% of panels. One that includes 0 is within noise."
)
TRANSFER = (
    "How often each column missed each row's findings, at the first asking. They clearly carry "
    "over where the interval lies wholly above that of the column's error on random questions."
)
CORRELATION = (
    "On the random questions, +1 means that two testees miss the same ones, and 0 that one's "
    "misses say nothing of the other's."
)
AREAS = (
    "An area is confirmed for a testee only by fresh questions put to that testee, so it may be "
    "weak in others too. Their rates are of whatever they were asked there, and run high."
)
NO_AREA = "No weak area is confirmed for any testee."
DOUBTS = (
    "Most of the testees picked the same wrong option, which is often a sign of a bad key. "
    "Models that mostly guess also agree by chance. A person's verdict holds for all the testees."
)
_NAMED = 2  # differences, in a conclusion


class Gap(NamedTuple):
    """A paired difference in points, with the testee that missed more first."""

    worse: int
    better: int
    questions: int
    points: float
    low: float
    high: float
    within_noise: bool

    @property
    def size(self) -> str:
        return _points(self.points)

    @property
    def interval(self) -> str:
        return f"{_points(self.low)} to {_points(self.high)}"


def _points(value: float) -> str:
    """An end that is close to 0 must not be rounded to it, as its side of 0 is the verdict."""
    return f"{value:+.{1 if abs(value) < 0.95 else 0}f}" if value else "0"


def names(together: Record) -> list[str]:
    return [each["name"] for each in together["testees"]]


def gaps(together: Record) -> list[Gap]:
    """Those beyond noise first, and then by size. A pair with too few questions has none."""
    place, found = names(together).index, []
    for pair in together["differences"]:
        if pair["difference"] is not None:
            first, second = place(pair["first"]), place(pair["second"])
            sign = 100 if pair["difference"] > 0 else -100
            low, high = sorted(sign * end for end in pair["interval"])
            order = (second, first) if sign > 0 else (first, second)
            size = abs(100 * pair["difference"])
            found.append(Gap(*order, pair["questions"], size, low, high, pair["within_noise"]))
    return sorted(found, key=lambda gap: (gap.within_noise, -gap.points))


def conclusion(together: Record) -> str:
    """With the declines, if there were any: a testee that answers nothing misses nothing."""
    rates = [(each["name"], each["control_declined"]) for each in together["testees"]]
    declines = [f"{name} {rate['rate']:.0%}" for name, rate in rates if rate and rate["rate"]]
    caveat = f" Declined, which is no miss: {', '.join(declines)}."
    return _ranking(together) + caveat * bool(declines)


def _ranking(together: Record) -> str:
    """It names a testee as best or worst only if that holds against each of the others."""
    found, called = gaps(together), names(together)
    real = [each for each in found if not each.within_noise]
    if not found:
        return "Too few random questions were put to the same testees to compare them."
    if not real:
        return f"{'The' if len(found) == 1 else 'Every'} difference is within noise."
    ends = {"fewer": Counter(at.better for at in real), "more": Counter(at.worse for at in real)}
    claims = [
        f"{called[testee]} misses {word} than each of the others."
        for word, counts in ends.items()
        for testee, count in counts.items()
        if count == len(called) - 1 > 1
    ]
    if not claims and len(real) <= _NAMED:
        claims = [f"{called[at.better]} misses fewer than {called[at.worse]}." for at in real]
    noisy = len(found) - len(real)
    tally = f"{noisy} of {len(found)} differences {'is' if noisy == 1 else 'are'} within noise."
    return " ".join([*claims, *[tally] * bool(noisy or not claims)])


def carries_over(rate: Record | None, usual: Record | None) -> bool:
    """Whether a cell of the transfer matrix is clearly above its column's random error."""
    return bool(rate and usual and rate["interval"][0] > usual["interval"][1])


def transfer(together: Record) -> str:
    usual = [each["control_error"] for each in together["testees"]]
    cells = [pair for row in together["transfer"] for pair in zip(row, usual, strict=True)]
    clear = [carries_over(rate, base) for rate, base in cells if rate]
    if not clear:
        return "No testee has been asked another's findings."
    if not any(clear):
        return "No testee misses another's findings clearly more often than random questions."
    return f"Findings clearly carry over in {sum(clear)} of {len(clear)} cases."


def correlations(together: Record) -> list[list[Record | None]]:
    """As a matrix. Each also says whether it is `within_noise` of 0."""
    called = names(together)
    found = {
        frozenset((pair["first"], pair["second"])): phi
        | {"within_noise": phi["interval"][0] <= 0 <= phi["interval"][1]}
        for pair in together["differences"]
        if (phi := pair["correlation"])
    }
    return [[found.get(frozenset((row, column))) for column in called] for row in called]


def confirmed_in(area: Record, labels: list[str]) -> str:
    """`labels` stand for the testees, in their order."""
    own = [label for label, each in zip(labels, area["testees"], strict=True) if each["confirmed"]]
    if len(own) == len(labels):
        return "all"
    return f"only {own[0]}" if len(own) == 1 else ", ".join(own)


def doubts(together: Record) -> str:
    counts = Counter(each["standing"] for each in together["doubted"])
    words = {"open": "to review", "approved": "approved", "rejected": "rejected"}
    return ", ".join(f"{counts[key]:,} {word}" for key, word in words.items() if counts[key])
