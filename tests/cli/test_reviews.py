import json

from tests.support.reported import open_run
from tests.support.runs import FINDING


def test_a_dispute_is_listed_settled_and_exported_with_its_history(
    script, sea, sea_json, monkeypatch
):
    made = script(review={"reviewers": 2})
    made.passage("opera", FINDING, FINDING)

    def ctl(who, *words):
        monkeypatch.setenv("SEA_USER", who)
        return sea("ctl", made.run, *words).out

    assert "1 of the 2 verdicts" in ctl("ann", "approve", "opera-0")
    assert "in dispute" in ctl("bob", "reject", "opera-0", "--reason", "two answers")
    told = sea("reviews", made.run).out
    assert "bob: reject two answers" in told and "1 disputed, 1 unreviewed" in told
    ctl("cy", "edit", "opera-0", "--key", "C")
    ctl("cy", "settle", "opera-0", "approve")
    row = json.loads(sea("export", made.run).out.splitlines()[0])
    assert [(each["who"], each["verdict"], each["reason"]) for each in row["reviews"]] == [
        ("ann", "approved", ""),
        ("bob", "rejected", "two answers"),
        ("cy", "approved", ""),
    ]
    assert (row["standing"], row["answer"], row["original"]["answer"]) == (
        "verified",
        "Lyon",
        "Venice",
    )
    history = sea_json("reviews", made.run)
    assert [each["action"] for each in history] == ["approve", "reject", "edit", "approve"]
    assert sea_json("status", made.run)["review"]["agreement"]["observed"] == 0


def test_a_free_reply_can_be_overruled_and_an_answer_corrected(tmp_path, sea, sea_json):
    run = open_run(tmp_path / "run").run
    sea("ctl", run, "grade", "limit", "right")
    sea("ctl", run, "edit", "kept", "--answer", "a month")
    assert (sea_json("status", run)["findings"], sea_json("status", run)["known"]) == (1, 1)
    assert "invents     100.0%" in sea("status", run).out
