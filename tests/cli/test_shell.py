"""Whatever the shell hands a command, it ends with one line and an honest status."""

import argparse
import gzip
import os
import random
import shlex
import shutil
import subprocess

import pytest

from sea_tui.bench import rows
from sea_tui.cli import main as cli
from tests.support.bases import invented_documents, make_base
from tests.support.endpoint import Endpoint
from tests.support.runs import FINDING, KNOWN
from tests.support.terminals import SEA
from tests.support.world import World

NOT_UTF8 = os.fsdecode(b"caf\xe9")


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    return make_base(tmp_path_factory.mktemp("shell") / "kb", invented_documents(12, 1))


@pytest.fixture
def server():
    with Endpoint(World(knows=lambda title: False)) as endpoint:
        yield endpoint


@pytest.fixture
def here(script, server, base, tmp_path, monkeypatch):
    """A folder that holds `run-0`, `kb`, `sea.toml` and a symlink `loop`."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    shutil.copytree(base, "kb")
    made = script(kb="kb", testee=server.table(), budget={"calls": 4})
    made.passage("opera", FINDING, KNOWN)
    made.run.close()
    (tmp_path / "sea.toml").write_text(f'kb = "kb"\n{server.toml("testee")}\n[budget]\ncalls = 4')
    (tmp_path / "loop").symlink_to("loop")
    return tmp_path


def unread(*arguments):
    """The exit status of a command whose stdout and stderr nobody reads any more."""
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing) as pipe:
        return subprocess.run([*SEA, *arguments], stdout=pipe, stderr=pipe).returncode


def test_a_closed_pipe_changes_no_exit_status(here, server):
    server.script = lambda request: "Zanzibar"
    gate = ("retest", "run-0", "--mode", "free-response", "--headless", "--fail-above", "0.1")
    assert unread(*gate) == 1
    server.key = "one that is not sent"
    assert unread("audit", "--config", "sea.toml", "--headless") in (1, 2)
    assert unread("doctor", "--config", "sea.toml") in (1, 2)
    assert unread("status", "nowhere") == 2
    assert unread("export", "run-0") == unread("kb", "dump", "kb") == unread("--help") == 0


@pytest.mark.parametrize(
    ("command", "status", "said"),
    [
        ("status run-0 >&-", 2, "sea: standard output is closed"),
        ("status nowhere 2>&- <&-", 2, ""),
        ("export run-0 >/dev/full", 1, "sea: cannot write to standard output: No space left"),
    ],
)
def test_a_closed_or_full_stream_is_named(here, command, status, said):
    if "/dev/full" in command and not os.path.exists("/dev/full"):
        pytest.skip("this system has no /dev/full")
    done = subprocess.run(
        f"{shlex.join(SEA)} {command}", shell=True, capture_output=True, text=True
    )
    assert (done.returncode, done.stdout) == (status, "")
    assert done.stderr.startswith(said) and done.stderr.count("\n") == bool(said)


AUDIT = ("audit", "--config", "sea.toml", "--headless")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("status", "~nobody-here/run"), "no run at or named '~nobody-here/run'"),
        ((*AUDIT, "--kb", "~nobody-here/kb"), "no knowledge base"),
        (("export", "run-0", "--out", "loop"), "symbolic links"),
        (("report", "run-0", "--out", "loop/page.html"), "symbolic links"),
        ((*AUDIT, "--run", "loop"), "symbolic links"),
        ((*AUDIT, "--run", NOT_UTF8), "not UTF-8"),
        (("index", "sea.toml", "--kb", NOT_UTF8), "not UTF-8"),
        ((*AUDIT, "--kb", NOT_UTF8), "kb is not valid UTF-8"),
        ((*AUDIT, "--testee", f"openai:{NOT_UTF8}"), "testee.model is not valid UTF-8"),
        ((*AUDIT, "--seed", "9" * 30), "seed is too large"),
    ],
)
def test_an_impossible_argument_gets_one_line_and_leaves_nothing(here, sea, arguments, cause):
    before = sorted(here.iterdir())
    (line,) = sea(*arguments, status=2).err.splitlines()
    assert cause in line
    assert sorted(here.iterdir()) == before
    assert len(sea("runs").out.splitlines()) == 2


def test_a_name_that_only_looks_like_a_home_is_a_plain_name(here, sea):
    sea("export", "run-0", "--out", "~results.csv")
    assert "opera-0" in (here / "~results.csv").read_text()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        pytest.param('kb = "a\\u0000b"', "kb holds a NUL", id="escaped NUL"),
        pytest.param('kb = "a\0b"', "bad.toml", id="NUL"),
        pytest.param(f"[testee.extra_body{'.a' * 100}]", "32 deep", id="deep table"),
        pytest.param(f"a{'.a' * 400_000} = 1", "32 deep", id="endless key"),
        pytest.param(f"a = {'[' * 5000}{']' * 5000}", "32 deep", id="deep list"),
        pytest.param(f"seed = {'9' * 5000}", "not valid TOML", id="endless number"),
        pytest.param("# padding\n" * 200_000, "limit of 1 MB", id="large"),
    ],
)
def test_a_config_past_a_limit_is_refused(here, sea, text, cause):
    (here / "bad.toml").write_text(text)
    (line,) = sea("audit", "--config", "bad.toml", "--dry-run", status=2).err.splitlines()
    assert cause in line


def test_a_replay_file_is_measured_once_unpacked(here, sea, monkeypatch):
    monkeypatch.setattr(rows, "LARGEST", 2**20)
    (here / "rows.gz").write_bytes(gzip.compress(b" " * 2**21))
    assert "limit of 1 MB" in sea("bench", "replay", "rows.gz", status=2).err


def test_one_unreadable_run_does_not_hide_the_others(here, sea_json, sea_home):
    shutil.copytree("run-0", sea_home / "runs" / "private")
    (sea_home / "runs" / "loop").symlink_to("loop")
    (sea_home / "runs" / "odd" / "run.sqlite").mkdir(parents=True)
    (sea_home / "runs" / "private").chmod(0)
    states = {each["name"]: each["state"] for each in sea_json("runs")}
    (sea_home / "runs" / "private").chmod(0o700)
    private = "interrupted" if os.geteuid() == 0 else "unreadable"
    assert states == {"run-0": "interrupted", "odd": "unreadable", "private": private}


AWKWARD = (
    *("", " ", "-", ".", "~results.csv", "~nobody-here/run", "loop", "loop/x", "x" * 5000),
    *(NOT_UTF8, f"{NOT_UTF8}/x.csv", f"openai:{NOT_UTF8}", "\x1b[2J", "a\nb", "{0}%s", "é😀"),
    *("0", "-1", "nan", "inf", "1e400", "9" * 5000, "²", "0calls", "1e9usd", "python:", "rest:x"),
    *("sea.toml", "sea.toml/x", "kb", "kb/sea-kb.json", "run-0", "run-0/run.sqlite", "missing/x"),
)
SOUND = {
    "RUN": "run-0", "RUN|FILE": "run-0", "DIR": "kb", "FILE": "sea.toml", "ID": "opera-0",
    "N": "1", "AMOUNT": "4calls", "MODEL": "openai:scripted", "QUERY": "opera", "TOPIC": "opera",
}  # fmt: skip
# These keep a command that happens to be sound small, local and quick.
SAFE = {"config": "sea.toml", "embedder": "static:english", "out": "out"}
# They would name another host, do a great deal of real work, or wait for a person.
LEFT_ALONE = {"help", "base_url", "scheduler", "embedder", "device", "jobs", "review"}


def parser_of(words):
    parser = argparse.ArgumentParser()
    cli.add_commands(parser, "sea_tui.cli", cli.COMMANDS, words)
    for word in words:
        parser = commands_of(parser)[word]
    return parser


def commands_of(parser):
    groups = [each for each in parser._actions if isinstance(each, argparse._SubParsersAction)]
    return groups[0].choices if groups else {}


def arguments_for(parser, chance):
    arguments, flags = [], []
    for action in parser._actions:
        flag = action.option_strings[:1]
        if isinstance(action, argparse._SubParsersAction):
            name = chance.choice(sorted(action.choices))
            return [*flags, *arguments, name, *arguments_for(action.choices[name], chance)]
        if flag and action.dest in SAFE:
            flags += [*flag, SAFE[action.dest]]
        wanted = not flag or action.required or action.dest == "headless" or chance.random() < 0.2
        if wanted and action.dest not in LEFT_ALONE:
            sound = chance.choice(list(action.choices or [SOUND.get(action.metavar, "opera")]))
            count = action.nargs if isinstance(action.nargs, int) else 1
            values = [chance.choice(AWKWARD) if chance.random() < 0.4 else sound] * count
            if action.dest == "kb" and os.path.exists(values[0] or "."):
                values = ["kb"]  # anything else would be indexed, with a large model
            (flags if flag else arguments).extend([*flag, *map(str, values)])
    return [*arguments, *flags]


COMMANDS = [
    *([name] for name in cli.COMMANDS if name not in ("kb", "bench")),
    *(["kb", name] for name in commands_of(parser_of(["kb"]))),
    ["bench", "replay"],
]


@pytest.mark.parametrize("words", COMMANDS, ids=" ".join)
def test_no_arguments_give_a_traceback(words, here, capsys):
    chance = random.Random(" ".join(words))
    for _ in range(int(os.environ.get("SEA_TEST_TRIES", 20))):
        argv = [*words, *arguments_for(parser_of(words), chance)]
        try:
            status = cli.main(argv)
        except SystemExit as stop:
            status = stop.code
        except Exception as error:
            raise AssertionError([each[:40] for each in argv]) from error
        said = capsys.readouterr().err
        assert status in (0, 1, 2) and (said or not status), argv
        assert "Traceback" not in said and "a bug in sea" not in said, (argv, said)
        assert "\x1b" not in said, argv
