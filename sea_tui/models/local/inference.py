"""Runs batches of prompts through a local model, seq2seq or causal."""

import threading
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import torch
from jinja2 import TemplateError

from sea_tui.audit.settings import ModelSettings
from sea_tui.audit.values import LETTERS, Prompt, Reply, Role, Usage
from sea_tui.models.base import Completion, system_text
from sea_tui.models.defaults import decoding
from sea_tui.models.endpoint.responses import CUT_OFF
from sea_tui.models.local.int8 import quantize
from sea_tui.models.local.t5 import FirstToken

TOO_LONG = "prompt too long for the model"

_TOKENS_A_PASS = 4096
_LONGEST_PROMPT = 4096  # for models without a limit of their own
_MOST_UNKNOWN = 0.1


class Network:
    def __init__(self, settings: ModelSettings, role: Role, tokenizer: Any, model: Any) -> None:
        self._settings = settings
        self._decoding = decoding(settings, role)
        self._tokenizer, self._model = tokenizer, model
        self._interrupted = threading.Event()
        config = self._model.config
        self._seq2seq = bool(config.is_encoder_decoder)
        self._context = (
            getattr(config.get_text_config(), "max_position_embeddings", None) or _LONGEST_PROMPT
        )
        self._padding = self._tokenizer.pad_token_id or self._tokenizer.eos_token_id or 0
        self._spellings = [self._tokens_for(letter) for letter in LETTERS]
        if settings.precision == "int8":
            quantize(self._model)
        self._t5 = FirstToken(self._model) if FirstToken.suits(self._model) else None

    def interrupt(self) -> None:
        """End any generation at its next token."""
        self._interrupted.set()

    def choose(self, prompts: list[Prompt]) -> list[Completion]:
        """For each prompt, the option letter that is likeliest as the reply's first token."""
        rows = [self._encode(prompt) for prompt in prompts]
        replies = self._unreadable(rows)
        for group in _groups(rows, replies):
            logits = self._first_logits([rows[index] for index in group])
            for index, scores in zip(group, logits, strict=True):
                replies[index] = self._letter(scores, prompts[index])
        return [Completion(replies[i], Usage(len(row), 1), 0.0) for i, row in enumerate(rows)]

    def write(self, prompts: list[Prompt]) -> list[Completion]:
        rows = [self._encode(prompt) for prompt in prompts]
        replies = self._unreadable(rows)
        written: dict[int, int] = {}
        for group in _groups(rows, replies):
            outputs = self._generate(self._pad([rows[index] for index in group]))
            for index, (tokens, ended) in zip(group, outputs, strict=True):
                replies[index] = self._said(tokens, ended=ended)
                written[index] = len(tokens)
        return [
            Completion(replies[i], Usage(len(row), written.get(i, 0)), 0.0)
            for i, row in enumerate(rows)
        ]

    def _letter(self, logits: Any, prompt: Prompt) -> Reply:
        scores, spellings = logits.float().cpu(), self._spellings[: prompt.choices]
        best = torch.stack([scores[ids].logsumexp(0) for ids in spellings]).max(0)
        return Reply(LETTERS[int(best.indices)]) if best.values.isfinite() else Reply("", "empty")

    def _said(self, tokens: list[int], *, ended: bool) -> Reply:
        text = self._tokenizer.decode(tokens, skip_special_tokens=True).strip()
        return Reply(text, CUT_OFF if not ended else "" if text else "empty")

    def _tokens_for(self, letter: str) -> list[int]:
        """The single tokens that spell `letter`, with and without a space before it."""
        encoded = (
            self._tokenizer.encode(s, add_special_tokens=False) for s in (letter, f" {letter}")
        )
        return sorted(
            {ids[-1] for ids in encoded if self._tokenizer.decode(ids[-1:]).strip() == letter}
        )

    def _encode(self, prompt: Prompt) -> list[int]:
        system = system_text(self._settings.system_prompt, prompt)
        text = f"{system}\n\n{prompt.user}" if system else prompt.user
        if self._seq2seq or not self._tokenizer.chat_template:
            return list(self._tokenizer.encode(text if self._seq2seq else f"{text}\nAnswer:"))
        if system:
            with suppress(TemplateError):  # some templates have no system role
                return self._chat(system=system, user=prompt.user)
        return self._chat(user=text)

    def _chat(self, **turns: str) -> list[int]:
        chat = self._tokenizer.apply_chat_template(
            [{"role": role, "content": content} for role, content in turns.items()],
            add_generation_prompt=True,
            tokenize=False,
            enable_thinking=False,
        )
        return list(self._tokenizer.encode(chat, add_special_tokens=False))

    def _unreadable(self, rows: list[list[int]]) -> dict[int, Reply]:
        """A guess at a prompt that the model could not read would pass for a gap in knowledge."""
        unknown = self._tokenizer.unk_token_id
        replies = {}
        for index, row in enumerate(rows):
            if len(row) >= self._context:
                replies[index] = Reply("", TOO_LONG)
            elif unknown != self._padding and row.count(unknown) > _MOST_UNKNOWN * len(row):
                replies[index] = Reply("", "the model cannot read this script")
        return replies

    def _pad(self, rows: list[list[int]]) -> dict[str, Any]:
        """A causal model continues from the right-hand end, so it is padded on the left."""
        side = "right" if self._seq2seq else "left"
        tensors = [torch.tensor(row, device=self._model.device) for row in rows]
        pad = torch.nn.utils.rnn.pad_sequence
        return {
            "input_ids": pad(tensors, True, self._padding, side),
            "attention_mask": pad([torch.ones_like(row) for row in tensors], True, 0, side),
        }

    def _first_logits(self, rows: list[list[int]]) -> Any:
        if self._t5 is not None:
            with torch.inference_mode():
                return self._t5.logits(rows)
        return self._generated_logits(self._pad(rows))

    def _generated_logits(self, inputs: dict[str, Any]) -> Any:
        output = self._model.generate(
            **inputs,
            max_new_tokens=1,
            do_sample=False,
            num_beams=1,
            pad_token_id=self._padding,
            output_logits=True,
            return_dict_in_generate=True,
        )
        return output.logits[0]

    def _generate(self, inputs: dict[str, Any]) -> Iterator[tuple[list[int], bool]]:
        """Each row's new tokens, and whether it came to an end by itself."""
        longest = inputs["input_ids"].shape[1]
        room = self._context - (1 if self._seq2seq else longest)
        temperature, top_p = self._decoding.temperature, self._decoding.top_p
        sampling = {"temperature": temperature, "top_p": top_p or 1.0} if temperature else {}
        output = self._model.generate(
            **inputs,
            max_new_tokens=min(self._decoding.max_tokens, room),
            do_sample=bool(sampling),
            num_beams=1,
            pad_token_id=self._padding,
            stopping_criteria=[lambda *_, **__: self._interrupted.is_set()],
            **sampling,
        )
        ends = self._model.generation_config.eos_token_id
        ends = ends if isinstance(ends, list) else [ends]
        for tokens in output[:, 1 if self._seq2seq else longest :].tolist():
            end = next((at for at, token in enumerate(tokens) if token in ends), None)
            yield tokens[:end], end is not None


def _groups(rows: list[list[int]], answered: dict[int, Reply]) -> Iterator[list[int]]:
    """The unanswered rows' indexes, in groups of like length, so that little is padding."""
    group: list[int] = []
    for index in sorted(set(range(len(rows))) - set(answered), key=lambda i: len(rows[i])):
        if group and (len(group) + 1) * len(rows[index]) > _TOKENS_A_PASS:
            yield group
            group = []
        group.append(index)
    if group:
        yield group
