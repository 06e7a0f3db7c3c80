import gzip
import json
from collections import Counter
from itertools import islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sea_tui.audit.values import Passage
from sea_tui.knowledge.documents import Document
from sea_tui.knowledge.indexing.passages import split
from sea_tui.questions.cloze import write_cloze
from sea_tui.questions.validity import vet
from sea_tui.questions.words import BLANK

SIMILAR = [
    Passage(
        "1", "Aldby mill", "The mill was built by Thomas Renner in 1902 beside the Wend River."
    ),
    Passage(
        "2", "Corby tower", "The tower was built by Peter Sorin in 1921 beside the Ashe River."
    ),
    Passage(
        "3", "Denby lock", "The lock was built by Walter Brandt in 1931 beside the Lorn River."
    ),
    Passage("4", "Elby hall", "The hall was built by Clara Lind in 1890 for the sake of the town."),
]
BRIDGE = "The Orlen bridge was designed by Henry Velk in 1914 to cross the Saar River."


def questions(text, title="Orlen bridge", similar=SIMILAR, seed="s", count=10):
    return write_cloze(Passage("p", title, text), similar, count, seed)


def by_answer(*args, **kwargs):
    return {draft.options[draft.key]: draft for draft in questions(*args, **kwargs)}


def test_distractors_are_of_the_keys_kind_and_from_similar_passages():
    draft = by_answer(BRIDGE)["Henry Velk"]
    assert set(draft.options) == {"Henry Velk", "Thomas Renner", "Peter Sorin", "Walter Brandt"}
    assert (draft.kind, draft.stem) == ("name", BRIDGE.replace("Henry Velk", BLANK))
    river = by_answer("The Orlen bridge was built to cross the Saar River.")["Saar River"]
    assert all(option.endswith(" River") for option in river.options)


def test_the_same_seed_gives_the_same_questions():
    assert questions(BRIDGE) == questions(BRIDGE)
    assert questions(BRIDGE) != questions(BRIDGE, seed="other")
    assert len(questions(BRIDGE, count=1)) == 1


@pytest.mark.parametrize(
    "text",
    [
        "He moved to the coast of France in 1914.",
        "This was finished by Henry Velk in 1914.",
        "The battle was lost by Henry Velk in 1914.",
        "The Orlen bridge was painted by Henry Velk the following year.",
        "The Orlen bridge was painted by Henry Velk, Hugo Marsh and Oscar Dunn.",
        "The Orlen bridge drew painters such as Henry Velk.",
        "The Orlen bridge was not designed by Henry Velk.",
        "Copies of the Orlen bridge are found in France.",
        "The Orlen bridge was finished by 1914.",
        "The Orlen bridge carried more than 400 carts.",
        "The Orlen bridge carried 400 to 500 carts.",
        "The Orlen bridge is 10 km (6 mi) from the sea.",
        "The Orlen bridge is about long, and was built in 1914.",
    ],
)
def test_a_sentence_without_one_clear_answer_is_not_asked(text):
    assert questions(text) == []


def test_a_word_of_the_title_is_never_the_answer():
    assert list(by_answer("Henry Velk was born there in 1914.", "Henry Velk")) == ["1914"]


def test_a_pronoun_may_stand_for_the_title():
    text = "Henry Velk was an engineer.\n\nHe moved to the coast in 1914."
    assert by_answer(text, "Henry Velk")["1914"].stem == "He moved to the coast in ____."


def test_a_pronoun_for_someone_else_brings_its_sentence_along():
    text = "Hugo Marsh taught Velk to draw plans. He died in 1914 of a fever."
    assert by_answer(text, "Henry Velk")["1914"].stem.startswith("Hugo Marsh taught")


def test_a_leading_however_is_left_out():
    draft = by_answer("However, the Orlen bridge was closed in 1914.")["1914"]
    assert draft.stem == "the Orlen bridge was closed in ____."


