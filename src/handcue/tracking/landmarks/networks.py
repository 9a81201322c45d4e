"""Loading MediaPipe's networks under LiteRT."""

import hashlib
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from ai_edge_litert.interpreter import Interpreter

from handcue.arrays import Array
from handcue.errors import HandcueError

LANDMARK_SIDE = 224
PALM_TRAINED_SIDE = 192
PALMS, LANDMARKS = "palm_detection_lite.tflite", "hand_landmark_lite.tflite"
# NumPy's names for processors that multiply bytes natively. On others, 8 bits gain nothing.
_BYTE_PRODUCTS = {"AVX512_CLX", "AVX512_ICL", "ASIMDDP"}
_loading = threading.Lock()


class Network:
    """A network with one RGB input, on one core."""

    def __init__(self, model: bytes, size: tuple[int, int]) -> None:
        with _loading, _without_banner():
            self._interpreter = Interpreter(model_content=model, num_threads=1)
            index = self._interpreter.get_input_details()[0]["index"]
            self._interpreter.resize_tensor_input(index, [1, size[1], size[0], 3])
            self._interpreter.allocate_tensors()
        self._input = self._interpreter.tensor(index)
        self._is_int8 = self._input().dtype == np.int8
        self._outputs = [output["index"] for output in self._interpreter.get_output_details()]
        self._running = threading.Lock()

    def __call__(self, picture: Array) -> list[Array]:
        with self._running:
            if self._is_int8:
                np.bitwise_xor(picture, 128, out=self._input()[0].view(np.uint8))
            else:
                np.multiply(picture, np.float32(1 / 255), out=self._input()[0])
            self._interpreter.invoke()
            return [self._interpreter.get_tensor(index)[0] for index in self._outputs]


@cache
def landmark_network() -> Network:
    """The lite network: the full one costs twice as much and recognised gestures no better."""
    return Network(_read(LANDMARKS), (LANDMARK_SIDE, LANDMARK_SIDE))


@lru_cache(maxsize=8)
def palm_network(size: tuple[int, int]) -> Network:
    """The palm detector for pictures of (width, height), both multiples of 32.

    It is fully convolutional, so its cost follows the area: a near hand needs only a small picture, and a
    wide one needs no padding. Just the sizes written into its resize and reshape steps tie it to 192x192.
    """
    from ai_edge_litert import schema_py_generated as schema

    content = bytearray(_read(PALMS))
    model = schema.Model.GetRootAs(content)
    graph = model.Subgraphs(0)
    for step in map(graph.Operators, range(graph.OperatorsLength())):
        code = model.OperatorCodes(step.OpcodeIndex()).DeprecatedBuiltinCode()
        if code in (schema.BuiltinOperator.RESIZE_BILINEAR, schema.BuiltinOperator.RESHAPE):
            shape = model.Buffers(graph.Tensors(step.Inputs(1)).Buffer()).DataAsNumpy().view(np.int32)
            if code == schema.BuiltinOperator.RESHAPE:
                shape[1] = -1
            else:
                shape[:] = shape * size[::-1] // PALM_TRAINED_SIDE
    return Network(bytes(content), size)


@cache
def networks_digest() -> str:
    """Tells the networks in use from any others that HANDCUE_WEIGHTS may name."""
    both = _read(LANDMARKS) + _read(PALMS)
    return hashlib.sha256(both).hexdigest()


@cache  # so that the digest and every network of this process are of the same files
def _read(name: str) -> bytes:
    int8 = weights_folder() / "int8"
    path = (int8 if int8.is_dir() and _suits_int8() else weights_folder()) / name
    try:
        return path.read_bytes()
    except OSError as error:
        raise HandcueError(f"{path}: cannot read the hand network: {error.strerror}") from error


def weights_folder() -> Path:
    return Path(os.environ.get("HANDCUE_WEIGHTS") or Path(__file__).parent / "weights")


def _suits_int8() -> bool:
    features = np.show_config("dicts")["SIMD Extensions"]
    return not _BYTE_PRODUCTS.isdisjoint([*features.get("baseline", ()), *features.get("found", ())])


@contextmanager
def _without_banner() -> Iterator[None]:
    """LiteRT announces its CPU back end on standard error, from C++, and has no switch for that."""
    saved = os.dup(2)
    with Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), 2)
    try:
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
