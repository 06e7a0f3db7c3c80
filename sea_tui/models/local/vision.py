"""Runs prompts through a local vision-language model, which encodes each picture once."""

import hashlib
import inspect
import io
from collections import OrderedDict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import torch
from PIL import Image

from sea_tui.audit.settings import ModelSettings
from sea_tui.audit.values import Jpeg, Prompt, Reply, Role, Usage
from sea_tui.models.base import Completion, system_text
from sea_tui.models.local.inference import TOO_LONG, Network

_KEPT_BYTES = 512 * 2**20
_RAW = ("pixel_values", "pixel_values_images", "image_patches", "pixel_attention_mask")
_UNUSED = ("last_hidden_state", "hidden_states", "attentions")  # of the vision tower's output
_BY_TOKEN = {"attention_mask": 1, "token_type_ids": 0, "mm_token_type_ids": 0}  # and their text's


@dataclass(frozen=True)
class _Opening:
    """A prompt as far as the end of its pictures, ready for the language model."""

    inputs: dict[str, Any]
    features: Any  # None if the model can only be given pixels

    @property
    def length(self) -> int:
        return int(self.inputs["input_ids"].shape[1])

    @property
    def bytes(self) -> int:
        return _bytes_in([self.inputs, self.features])

    def followed_by(self, tokens: list[int]) -> dict[str, Any]:
        inputs = dict(self.inputs)
        added = {key: [value] * len(tokens) for key, value in _BY_TOKEN.items()}
        for key, values in (added | {"input_ids": tokens}).items():
            if key in inputs:
                inputs[key] = torch.cat([inputs[key], inputs[key].new_tensor([values])], 1)
        if self.features is not None:
            inputs["mm_encoder_outputs"] = {"image": type(self.features)(**self.features)}
        return inputs


