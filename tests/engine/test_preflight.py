import pytest

from sea_tui.engine.preflight import about_to_run, check, overlay, resolve
from sea_tui.errors import BadInput

HERE = {"model": "openai:mine", "base_url": "http://127.0.0.1:9/v1"}
PAID = HERE | {"price_in": 1.0, "price_out": 2.0}
REST = {"model": "rest:bot", "url": "http://127.0.0.1:9/ask", "body": {"q": "{prompt}"}}


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"testee": {"model": "gpt-4o"}}, "openai:NAME"),
        ({"testee": {"model": "cloze"}}, "unknown model"),
        ({"testee": HERE | {"api_key_env": "UNSET_KEY"}}, "UNSET_KEY"),
        ({"testee": HERE, "budget": {"usd": 1}}, r"price_in and price_out under \[testee\]"),
        ({"generator": PAID}, "paid generator needs a dollar cap"),
        ({"checker": PAID}, "paid checker needs a dollar cap"),
        ({"search": {"strategy": "acd"}}, "needs an LLM generator"),
        ({"testee": REST, "budget": {"usd": 1}}, r"price_per_call under \[testee\]"),
        ({"generator": REST}, "price_per_call = 0"),
        ({"testee": {"model": "rest:bot"}}, "url is missing"),
        ({"testee": REST | {"body": {"q": "prompt"}}}, "no place for the prompt"),
        ({"testee": REST | {"reply": "data..answer"}}, "not a JMESPath"),
        ({"testee": REST | {"url": "http://{env:HOST}/ask"}}, "name its host"),
        ({"testee": REST | {"body": {"q": "{prompt}", "key": "{env:UNSET_KEY}"}}}, "UNSET_KEY"),
        ({"testee": {"model": "openai:mine", "url": REST["url"]}}, "is base_url"),
        ({"testee": {"model": "command:mine"}}, "command is missing"),
        ({"testee": {"model": "command:mine", "command": ["echo hi"]}}, "no shell"),
        ({"testee": {"model": "command:mine", "command": ["echo", "{prompt}"]}}, "on stdin"),
        ({"kb": "/no/such/base"}, "sea index"),
    ],
)
def test_what_cannot_work_is_refused_with_the_remedy(table, message):
    with pytest.raises(BadInput, match=message):
        check(resolve(table))


def test_the_checker_is_the_generator_unless_told_otherwise():
    generator = PAID | {"api_key_env": "KEY"}
    assert resolve({"generator": generator}).checker == resolve({"generator": generator}).generator
    cheaper = resolve({"generator": generator, "checker": {"model": "openai:small"}}).checker
    assert (cheaper.api_key_env, cheaper.price_in) == ("KEY", None)
    elsewhere = resolve({"generator": generator, "checker": {"base_url": "http://127.0.0.1:8"}})
    assert elsewhere.checker.api_key_env is None
    assert resolve({}).checker is None


@pytest.mark.parametrize(
    "keys",
    [
        {"url": "http://me:hunter2222@127.0.0.1:9/ask"},
        {"url": "http://127.0.0.1:9/ask?api_key=hunter2222"},
        {"body": {"q": "{prompt}", "auth": [{"password": "hunter2222"}]}},
        {"headers": {"X-Api-Key": "hunter2222"}},
        {"model": "command:a", "command": ["echo", "--token", "hunter2222"]},
        {"model": "command:a", "command": ["echo", "--api-key=hunter2222"]},
        {"model": "command:a", "command": ["echo", "-H", "Authorization: Basic hunter2222"]},
        {"model": "command:a", "command": ["env", "API_KEY=hunter2222", "cat"]},
    ],
)
def test_a_secret_in_the_settings_is_refused_without_being_quoted(keys):
    with pytest.raises(BadInput, match=r"secret|credential") as refusal:
        check(resolve({"testee": REST | keys}), keys=False)
    assert "hunter" not in str(refusal.value)


def test_no_key_or_price_follows_to_another_service_or_provider():
    mine = REST | {"api_key_env": "KEY", "price_per_call": 1}
    assert overlay(mine, {"timeout": 5}) == mine | {"timeout": 5}
    assert overlay(mine, {"url": "http://127.0.0.1:8/ask"}).keys() == REST.keys()
    assert overlay(mine, {"model": "python:bot:ask"}) == {"model": "python:bot:ask"}


def test_the_judge_of_open_questions_is_the_checker_unless_told_otherwise():
    settings = resolve({"generator": PAID, "questions": {"ask": "open"}})
    assert settings.judge == settings.checker is not None
    assert resolve({"generator": PAID}).judge is None


def test_what_is_about_to_run_is_named_with_its_folder_and_variables(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    testee = {"model": "command:mine", "command": ["./ask", "two words", "\x1b[2J{env:HOME}"]}
    settings = resolve({"testee": testee, "checker": REST | {"api_key_env": "KEY"}})
    monkeypatch.chdir("/")
    assert about_to_run(settings) == [
        f"the testee runs `./ask 'two words' '{{env:HOME}}'` in {tmp_path}, with $HOME",
        "the checker sends its prompts to http://127.0.0.1:9/ask, with $KEY",
    ]
    assert about_to_run(resolve({})) == []
