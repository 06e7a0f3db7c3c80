from collections import Counter

import pytest

from sea_tui import grade
from sea_tui.audit.values import Passage
from sea_tui.questions.cloze import write_cloze, write_unanswerable

SIMILAR = [
    Passage("1", "Flags", "Use `--offline`, `--quiet`, `--dry-run` or `--all-groups` as needed."),
    Passage("2", "Commands", "Run `tool add`, `tool remove`, `tool build` or `tool cache dir`."),
]


def questions(text, headings=(), **kwargs):
    return write_cloze(Passage("p", "Guide", text, headings=headings), SIMILAR, 5, "s", **kwargs)


@pytest.mark.parametrize(
    ("text", "kind", "stem", "answer"),
    [
        ("To skip checking the lock file, use the `--frozen` option:",
         "flag", "Which flag do you use to skip checking the lock file?", "--frozen"),
        ("To skip checking the lock file, use the --frozen option.",
         "flag", "Which flag do you use to skip checking the lock file?", "--frozen"),
        ("Use `TOOL_HOME` to move the data folder.",
         "variable", "Which environment variable do you use to move the data folder?", "TOOL_HOME"),
        ("To show an installed package, e.g., `numpy`:\n\n```console\n$ tool pkg show numpy\n```",
         "command", "Which command do you use to show an installed package?", "tool pkg show"),
        ("To copy files into place:\n\ntool.toml:\n\n```toml\n[tool]\nlink-mode = 1\n```",
         "setting", "Which setting do you use to copy files into place?", "link-mode"),
        ("`retries`\n\nDefault: 2", "default", "What is the default of `retries`?", "2"),
        ("`tool venv`: Create a new environment.",
         "command", "`____`: Create a new environment. (Which command?)", "tool venv"),
        ("An upload to the Guide server is limited to 250 MB in size.",
         "number", "An upload to the Guide server is limited to ____ MB in size.", "250"),
    ],
)  # fmt: skip
def test_a_manual_is_asked_what_its_users_ask(text, kind, stem, answer):
    (draft,) = questions(text, open=True)
    assert (draft.kind, draft.stem, draft.answer, draft.ask) == (kind, stem, answer, "open")
    assert draft.evidence in text
    assert grade(stem, answer, f"It is `{answer}`.") == "right"


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("The number of Guide workers defaults to 12.", "12"),
        ("The default port of the Guide server is 8080.", "8080"),
        ("A Guide workspace can hold at most 40 projects.", "40"),
        ("A Guide upload may be up to 250 MB in size.", "250"),
        ("Guide access tokens expire after 2 weeks.", "2"),
        ("By default, project environments are created in `.venv` in the root.", ".venv"),
        ("By default, the download policy for interpreters is set to `automatic`.", "automatic"),
    ],
)
def test_a_manual_is_asked_its_limits_and_defaults(text, answer):
    assert [draft.answer for draft in questions(text, open=True)] == [answer]


def test_a_choice_has_its_heading_and_other_real_flags():
    (draft,) = questions("To skip checking the lock file, use `--frozen`.", ("Guide", "Locking"))
    assert draft.stem == "Locking — To skip checking the lock file, use `____`."
    assert len(draft.wrong) == 3
    assert all(f"`{flag}`" in SIMILAR[0].text for flag in draft.wrong)


@pytest.mark.parametrize(
    "text",
    [
        "See the Docker Integration Guide to learn more about the cache in an image.",
        "In the example above, use `--frozen` to skip checking the lock file.",
        "This can be turned off for all packages with the `--frozen` option.",
        "To skip checking the lock file, use `--frozen` or `--locked`.",
        "To skip checking the lock file, use `--frozen`, which sets `TOOL_FROZEN` too.",
        "DEPRECATED: Please use `--frozen` instead.",
        "To define optional dependencies:\n\n```toml\n[extras]\ncli = []\n```",
        "The --dev, --group, or --optional flags can be used to add packages to another field.",
        "Configuration\n\nDefault: false",
        "By default, it is set to `automatic`, which allows downloads during installs.",
    ],
)
def test_links_loose_ends_and_second_answers_are_not_asked(text):
    assert questions(text) == questions(text, open=True) == []


def test_one_question_is_not_always_the_date():
    text = "The Orlen bridge carried 400 carts in 1914."
    passage = Passage("p", "Orlen bridge", text)
    kinds = Counter(write_cloze(passage, [], 1, str(seed))[0].kind for seed in range(60))
    assert min(kinds["date"], kinds["number"]) > 18


def test_an_open_question_needs_no_distractors():
    passage = Passage("p", "Orlen bridge", "The Orlen bridge was designed by Henry Velk.")
    assert write_cloze(passage, [], 5, "s") == []
    assert [d.options for d in write_cloze(passage, [], 5, "s", open=True)] == [("Henry Velk",)]


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Pass `--no-cache` or `--index-url` to it.", "invented flag"),
        ("It is the work of Brandauer and of Solimena in the town.", "invented name"),
    ],
)
def test_an_unanswerable_question_names_what_is_nowhere(text, kind):
    drafts = write_unanswerable(Passage("p", "Guide", text), [], "s")
    assert {draft.kind for draft in drafts} == {kind}
    for draft in drafts:
        assert not draft.answerable
        assert draft.evidence in draft.stem
        assert draft.evidence not in text
