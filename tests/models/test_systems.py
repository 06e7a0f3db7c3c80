import asyncio
import json
import os
import subprocess
import sys
import threading
import time
from urllib.parse import parse_qs, urlsplit

import psutil
import pytest

from sea_tui.audit.settings import ModelSettings
from sea_tui.audit.values import Prompt
from sea_tui.errors import BadInput
from sea_tui.models import registry
from sea_tui.models.base import REPLY_LIMIT
from tests.support.calls import fault_of
from tests.support.wire import Answer, Server

AWKWARD = "He said \"{prompt}\" {env:BOT_KEY} {0} $(touch made) `id`; \\1 %s 'é中'\r\n\t& a=b#c"
KEY = "a/secret+of-the-bot"

BOT = """
import asyncio, os, re, subprocess, sys, time
print("loading")

def ask(prompt):
    print("asked")
    os.write(1, b"written\\n")
    if prompt == "raise": raise KeyError(os.environ["BOT_KEY"])
    if prompt == "exit": sys.exit(3)
    if prompt == "crash": os._exit(7)
    if prompt == "number": return 4
    if prompt == "large": return "é" * 1_000_001
    if prompt == "hang": time.sleep(600)
    if prompt == "spin": re.match("(a+)+b", "a" * 64)
    if prompt == "child": return str(subprocess.Popen(["sleep", "600"]).pid)
    if prompt == "where": return os.getcwd()
    return prompt

async def ask_async(prompt):
    await asyncio.sleep(600 if prompt == "wait" else 0)
    return ask(prompt)

def two(prompt, context): ...
"""


@pytest.fixture
async def start(monkeypatch, tmp_path):
    monkeypatch.setenv("BOT_KEY", KEY)
    (tmp_path / "bot.py").write_text(BOT)
    opened = []

    async def start(model, function=None, **keys):
        settings = ModelSettings(model, folder=str(tmp_path), **keys)
        opened.append(registry.open_model(settings, "testee", function))
        await opened[-1].start()
        return opened[-1]

    yield start
    for model in opened:
        await model.close()


async def reply(model, prompt):
    return (await model.complete(Prompt(prompt))).reply.text


async def failure(model, prompt="hello"):
    fault = await fault_of(model, Prompt(prompt))
    assert (fault.kind, fault.usd) == ("flaky", None)  # retried, and charged in full
    assert KEY not in str(fault)
    return str(fault)


def ends(pid):
    for _ in range(3000):
        try:
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.01)
    return False


@pytest.mark.parametrize("name", ["ask", "ask_async"])
async def test_a_named_function_gets_its_prompt_as_written_and_prints_to_stderr(
    start, capfd, tmp_path, name
):
    model = await start(f"python:bot:{name}")
    assert await reply(model, AWKWARD) == AWKWARD
    assert await reply(model, "where") == str(tmp_path)
    printed = capfd.readouterr()
    assert printed.out == ""
    assert {"loading", "asked", "written"} <= set(printed.err.split())
    assert "bot" not in sys.modules


async def test_whatever_a_function_does_wrong_is_a_fault_and_the_next_call_works(start):
    model = await start("python:bot:ask")
    for prompt, words in {
        "raise": "raised KeyError: '[key]' (bot.py, line 8)",
        "exit": "SystemExit: 3",
        "number": "returned int, not str",
        "large": "over the limit of 2 MB",
        "crash": "exited with status 7",
    }.items():
        assert words in await failure(model, prompt)
        assert await reply(model, "B") == "B"


@pytest.mark.parametrize(
    ("name", "prompt"),
    [("ask", "hang"), ("ask", "spin"), ("ask_async", "wait"), ("ask_async", "hang")],
)
async def test_a_hung_function_times_out_and_the_next_call_works(start, name, prompt):
    model = await start(f"python:bot:{name}", timeout=0.5)
    assert "no reply within 0.5 s" in await failure(model, prompt)
    assert await reply(model, "B") == "B"


async def test_closing_ends_what_a_function_started(start):
    model = await start("python:bot:ask")
    child = int(await reply(model, "child"))
    await model.close()
    assert ends(child)


def test_a_worker_does_not_outlive_an_engine_that_is_killed(tmp_path):
    (tmp_path / "stuck.py").write_text("import os, time\nprint(os.getpid())\ntime.sleep(600)")
    doctor = [sys.executable, "-m", "sea_tui", "doctor", "--testee", "python:stuck:ask"]
    with subprocess.Popen(doctor, cwd=tmp_path, stderr=subprocess.PIPE) as engine:
        worker = int(engine.stderr.readline())
        engine.kill()
    assert ends(worker)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("nowhere:ask", "neither in"),
        ("bot:missing", "bot has no missing"),
        ("bot:two", "one argument"),
        ("broken:ask", r"No module named 'absent' \(broken.py, line 1\)"),
        ("bot.py:ask", "python:MODULE:FUNCTION"),
        ("__main__:mine", "resume"),
    ],
)
async def test_a_function_that_cannot_be_loaded_is_refused_with_the_cause(
    start, tmp_path, name, words
):
    (tmp_path / "broken.py").write_text("import absent")
    with pytest.raises(BadInput, match=words):
        await start(f"python:{name}")


async def test_blocking_calls_of_a_passed_function_run_side_by_side(start):
    together = threading.Barrier(4, timeout=30)

    def meet(prompt):
        together.wait()
        return prompt

    model = await start("python:__main__:meet", meet, system_prompt="Be brief.")
    replies = await asyncio.gather(*(reply(model, "B") for _ in range(4)))
    assert replies == ["Be brief.\n\nB"] * 4


