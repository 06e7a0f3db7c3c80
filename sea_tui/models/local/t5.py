"""The first token of a T5 reply, with far less work than `generate` does for it.

The encoder runs on the prompts laid end to end, without padding. The decoder has one position,
so its self-attention is the identity, and its query can be carried into the encoder's space
instead of projecting every prompt token to keys and values in every layer.
"""

import math
from typing import Any

import torch
from torch.nn.functional import scaled_dot_product_attention
from torch.nn.utils.rnn import pad_sequence

from sea_tui.models.local.int8 import project

_GELU = 2 * math.sqrt(2 / math.pi)
_TOKENS_AT_ONCE = 512  # keeps the activations in the processor's cache


class FirstToken:
    @staticmethod
    def suits(model: Any) -> bool:
        config = model.config
        return bool(
            config.model_type == "t5"
            and config.feed_forward_proj == "gated-gelu"
            and model.device.type == "cpu"
        )

    def __init__(self, model: Any) -> None:
        self._model = model

    def logits(self, rows: list[list[int]]) -> Any:
        longest = max(map(len, rows))
        first = self._model.encoder.block[0].layer[0].SelfAttention
        bias = first.compute_bias(longest, longest).contiguous()
        step = max(_TOKENS_AT_ONCE // longest, 1)
        encoded = [
            states
            for start in range(0, len(rows), step)
            for states in self._encode(rows[start : start + step], bias)
        ]
        return self._decode(encoded)

    def _encode(self, rows: list[list[int]], bias: Any) -> Any:
        encoder, config = self._model.encoder, self._model.config
        lengths = [len(row) for row in rows]
        states = encoder.embed_tokens(torch.tensor([token for row in rows for token in row]))
        for block in encoder.block:
            attention = block.layer[0].SelfAttention
            normed = block.layer[0].layer_norm(states)
            queries, keys, values = (
                flat.view(1, -1, config.num_heads, config.d_kv).transpose(1, 2).split(lengths, 2)
                for flat in project(normed, attention.q, attention.k, attention.v)
            )
            mixed = [
                scaled_dot_product_attention(q, k, v, bias[..., :n, :n], scale=1.0)[0].transpose(
                    0, 1
                )
                for q, k, v, n in zip(queries, keys, values, lengths, strict=True)
            ]
            states += attention.o(torch.cat(mixed).flatten(1))
            states += _feed_forward(block.layer[1], states)
        return encoder.final_layer_norm(states).split(lengths)

    def _decode(self, encoded: list[Any]) -> Any:
        decoder, config = self._model.decoder, self._model.config
        memory = pad_sequence(encoded, batch_first=True)
        mask = pad_sequence([torch.zeros(len(e)) for e in encoded], True, -torch.inf)[:, None]
        states = decoder.embed_tokens(torch.full((len(encoded),), config.decoder_start_token_id))
        by_head = (config.num_heads, config.d_kv, config.d_model)
        for block in decoder.block:
            own, cross = block.layer[0].SelfAttention, block.layer[1].EncDecAttention
            states += own.o(own.v(block.layer[0].layer_norm(states)))
            query = cross.q(block.layer[1].layer_norm(states)).view(-1, *by_head[:2])
            carried = torch.einsum("bhk,hkd->bhd", query, cross.k.weight.view(by_head))
            attended = (carried @ memory.mT + mask).softmax(-1) @ memory
            mixed = torch.einsum("bhd,hkd->bhk", attended, cross.v.weight.view(by_head))
            states += cross.o(mixed.flatten(1))
            states += _feed_forward(block.layer[2], states)
        return self._model.lm_head(decoder.final_layer_norm(states))


def _feed_forward(layer: Any, states: Any) -> Any:
    dense = layer.DenseReluDense
    gate, linear = project(layer.layer_norm(states), dense.wi_0, dense.wi_1)
    # The tanh form of GELU, written with a sigmoid, which torch computes faster.
    opening = (gate * gate).mul_(_GELU * 0.044715).add_(_GELU).mul_(gate).sigmoid_()
    return dense.wo(opening.mul_(gate).mul_(linear))
