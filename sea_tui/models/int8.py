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
        rows = values.reshape(-1, values.shape[-1])
        scale = rows.abs().amax(1, keepdim=True).clamp_min_(1e-12).div_(_ACTIVATION_STEPS)
        steps = (rows / scale).add_(_ZERO + 0.5).to(torch.uint8)
        product = torch.ops.onednn.qlinear_pointwise(
            *(steps, 1.0, _ZERO, self._packed, self._scales, self._zeros),
            *(None, 1.0, 0, torch.float32, "none", [], ""),
        ).mul_(scale)
        if self._bias is not None:
            product += self._bias
        return product.view(*values.shape[:-1], -1)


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
