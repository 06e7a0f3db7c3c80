"""Eight-bit matrix products on the CPU.

Each token's activations get a scale of their own. One scale for a whole batch, as in torch's
dynamic quantization, drowns in T5's outliers and makes an answer depend on its batch.
"""

from typing import Any

import torch

from sea_tui.errors import BadInput

# Seven bits: without VNNI, x86 adds pairs of products in 16 bits, which eight would overflow.
_WEIGHT_STEPS = 63
_ACTIVATION_STEPS = 127
_ZERO = 128


class Int8Linear(torch.nn.Module):
    def __init__(self, linear: Any) -> None:
        super().__init__()
        weight = linear.weight.detach()
        self._bias = linear.bias
        self._scales = weight.abs().amax(1).clamp_min(1e-12) / _WEIGHT_STEPS
        self._zeros = torch.zeros(len(weight), dtype=torch.long)
        steps = (weight / self._scales[:, None]).round_().to(torch.int8)
        self._packed = torch.ops.onednn.qlinear_prepack(steps, None)
        self.weight = None  # T5's own code looks at it

    def forward(self, values: Any) -> Any:
        return self.product(*_to_steps(values.flatten(0, -2))).view(*values.shape[:-1], -1)

    def product(self, steps: Any, scale: Any) -> Any:
        product = torch.ops.onednn.qlinear_pointwise(
            *(steps, 1.0, _ZERO, self._packed, self._scales, self._zeros),
            *(None, 1.0, 0, torch.float32, "none", [], ""),
        ).mul_(scale)
        return product if self._bias is None else product.add_(self._bias)


def project(rows: Any, *layers: Any) -> list[Any]:
    """Each linear layer's output for the same rows, which are rounded at most once."""
    if not isinstance(layers[0], Int8Linear):
        return [layer(rows) for layer in layers]
    rounded = _to_steps(rows)
    return [layer.product(*rounded) for layer in layers]


def _to_steps(rows: Any) -> tuple[Any, Any]:
    largest = torch.maximum(rows.amax(1, keepdim=True), rows.amin(1, keepdim=True).neg_())
    scale = largest.clamp_min_(1e-12).div_(_ACTIVATION_STEPS)
    steps = (rows / scale).add_(_ZERO + 0.5).numpy().astype("uint8")  # 6 times torch's speed
    return torch.from_numpy(steps), scale


def quantize(model: Any) -> None:
    """Replace the linear layers that every token of a prompt passes through."""
    body = model.get_encoder() if model.config.is_encoder_decoder else model.base_model
    try:
        for parent in list(body.modules()):
            for name, child in list(parent.named_children()):
                if type(child) is torch.nn.Linear:
                    setattr(parent, name, Int8Linear(child))
    except (RuntimeError, AttributeError):
        raise BadInput('this build of torch cannot run precision = "int8": remove it') from None
