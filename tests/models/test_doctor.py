import pytest

from sea_tui.cli.main import main
from tests.support.endpoint import Endpoint
from tests.support.providers import OpenAIReasoner, Uncapped, UnfinishingOpenAI


def counts(request):
    return ", ".join(map(str, range(1, 41)))


@pytest.fixture
def doctor(tmp_path, capsys):
    def doctor(config):
        (tmp_path / "audit.toml").write_text(config)
        status = main(["doctor", "--config", str(tmp_path / "audit.toml")])
        return status, *capsys.readouterr()

    return doctor


def test_each_endpoint_gets_one_tiny_call(doctor):
    with Endpoint(counts, added_input=900) as testee, Endpoint(counts) as generator:
        status, out, _ = doctor(testee.toml("testee") + generator.toml("generator"))
    assert (status, len(testee.requests), len(generator.requests)) == (0, 1, 1)
    assert generator.spent < 0.001
    for words in ("output cap holds", "tokens of its own", "the same as the generator", "$2.5 in"):
        assert words in out


def test_a_reasoning_model_passes_for_one_billed_call(doctor):
    with OpenAIReasoner(counts) as server:
        status, out, _ = doctor(server.toml("testee"))
    assert (status, sum(request.usd > 0 for request in server.requests)) == (0, 1)
    assert "refuses temperature" in out
    assert "it reasons" in out


def test_an_ignored_cap_fails_the_check(doctor):
    with Uncapped(counts) as server:
        status, _, err = doctor(server.toml("testee"))
    assert status == 1
    assert "ignored an output cap" in err


def test_one_failure_does_not_hide_the_other_endpoints(doctor):
    with Endpoint(counts) as generator:
        with Endpoint() as gone:
            pass
        status, out, err = doctor(gone.toml("testee") + generator.toml("generator"))
    assert status == 2
    assert "cannot reach the testee" in err
    assert "ok" in out.split()


def test_an_error_for_running_out_of_the_doctors_own_few_tokens_is_no_failure(doctor):
    with UnfinishingOpenAI(counts) as server:
        status, out, _ = doctor(server.toml("testee"))
    assert status == 0
    assert "it reasons" in out


@pytest.mark.parametrize(
    ("model", "listed", "warned"),
    [("scripted", "2031-05-06", "2031-05-06"), ("gpt-4o", None, "2027-01-14"), ("new", None, "")],
)
def test_a_shutdown_date_is_a_warning(doctor, model, listed, warned):
    with Endpoint(counts) as server:
        server.shutdown_date = listed
        status, out, _ = doctor(server.toml("testee", model=f"openai:{model}"))
    assert (status, "warning" in out) == (0, bool(warned))
    assert warned in out
