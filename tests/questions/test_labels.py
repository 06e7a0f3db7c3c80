from collections import Counter, defaultdict

import numpy as np
import pytest

from sea_tui.audit.values import Draft, Passage, Picture
from sea_tui.questions.kinds import kind_for
from sea_tui.questions.pictures.labels import LabelWriter
from sea_tui.questions.pictures.rivals import Rivals


def writer(names, looks=None, meanings=None, categories=None):
    looks = np.eye(len(names), dtype=np.float32) if looks is None else np.float32(looks)
    meanings = looks if meanings is None else np.float32(meanings)
    paths = [[(categories or {}).get(name, "")] for name in names]
    made = LabelWriter(Rivals(names, paths, [10] * len(names), looks, meanings))

    def write(name, seed=0, vector=None):
        vector = looks[names.index(name)] if vector is None else np.float32(vector)
        return made.write(Passage("", name, f"Label: {name}", label=name), vector, str(seed))

    return write


def offered(write, name, **more):
    return {option for seed in range(40) for option in write(name, seed, **more).wrong}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Sour cream", "Ecological sour cream"),
        ("Melon", "Watermelon"),
        ("Tomatoes", "tomato"),
        ("Pine-nut", "Pinenuts"),
        ("Apple", "Granny Smith"),
    ],
)
def test_a_label_is_never_offered_with_its_own_spelling_or_parent(one, other):
    write = writer(
        [one, other, "Leek", "Plum", "Kiwi"], categories={"Granny Smith": "Fruit/Apples"}
    )
    assert offered(write, one) == offered(write, other) == {"Leek", "Plum", "Kiwi"}


def test_a_name_that_fits_another_labels_pictures_is_not_offered_for_them():
    meanings = np.eye(5)
    meanings[0, 1] = 1
    write = writer(["Dog", "Poodle", "Leek", "Plum", "Kiwi"], meanings=meanings)
    assert offered(write, "Poodle") == {"Leek", "Plum", "Kiwi"}


def test_a_label_that_the_picture_resembles_more_than_its_own_is_not_offered():
    write = writer(["Lime", "Lemon", "Leek", "Plum", "Kiwi"])
    assert "Lemon" in offered(write, "Lime")
    assert "Lemon" not in offered(write, "Lime", vector=[0.6, 0.8, 0, 0, 0])


def test_two_labels_give_two_options_and_one_gives_no_question():
    assert sorted(writer(["Cat", "Dog"])("Cat").options) == ["Cat", "Dog"]
    assert writer(["Cat", "Cats"])("Cat") is None


def test_options_are_alike_and_do_not_tell_which_is_the_key():
    names = [f"kind{number:02}" for number in range(48)]
    looks = np.hstack([np.eye(48), np.repeat(np.eye(4), 12, axis=0)]) / 2**0.5
    write = writer(names, looks)
    drafts = [write(name, f"{name}{seed}") for name in names for seed in range(200)]
    keys = defaultdict(Counter)
    for draft in drafts:
        keys[frozenset(draft.options)][draft.answer] += 1
    assert sum(max(each.values()) for each in keys.values()) / len(drafts) < 0.36
    kin = [int(d.answer[4:]) // 12 == int(each[4:]) // 12 for d in drafts for each in d.wrong]
    assert np.mean(kin) > 0.6


@pytest.mark.parametrize(
    ("stem", "flaw"),
    [
        ("Which landform is shown here?", None),
        ("Which landform of Mars is in this picture?", "names what is pictured"),
        ("Which landform does the caption give?", "does not stand alone"),
    ],
)
def test_a_written_question_must_leave_the_subject_to_the_picture(stem, flaw):
    passage = Passage("p", "Mars", "A long canyon.", picture=Picture("0" * 24, 9, 9))
    draft = Draft(stem, ("canyon", "volcano", "ice cap", "crater"), 0, "long canyon")
    assert kind_for("choice", passage).vet(draft, passage) == flaw
