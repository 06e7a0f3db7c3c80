"""What release 0.1.0 stored, offered and printed. The files in 0.1.0/ never change.

That release wrote them, auditing the scripted endpoint on `invented_documents(40, 1)`.
`output.jsonl` holds what its commands printed, and `names.json` its flags, keys and picks.
"""

import json
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import sea_tui
from sea_tui.audit.settings import Settings
from sea_tui.cli.main import main
from sea_tui.store import config, log
from sea_tui.store.run import Run
from sea_tui.tui.shell import keymap, themes
from tests.support.bases import invented_documents, make_base
from tests.support.endpoint import Endpoint

RELEASED = Path(__file__).with_name("0.1.0")
NAMES = json.loads((RELEASED / "names.json").read_text(encoding="utf-8"))
with (RELEASED / "output.jsonl").open(encoding="utf-8") as lines:
    PRINTED = {each["command"]: each["printed"] for each in map(json.loads, lines)}

# Fields that must stay, but whose values are prose or depend on where the files lie.
FREE = {"folder", "warnings", "notes", "note", "of"}
CORRECTED = {"control_error"}  # rejecting a finding used to leave it too low


@pytest.fixture
def stored(tmp_path, monkeypatch):
    shutil.copytree(RELEASED, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def server(stored):
    """The scripted endpoint, at the address that the stored configs now name."""
    with Endpoint() as endpoint:
        for file in (stored / "config.toml", stored / "audit" / "config.toml"):
            text = re.sub(r"http://127[^\"]+", endpoint.url, file.read_text())
            file.write_text(re.sub(r'(?m)^kb = ".*"', f'kb = "{stored / "kb"}"', text))
        yield endpoint


def assert_kept(now, then, where="", values=True):
    """Every field of `then` is in `now`, which may have more."""
    if isinstance(then, dict):
        for key, value in then.items():
            assert key in now, f"{where}.{key} is gone"
            if key not in FREE:
                assert_kept(now[key], value, f"{where}.{key}", values and key not in CORRECTED)
    elif isinstance(then, list):
        assert len(now) == len(then) or (not values and now), where
        for index, (new, old) in enumerate(zip(now, then, strict=False)):
            assert_kept(new, old, f"{where}[{index}]", values)
    elif values:
        assert now == (pytest.approx(then, abs=1e-3) if isinstance(then, float) else then), where


@pytest.mark.parametrize("command", [each for each in PRINTED if "csv" not in each])
def test_a_command_prints_of_the_stored_files_all_that_it_did(command, stored, sea):
    out = sea(*command.split()).out
    now = json.loads(out) if "--json" in command else list(map(json.loads, out.splitlines()))
    assert_kept(now, PRINTED[command], values=not command.startswith("areas"))


def test_csv_columns_keep_their_places(stored, sea):
    then = PRINTED["export audit --format csv"]
    header = sea("export", "audit", "--format", "csv").out.splitlines()[0]
    assert header.split(",")[: len(then)] == then


def test_a_stored_summary_is_still_shown(stored, sea, sea_json):
    assert "It muddles names." in [each["summary"] for each in sea_json("areas", "audit")["areas"]]
    assert "It muddles names." in sea("report", "audit", "retest", "free-response").out


def test_a_stored_log_is_raised_to_the_current_version_only_when_written_to(stored, sea):
    def version():
        with closing(sqlite3.connect(stored / "audit" / "run.sqlite")) as database:
            return database.execute("PRAGMA user_version").fetchone()[0]

    before = sea("export", "audit").out
    assert version() == 1
    sea("ctl", "audit", "budget", "500calls")
    assert (version(), sea("export", "audit").out) == (log.FORMAT, before)


def test_the_stored_run_resumes_with_the_picks_that_the_release_made(server, sea):
    sea("resume", "audit", "--budget", "130calls", "--headless")
    with Run(Path("audit")) as run:
        assert list(run.state.nodes)[:24] == NAMES["picks"]["resumed"][:24]
    assert len(server.sent("ask")) == 60


def test_the_stored_run_refuses_to_resume_on_another_base(server, stored, sea):
    shutil.rmtree(stored / "kb")
    make_base(stored / "kb", invented_documents(40, 1, seed=1))
    refused = sea("resume", "audit", "--budget", "130calls", "--headless", status=2)
    assert "another knowledge base" in refused.err
    assert not server.requests


@pytest.mark.parametrize("strategy", ["adaptive", "paper", "random"])
def test_the_same_seed_picks_the_same_passages(strategy, server, sea):
    budget = "70calls" if strategy == "adaptive" else "130calls"
    flags = ("--strategy", strategy, "--budget", budget, "--run", "new", "--headless")
    sea("audit", "--config", "config.toml", *flags)
    with Run(Path("new")) as run:
        assert list(run.state.nodes)[:12] == NAMES["picks"][strategy]


@pytest.mark.parametrize("command", NAMES["commands"])
def test_every_flag_and_choice_is_still_offered(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([*command.replace("ctl ", "ctl RUN ").split(), "--help"])
    offered = set(re.findall(r"[\w-]+", capsys.readouterr().out))
    assert set(NAMES["commands"][command].split()) <= offered


def test_every_config_key_is_still_read(stored):
    settings = config.to_settings(config.read(stored / "retest" / "config.toml"))
    for table, keys in NAMES["config"].items():
        section = getattr(settings, table) or settings.testee if table else Settings
        assert set(keys.split()) <= set(section.__struct_fields__)


def test_theme_key_and_appearance_files_open(stored, monkeypatch):
    monkeypatch.setenv("SEA_HOME", str(stored / "home"))
    found, problems = themes.load_themes()
    assert (found[themes.remembered()].primary.lower(), problems) == ("#d699b6", [])
    assert keymap.read_keymap(keymap.keys_file()) == {
        "home.new": "n,f2",
        "form.start": "ctrl+g",
        "form.preview": "alt+ctrl+g",  # a later binding, which makes way
    }


def test_every_later_binding_is_one_that_makes_way():
    offered = {each.id for owner in keymap._all_bindings() for each in owner}
    results = {f"results.{each}" for each in ("areas", "compare", "export", "report", "retest")}
    assert offered - set(NAMES["bindings"].split()) - results == keymap.NEWCOMERS


@pytest.mark.parametrize("binding", NAMES["bindings"].split())
def test_every_binding_can_still_be_remapped(binding, tmp_path):
    (tmp_path / "keys.toml").write_text(f'[keys]\n{binding} = "f11"\n')
    assert keymap.read_keymap(tmp_path / "keys.toml") == {binding: "f11"}


def test_the_public_name_is_still_offered():
    assert "read_choice" in sea_tui.__all__
    assert sea_tui.read_choice("The answer is B.", ["Oslo", "Ghent"]) == "B"


def test_the_stored_run_lists_its_pages_from_the_base_that_its_config_names(server, sea_json):
    rows = sea_json("pages", "audit")
    assert len(rows) == 40 > sum(row["asked"] > 0 for row in rows) > 0


def test_the_stored_runs_leads_can_be_tested(server, sea_json):
    before = sea_json("status", "audit")
    found = sea_json("areas", "audit", "--confirm", "--budget", "40calls")
    after = sea_json("status", "audit")
    assert 0 < len(server.sent("ask")) == after["testee_calls"] - before["testee_calls"] <= 40
    assert not found["confirmed"]  # the endpoint knows a random half of the documents
    assert found["base_error"]["count"] and after["control_error"] == before["control_error"]