def test_a_passed_function_is_named_so_that_a_resume_can_import_it_if_anything_can():
    assert registry.table_for(json.dumps)["model"] == "python:json:dumps"
    assert registry.table_for(json.dumps)["folder"] == os.path.dirname(json.__path__[0])
    assert registry.table_for(lambda prompt: "") == {"model": "python:__main__:<lambda>"}
    assert registry.table_for(json.JSONEncoder().encode) == {"model": "python:__main__:encode"}


def shell(script):
    return {"model": "command:mine", "command": ("sh", "-c", script)}


async def test_a_command_gets_its_prompt_on_stdin_in_the_audits_folder(start, tmp_path):
    model = await start("command:mine", command=("cat",), price_per_call=0.25)
    completion = await model.complete(Prompt(AWKWARD * 3000))
    assert (completion.reply.text, completion.usd) == (AWKWARD * 3000, 0.25)
    assert model.worst_case(Prompt("")) == 0.25
    assert await reply(await start(**shell("pwd")), "unread" * 50_000) == str(tmp_path)


async def test_a_commands_secret_comes_from_a_variable_and_is_hidden_if_echoed(start):
    model = await start("command:mine", command=("echo", "--token", "{env:BOT_KEY}"))
    assert await reply(model, "") == "--token [key]"


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ('echo B; echo "bad key $BOT_KEY" >&2; exit 3', "exited with status 3: bad key [key]"),
        ("echo B; kill -9 $$", "ended by signal 9"),
        ("yes", "over the limit of 2 MB"),
        (r"printf 'Z\374rich'", "not valid utf-8"),
    ],
)
async def test_a_failing_command_is_a_fault_whatever_it_printed(start, script, words):
    assert words in await failure(await start(**shell(script)))


async def test_a_hung_command_is_ended_with_its_children(start, tmp_path):
    apart = "import os, time; os.setsid(); time.sleep(600)"
    script = f"sleep 600 & echo $! $$ >pids; {sys.executable} -Sc '{apart}' & echo $! >>pids; wait"
    assert "no reply within" in await failure(await start(**shell(script), timeout=1))
    assert [ends(int(pid)) for pid in (tmp_path / "pids").read_text().split()] == [True] * 3


async def test_a_child_left_behind_does_not_hold_up_the_reply(start):
    assert ends(int(await reply(await start(**shell("sleep 600 & echo $!")), "")))


class Service(Server):
    def __init__(self):
        self.answer, self.seen = Answer({"data": {"answer": "B"}}), []

    async def respond(self, method, path, headers, content):
        self.seen.append((method, path, headers, content))
        return self.answer


@pytest.fixture
def service():
    with Service() as running:
        running.keys = {
            "model": "rest:bot",
            "url": f"http://127.0.0.1:{running.port}/ask?key={{env:BOT_KEY}}",
            "body": {"q": ["Ask: {prompt}"], "n": 1, "token": "{env:BOT_KEY}"},
            "reply": "data.answer",
        }
        yield running


async def test_a_service_gets_the_prompt_as_a_value_and_only_its_own_secrets(
    start, service, monkeypatch
):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-not-for-this-service")
    monkeypatch.setenv("OPENAI_BASE_URL", service.keys["url"])
    model = await start(**service.keys, headers={"X-Api-Key": "Key {env:BOT_KEY}"})
    assert await reply(model, AWKWARD) == "B"
    [(method, path, headers, content)] = service.seen
    assert json.loads(content) == {"q": [f"Ask: {AWKWARD}"], "n": 1, "token": KEY}
    assert (method, parse_qs(urlsplit(path).query)) == ("POST", {"key": [KEY]})
    assert headers["x-api-key"] == f"Key {KEY}"
    assert "authorization" not in headers


async def test_a_service_can_take_its_prompt_in_the_url_and_reply_in_plain_text(start, service):
    service.answer = Answer("1984", headers={"content-type": "text/plain"})
    url = f"http://127.0.0.1:{service.port}/ask?q={{prompt}}"
    assert await reply(await start("rest:bot", url=url, method="GET"), AWKWARD) == "1984"
    assert parse_qs(urlsplit(service.seen[0][1]).query) == {"q": [AWKWARD]}


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (Answer({"result": KEY}), """'data.answer' matches nothing in {"result": "[key]"}"""),
        (Answer({"data": {"answer": ["B"]}}), "gives a list, not text"),
        (Answer("<html>Sign in</html>"), "matches nothing"),
        (Answer(b'{"data": {"answer": "Z\xfcrich"}}'), "not valid utf-8"),
        (Answer({"data": {"answer": "B"}}, 500), "HTTP 500"),
        (Answer({"data": {"answer": "B" * REPLY_LIMIT}}), "over the limit"),
        (Answer(delivery="flood"), "over the limit"),
        (Answer(delivery="drop"), "dropped"),
    ],
)
async def test_a_service_that_gives_no_text_is_a_fault(start, service, answer, words):
    service.answer = answer
    assert words in await failure(await start(**service.keys))


@pytest.mark.parametrize(
    ("status", "kind"), [(429, "busy"), (401, "fatal"), (404, "fatal"), (422, "refused")]
)
async def test_a_services_status_says_whether_to_wait_stop_or_go_on(start, service, status, kind):
    service.answer = Answer({"detail": f"no, {KEY}"}, status)
    fault = await fault_of(await start(**service.keys))
    assert fault.kind == kind
    assert KEY not in str(fault)


async def test_a_service_that_is_not_running_is_refused_before_any_call(start):
    with Service() as gone:
        pass
    with pytest.raises(BadInput, match="cannot be reached"):
        await start("rest:bot", url=f"http://127.0.0.1:{gone.port}/", body={"q": "{prompt}"})
