import json

import pytest

from sea_tui.search.rivals.prompts import read_novelty, read_task, read_topics


@pytest.mark.parametrize(
    "reply",
    [
        '```json\n{"topics": ["Comets", "Baroque opera", "Comets"]}\n```',
        '{"topics": ["Comets", "Baroque opera", "Rail',
        "Here you are:\n1. Comets\n2. **Baroque opera**",
    ],
)
def test_topics_are_read_from_json_whole_or_cut_and_from_a_list(reply):
    assert read_topics(reply) == ["Comets", "Baroque opera"]


def test_a_task_needs_its_topic_fact_and_key():
    task = {"topic": "Tosca", "fact": "It opened in Rome.", "question": "Where did Tosca open?"}
    task |= {"answer": "Rome", "wrong": ["Milan", "Turin", "Naples"]}
    passage, draft = read_task(json.dumps(task))
    assert (passage.title, draft.options[draft.key], draft.evidence) == (
        "Tosca",
        "Rome",
        passage.text,
    )
    for missing in ("topic", "fact", "answer"):
        assert read_task(json.dumps(task | {missing: None})) is None


@pytest.mark.parametrize(
    ("reply", "new"),
    [
        ('{"new": true}', True),
        ("Yes.", True),
        ('{"new": false}', False),
        ("Hmm", False),
        ("", False),
    ],
)
def test_only_a_clear_yes_makes_a_task_new(reply, new):
    assert read_novelty(reply) is new
