import base64
import json
import math
import sys
from pathlib import Path

import pytest
from msgspec.structs import replace

from sea_tui.audit.settings import Caps, ModelSettings, QuestionSettings, Settings
from sea_tui.audit.values import Prompt
from sea_tui.engine import preflight
from sea_tui.engine.threads import awaited_here
from sea_tui.errors import BadInput
from sea_tui.models.checkup import examine
from sea_tui.models.estimate import Supply, estimate
from sea_tui.models.registry import open_model
from sea_tui.models.systems.system import blank_picture
from tests.support.calls import QUESTION, fault_of, settle
from tests.support.faults import error
from tests.support.sight import PixelEndpoint, jpeg
from tests.support.systems import install_plugin
from tests.support.wire import Answer, Server

RED = jpeg()
SEEN = replace(QUESTION, pictures=(RED,))
CLOZE = ModelSettings("cloze")


def of_pictures(testee, **more):
    return Settings(
        testee=testee, generator=CLOZE, questions=QuestionSettings(pictures=True), **more
    )


def patches(side, factor):
    return lambda w, h: math.ceil(math.ceil(w / side) * math.ceil(h / side) * factor)


async def test_an_endpoint_gets_a_data_url_with_its_detail(connect):
    with PixelEndpoint() as server:
        completion = await (await connect(server)).complete(SEEN)
    url = "data:image/jpeg;base64," + base64.b64encode(RED.data).decode()
    assert server.shown == [{"type": "image_url", "image_url": {"url": url, "detail": "high"}}]
    assert (server.requests[0].user, completion.reply.text) == (QUESTION.user, "B")


@pytest.mark.parametrize("known", [True, False])
@pytest.mark.parametrize(
    ("name", "rule"),
    [
        ("gpt-4o-mini", lambda w, h: 2833 + 5667 * (4 if w > 512 else 1)),
        ("gpt-4o", lambda w, h: 85 + 170 * (4 if w > 512 else 1)),
        ("gpt-4.1-nano", patches(32, 2.46)),
        ("gpt-4.1-mini", patches(32, 1.62)),
        ("openai/gpt-5.5", patches(32, 1.2)),
        ("claude-sonnet-5", patches(28, 1)),
        ("gemini-3-pro", lambda w, h: 2240),
    ],
)
async def test_a_small_file_of_many_pixels_is_reserved_in_full(connect, name, rule, known):
    with PixelEndpoint(rule=rule) as server:
        model = await connect(server, model=f"openai:{name if known else 'alias'}", max_tokens=1)
        for side in (32, 1024):
            prompt = Prompt("Which?", pictures=(jpeg("white", side, side),))
            _, [(reserved, charged)] = await settle(model, prompt)
            assert charged <= reserved
    assert reserved < (4 if known else 6) * charged


def test_the_estimate_counts_pixels():
    settings = of_pictures(
        ModelSettings("openai:claude-x", price_in=1, price_out=1), budget=Caps(1)
    )
    small, large = (estimate(settings, Supply(10**6, 1, (side, side))) for side in (28, 840))
    assert small.calls / large.calls == pytest.approx((73 + 900) / (73 + 1), rel=0.01)
    assert large.parties[0].receives == "pictures and questions"


@pytest.mark.parametrize(
    ("status", "words"),
    [
        (400, "Invalid content type. image_url is only supported by certain models."),
        (400, "Failed to deserialize: unknown variant `image_url`, expected `text`"),
        (400, "messages[0].content must be a string"),
        (400, "scripted is not a multimodal model"),
        (400, "This model does not support images."),
        (404, "No endpoints found that support image input"),
        (500, "image input is not supported - hint: you may need to provide the mmproj"),
        (500, "this model is missing data required for image input"),
    ],
)
async def test_an_endpoint_that_rejects_pictures_ends_the_run_unbilled(connect, status, words):
    with PixelEndpoint(faults=[error(status, words, "")]) as server:
        fault = await fault_of(await connect(server), SEEN)
    assert (fault.kind, fault.usd, fault.bad_input) == ("fatal", 0, True)
    assert "takes no pictures" in str(fault)


@pytest.mark.parametrize(("taken", "last"), [(0, "fatal"), (1, "refused")])
async def test_refusals_without_a_cause_count_only_until_a_picture_is_taken(connect, taken, last):
    with PixelEndpoint(faults=[None] * taken + [error(400, "Bad request", "")] * 3) as server:
        model = await connect(server)
        for _ in range(taken):
            await model.complete(SEEN)
        kinds = [(await fault_of(model, replace(SEEN, user=word))).kind for word in "abc"]
    assert kinds == ["refused", "refused", last]


