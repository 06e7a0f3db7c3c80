import gzip
import json

import pytest

from sea_tui.questions.open.grading import grade


@pytest.mark.parametrize(
    ("reply", "answer", "distractors", "verdict"),
    [
        ("It was **Marta Velk**.", "Marta Velk", ["Ida Brandt"], "right"),
        ("Velk", "Marta Velk", [], "right"),
        ("Dave Gahan", "David Gahan", [], "right"),
        ("Robert F. Kennedy", "John F. Kennedy", [], "wrong"),
        ("zurich", "Zürich", [], "right"),
        ("Austria", "Australia", [], "wrong"),
        ("NASA", "National Aeronautics and Space Administration", [], "right"),
        ("Oxford University", "Cambridge University", [], "wrong"),
        ("South Atlantic Ocean", "North Atlantic Ocean", [], "wrong"),
        ("Henry VII", "Henry VIII", [], "wrong"),
        ("orographic lifting", "Orographic lift", [], "right"),
        ("twenty-one", "21", [], "right"),
        ("1000", "1,000", [], "right"),
        ("15", "1.5", [], "wrong"),
        ("23rd Sept 1991", "September 23, 1991", [], "right"),
        ("July 23, 1991", "June 23, 1991", [], "wrong"),
        ("From 1632 to 1653.", "1632–53", [], "right"),
        ("It is not Lyon but Paris.", "Lyon", ["Paris"], "wrong"),
        ("Lyon, not Paris.", "Lyon", ["Paris"], "right"),
        ("Lyon or Paris", "Lyon", ["Paris"], None),
        ("New York", "York", ["New York"], "wrong"),
        ("New York", "New York", ["York"], "right"),
        ("是北京。", "北京", ["南京"], "right"),
        ("南京", "北京", ["南京"], "wrong"),
        ("<think>Lyon?</think>Paris", "Lyon", [], "wrong"),
        ("<think>Lyon", "Lyon", [], None),
        ("I don't know.", "Lyon", [], "declined"),
        ("", "Lyon", [], None),
    ],
)
def test_a_free_answer_is_graded_by_what_it_says(reply, answer, distractors, verdict):
    assert grade("Which is it?", answer, reply, wrong=distractors) == verdict


def test_repeating_the_questions_words_earns_nothing():
    assert (
        grade("What crosses the Orlen river?", "Orlen river ferry", "The Orlen river bridge")
        == "wrong"
    )


def test_the_grader_agrees_with_people_nine_times_in_ten(shared):
    with gzip.open(shared / "replies" / "free-response.jsonl.gz", "rt", encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    agreed = sum(
        (grade(row["question"], row["answer"].split("/"), row["reply"]) == "right")
        == row["correct"]
        for row in rows
    )
    assert agreed >= 0.9 * len(rows)
