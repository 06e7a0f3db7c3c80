"""Several passages or checks in one call, with evidence given by number."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sea_tui.audit.values import Draft, Passage
from sea_tui.questions.compact.checking import read_together, together_prompt
from sea_tui.questions.compact.citing import Numbered
from sea_tui.questions.compact.writing import Order, read_rows, rows_prompt
from sea_tui.questions.kinds import KINDS

DESIGNED = "The Orlen bridge was designed by Marta Velk in 1914."
REBUILT = "Otto Renner rebuilt its eastern tower after the flood of 1921."
DEEP = "Lake Sorin is 212 metres deep, and it froze over in 1914."
PASSAGES = [Passage("a", "Orlen bridge", f"{DESIGNED} {REBUILT}"), Passage("b", "Lake Sorin", DEEP)]
WHO = ["Who designed the Orlen bridge?", "Marta Velk", "Ida Brandt", "Otto Renner", "Paul Holm"]
WHEN = ["When was the Orlen bridge designed?", "1914", "1902", "1926", "1933"]
DEPTH = ["How deep is Lake Sorin?", "212 metres", "96 metres", "140 metres", "305 metres"]


def sound(reply, ask="choice"):
    """Each passage's questions that pass vetting, as answer and evidence."""
    text = reply if isinstance(reply, str) else json.dumps({"rows": reply})
    return [
        [(draft.answer, draft.evidence) for draft in drafts if not KINDS[ask].vet(draft, passage)]
        for passage, drafts in zip(PASSAGES, read_rows(text, PASSAGES, ask), strict=True)
    ]


def named(evidence, row):
    return {"evidence": evidence, "question": row[0], "answer": row[1], "wrong": row[2:]}


def test_sentence_numbers_run_on_from_one_passage_to_the_next():
    user = rows_prompt([Order(PASSAGES[0], 2), Order(PASSAGES[1], 1, 1)], "open").user
    assert f"[1] {DESIGNED}\n[2] {REBUILT}\n</passage>\nWrite 2 questions.\n" in user
    assert user.endswith(f"[3] {DEEP}\n</passage>\nWrite 1 question and 1 unanswerable.")


@given(st.lists(st.sampled_from([DESIGNED, "Ok.", "\n", " ", "- `uv add`", "東京です。", "\r\n"])))
def test_numbering_loses_no_text(parts):
    text = "".join(parts)
    shown = Numbered([Passage("", "", text)]).shown(0).text
    assert "".join(word for word in shown.split() if word[0] != "[") == "".join(text.split())


@pytest.mark.parametrize(
    "reply",
    [
        [["3", *DEPTH], ["1", *WHO]],
        [[1, *WHO], ["[3]", *DEPTH], [1, *WHO]],
        [["Sentence 1", *WHO], [DEEP, *DEPTH]],
        [["1", *WHO[:2], WHO[2:]], ["3", *DEPTH, []]],
        [named(1, WHO), named("3", DEPTH)],
        [named(DEEP, DEPTH), named(DESIGNED, WHO)],
        f"Here:\n```json\n{json.dumps([['1', *WHO], ['3', *DEPTH]], indent=2)}\n```",
        f"<think>{json.dumps(['1', *WHEN])}</think>{json.dumps([['1', *WHO], ['3', *DEPTH]])}",
    ],
)
def test_a_number_or_a_quote_gives_each_question_its_passage_and_evidence(reply):
    assert sound(reply) == [[("Marta Velk", DESIGNED)], [("212 metres", DEEP)]]


@pytest.mark.parametrize(
    "row",
    [
        ["2", *WHO],
        ["3", *WHEN],  # the same year, in another passage
        ["4", *WHO],
        ["0", *WHO],
        ["1-3", *WHO],
        ["9" * 5000, *WHO],
        ["Marta Velk drew the plans.", *WHO],
        ["1", WHO[0], *WHO[:0:-1]],
        ["1", DEPTH[0], *DEPTH[:0:-1]],
        ["3", DEPTH[0], *DEPTH[:0:-1]],
        ["1", *WHO[:-1]],
        WHO,
    ],
)
def test_a_citation_that_does_not_bear_out_the_key_gives_no_question(row):
    assert sound([row]) == [[], []]


def test_an_answer_may_be_inflected_otherwise_than_in_its_sentence():
    passage = Passage("", "Мост", "Мост построили в Москве после большого наводнения.")
    row = ["1", "Какой город получил мост?", "Москва", "Тула", "Омск", "Пермь"]
    ((draft,),) = read_rows(json.dumps([row]), [passage], "choice")
    assert draft.evidence == passage.text


def test_a_reply_cut_anywhere_keeps_its_finished_rows_and_no_other():
    reply = json.dumps({"rows": [["1", *WHO], ["1", *WHEN]]})
    for end in range(len(reply)):
        kept = [answer for answer, _ in sound(reply[:end])[0]]
        assert kept == ["Marta Velk", "1914"][: reply[:end].count("]")]


def test_an_open_row_may_have_aliases_or_no_answer():
    reply = json.dumps([["1", *WHO, "Velk"], ["3", "Who owns the Lake Sorin ferry?"]])
    (answerable,), (invented,) = read_rows(reply, PASSAGES, "open")
    assert (answerable.ask, answerable.answer, answerable.aliases) == ("open", WHO[1], ("Velk",))
    assert invented == Draft("Who owns the Lake Sorin ferry?", (), 0, "", ask="open")


def cases(key=0):
    drafts = (Draft(row[0], tuple(row[1:]), key, DESIGNED * key) for row in (WHO, WHEN))
    return [KINDS["choice"].check(PASSAGES[0], draft, 0, draft.stem) for draft in drafts]


def test_checks_that_share_a_call_show_neither_keys_nor_evidence():
    assert together_prompt(PASSAGES[0], cases(0)) == together_prompt(PASSAGES[0], cases(2))


@pytest.mark.parametrize(
    ("reply", "letters"),
    [
        ("1. B\n2. E", "BE"),
        ("1) B, 2) C", "BC"),
        ('{"1": "B", "2": "C"}', "BC"),
        ("Sure.\n**Question 1:** B\n**Question 2:** C", "BC"),
        ("1. B\n2. No idea", "B?"),
        ("1. A or B\n2. C", "EC"),
        ("1. B", "??"),
        ("B\nC", "??"),
        ("1. B\n2. C\n1. A", "??"),
    ],
)
def test_a_shared_check_is_read_only_as_far_as_it_is_clear(reply, letters):
    alone = [case.read(letter).pick for case, letter in zip(cases(), letters, strict=True)]
    assert read_together(reply, cases()) == alone
