"""A network as two ONNX graphs for one sentence at a time: the int8 reader, and the judge."""

import copy
import io
import warnings
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

from senttool.atp import int8
from senttool.atp.encoders import TransformerEncoder
from senttool.atp.files import JUDGE_GRAPH, READER_GRAPH
from senttool.atp.network import Network, Reader
from senttool.bundle import Bundle

_FUSED_ATTENTION = "senttool_onnx"
_PLAIN_ATTENTION_MODELS = ("bert", "roberta", "xlm-roberta", "distilbert", "electra", "camembert")
_OPSET = 20


class _SentenceReader(nn.Module):
    def __init__(self, reader: Reader) -> None:
        super().__init__()
        self.reader = reader

    def forward(self, ids: Tensor, firsts: Tensor) -> tuple[Tensor, Tensor]:
        states, tags = self.reader(self.reader.encoder(ids, firsts), None)
        return states, tags[0].softmax(-1)


def export_network(network: Network, folder: Path) -> None:
    """Write both graphs. Their tensors keep the names that they have in `network`."""
    encoder = network.reader.encoder
    assert isinstance(encoder, TransformerEncoder)
    reader = _SentenceReader(copy.deepcopy(network.reader, {id(encoder.pieces): encoder.pieces}))
    if encoder.model.config.model_type in _PLAIN_ATTENTION_MODELS:
        import transformers

        transformers.AttentionInterface.register(_FUSED_ATTENTION, int8.fused_attention)
        reader.get_submodule("reader.encoder.model").set_attn_implementation(_FUSED_ATTENTION)  # type: ignore[operator]
    int8.quantize_layers(reader)
    ids, firsts = encoder.pieces.encode((" a", " b", " c"))
    inputs = {"ids": torch.tensor([ids]), "firsts": torch.tensor([firsts])}
    _write(reader, inputs, {"ids": {1: "pieces"}, "firsts": {1: "words"}}, ["states", "tags"], folder / READER_GRAPH)

    inputs = {"states": torch.zeros(1, 3, network.judge.pool.in_features), "bounds": torch.tensor([[0, 1], [1, 3]])}
    axes = {"states": {1: "words"}, "bounds": {0: "aspects"}}
    if network.judge.from_tree is not None:
        inputs["tree"], axes["tree"] = torch.zeros(2, 3, dtype=torch.long), {0: "aspects", 1: "words"}
    _write(network.judge, inputs, axes, ["logits", "attention", "links"], folder / JUDGE_GRAPH)


def load_exported(network: Network, bundle: Bundle) -> None:
    """Fill `network` with the weights of an export."""
    for module, name in ((_SentenceReader(network.reader), READER_GRAPH), (network.judge, JUDGE_GRAPH)):
        graph = onnx.load_from_string(bundle.file(name).read_bytes()).graph
        stored = {tensor.name: torch.tensor(onnx.numpy_helper.to_array(tensor)) for tensor in graph.initializer}
        int8.dequantize_into(module, stored)


def _write(
    module: nn.Module, inputs: dict[str, Tensor], axes: dict[str, dict[int, str]], outputs: list[str], path: Path
) -> None:
    buffer = io.BytesIO()
    with warnings.catch_warnings(), torch.no_grad():
        warnings.simplefilter("ignore")
        torch.onnx.export(
            module.eval(),
            tuple(inputs.values()),
            buffer,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes=axes,
            opset_version=_OPSET,
            dynamo=False,
            do_constant_folding=False,  # folding renames and transposes tensors,
            keep_initializers_as_inputs=True,  # and without this, equal tensors are merged
        )
    model = onnx.load_from_string(buffer.getvalue())
    del model.graph.input[len(inputs) :]
    path.write_bytes(model.SerializeToString())
