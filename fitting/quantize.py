"""The hand networks in 8 bits, which the build hook makes from the float ones."""

from collections.abc import Mapping, Sequence

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema

Op, Type = schema.BuiltinOperator, schema.TensorType
_CONVOLUTIONS = (Op.CONV_2D, Op.DEPTHWISE_CONV_2D)
_WIDE = 64  # channels
_HEADROOM = 1.2
_FAINTEST = 0.1  # of a tensor's strongest channel
_PICTURE = np.float32([[0] * 3, [0.5] * 3, [1] * 3])


class Graph:
    """A TFLite model that can be edited. `body` ends where a head averages over the picture."""

    def __init__(self, content: bytes) -> None:
        self.model = schema.ModelT.InitFromPackedBuf(content, 0)
        self.graph = self.model.subgraphs[0]
        self.tensors = self.graph.tensors
        # Weights are stored as float16, and each is widened by a step of its own.
        self.widenings = {s.outputs[0]: s for s in self.graph.operators if self.kind(s) == Op.DEQUANTIZE}
        steps = [step for step in self.graph.operators if self.kind(step) != Op.DEQUANTIZE]
        pooling = [*map(self.kind, steps), Op.MEAN].index(Op.MEAN)
        self.body, self.head = steps[:pooling], steps[pooling:]

    def kind(self, step: schema.OperatorT) -> int:
        return self.model.operatorCodes[step.opcodeIndex].deprecatedBuiltinCode

    def take(self, index: int) -> np.ndarray:
        """Remove these weights from the file, and return them."""
        half = self.tensors[self.widenings[index].inputs[0]]
        self.graph.operators.remove(self.widenings[index])
        buffer = self.model.buffers[half.buffer]
        weights = buffer.data.view(np.float16).reshape(half.shape).astype(np.float32)
        buffer.data, half.shape = None, [0]
        return weights

    def store(self, index: int, values: np.ndarray) -> None:
        self.model.buffers.append(schema.BufferT(np.frombuffer(values.tobytes(), np.uint8)))
        self.tensors[index].buffer = len(self.model.buffers) - 1
        self.tensors[index].type = getattr(Type, values.dtype.name.upper())

    def scale(self, index: int, scales: Sequence[float] | np.ndarray, zero: int = 0, axis: int = 0) -> None:
        self.tensors[index].quantization = schema.QuantizationParametersT(
            scale=np.array(scales, np.float32), zeroPoint=np.full(len(scales), zero), quantizedDimension=axis
        )

    def packed(self, versions: Mapping[int, int]) -> bytes:
        """`versions` are those from which each kind of step takes 8 bits."""
        for code in self.model.operatorCodes:
            code.version = max(code.version, versions.get(code.deprecatedBuiltinCode, 0))
        builder = flatbuffers.Builder()
        builder.Finish(self.model.Pack(builder), b"TFL3")
        return bytes(builder.Output())


def int8_palms(content: bytes) -> bytes:
    """Only its large 1x1 convolutions, since LiteRT has no quick PReLU in 8 bits. They scale their input."""
    graph = Graph(content)
    for step in graph.body:
        if graph.kind(step) == Op.CONV_2D and min(graph.tensors[step.inputs[1]].shape[[0, 3]]) >= _WIDE:
            _, kernel, bias = step.inputs
            weights = graph.take(kernel)
            scales = np.maximum(np.abs(weights).max(axis=(1, 2, 3), keepdims=True), 1e-6) / 127
            graph.store(kernel, np.rint(weights / scales).astype(np.int8))
            graph.scale(kernel, scales.ravel())
            graph.store(bias, graph.take(bias))
    return graph.packed({Op.CONV_2D: 5})


