import asyncio

import pytest
import torch

from sea_tui.audit.settings import ModelSettings
from sea_tui.audit.values import Prompt
from sea_tui.errors import BadInput
from sea_tui.models.local.inference import Network
from sea_tui.models.local.t5 import FirstToken
from sea_tui.models.local.weights import load
from sea_tui.models.registry import open_model
from sea_tui.questions.asking import ask_prompt
from tests.support.calls import fault_of

T5 = "hf:google/flan-t5-small"
CAUSAL = "hf:HuggingFaceTB/SmolLM2-135M-Instruct"
CAPITALS = [
    ask_prompt("France", "What is the capital of France?", options)
    for options in (
        ["Paris", "Oslo", "Lima", "Cairo"],
        ["a small village in Peru", "Paris", "a river", "a cheese"],
        ["Rome", "Oslo", "Paris"],
    )
]


def network_of(settings):
    return Network(settings, "testee", *load(settings))


def texts(completions):
    return [completion.reply.text for completion in completions]


async def test_calls_that_wait_together_share_a_batch(monkeypatch, capfd):
    batches, choose = [], Network.choose
    monkeypatch.setattr(Network, "choose", lambda *a: batches.append(len(a[1])) or choose(*a))
    model = open_model(ModelSettings(T5, temperature=0, max_tokens=20), "testee")
    await model.start()
    prompts = [CAPITALS[0], Prompt("Translate English to German: The house is old."), *CAPITALS[1:]]
    first, german, *others = texts(await asyncio.gather(*map(model.complete, prompts)))
    await model.close()
    assert ([first, *others], batches) == (["A", "B", "C"], [3])
    assert "Haus" in german
    assert capfd.readouterr().err == ""


async def test_a_failure_reaches_every_caller_in_the_batch(monkeypatch):
    def run_out(*_):
        raise RuntimeError("out of memory")

    monkeypatch.setattr(Network, "__init__", run_out)
    model = open_model(ModelSettings(T5), "testee")
    faults = await asyncio.gather(fault_of(model), fault_of(model))
    await model.close()
    assert [(fault.kind, "out of memory" in str(fault)) for fault in faults] == [
        ("fatal", True)
    ] * 2


@torch.inference_mode()
def test_the_t5_shortcut_gives_the_librarys_own_logits():
    tokenizer, model = load(ModelSettings(T5))
    rows = [tokenizer.encode(prompt.user) for prompt in CAPITALS]
    for row, logits in zip(rows, FirstToken(model).logits(rows), strict=True):
        output = model(input_ids=torch.tensor([row]), decoder_input_ids=torch.tensor([[0]]))
        assert torch.allclose(logits, output.logits[0, 0], atol=1e-3)


def test_int8_answers_do_not_depend_on_the_batch():
    network = network_of(ModelSettings(T5, precision="int8"))
    assert texts(network.choose(CAPITALS)) == ["A", "B", "C"]
    assert [network.choose([prompt])[0].reply.text for prompt in CAPITALS] == ["A", "B", "C"]


def test_what_the_model_cannot_read_or_finish_is_flawed():
    network = network_of(ModelSettings(T5, max_tokens=2))
    chinese = ask_prompt("北京", "中国 的 首都 是 哪里", ["北京", "上海", "广州", "深圳"])
    flawed = network.choose([chinese, Prompt("word " * 5000, choices=4), CAPITALS[0]])
    assert [bool(completion.reply.flaw) for completion in flawed] == [True, True, False]
    (long,) = network.write([Prompt("Translate to German: the old house by the river is red")])
    assert (long.reply.flaw, long.usage.output) == ("cut off", 2)


def test_a_causal_model_chooses_and_writes_alike_alone_and_in_a_batch():
    network = network_of(ModelSettings(CAUSAL, max_tokens=12, temperature=0))
    assert texts(network.choose(CAPITALS)) == [texts(network.choose([p]))[0] for p in CAPITALS]
    prompts = [Prompt("What is the capital of France?"), Prompt("Say hello.", "You are terse.")]
    assert "Paris" in texts(network.write(prompts))[0]


def test_a_folder_that_is_no_model_is_bad_input(tmp_path):
    with pytest.raises(BadInput, match="cannot load the model"):
        load(ModelSettings(f"hf:{tmp_path}"))


def test_a_name_that_no_model_can_have_is_bad_input():
    with pytest.raises(BadInput, match="cannot load the model no/such/model"):
        load(ModelSettings("hf:no/such/model"))


def test_a_model_that_only_embeds_is_bad_input():
    with pytest.raises(BadInput, match="generate text"):
        load(ModelSettings("hf:sentence-transformers/all-MiniLM-L6-v2"))


def test_an_absent_device_is_bad_input():
    with pytest.raises(BadInput, match="device 'abacus'"):
        load(ModelSettings(T5, device="abacus"))
