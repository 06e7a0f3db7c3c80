import json
import shutil

import pytest

import sea_tui
from sea_tui.errors import BadInput
from tests.support.collections import COLOURS, Seer, collection, embed_by_colour
from tests.support.endpoint import Endpoint
from tests.support.faults import error

CAPTIONED = {
    "label": None,
    "title": lambda colour: f"Secret {colour}",
    "text": lambda colour: f"A secret square that is mostly {colour} with patches.",
}


@pytest.fixture(autouse=True)
def _embedder(monkeypatch):
    embed_by_colour(monkeypatch)


@pytest.fixture
def server():
    with Endpoint(Seer(weak=["red"]), price_in=0, price_out=0) as server:
        yield server


@pytest.fixture
def audit(tmp_path, server):
    def audit(*roles, budget="400calls", **flags):
        config = {role: server.table() for role in ("testee", *roles)}
        return sea_tui.run_audit(
            kb=tmp_path / "c", config=config, budget=budget, progress=False, **flags
        )

    return audit


def findings(run):
    return [each for each in run.questions() if each["status"] == "finding"]


@pytest.mark.parametrize("strategy", ["adaptive", "paper", "survey"])
def test_labels_alone_find_what_the_testee_cannot_recognise(tmp_path, server, audit, strategy):
    collection(tmp_path / "c", title=lambda colour: "Secret")
    run = audit(strategy=strategy)
    assert [each["answer"] for each in findings(run)] == ["red thing"] * 3
    assert not any("secret" in each.user.lower() for each in server.requests)


def test_a_survey_confirms_a_weak_category_by_its_name(tmp_path, server, audit):
    warm = server.script.weak = ("red", "orange")
    collection(tmp_path / "c", 16, category=lambda c: "Warm" if c in warm else f"Cool/{c}")
    confirmed = [each["name"] for each in audit().areas() if each["confirmed"]]
    assert confirmed
    assert set(confirmed) <= {"Warm", "red thing", "orange thing"}


def test_a_sample_is_asked_again_without_its_picture_and_counts_for_nothing(
    tmp_path, server, audit
):
    server.script.weak = ()
    collection(tmp_path / "c", 10)
    status = audit().status()
    sent = [(each.user, each.picture) for each in server.requests]
    blind = [text for text, picture in sent if picture is None]
    assert set(blind) <= {text for text, picture in sent if picture}
    check = status["picture_check"]
    assert check["right_without_picture"]["count"] == len(blind) >= 20
    assert check["right_without_picture"]["rate"] < 0.5 < check["right_with_picture"]["rate"] == 1
    assert (status["findings"], status["control_error"]["rate"]) == (0, 0)
    assert status["testee_calls"] == len(sent)
    assert not any("picture" in each for each in status["warnings"])


def test_a_testee_that_ignores_the_picture_is_pointed_out(tmp_path, server, audit):
    server.script = lambda request: "A"
    collection(tmp_path / "c", 10)
    assert any("the picture hardly matters" in each for each in audit().status()["warnings"])


@pytest.mark.parametrize("ask", ["choice", "open"])
def test_the_generator_and_the_checker_see_picture_and_caption(tmp_path, server, audit, ask):
    collection(tmp_path / "c", 2, **CAPTIONED)
    run = audit("generator", strategy="adaptive", ask=ask)
    assert [each["answer"] for each in findings(run)] == ["red"] * 2
    for request in server.requests:
        text, picture = request.user, request.picture
        if request.purpose in ("write", "check"):
            assert picture
            assert "A secret square" in text
        elif not request.system or request.purpose == "rephrase":
            assert "secret" not in text.lower()
    assert server.sent("check")


@pytest.mark.parametrize("role", ["testee", "checker"])
@pytest.mark.parametrize("words", ["This model does not support images.", "Bad request"])
def test_an_endpoint_that_rejects_pictures_is_found_before_anything_is_spent(tmp_path, role, words):
    collection(tmp_path / "c", 1, **CAPTIONED)
    with Endpoint(Seer()) as paid, Endpoint(faults=lambda _: error(400, words, "")) as blind:
        config = {"testee": paid.table(), "generator": paid.table(), role: blind.table()}
        with pytest.raises(BadInput, match=f"the {role} openai:scripted takes no pictures"):
            sea_tui.run_audit(kb=tmp_path / "c", config=config, budget="5usd", progress=False)
    assert paid.spent == blind.spent == 0