def int8_landmarks(content: bytes, levels: Mapping[int, np.ndarray]) -> bytes:
    """`levels` has, by each activation's number, the least, mean and most of its channels: (3, channels).

    Each channel is stretched to fill the 8 bits, and the weights that read it shrink to match. One scale
    for a whole tensor would leave its faint channels only a few levels.
    """
    graph = Graph(content)
    levels = {step.outputs[0]: _with_headroom(step, levels[step.outputs[0]]) for step in graph.body}
    levels[graph.graph.inputs[0]] = _PICTURE
    units = _units(graph, levels)
    for index, (low, _, high) in levels.items():
        low, high = min((low / units[index]).min(), 0), (high / units[index]).max()
        graph.tensors[index].type = Type.INT8
        graph.scale(index, [(high - low) / 255], round(-128 - low * 255 / (high - low)))
    for step in graph.body:
        source, target = step.inputs[0], step.outputs[0]
        if graph.kind(step) == Op.MAX_POOL_2D:
            graph.tensors[target].quantization = graph.tensors[source].quantization
        elif graph.kind(step) in _CONVOLUTIONS:
            _round_weights(graph, step, units[source], units[target], levels[source][1])
    _keep_head_in_floats(graph, units[graph.head[0].inputs[0]])
    return graph.packed({Op.CONV_2D: 3, Op.DEPTHWISE_CONV_2D: 3, Op.ADD: 2, Op.MAX_POOL_2D: 2})


def _with_headroom(step: schema.OperatorT, levels: np.ndarray) -> np.ndarray:
    """Other pictures go further than those that were measured, though never past the 6 of a ReLU6."""
    low, mean, high = levels
    clips = step.builtinOptions.fusedActivationFunction == schema.ActivationFunctionType.RELU6
    return np.array([_HEADROOM * low, mean, np.minimum(_HEADROOM * high, 6 if clips else np.inf)])


def _units(graph: Graph, levels: Mapping[int, np.ndarray]) -> dict[int, np.ndarray]:
    """What 1 stands for in each channel. Tensors that are added to each other must share it."""
    groups = {index: {index} for index in levels}
    for step in graph.body:
        if graph.kind(step) not in _CONVOLUTIONS:
            group = set().union(*(groups[index] for index in (*step.inputs, *step.outputs)))
            groups |= dict.fromkeys(group, group)
    reach = {index: np.abs([levels[i] for i in group]).max(axis=(0, 1)) for index, group in groups.items()}
    return {index: np.maximum(each, _FAINTEST * each.max()) for index, each in reach.items()}


def _round_weights(
    graph: Graph, step: schema.OperatorT, units_in: np.ndarray, units_out: np.ndarray, mean_in: np.ndarray
) -> None:
    source, kernel, bias = step.inputs
    axis = 3 if graph.kind(step) == Op.DEPTHWISE_CONV_2D else 0  # of the output channels
    others = tuple({0, 1, 2, 3} - {axis})
    weights = graph.take(kernel) * units_in / np.expand_dims(units_out, others)
    offsets = graph.take(bias) / units_out
    # A dead channel has next to no weights, and its bias must still fit 32 bits.
    scales = np.maximum(np.abs(weights).max(axis=others), 1e-4 * (1 + np.abs(offsets))) / 127
    whole = np.rint(weights / np.expand_dims(scales, others))
    # What rounding adds to the mean output is taken off the bias.
    offsets -= ((whole * np.expand_dims(scales, others) - weights) * mean_in / units_in).sum(axis=others)
    bias_scales = scales * graph.tensors[source].quantization.scale[0]
    graph.store(kernel, whole.astype(np.int8))
    graph.scale(kernel, scales, axis=axis)
    graph.store(bias, np.rint(offsets / bias_scales).astype(np.int32))
    graph.scale(bias, bias_scales)
    # The ends of the 8 bits now do the clipping.
    step.builtinOptions.fusedActivationFunction = schema.ActivationFunctionType.NONE


def _keep_head_in_floats(graph: Graph, units: np.ndarray) -> None:
    """So that landmarks are not rounded to whole pixels."""
    features, widened = graph.head[0].inputs[0], len(graph.tensors)
    graph.tensors.append(schema.TensorT(graph.tensors[features].shape, Type.FLOAT32, name=b"features"))
    graph.head[0].inputs = [widened, *graph.head[0].inputs[1:]]
    for step in graph.head:
        if graph.kind(step) == Op.FULLY_CONNECTED:
            _, kernel, bias = step.inputs
            graph.store(kernel, graph.take(kernel) * units)
            graph.store(bias, graph.take(bias))
    widening = schema.OperatorT(next(iter(graph.widenings.values())).opcodeIndex, [features], [widened])
    graph.graph.operators = [*graph.body, widening, *graph.head]