async def test_a_model_that_is_listed_without_pictures_is_never_called():
    class Listing(PixelEndpoint):
        async def respond(self, *request):
            entry = {"id": "scripted", "architecture": {"input_modalities": ["text"]}}
            return Answer({"data": [entry]})

    with Listing() as server:
        model = open_model(server.settings(), "testee", pictures=True)
        with pytest.raises(BadInput, match="takes no pictures"):
            await model.start()
        await model.close()


@pytest.mark.parametrize(("reply", "warns"), [("It is green.", False), ("I see no image.", True)])
async def test_the_doctor_notices_an_endpoint_that_drops_pictures(reply, warns):
    with PixelEndpoint(lambda request: reply) as server:
        notes = [note async for note in examine(server.settings(), "testee", pictures=True)]
    assert (len(server.shown), any("may be dropping" in note for note in notes)) == (1, warns)


BOT = """
import sys

def ask(prompt, picture):
    return picture.hex()

def reads(prompt, temperature=0):
    return "B"

def provider(name, options):
    import sea_tui
    return sea_tui.Plugin(ask, "here", media=frozenset(name.split("+")))

if __name__ == "__main__":
    print(open(sys.argv[1].removeprefix("--image="), "rb").read().hex())
"""


class Echo(Server):
    async def respond(self, method, path, headers, content):
        body = json.loads(content)
        assert body["url"] == f"data:image/jpeg;base64,{body['images'][0]}"
        return Answer({"said": base64.b64decode(body["images"][0]).hex()})


@pytest.fixture
def systems(tmp_path, monkeypatch):
    """Each kind, with a place for a picture and without."""
    install_plugin(tmp_path, BOT, "acme", "seeing_bot")
    monkeypatch.syspath_prepend(tmp_path)
    command, folder = (sys.executable, "-S", "seeing_bot.py"), str(tmp_path)
    with Echo() as server:
        rest = ModelSettings("rest:x", url=f"http://127.0.0.1:{server.port}", reply="said")
        body = {"q": "{prompt}", "images": ["{picture}"], "url": "{picture_url}"}
        yield {
            "python": [ModelSettings(f"python:seeing_bot:{name}") for name in ("ask", "reads")],
            "plug-in": [ModelSettings("acme:text+picture"), ModelSettings("acme:text")],
            "rest": [replace(rest, body=body), replace(rest, body={"q": "{prompt}"})],
            "command": [
                ModelSettings("command:x", command=words, folder=folder)
                for words in ((*command, "--image={picture}"), command)
            ],
        }
    sys.modules.pop("seeing_bot", None)


@pytest.mark.parametrize("kind", ["python", "plug-in", "rest", "command"])
async def test_a_system_gets_the_picture_or_else_a_blank_one(systems, kind):
    settings = systems[kind][0]
    preflight.check(of_pictures(settings))
    model = open_model(settings, "testee", pictures=True)
    await model.start()
    replies = [(await model.complete(prompt)).reply.text for prompt in (SEEN, QUESTION)]
    await model.close()
    assert replies == [RED.data.hex(), blank_picture().data.hex()]


@pytest.mark.parametrize("kind", ["python", "plug-in", "rest", "command"])
async def test_a_system_with_no_place_for_a_picture_is_refused_before_any_call(systems, kind):
    model = open_model(systems[kind][1], "testee", pictures=True)
    with pytest.raises(BadInput, match=r"the testee .* takes no pictures"):
        preflight.check(of_pictures(systems[kind][1]))
        await model.start()
    await model.close()


async def test_a_function_with_a_default_is_asked_blind_without_a_picture():
    async def ask(prompt, image=None):
        return str(image and len(image))

    model = open_model(ModelSettings("python:x:y"), "testee", awaited_here(ask), pictures=True)
    await model.start()
    replies = [(await model.complete(prompt)).reply.text for prompt in (SEEN, QUESTION)]
    await model.close()
    assert replies == [str(len(RED.data)), "None"]


async def test_a_commands_picture_is_removed_after_the_call():
    settings = ModelSettings("command:x", command=("echo", "{picture}"))
    path = Path((await open_model(settings, "testee").complete(SEEN)).reply.text)
    assert (path.name, path.parent.exists()) == ("picture.jpg", False)


def test_a_language_model_is_refused_by_its_config(tmp_path):
    (tmp_path / "config.json").write_text('{"model_type": "t5"}')
    with pytest.raises(BadInput, match=r"takes no pictures \(it is a language model"):
        preflight.check(of_pictures(ModelSettings(f"hf:{tmp_path}")))