def test_an_endpoint_that_takes_pictures_is_tried_once_and_on_the_record(tmp_path):
    collection(tmp_path / "c", 1, **CAPTIONED)
    with Endpoint(Seer()) as testee, Endpoint(Seer()) as generator:
        config = {"testee": testee.table(), "generator": generator.table()}
        run = sea_tui.run_audit(
            kb=tmp_path / "c", config=config, budget=["5usd", "3calls"], progress=False
        )
        status = sea_tui.resume_run(run, budget="50calls", progress=False).status()
    assert sum("Name this picture's colour" in each.user for each in testee.requests) == 1
    assert status["testee_calls"] == len(testee.requests) > 3
    assert status["spent_usd"] == pytest.approx(testee.spent + generator.spent)


def test_the_default_testee_is_refused_before_it_is_downloaded(tmp_path):
    collection(tmp_path / "c", 1)
    with pytest.raises(BadInput, match="takes no pictures; name one that does"):
        sea_tui.run_audit(kb=tmp_path / "c", progress=False)


def test_captions_alone_say_what_they_need(tmp_path, server, audit):
    collection(tmp_path / "c", 1, **CAPTIONED)
    with pytest.raises(BadInput, match="need a generator that sees pictures"):
        audit()
    assert not server.requests


def test_a_run_resumes_and_then_stands_alone(tmp_path, sea_home, server, audit):
    collection(tmp_path / "c")
    run = audit(strategy="adaptive", budget="10calls")
    run = sea_tui.resume_run(run, budget="400calls", progress=False)
    shutil.rmtree(tmp_path / "c")
    shutil.rmtree(sea_home / "bases")
    assert len(findings(sea_tui.run_retest(run, progress=False))) == 3
    run.export(file := tmp_path / "findings.jsonl", findings_only=True)
    server.script.weak = ()
    again = sea_tui.run_retest(file, config={"testee": server.table()}, progress=False)
    assert again.status()["known"] == 3
    kept = [{each.name for each in one.folder.glob("pictures/*")} for one in (again, run)]
    assert set() < kept[0] < kept[1]


def test_each_run_of_a_panel_keeps_its_own_pictures(tmp_path, server):
    collection(tmp_path / "c", 1, **CAPTIONED)
    testees = [server.table(model=f"openai:{name}") for name in ("one", "two")]
    config = {"testees": testees, "generator": server.table(), "search": {"strategy": "adaptive"}}
    server.models = None
    sea_tui.run_panel(
        kb=tmp_path / "c", config=config, budget="200calls", out=tmp_path / "panel", progress=False
    )
    assert len(server.sent("write")) == len(COLOURS)
    assert len(list(tmp_path.glob("panel/*/pictures/*.jpg"))) == 2 * len(COLOURS)


def test_a_relabelled_picture_sets_its_question_aside(tmp_path, audit):
    collection(tmp_path / "c")
    run = audit(strategy="adaptive")
    collection(tmp_path / "c", label=lambda c: "red thing two" if c == "red" else f"{c} thing")
    assert sea_tui.resume_run(run, progress=False).status()["set_aside"] == 3


def test_a_file_of_questions_brings_its_pictures_and_no_others(tmp_path, server):
    folder = collection(tmp_path / "c", 1)
    rows = [
        {"question": "What is this?", "answer": colour, "wrong": ["black", "white"]}
        | {"title": "Secret", "picture": f"img/secret-{number}.png"}
        for number, colour in enumerate(COLOURS[:3])
    ]
    (file := folder / "questions.jsonl").write_text("\n".join(map(json.dumps, rows)))
    run = sea_tui.run_retest(file, config={"testee": server.table()}, progress=False)
    assert (run.status()["findings"], run.status()["known"]) == (1, 2)
    assert not any("Secret" in each.user for each in server.requests)
    (file := folder / "img/questions.jsonl").write_text(json.dumps(rows[0] | {"picture": "../a"}))
    with pytest.raises(BadInput, match="lies outside"):
        sea_tui.run_retest(file, config={"testee": server.table()})
