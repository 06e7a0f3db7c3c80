"""Names a group of passages by the phrases that set it apart from the run's other passages."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from sea_tui.audit.values import Passage
from sea_tui.plain import one_line
from sea_tui.questions.words import FUNCTION_WORDS, UNSPACED, singular

_LETTER = rf"(?:[^\W\d_{UNSPACED}]|[\u0300-\u036f\u0900-\u0dff])"
_TOKEN = re.compile(rf"({_LETTER}{{3,}})|([{UNSPACED}]{{2,}})")
_VAGUE = frozenset(
    """two three four five six first second third last later early late new old known called used
    use using made make became become began include included following often usually still well
    year time part number large small several various different same given based found named
    january february march april june july august september october november december""".split()  # noqa: SIM905
)
_LONGEST = 3000  # characters of a passage that count
_CANDIDATES = 60
_KEYWORDS = 6
_IN_A_NAME = 3

Closeness = Callable[[Sequence[str]], Sequence[float]]


def _spellings(text: str) -> Iterator[tuple[str, str]]:
    """Each word and pair of words, as a key and as written. Pairs of characters in CJK."""
    last_key, last_end, last_word = "", -2, ""
    for match in _TOKEN.finditer(text, 0, _LONGEST):
        word = match[0]
        if match[2]:
            yield from ((word[at : at + 2],) * 2 for at in range(len(word) - 1))
            continue
        key = singular(word.casefold())
        if word.casefold() in FUNCTION_WORDS or key in _VAGUE:
            continue
        yield key, word
        if text[last_end : match.start()] == " ":
            yield f"{last_key} {key}", f"{last_word} {word}"
        last_key, last_end, last_word = key, match.end(), word


def phrases(text: str) -> list[str]:
    return [key for key, _ in _spellings(text)]


class Namer:
    """Knows how common each phrase is among `passages`."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        self._total = len(passages)
        self._phrases = {each.id: dict(_spellings(_whole(each))) for each in passages}
        self._frequency = Counter(key for found in self._phrases.values() for key in found)

    def describe(
        self, group: Sequence[Passage], kin: Sequence[Passage], closeness: Closeness
    ) -> tuple[str, list[str]]:
        """A name and keywords. A group that is mostly one or two documents takes their titles.

        `kin` are on the same topic, so the name need not set the group apart from them.
        """
        weights = self._weights(group, kin)
        best = sorted(weights, key=lambda key: (-weights[key], key))[:_CANDIDATES]
        spelt = {key: self._spelling(key, group) for key in best}
        # A few passages share many words by chance; those that carry their meaning count most.
        fit = dict(zip(best, closeness(list(spelt.values())), strict=True))
        chosen: list[str] = []
        for key in sorted(best, key=lambda key: -weights[key] * fit[key] ** 2):
            if len(chosen) < _KEYWORDS and not any(_overlap(key, other) for other in chosen):
                chosen.append(key)
        keywords = [spelt[key] for key in chosen]
        titles = Counter(one_line(each.title) for each in group).most_common()
        if titles[0][1] >= 0.7 * len(group):
            del titles[1:]
        if all(title for title, _ in titles) and (len(titles) <= 2 or not keywords):
            return "; ".join(title for title, _ in titles[:_IN_A_NAME]), keywords
        name = ", ".join(keywords[:_IN_A_NAME]) or "Untitled"
        return name[0].upper() + name[1:], keywords

    def _weights(self, group: Sequence[Passage], kin: Sequence[Passage]) -> dict[str, float]:
        """The phrases that are commoner in the group than outside it."""
        inside = Counter(key for each in group for key in self._phrases[each.id])
        in_kin = Counter(key for each in kin for key in self._phrases[each.id])
        titled = Counter(key for each in group for key in set(phrases(each.title)))
        uses = {(each.title, key) for each in group for key in self._phrases[each.id]}
        documents = Counter(key for _, key in uses)
        others = self._total - len(group) - len(kin)
        weights = {}
        for key, count in inside.items():
            outside = (self._frequency[key] - count - in_kin[key] + 1) / (others + 10)
            if count >= min(2, len(group)) and count / len(group) > outside:
                # What one document repeats describes that document, and not the group.
                cover = math.sqrt(count * documents[key]) + titled[key] / 2
                weights[key] = cover * math.log(count / len(group) / outside)
        return weights

    def _spelling(self, key: str, group: Sequence[Passage]) -> str:
        written = Counter(self._phrases[each.id].get(key) for each in group)
        return next(spelling for spelling, _ in written.most_common() if spelling)


def _whole(passage: Passage) -> str:
    return f"{passage.title}\n{passage.text}"


def _overlap(one: str, other: str) -> bool:
    """Whether two phrases share a word or its stem, as "volcano" and "volcanic" do."""
    return not {word[:5] for word in one.split()}.isdisjoint(word[:5] for word in other.split())
