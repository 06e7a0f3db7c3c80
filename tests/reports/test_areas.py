import pytest

from sea_tui.analysis import atlas
from sea_tui.audit import decisions
from sea_tui.errors import BadInput
from tests.support.reported import add_question, awkward_run
from tests.support.runs import FINDING, KNOWN, OPTIONS, Script


def topics(result):
    """The topics of each area's findings."""
    return [{id.split("-")[0][:-1] for id in area["question_ids"]} for area in result["areas"]]


def test_findings_gather_by_topic_and_are_named_from_their_text(topical, sea_json):
    result = sea_json("areas", topical.run)
    assert topics(result) == [{"opera"}, {"volcano"}]
    opera, volcano = result["areas"]
    assert opera["name"].startswith("Opera") and volcano["name"].startswith("Volcano")
    assert "venice" not in str(opera["keywords"]).lower()  # every passage mentions it
    assert (opera["findings"], opera["passages"], opera["reach"]) == (16, 8, 7)
    assert (volcano["findings"], volcano["reach"]) == (8, 0)
    assert opera["error"]["rate"] == pytest.approx(2 / 3)
    assert opera["sources"][0]["id"] == "opera0"
    assert len({each["passage_id"] for each in opera["examples"]}) == 3
    assert (opera["examples"][0]["answer"], opera["examples"][0]["mistake"]) == ("Venice", "Naples")


def test_similar_passages_that_were_known_lower_an_areas_error_rate(topical, sea_json):
    for number in range(4):
        topical.passage(f"k{number}", *[KNOWN] * 6, text="The opera soprano sang an aria libretto.")
    opera = next(a for a in sea_json("areas", topical.run)["areas"] if "Opera" in a["name"])
    assert (opera["passages"], opera["error"]["count"], opera["findings"]) == (12, 48, 16)


def test_each_ranking_puts_its_own_winner_first(topical, sea_json):
    topical.passage("bees0", *[FINDING] * 3, title="Bee", text="Bees gather pollen for honey.")
    for number in range(3):
        topical.passage(f"volcano{'xyz'[number]}", *[FINDING, KNOWN] * 4, text="Volcano lava ash.")
    first = {
        rank: topics(sea_json("areas", topical.run, "--rank", rank))[0]
        for rank in ("size", "rate", "reach")
    }
    assert first == {"size": {"volcano"}, "rate": {"bees"}, "reach": {"opera"}}


def test_a_lone_finding_belongs_to_no_area_and_a_rejected_one_to_nothing(topical, sea_json):
    topical.passage("bees", FINDING, title="Bee", text="Bees gather pollen for honey in hives.")
    topical.record(decisions.review(topical.state, "ann", "reject", ["opera0-0"]))
    result = sea_json("areas", topical.run)
    assert (result["findings"], result["scattered"]) == (24, 1)
    assert "opera0-0" not in result["areas"][0]["question_ids"]


def test_without_the_embedder_shared_words_give_the_same_areas(topical, sea_json, monkeypatch):
    def offline(*_, **__):
        raise BadInput("cannot load the embedder")

    monkeypatch.setattr(atlas, "open_embedder", offline)
    assert topics(sea_json("areas", topical.run)) == [{"opera"}, {"volcano"}]


def test_text_without_spaces_is_grouped_and_named(tmp_path, sea_json):
    script = Script(tmp_path / "run")
    texts = {"v": "火山喷发时岩浆流出，火山灰覆盖大地", "o": "歌剧院上演歌剧，女高音演唱咏叹调"}
    for number, place in enumerate("甲乙丙丁"):
        for topic, text in texts.items():
            add_question(
                script, f"{topic}{number}", "何？", OPTIONS, FINDING, title=place, text=text
            )
    result = sea_json("areas", script.run)
    assert sorted(map(list, topics(result))) == [["o"], ["v"]]
    for area in result["areas"]:
        assert area["keywords"][0] in texts[area["question_ids"][0][0]]


def test_the_text_form_shows_the_figures_and_no_escape_sequence(topical, sea, tmp_path):
    printed = sea("areas", topical.run, "--limit", 1).out
    assert printed.startswith("No weak area is confirmed") and "24 findings" in printed
    assert "2 unconfirmed leads" in printed and "DAG reach 7" in printed
    assert "Volcano" not in printed
    script = awkward_run(tmp_path / "awkward")
    script.passage("x", FINDING, FINDING, title="Clear \x1b[2J screen")
    printed = sea("areas", script.run).out
    assert "Clear screen" in printed and "\x1b" not in printed


def test_a_run_without_findings_has_no_areas(tmp_path, sea, sea_json):
    script = Script(tmp_path / "run")
    assert "0 findings" in sea("areas", script.run).out
    script.passage("a", KNOWN)
    assert sea_json("areas", script.run)["areas"] == []
