import random

import pytest

from sea_tui.analysis.pages import find_pages, headline
from sea_tui.audit import events, listing
from sea_tui.audit.fold import begin, fold
from sea_tui.audit.values import Draft, Passage
from sea_tui.engine.preflight import resolve

GRADES = {"r": "right", "w": "wrong", "d": "declined", "u": None}


def state_of(asked, silent=(), listed=True):
    """`asked` gives each origin its passages, each a string of first verdicts."""
    pages = [listing.Page(origin, origin, "T", 9) for origin in (*asked, *silent)]
    happened = [events.Scoped("", len(pages), 9, listing.pack(pages) if listed else b"")]
    for origin, passages in asked.items():
        for number, verdicts in enumerate(passages):
            passage = Passage(f"{origin}{number}", "T", "text", origin, origin=f"{origin}#part")
            draft = Draft("Why?", ("So",), 0, "text", ask="open")
            ids = [f"{passage.id}-{n}" for n in range(len(verdicts))]
            happened += [
                events.BatchPlanned(1, (events.Pick(passage, "random"),)),
                events.QuestionsWritten(passage.id, tuple(events.Written(id, draft) for id in ids)),
                *(
                    events.Asked(id, events.Asking(0, (), "…", grade=GRADES[verdict]))
                    for id, verdict in zip(ids, verdicts, strict=True)
                ),
            ]
    state = begin((1, 0.0, events.RunStarted("id", resolve({"questions": {"ask": "open"}}))))
    fold(state, ((seq, 0.0, event) for seq, event in enumerate(happened, 2)))
    return state


def named(asked):
    return [each["folder"] for each in find_pages(state_of(asked)).folders if each["stands_out"]]


def test_pages_rank_by_what_went_wrong_allowing_for_small_counts():
    asked = {"one.md": ["w"], "many.md": ["wwd", "wdr", "wwu"], "fine.md": ["rr"], "bare.md": [""]}
    found = find_pages(state_of(asked, ["unseen.md"]))
    assert [row["origin"] for row in found.rows] == [
        *("many.md", "one.md", "fine.md", "bare.md", "unseen.md")
    ]
    counts = [found.rows[0][name] for name in ("passages", "asked", "right", "wrong", "declined")]
    assert counts == [9, 9, 1, 5, 2]
    assert "2 of 5 pages were never asked" in headline(found)[-1]


@pytest.mark.parametrize("broken", ["guides/", "guides/ci/"])
def test_the_folder_that_explains_the_trouble_is_named_and_not_its_kin(broken):
    origins = [f"{f}{n}.md" for f in ("guides/", "guides/ci/", "pip/", "api/") for n in range(4)]
    assert named(
        {o: ["ddd", "dd"] if o.startswith(broken) else ["rrr", "rrw"] for o in origins}
    ) == [broken]


def test_a_folder_is_not_blamed_for_one_page():
    asked = {f"{folder}/{n}.md": ["rrr"] * 2 for folder in "abc" for n in range(4)}
    assert named(asked | {"a/0.md": ["www"] * 30}) == []


def test_no_folder_is_named_where_all_are_alike():
    def world(chance):
        def passage():
            hard = chance.betavariate(1, 2)
            return "".join("w" if chance.random() < hard else "r" for _ in range(3))

        return {f"f{n % 8}/{n}.md": [passage(), passage()] for n in range(32)}

    assert sum(bool(named(world(random.Random(seed)))) for seed in range(40)) <= 2


def test_a_scope_too_wide_to_list_gives_the_pages_tried_and_says_so():
    found = find_pages(state_of({"a.md": ["w", "r"]}, ["b.md"], listed=False))
    assert [(row["origin"], row["passages"]) for row in found.rows] == [("a.md", 2)]
    assert "at most 2,000,000" in found.note


def test_the_folders_of_a_web_address_begin_at_its_host():
    assert listing.folders_of("https://x.org/docs/a/") == ["https://x.org/", "https://x.org/docs/"]


def test_a_run_that_kept_no_list_and_has_lost_its_base_says_so(script, tmp_path):
    made = script()
    made.record(events.EngineReady(str(tmp_path / "gone"), 9))
    made.passage("p", "www", "r")
    found = find_pages(made.state)
    assert [(row["title"], row["wrong"], row["right"]) for row in found.rows] == [("Title p", 1, 1)]
    assert "kept no list" in found.note
