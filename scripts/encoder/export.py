"""This command installs an adapter in the package, with ONNX graphs that have no weights.

A graph's inputs are `pieces`, of shape (sentences, length), and each sentence's `lengths`. Its
output is each piece's state. A weight has its name in the base model's file, and the product fills
it in. The operators are ONNX Runtime's fused ones, which have kernels for CPUs and for CUDA. The
multilingual graph also takes the `table` of embeddings that its pieces index.
"""

import argparse
import shutil
from pathlib import Path
from typing import Any

import onnx
from onnx import TensorProto, helper

from polyseme_services.encoders.tuned import weights
from polyseme_services.encoders.tuned.pretrained import ENGLISH, MULTILINGUAL
from polyseme_services.encoders.tuned.session import DIMENSIONS
from polyseme_services.runtime.arrays import Floats

_FUSED = "com.microsoft"
_LAYERS, _HEADS, _EPSILON = 6, 12, 1e-12  # As in the base models' config.json.


class Graph:
    """This collects the nodes of a BERT network whose weights are like the given ones."""

    def __init__(self, tensors: dict[str, Floats]) -> None:
        self._shapes = {name: tensor.shape for name, tensor in tensors.items()}
        self._nodes: list[onnx.NodeProto] = []

    def english(self) -> onnx.ModelProto:
        return self._model(self._linear(self._layers(weights.PIECES, _LAYERS)[-1], "head"))

    def multilingual(self) -> onnx.ModelProto:
        layers = self._layers("table", max(weights.MULTILINGUAL_LAYERS))
        states = self._add("Concat", *(layers[n] for n in weights.MULTILINGUAL_LAYERS), axis=2)
        table = helper.make_tensor_value_info("table", TensorProto.FLOAT, ["rows", DIMENSIONS])
        return self._model(states, table)

    def _layers(self, table: str, count: int) -> list[str]:
        """Add the embeddings and `count` layers, and return the name of each one's states."""
        states = [self._embeddings(table)]
        for number in range(count):
            states.append(self._layer(states[-1], f"encoder.layer.{number}"))
        return states

    def _model(self, states: str, *further: onnx.ValueInfoProto) -> onnx.ModelProto:
        inputs = [
            helper.make_tensor_value_info("pieces", TensorProto.INT32, ["sentences", "length"]),
            helper.make_tensor_value_info("lengths", TensorProto.INT32, ["sentences"]),
            *further,
        ]
        output = helper.make_tensor_value_info(states, TensorProto.FLOAT, None)
        used = {name for node in self._nodes for name in node.input}
        holes = [self._hole(name) for name in sorted(used & self._shapes.keys())]
        graph = helper.make_graph(self._nodes, "encoder", inputs, [output], holes)
        operators = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
        return helper.make_model(graph, ir_version=8, opset_imports=operators)

    def _embeddings(self, table: str) -> str:
        tables = [table, "embeddings.position_embeddings.weight"]
        norm = ["embeddings.LayerNorm.weight", "embeddings.LayerNorm.bias"]
        inputs = ["pieces", "", *tables, "", *norm]
        states = self._add("EmbedLayerNormalization", *inputs, domain=_FUSED, epsilon=_EPSILON)
        self._nodes[-1].output.append("unused mask")
        return states

    def _layer(self, states: str, layer: str) -> str:
        roles = [f"{layer}.attention.self.{role}" for role in ("query", "key", "value")]
        biases = self._add("Concat", *(f"{role}.bias" for role in roles), axis=0)
        inputs = [*(self._product(states, role) for role in roles), biases, "lengths"]
        attended = self._add("MultiHeadAttention", *inputs, domain=_FUSED, num_heads=_HEADS)
        states = self._residual(attended, states, f"{layer}.attention.output")
        wide = self._product(states, f"{layer}.intermediate.dense")
        wide = self._add("BiasGelu", wide, f"{layer}.intermediate.dense.bias", domain=_FUSED)
        return self._residual(wide, states, f"{layer}.output")

    def _residual(self, branch: str, states: str, name: str) -> str:
        norm = [f"{name}.LayerNorm.weight", f"{name}.LayerNorm.bias"]
        inputs = [self._product(branch, f"{name}.dense"), states, *norm, f"{name}.dense.bias"]
        return self._add("SkipLayerNormalization", *inputs, domain=_FUSED, epsilon=_EPSILON)

    def _linear(self, states: str, name: str) -> str:
        return self._add("Add", self._product(states, name), f"{name}.bias")

    def _product(self, states: str, name: str) -> str:
        return self._add("MatMul", states, f"{name}.weight")

    def _add(self, operator: str, *inputs: str, **attributes: Any) -> str:
        """Add a node, and return the name of its output."""
        output = f"{operator}.{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def _hole(self, name: str) -> TensorProto:
        """Declare a weight whose numbers are elsewhere."""
        tensor = TensorProto(name=name, data_type=TensorProto.FLOAT, dims=self._shapes[name])
        tensor.data_location = TensorProto.EXTERNAL
        tensor.external_data.add(key="location", value=name)
        return tensor


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.encoder.export", description=__doc__)
    parser.add_argument("adapter", type=Path, nargs="?", help="by default, the package's stays")
    if adapter := parser.parse_args().adapter:
        shutil.copyfile(adapter, weights.ADAPTER)
    english = weights.tuned_weights(ENGLISH.find(download=True))
    onnx.save(Graph(english).english(), weights.GRAPH)
    multilingual = weights.multilingual_weights(MULTILINGUAL.find(download=True))
    onnx.save(Graph(multilingual).multilingual(), weights.MULTILINGUAL_GRAPH)


if __name__ == "__main__":
    main()