class VisionNetwork(Network):
    """The prompts of one batch show the same pictures, or none."""

    def __init__(self, settings: ModelSettings, role: Role, processor: Any, model: Any) -> None:
        super().__init__(settings, role, processor.tokenizer, model)
        model.requires_grad_(False)
        self._processor = processor
        self._marker: str = processor.image_token
        self._reuses = "mm_encoder_outputs" in inspect.signature(model.forward).parameters
        self._openings: OrderedDict[tuple[str, ...], _Opening] = OrderedDict()
        self._kept = 0  # bytes
        # Some templates leave the first token to the tokenizer.
        adds = self._tokenizer.encode("")[:1] == [self._tokenizer.bos_token_id]
        self._start: str = self._tokenizer.bos_token if adds else ""
        # Tiles would multiply the work by up to seventeen.
        if hasattr(processor.image_processor, "do_image_splitting"):
            processor.image_processor.do_image_splitting = False

    def choose(self, prompts: list[Prompt]) -> list[Completion]:
        if not prompts[0].pictures:
            return super().choose(prompts)
        done: dict[int, Completion] = {}
        for opening, rests in self._by_opening(prompts, done):
            for index, scores in zip(rests, self._next_logits(opening, rests), strict=True):
                usage = Usage(opening.length + len(rests[index]), 1)
                done[index] = Completion(self._letter(scores, prompts[index]), usage, 0.0)
        return [done[index] for index in range(len(prompts))]

    def write(self, prompts: list[Prompt]) -> list[Completion]:
        if not prompts[0].pictures:
            return super().write(prompts)
        done: dict[int, Completion] = {}
        for opening, rests in self._by_opening(prompts, done):
            for index, rest in rests.items():
                [(tokens, ended)] = self._generate(opening.followed_by(rest))
                usage = Usage(opening.length + len(rest), len(tokens))
                done[index] = Completion(self._said(tokens, ended=ended), usage, 0.0)
        return [done[index] for index in range(len(prompts))]

    def _encode(self, prompt: Prompt) -> list[int]:
        return self._tokens(self._templated(prompt))

    def _templated(self, prompt: Prompt) -> str:
        """The system text follows the pictures, so that every prompt opens alike."""
        system = system_text(self._settings.system_prompt, prompt)
        text = f"{system}\n\n{prompt.user}" if system else prompt.user
        text = text.replace(self._marker, " ".join(self._marker))  # or it would want a picture
        content = [*({"type": "image"} for _ in prompt.pictures), {"type": "text", "text": text}]
        chat = self._processor.apply_chat_template(
            [{"role": "user", "content": content}],
            add_generation_prompt=True,
            tokenize=False,
            enable_thinking=False,
        )
        chat = self._start + str(chat).removeprefix(self._start)
        if prompt.choices:  # many are tuned to say this first, and a letter before it is noise
            chat += "Answer:" if chat[-1].isspace() else " Answer:"
        return str(chat)

    def _tokens(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False))

    def _by_opening(
        self, prompts: list[Prompt], done: dict[int, Completion]
    ) -> Iterator[tuple[_Opening, dict[int, list[int]]]]:
        """Each opening, with the tokens that follow it by prompt. One too long goes to `done`."""
        alike: dict[tuple[str, tuple[Jpeg, ...]], dict[int, list[int]]] = {}
        for index, prompt in enumerate(prompts):
            before, marker, rest = self._templated(prompt).rpartition(self._marker)
            alike.setdefault((before + marker, prompt.pictures), {})[index] = self._tokens(rest)
        for (text, pictures), rests in alike.items():
            opening = self._opening(text, pictures)
            for index in [i for i in rests if opening.length + len(rests[i]) >= self._context]:
                usage = Usage(opening.length + len(rests.pop(index)))
                done[index] = Completion(Reply("", TOO_LONG), usage, 0.0)
            if rests:
                yield opening, rests

    def _opening(self, text: str, pictures: tuple[Jpeg, ...]) -> _Opening:
        key = (text, *(hashlib.sha256(each.data).hexdigest() for each in pictures))
        if key in self._openings:
            self._openings.move_to_end(key)
            return self._openings[key]
        opening = self._openings[key] = self._look(text, pictures)
        self._kept += opening.bytes
        while self._kept > _KEPT_BYTES:
            self._kept -= self._openings.popitem(last=False)[1].bytes
        return opening

    def _look(self, text: str, pictures: tuple[Jpeg, ...]) -> _Opening:
        images = [Image.open(io.BytesIO(each.data)).convert("RGB") for each in pictures]
        made = self._processor(
            text=[text], images=[images], add_special_tokens=False, return_tensors="pt"
        )
        inputs = dict(made.to(self._model.device, self._model.dtype))
        if not self._reuses:
            return _Opening(inputs, None)
        encode = self._model.base_model.get_image_features
        wanted = inspect.signature(encode).parameters
        output = encode(**{k: v for k, v in inputs.items() if k in wanted}, return_dict=True)
        features = type(output)(**{k: v for k, v in output.items() if k not in _UNUSED})
        return _Opening({k: v for k, v in inputs.items() if k not in _RAW}, features)

    def _next_logits(self, opening: _Opening, rests: dict[int, list[int]]) -> list[Any]:
        rows = list(rests.values())
        if len(rows) == 1 or opening.features is None:
            return [self._generated_logits(opening.followed_by(row))[0] for row in rows]
        # The opening passes through the language model once, and every row goes on from it.
        cache = self._model(**opening.followed_by([]), use_cache=True, logits_to_keep=1).cache
        device = self._model.device
        cache.reorder_cache(torch.zeros(len(rows), dtype=torch.long, device=device))
        tensors = [torch.tensor(row, device=device) for row in rows]
        # No token attends to those after it, so padding on the right needs no mask.
        tokens = torch.nn.utils.rnn.pad_sequence(tensors, True, self._padding)
        ends = torch.tensor([len(row) - 1 for row in rows], device=device)
        logits = self._model(input_ids=tokens, cache=cache, logits_to_keep=ends).logits
        return [logits[index, index] for index in range(len(rows))]


def _bytes_in(value: Any) -> int:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple):
        return sum(map(_bytes_in, value))
    return int(getattr(value, "nbytes", 0))