def test_what_the_passage_or_its_neighbours_support_is_no_distractor():
    beside = Passage("5", "Fenby", "Hugo Marsh is known to have worked on the Orlen bridge.")
    spare = Passage("6", "Garby", "The dam was built by Oscar Dunn for the sake of the town.")
    for seed in "abcde":
        text = f"{BRIDGE} Thomas Renner helped."
        draft = by_answer(text, similar=[beside, *SIMILAR, spare], seed=seed)["Henry Velk"]
        assert not {"Hugo Marsh", "Thomas Renner"} & set(draft.options)


def test_an_approximate_number_gets_distant_distractors():
    for seed in "abcde":
        draft = by_answer("The Orlen bridge carries about 400 carts a day.", seed=seed)["400"]
        assert sum(225 < int(option) < 720 for option in draft.options) == 1


def test_a_rules_threshold_is_asked_although_it_is_a_bound():
    assert "30" in by_answer("Claims must be sent in writing within 30 days.", "Claims")


def test_the_article_before_a_blank_suits_every_option():
    draft = by_answer("Henry Velk was an Austrian engineer of bridges.", "Henry Velk")["Austrian"]
    assert all(option[0] in "AEIO" for option in draft.options)


def test_the_keys_place_among_sorted_years_gives_nothing_away():
    drafts = [by_answer(BRIDGE, similar=[], seed=str(seed))["1914"] for seed in range(200)]
    assert min(Counter(sorted(d.options).index("1914") for d in drafts).values()) > 30
    assert min(Counter(draft.key for draft in drafts).values()) > 30


def test_a_manuals_entries_are_asked_unless_two_say_the_same():
    text = (
        "Tape.rewind: Move back to the first record.\n\nTape.erase: Remove every stored byte.\n\n"
        "Tape.eject: Release the cassette from its drive.\n\n"
        "Tape.size: Return the length in metres.\n\nTape.span: Return the length in metres."
    )
    assert set(by_answer(text, "Python Tape", [])) == {"rewind", "erase", "eject"}


@pytest.mark.parametrize(
    ("title", "text", "answer"),
    [
        ("Orlen", "Die Brücke von Orlen wurde am 2. März 1914 feierlich eröffnet.", "1914"),
        ("Orlen", "La ville d'Orlen compte 12 250 habitants selon le recensement.", "12 250"),
        ("Орлен", "Мост через реку построили в Орлене в 1914 году.", "1914"),
        ("奥伦桥", "奥伦桥于1914年建成，横跨萨尔河。", "1914"),
        ("أورلن", "افتتح جسر أورلن في عام ١٩١٤ بحفل كبير.", "١٩١٤"),
    ],
)
def test_other_languages_get_questions_in_their_own_format(title, text, answer):
    draft = by_answer(text, title, [])[answer]
    assert draft.stem == text.replace(answer, BLANK)
    assert {(option.isascii(), " " in option) for option in draft.options} == {
        (answer.isascii(), " " in answer)
    }


pieces = st.sampled_from(
    [*BRIDGE.split(), "0", "0.0", "1,000", "007", "٣", "²", "99%", "1st", "May 1914", "(", ")",
     '"', ".", "\n\n", "two", "a:", "He", "of", "ß", "İ", "年", "century", "BC", "out of 0", "is"]
)  # fmt: skip


@given(st.text(max_size=8), st.lists(pieces | st.text(max_size=3), max_size=40).map(" ".join))
def test_any_text_gives_only_valid_verbatim_questions(title, text):
    passage = Passage("p", f"Orlen {title}", f"The Orlen bridge is {text}.")
    for draft in write_cloze(passage, SIMILAR, 5, "s"):
        assert vet(draft, passage) is None
        assert draft.stem.replace(BLANK, draft.options[draft.key]) == draft.evidence


@pytest.mark.parametrize("corpus", ["wikipedia", "pubmed"])
def test_most_real_passages_give_questions(shared, corpus):
    with gzip.open(shared / "corpora" / f"{corpus}.jsonl.gz", "rt", encoding="utf-8") as lines:
        rows = [json.loads(line) for line in islice(lines, 60)]
    passages = [split(Document(row["title"], row["text"])).passages[0] for row in rows]
    counts = [len(write_cloze(passage, passages[:16], 5, "s")) for passage in passages]
    assert counts.count(0) < 0.3 * len(counts)
    assert sum(counts) > 1.7 * len(counts)
