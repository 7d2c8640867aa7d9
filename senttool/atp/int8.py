"""Int8 stand-ins for a network's layers, which export as onnxruntime's fused operators, and the way back.

A stand-in keeps each weight under its own name, as `NAME_int8` with a `NAME_scale` per output channel. It computes
nothing in torch: tracing needs only the shapes.
"""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn

from senttool.atp.bilstm import BiLstm

MATRIX_RANGE = 63
"""Seven bits: without VNNI, x86 adds two byte products in 16 bits, and eight-bit weights would overflow it."""
TABLE_RANGE = 127
_ONNX_GATES = [0, 3, 1, 2]  # torch orders an LSTM's gates i, f, c, o; ONNX orders them i, o, f, c
_TORCH_GATES = [0, 2, 3, 1]


def quantize_layers(module: nn.Module) -> None:
    """Replace every linear, embedding and LSTM layer below `module`."""
    for name, child in module.named_children():
        stand_in = _STAND_INS.get(type(child))
        if stand_in:
            setattr(module, name, stand_in(child))
        else:
            quantize_layers(child)


def dequantize_into(module: nn.Module, stored: Mapping[str, Tensor]) -> None:
    """Load the tensors of an export into the torch module that it was made from."""
    weights = {name: stored[name] for name in module.state_dict() if name in stored}
    for name, child in module.named_modules():
        if f"{name}.weight_int8" in stored:
            stand_in = _STAND_INS[type(child)]
            own = {key.removeprefix(f"{name}."): value for key, value in stored.items() if key.startswith(f"{name}.")}
            weights |= {f"{name}.{key}": value for key, value in stand_in.restore(own).items()}
    module.load_state_dict(weights)


