"""Small models of real architectures, with random weights and SmolVLM's tokenizer."""

import asyncio
import io

import pytest
import torch
import transformers
from PIL import Image

from sea_tui.audit.settings import ModelSettings
from sea_tui.audit.values import Prompt
from sea_tui.errors import BadInput
from sea_tui.models.local import vision
from sea_tui.models.local.vision import VisionNetwork
from sea_tui.models.local.weights import load
from sea_tui.models.registry import open_model
from tests.support.sight import jpeg

RED, BLUE = jpeg("red"), jpeg("blue", 40, 90)
QUESTIONS = ["What is it?", "Which of these things, if any, does the picture show?", "Name it."]
SMALL = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 2}
SMALL |= {"num_attention_heads": 2, "initializer_range": 0.3}
TOWER = SMALL | {"image_size": 64, "patch_size": 8}


@pytest.fixture(scope="module", params=["idefics3", "llava"])
def settings(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    processor = transformers.AutoProcessor.from_pretrained("HuggingFaceTB/SmolVLM-256M-Instruct")
    text = SMALL | {"vocab_size": len(processor.tokenizer), "num_key_value_heads": 1}
    parts = {"text_config": text, "vision_config": TOWER}
    if request.param == "idefics3":
        config = transformers.Idefics3Config(**parts, scale_factor=4, image_token_id=49190)
        processor.image_seq_len = 4
        processor.image_processor.max_image_size = {"longest_edge": 64}
    else:
        config = transformers.LlavaConfig(**parts, image_token_index=49190)
        processor = transformers.LlavaProcessor(
            transformers.CLIPImageProcessorPil(size={"shortest_edge": 64}, crop_size=64),
            processor.tokenizer,
            patch_size=8,
            vision_feature_select_strategy="default",
            num_additional_image_tokens=1,
            chat_template=processor.chat_template,
        )
    torch.manual_seed(0)
    transformers.AutoModelForImageTextToText.from_config(config).save_pretrained(folder)
    processor.save_pretrained(folder)
    return ModelSettings(f"hf:{folder}", temperature=0, max_tokens=3)


@pytest.fixture
def looks(monkeypatch):
    seen, look = [], VisionNetwork._look
    monkeypatch.setattr(VisionNetwork, "_look", lambda *a: seen.extend(a[2]) or look(*a))
    return seen


@torch.inference_mode()
def test_a_picture_encoded_once_gives_the_librarys_own_logits(settings, monkeypatch, looks):
    processor, model = load(settings, pictures=True)
    network, scores = VisionNetwork(settings, "testee", processor, model), []
    monkeypatch.setattr(network, "_letter", lambda logits, _: scores.append(logits))
    batches = [(RED, QUESTIONS), (BLUE, QUESTIONS[:1]), (RED, QUESTIONS[1:2]), (BLUE, QUESTIONS)]
    expected = []
    for picture, questions in batches:
        network.choose([Prompt(text, choices=4, pictures=(picture,)) for text in questions])
        for text in questions:
            image = {"type": "image", "image": Image.open(io.BytesIO(picture.data))}
            chat = [{"role": "user", "content": [image, {"type": "text", "text": text}]}]
            opened = processor.apply_chat_template(chat, add_generation_prompt=True, tokenize=False)
            inputs = processor(
                text=[f"{opened} Answer:"],
                images=[[image["image"]]],
                add_special_tokens=False,
                return_tensors="pt",
            )
            expected.append(model(**inputs).logits[0, -1])
    torch.testing.assert_close(scores, expected, atol=1e-3, rtol=0)
    assert not torch.allclose(expected[0], expected[3], atol=0.01)
    assert looks == [RED, BLUE]


def test_the_pictures_kept_are_bounded(settings, monkeypatch, looks):
    network = VisionNetwork(settings, "testee", *load(settings, pictures=True))
    network.choose([Prompt("?", choices=4, pictures=(RED,))])
    monkeypatch.setattr(vision, "_KEPT_BYTES", network._kept)
    for picture in (RED, BLUE, BLUE, RED):
        network.choose([Prompt("?", choices=4, pictures=(picture,))])
    assert looks == [RED, BLUE, RED]


async def test_any_mix_of_prompts_is_answered(settings, looks):
    model = open_model(settings, "testee", pictures=True)
    await model.start()
    prompts = [
        Prompt(text, choices=choices, pictures=pictures)
        for text, choices in (("Is <image> a tag?", 2), ("Describe it.", 0), ("word " * 9000, 2))
        for pictures in ((RED,), (), (BLUE,))
    ]
    replies = [done.reply for done in await asyncio.gather(*map(model.complete, prompts))]
    await model.close()
    assert {reply.text for reply in replies[:3]} <= {"A", "B"}
    assert [reply.flaw for reply in replies[3:]] == (
        ["cut off"] * 3 + ["prompt too long for the model"] * 3
    )
    assert looks == [RED, BLUE]


async def test_a_language_model_is_refused_before_its_weights_are_read(tmp_path):
    transformers.LlamaConfig().save_pretrained(tmp_path)
    model = open_model(ModelSettings(f"hf:{tmp_path}"), "testee", pictures=True)
    with pytest.raises(BadInput, match="takes no pictures"):
        await model.start()
    await model.close()
