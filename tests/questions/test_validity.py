import pytest
from msgspec.structs import replace

from sea_tui.audit.values import Draft, Passage
from sea_tui.questions.validity import Seen, vet

QUOTE = "The Orlen bridge was designed by Marta Velk in 1914."
PASSAGE = Passage("p", "Orlen bridge", f"{QUOTE} It crosses the Saar.")
NAMES = ("Marta Velk", "Ida Brandt", "Otto Renner", "Paul Sorin")
DRAFT = Draft("Who designed the Orlen bridge?", NAMES, 0, QUOTE)


def fourth(option):
    return {"options": (*NAMES[:3], option)}


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"options": NAMES[:3]}, "not four options"),
        (fourth(" "), "not four options"),
        ({"key": 4}, "no answer key"),
        (fourth("ida  brandt."), "options not distinct"),
        ({"options": ("1,000", "1000", "10", "100")}, "options not distinct"),
        (fourth("All of the above"), "all or none of the above"),
        (fourth("None of these."), "all or none of the above"),
        (fourth("Both A and B"), "all or none of the above"),
        (fourth("以上都不是"), "all or none of the above"),
        (fourth("Option D"), "placeholder options"),
        ({"evidence": ""}, "evidence not in passage"),
        ({"evidence": "The bridge was designed by Marta Velk."}, "evidence not in passage"),
        ({"key": 2}, "evidence contradicts key"),
        ({"stem": "Who?"}, "no question"),
        ({"stem": "According to the passage, who designed it?"}, "does not stand alone"),
        ({"stem": "Which designer is mentioned in the text?"}, "does not stand alone"),
        ({"stem": "Who does the author say designed the bridge?"}, "does not stand alone"),
        ({"stem": "Wer entwarf laut dem Text die Brücke?"}, "does not stand alone"),
        ({"stem": "Who designed Marta Velk's bridge?"}, "leaks its answer"),
        (
            {"options": ("The Orlen bridge", "x", "y", "z"), "stem": "What did Velk design?"},
            "leaks its answer",
        ),
    ],
)
def test_a_flawed_question_is_rejected_with_its_reason(change, reason):
    assert vet(replace(DRAFT, **change), PASSAGE) == reason


@pytest.mark.parametrize(
    "change",
    [
        {},
        {"stem": "Who designed the Orlen bridge, Marta Velk or Ida Brandt?"},
        {"stem": "Who designed a bridge after the passage of the Roads Act?"},
        {"stem": "According to the text of the Roads Act, who designed the bridge?"},
        {"options": ("C++", "C#", "Go", "Rust")},
        {"options": ("-1", "1", "1.5", "15")},
        fourth("All of These Years Ago"),
    ],
)
def test_a_sound_question_passes(change):
    assert vet(replace(DRAFT, **change), PASSAGE) is None


@pytest.mark.parametrize(
    ("change", "title", "repeats"),
    [
        ({}, "Orlen bridge", True),
        ({"options": NAMES[::-1], "key": 3}, "Orlen bridge", True),
        ({"stem": "The Orlen bridge was designed by whom?"}, "Orlen bridge", True),
        ({"stem": "Who designed the Orlen bridge?", **fourth("Eva Lind")}, "Saar", True),
        ({"stem": "Who opened the Orlen bridge?"}, "Orlen bridge", False),
        ({"stem": "Who designed the Tamar bridge?"}, "Tamar bridge", False),
    ],
)
def test_the_same_fact_in_nearly_the_same_words_is_a_repeat(change, title, repeats):
    seen = Seen()
    seen.add(DRAFT, "Orlen bridge")
    assert seen.holds(replace(DRAFT, **change), title) is repeats


def test_one_sentence_about_two_subjects_or_two_years_is_two_questions():
    draft = Draft("At the 2010 census the village was in ____ County.", NAMES, 0, QUOTE)
    seen = Seen()
    seen.add(draft, "Aldby")
    assert not seen.holds(draft, "Corby")
    assert not seen.holds(replace(draft, stem=draft.stem.replace("2010", "2020")), "Aldby")
