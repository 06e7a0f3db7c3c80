import numpy as np

from sea_tui.audit.node import Outcome
from sea_tui.audit.values import Draft
from sea_tui.search.adaptive.features import Describer
from sea_tui.search.adaptive.screening import FEWEST, Offer, Screener
from sea_tui.search.adaptive.surrogate import PRIOR, Surrogate, fit_weights
from tests.support.corpora import clusters, fails_on_hard

CORPUS = clusters()


def described(*passages):
    return Describer(CORPUS).describe([CORPUS.get(each) for each in passages])


def test_the_surrogate_is_surer_near_what_it_has_seen():
    seen = [f"{name}-{n}" for name in ("hard", "easy") for n in range(20)]
    surrogate = Surrogate(described(*seen), [fails_on_hard(each) for each in seen], PRIOR)
    unseen = described("hard-50", "easy-50", "mild-50")
    (hard, easy, unknown), doubt = surrogate.predict(unseen), surrogate.doubt(unseen)
    assert hard > 0.7 > unknown > 0.3 > easy
    assert doubt.argmax() == 2


def test_the_weights_grow_with_a_signal_and_shrink_without_one():
    seen = [each.id for each in CORPUS.sample(120, "seen")]
    signal = fit_weights(described(*seen), [fails_on_hard(each) for each in seen])
    none = fit_weights(described(*seen), [Outcome(2, 5)] * len(seen))
    themes = 2  # the likeness that tells the clusters apart
    assert signal[themes] > 2 * PRIOR[themes] > 2 * none[themes]


def blank(kind, key, year=1900):
    options = tuple(str(year + 7 * n) for n in range(4))
    return Offer("Bridges", Draft(f"It opened in ____, after {year}.", options, key, "", kind))


def screener():
    return Screener(lambda texts: np.full((len(texts), 4), 0.5, np.float32))


def test_a_sieve_learns_the_testees_own_habit_of_guessing():
    # This testee takes the year nearest to the one in the question.
    decided = [(blank("date", n % 4, 1700 + n), n % 4 > 0) for n in range(200)]
    sifting = screener()
    sieve = sifting.learn(decided)
    guessable, other = blank("date", 0), blank("date", 3)
    assert sifting.sift(sieve, [guessable, other], 5) == [other.draft]
    assert sifting.sift(sieve, [guessable], 5) == [guessable.draft]
    assert len(sifting.sift(sieve, [blank("date", 3, year) for year in range(1800, 1809)], 5)) == 5


def test_nothing_is_sifted_on_little_evidence():
    assert screener().learn([(blank("date", 0, year), True) for year in range(FEWEST - 1)]) is None


def test_open_questions_are_not_sifted_by_distractors_that_they_lack():
    offers = [Offer("T", Draft(f"Why {n}?", ("So",), 0, "", ask="open")) for n in range(99)]
    assert Screener(embed=None).learn([(offer, False) for offer in offers]) is None
