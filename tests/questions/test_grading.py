import gzip
import json

import pytest

from sea_tui.questions.open.grading import grade


@pytest.mark.parametrize(
    ("reply", "answer", "distractors", "verdict"),
    [
        ("It was **Marta Velk**.", "Marta Velk", ["Ida Brandt"], True),
        ("Velk", "Marta Velk", [], True),
        ("Dave Gahan", "David Gahan", [], True),
        ("Robert F. Kennedy", "John F. Kennedy", [], False),
        ("zurich", "Zürich", [], True),
        ("Austria", "Australia", [], False),
        ("NASA", "National Aeronautics and Space Administration", [], True),
        ("Oxford University", "Cambridge University", [], False),
        ("South Atlantic Ocean", "North Atlantic Ocean", [], False),
        ("Henry VII", "Henry VIII", [], False),
        ("orographic lifting", "Orographic lift", [], True),
        ("twenty-one", "21", [], True),
        ("1000", "1,000", [], True),
        ("15", "1.5", [], False),
        ("23rd Sept 1991", "September 23, 1991", [], True),
        ("July 23, 1991", "June 23, 1991", [], False),
        ("From 1632 to 1653.", "1632–53", [], True),
        ("It is not Lyon but Paris.", "Lyon", ["Paris"], False),
        ("Lyon, not Paris.", "Lyon", ["Paris"], True),
        ("Lyon or Paris", "Lyon", ["Paris"], None),
        ("New York", "York", ["New York"], False),
        ("New York", "New York", ["York"], True),
        ("是北京。", "北京", ["南京"], True),
        ("南京", "北京", ["南京"], False),
        ("<think>Lyon?</think>Paris", "Lyon", [], False),
        ("<think>Lyon", "Lyon", [], None),
        ("I don't know.", "Lyon", [], None),
        ("", "Lyon", [], None),
    ],
)
def test_a_free_answer_is_graded_by_what_it_says(reply, answer, distractors, verdict):
    assert grade(reply, answer, "Which is it?", distractors) is verdict


def test_repeating_the_questions_words_earns_nothing():
    assert (
        grade("The Orlen river bridge", "Orlen river ferry", "What crosses the Orlen river?", [])
        is False
    )


def test_the_grader_agrees_with_people_nine_times_in_ten(shared):
    with gzip.open(shared / "replies" / "free-response.jsonl.gz", "rt", encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    agreed = sum(
        any(grade(row["reply"], each, row["question"], ()) for each in row["answer"].split("/"))
        == row["correct"]
        for row in rows
    )
    assert agreed >= 0.9 * len(rows)
