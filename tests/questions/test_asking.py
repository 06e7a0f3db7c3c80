import pytest

from sea_tui.audit.values import Passage
from sea_tui.questions.asking import (
    OPEN_BOOK_STYLES,
    ask_prompt,
    free_response_prompt,
    open_book_prompt,
)
from sea_tui.questions.choice.checking import check_prompt, read_check

QUOTE = "It was designed by Marta Velk."
PASSAGE = Passage("p", "Orlen bridge", f"The bridge crosses the Saar. {QUOTE}")
STEM = "Who designed the Orlen bridge?"
NAMES = ("Ida Brandt", "Marta Velk", "Otto Renner", "Paul Sorin")


def test_a_testee_sees_the_title_and_the_options_in_order():
    prompt = ask_prompt("Bridges", STEM, NAMES)
    assert prompt.choices == 4
    assert all(part in prompt.user for part in ("Bridges", STEM, "A. Ida Brandt\nB. Marta Velk"))


def test_each_open_book_style_shows_the_evidence_in_its_own_way():
    shown = {
        open_book_prompt(style, PASSAGE, QUOTE, STEM, NAMES).user for style in OPEN_BOOK_STYLES
    }
    assert len(shown) == len(OPEN_BOOK_STYLES)
    assert all(QUOTE in text and STEM in text for text in shown)
    assert sum("Saar" not in text for text in shown) == 1
    assert sum(f"**{QUOTE}**" in text for text in shown) == 1


def test_a_free_response_prompt_expects_text():
    prompt = free_response_prompt("Bridges", STEM)
    assert prompt.choices == 0
    assert STEM in prompt.user


def test_the_checker_sees_the_passage_and_may_refuse_every_option():
    prompt = check_prompt(PASSAGE, STEM, NAMES)
    assert PASSAGE.text in prompt.user
    assert prompt.choices == 5


@pytest.mark.parametrize(
    ("reply", "verdict"),
    [
        ("B", 1),
        ("The passage names her. Answer: Marta Velk", 1),
        ("E", -1),
        ("None of them is supported.", -1),
        ("Answer: A and B", -1),
        ("", None),
        ("<think>None, or B", None),
    ],
)
def test_a_checkers_reply_is_an_option_a_refusal_or_unreadable(reply, verdict):
    assert read_check(reply, NAMES) == verdict
