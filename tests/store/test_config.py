import pytest

from sea_tui.engine.preflight import resolve
from sea_tui.errors import BadInput
from sea_tui.store import config

TEXT = '[testee]\nmodel = "openai:m"\nsystem_prompt = "Réponds"\n\n[budget]\nusd = 5\n'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_config_reads_the_same_however_it_was_saved(tmp_path, encoding, newline):
    path = tmp_path / "sea.toml"
    path.write_bytes(TEXT.replace("\n", newline).encode(encoding))
    settings = config.to_settings(config.read(path))
    assert (settings.testee.system_prompt, settings.budget.usd) == ("Réponds", 5.0)


@pytest.mark.parametrize("words", ["£5 a call", "A naïve plan", "½ cup", "Jalapeño"])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_config_with_few_accents_is_read_right_or_refused(tmp_path, words, encoding):
    path = tmp_path / "sea.toml"
    path.write_bytes(TEXT.replace("Réponds", words).encode(encoding))
    try:
        assert config.read(path)["testee"]["system_prompt"] == words
    except BadInput as error:
        assert encoding == "cp1252"
        assert "save the file as UTF-8" in str(error)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[testee]\nmodle = 'x'", r"'modle' in \[testee\]; did you mean 'model'"),
        ("[budgets]", "did you mean 'budget'"),
        ("[testee]\napi_key = 'sk-1'", "keys are never stored"),
        ("[budget]\nusd = -1", "budget.usd"),
        ("[budget]\nusd = nan", "budget.usd"),
        ("[budget]\ncalls = '20'", "budget.calls: Expected `int`"),
        ("[search]\nstrategy = 'best'", "adaptive, paper, random"),
        ("testee = 3", "testee"),
        ("[testee", "not valid TOML"),
        ("version = 2", "newer sea"),
    ],
)
def test_a_mistake_is_named_with_its_file(tmp_path, text, message):
    path = tmp_path / "sea.toml"
    path.write_text(text)
    with pytest.raises(BadInput, match=rf"sea\.toml.*{message}"):
        config.read(path)


def test_a_saved_config_gives_the_same_settings(tmp_path):
    generator = {"model": "openai:g", "extra_body": {"tags": {}, "a b": [1]}}
    settings = resolve({"kb": "base", "generator": generator, "budget": {"usd": 1}})
    path = tmp_path / "sea.toml"
    path.write_text(config.dumps(settings))
    assert resolve(config.read(path)) == settings


def test_a_relative_base_lies_beside_the_config(tmp_path):
    path = tmp_path / "sea.toml"
    path.write_text("kb = 'wiki'")
    assert config.read(path)["kb"] == str(tmp_path / "wiki")
