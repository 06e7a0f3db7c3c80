import json

import pytest

from sea_tui.bench.planted.topics import Catalogue
from sea_tui.cli.main import main
from sea_tui.knowledge.base import KnowledgeBase
from tests.support.bases import invented_documents, make_base


@pytest.fixture(scope="module")
def kb(tmp_path_factory):
    return make_base(tmp_path_factory.mktemp("planted") / "kb", invented_documents(240))


def planted(kb, capsys, *flags):
    status = main(["bench", "planted", "--kb", str(kb), "--seeds", "2", "--calls", "900", *flags])
    return status, capsys.readouterr()


def test_a_planted_category_is_found_and_nothing_else(kb, capsys):
    flags = ("--by", "category", "--topics", "1", "--weak-rate", "0.75", "--json")
    (world,) = json.loads(planted(kb, capsys, *flags)[1].out)
    assert (world["planted"], world["found"], world["areas"], world["false"]) == (1, 1, 1, 0)
    assert all(run["curve"][0]["found"] == 0 for run in world["runs"])


def test_worlds_with_no_topic_are_tabled_and_plotted(kb, capsys):
    text = planted(kb, capsys, "--topics", "0", "--base-rate", "0.1", "0.5")[1].out
    assert "none, base 10%" in text and "none, base 50%" in text and "false areas" in text
    assert text.count("0 of 2") == 2


def test_no_word_is_used_both_for_tuning_and_for_reporting(kb):
    with KnowledgeBase.open(kb) as base:
        tuning, reporting = (
            {each.name for each in Catalogue(base).fitting("mention", (5, 120), half)}
            for half in ("tuning", "reporting")
        )
    assert tuning and reporting and not tuning & reporting


def test_a_base_without_such_topics_is_refused(kb, capsys):
    status, output = planted(kb, capsys, "--by", "category", "--size", "1", "2")
    assert status == 2 and "no category with 1 to 2 documents" in output.err