def fused_attention(_module: Any, query: Tensor, key: Tensor, value: Tensor, _mask: Any, **options: Any) -> Any:
    """An attention function for transformers, for one unpadded sentence. Inputs are [1, heads, pieces, size]."""
    heads, size = _module.config.num_attention_heads, _module.config.hidden_size
    flat = [part._base for part in (query, key, value)]  # each is a view of the projection, which the operator takes
    attributes = {"num_heads_i": heads, "scale_f": options.get("scaling") or (size // heads) ** -0.5}
    return _operator("MultiHeadAttention", flat, [1, None, size], attributes), None


class _Operator(torch.autograd.Function):
    """Traces as one of onnxruntime's own operators. None in `shape` is the sentence's length."""

    @staticmethod
    def forward(_context: Any, _name: str, _shape: Any, _attributes: Any, traced: Any, *_inputs: Any) -> Tensor:
        return torch.zeros(traced)

    @staticmethod
    def symbolic(graph: Any, name: str, shape: Any, attributes: Any, _traced: Any, *inputs: Any) -> Any:
        from torch.onnx import symbolic_helper

        present = [symbolic_helper._optional_input_placeholder_tensor(graph) if x is None else x for x in inputs]
        result = graph.op(f"com.microsoft::{name}", *present, **attributes)
        return result.setType(inputs[0].type().with_sizes(shape))


def _operator(name: str, inputs: list[Any], shape: list[int | None], attributes: dict[str, Any]) -> Tensor:
    length = int(inputs[0].numel()) // int(inputs[0].shape[-1])
    return _Operator.apply(name, shape, attributes, [size or length for size in shape], *inputs)


def _quantize(weight: Tensor, axis: int, limit: int) -> tuple[Tensor, Tensor]:
    scale = weight.detach().abs().amax(axis, keepdim=True).clamp(min=1e-12) / limit
    return (weight.detach() / scale).round().to(torch.int8).contiguous(), scale.squeeze(axis)


class _StandIn(nn.Module):
    def __init__(self, **tensors: Tensor | None) -> None:
        super().__init__()
        for name, tensor in tensors.items():
            self.register_buffer(name, None if tensor is None else tensor.detach())

    @staticmethod
    def restore(stored: Mapping[str, Tensor]) -> dict[str, Tensor]:
        raise NotImplementedError


class _Linear(_StandIn):
    def __init__(self, layer: nn.Linear) -> None:
        weight, scale = _quantize(layer.weight.T, 0, MATRIX_RANGE)
        super().__init__(weight_int8=weight, weight_scale=scale, bias=layer.bias)
        self.size = layer.out_features

    def forward(self, values: Tensor) -> Tensor:
        inputs = [values, self.weight_int8, self.weight_scale, None, self.bias]
        return _operator("DynamicQuantizeMatMul", inputs, [1, None, self.size], {})

    @staticmethod
    def restore(stored: Mapping[str, Tensor]) -> dict[str, Tensor]:
        return {"weight": (stored["weight_int8"] * stored["weight_scale"]).T}


class _Embedding(_StandIn):
    weight_int8: Tensor
    weight_scale: Tensor

    def __init__(self, layer: nn.Embedding) -> None:
        weight, scale = _quantize(layer.weight, 1, TABLE_RANGE)
        super().__init__(weight_int8=weight, weight_scale=scale[:, None])

    def forward(self, ids: Tensor) -> Tensor:
        return self.weight_int8[ids].float() * self.weight_scale[ids]

    @staticmethod
    def restore(stored: Mapping[str, Tensor]) -> dict[str, Tensor]:
        return {"weight": stored["weight_int8"] * stored["weight_scale"]}


class _BiLstm(_StandIn):
    def __init__(self, layer: BiLstm) -> None:
        inputs, states, input_bias, state_bias = (
            _reorder_gates(torch.stack(pair), _ONNX_GATES) for pair in zip(*layer.lstm.all_weights, strict=True)
        )
        weight, weight_scale = _quantize(inputs.mT, 1, MATRIX_RANGE)
        recurrent, recurrent_scale = _quantize(states.mT, 1, MATRIX_RANGE)
        super().__init__(
            weight_int8=weight,
            weight_scale=weight_scale,
            recurrent_int8=recurrent,
            recurrent_scale=recurrent_scale,
            zero=torch.zeros_like(weight_scale, dtype=torch.int8),
            bias=torch.cat([input_bias, state_bias], 1),
        )
        self.size = layer.lstm.hidden_size

    def forward(self, vectors: Tensor, _lengths: None) -> Tensor:
        weights = [self.weight_int8, self.recurrent_int8, self.bias, None, None, None, None]
        scales = [self.weight_scale, self.zero, self.recurrent_scale, self.zero]
        attributes = {"direction_s": "bidirectional", "hidden_size_i": self.size}
        inputs = [vectors.transpose(0, 1), *weights, *scales]
        return _operator("DynamicQuantizeLSTM", inputs, [None, 2, 1, self.size], attributes).reshape(
            1, -1, 2 * self.size
        )

    @staticmethod
    def restore(stored: Mapping[str, Tensor]) -> dict[str, Tensor]:
        input_bias, state_bias = stored["bias"].chunk(2, 1)
        both = {
            "weight_ih": (stored["weight_int8"] * stored["weight_scale"][:, None]).mT,
            "weight_hh": (stored["recurrent_int8"] * stored["recurrent_scale"][:, None]).mT,
            "bias_ih": input_bias,
            "bias_hh": state_bias,
        }
        return {
            f"lstm.{name}_l0{suffix}": tensor
            for name, pair in both.items()
            for suffix, tensor in zip(("", "_reverse"), _reorder_gates(pair, _TORCH_GATES), strict=True)
        }


def _reorder_gates(pair: Tensor, order: list[int]) -> Tensor:
    return pair.unflatten(1, (4, -1))[:, order].flatten(1, 2)


_STAND_INS: dict[type, Any] = {nn.Linear: _Linear, nn.Embedding: _Embedding, BiLstm: _BiLstm}
