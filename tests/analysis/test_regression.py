import random

import pytest

from sea_tui.analysis.regression import Pair, shift

FOLDERS = ("guides/", "guides/ci/", "concepts/", "pip/", "reference/")
TESTEES = {
    "steady": lambda chance: 0.9,
    "a coin": lambda chance: 0.5,
    "knows or guesses": lambda chance: chance.choice((1.0, 0.25)),
    "mixed": lambda chance: chance.betavariate(0.5, 0.5),
}
KEPT = {"all": lambda rights: True, "known": all, "missed": lambda rights: not all(rights)}


def trial(seed, testee, kept="all", *, depth=1, sifted=False, now=lambda page, skill: skill):
    chance, pairs, left_out = random.Random(seed), [], {}
    for number in range(100):
        page, skill = f"{FOLDERS[number % 5]}page{number % 20}.md", TESTEES[testee](chance)
        before = [chance.random() < skill for _ in range(depth)]
        if KEPT[kept](before):
            pairs.append(Pair(page, before, [chance.random() < now(page, skill) for _ in "123"]))
        else:
            right, missed = left_out.get(page, (0, 0))
            left_out[page] = right + all(before), missed + (not all(before))
    return shift(pairs, {} if sifted else left_out, sifted)


@pytest.mark.parametrize("testee", TESTEES)
@pytest.mark.parametrize(
    ("kept", "depth", "sifted"),
    [
        ("all", 1, False),
        ("all", 3, False),
        ("known", 1, False),
        ("known", 1, True),
        ("missed", 1, False),
    ],
)
def test_an_unchanged_testee_passes_however_its_questions_were_chosen(testee, kept, depth, sifted):
    failed = sum(trial(n, testee, kept, depth=depth, sifted=sifted).regressed for n in range(20))
    assert failed <= 1


@pytest.mark.parametrize(("kept", "sifted"), [("all", False), ("known", False), ("known", True)])
def test_a_broken_folder_fails_and_is_named(kept, sifted):
    def now(page, skill):
        return 0.0 if page.startswith("pip/") else skill

    found = [trial(seed, "steady", kept, sifted=sifted, now=now) for seed in range(10)]
    assert {(each.regressed, each.where) for each in found} == {(True, "pip/")}


def test_a_fall_everywhere_fails():
    assert all(trial(seed, "steady", now=lambda *_: 0.55).regressed for seed in range(10))


def test_mended_questions_do_not_pay_for_broken_ones():
    mended = [Pair("", [False], [True] * 3)] * 60
    broken, held = [Pair("", [True], [False] * 3)] * 15, [Pair("", [True], [True] * 3)] * 35
    assert shift(mended + broken + held).regressed


def test_noise_that_holds_for_a_whole_run_is_still_noise():
    def cached(seed):
        chance = random.Random(seed)
        return [
            Pair("", [chance.random() < 0.8] * 3, [chance.random() < 0.8] * 3) for _ in range(99)
        ]

    assert sum(shift(cached(seed)).regressed for seed in range(20)) <= 1


@pytest.mark.parametrize(("count", "regressed"), [(0, False), (6, False), (7, True)])
def test_seven_questions_are_the_fewest_that_can_fail_it(count, regressed):
    pairs = [Pair("a/b.md", [True], [number >= count] * 3) for number in range(50)]
    assert shift(pairs).regressed is regressed
