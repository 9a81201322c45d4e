"""Whatever a file holds, loading gives a working model or one line of ModelError, in little memory."""

import math
import os
import tracemalloc
import zipfile
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.archives import claiming, opened, packed

import handcue
from handcue import ModelError
from handcue.recognizer.recipes import METHODS

pytestmark = [pytest.mark.filterwarnings("error::RuntimeWarning"), pytest.mark.usefixtures("cache")]
MOST_BYTES = 200 * 10**6  # on top of the program itself


@pytest.fixture(scope="module")
def saved(taught, tmp_path_factory):
    @cache
    def model_bytes(method):
        path = tmp_path_factory.mktemp("saved") / "model"
        taught(method).save(path)
        return path.read_bytes()

    return model_bytes


@pytest.fixture(scope="module")
def try_loading(tmp_path_factory):
    """Bytes to a recogniser, or to None if they are properly refused."""
    path = tmp_path_factory.mktemp("fuzz") / "odd.handcue"

    def attempt(content):
        path.write_bytes(content)
        tracemalloc.start()
        try:
            return handcue.load(path)
        except ModelError as error:
            assert str(error).startswith(f"{path}: ") and "\n" not in str(error)
            return None
        finally:
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            assert peak < MOST_BYTES

    return attempt


def assert_works(recognizer, source):
    for prediction in recognizer.model.predict([each.observation for each in source.model.examples[::4]]):
        assert prediction.best in recognizer.model.gestures and math.isfinite(prediction.confidence)


@given(start=st.sampled_from([b"", b"PK\x03\x04", b"PK\x05\x06", b"\x93NUMPY"]), rest=st.binary())
def test_random_bytes_are_refused(try_loading, start, rest):
    assert try_loading(start + rest) is None


@given(choices=st.data())
def test_a_cut_off_model_is_refused(saved, try_loading, choices):
    whole = saved("auto")
    assert try_loading(whole[: choices.draw(st.integers(0, len(whole) - 1))]) is None


@given(choices=st.data())
def test_a_changed_byte_is_refused_or_harmless(saved, taught, try_loading, choices):
    content = bytearray(saved("auto"))
    # The archive's index, at the end, has no checksum.
    place = choices.draw(st.integers(0, len(content) - 1) | st.integers(-5000, -1))
    content[place] ^= choices.draw(st.integers(1, 255))
    if loaded := try_loading(content):
        observations = [example.observation for example in taught("auto").model.examples]
        assert loaded.model.predict(observations) == taught("auto").model.predict(observations)


ODD_VALUES = [
    None,
    True,
    -1,
    0,
    2,
    10**9,
    10**400,
    1.5,
    math.nan,
    math.inf,
    "",
    "a\nb",
    [],
    [[]],
    {},
    {"a": 1},
]
ODD_ARRAYS = {
    "empty": lambda array: array[:0],
    "shorter": lambda array: array[1:],
    "first only": lambda array: array[:1],
    "narrower": lambda array: array[..., 1:],
    "doubled": lambda array: np.concatenate([array, array]),
    "deeper": lambda array: array[..., None],
    "scalar": lambda array: np.array(1, array.dtype),
    "reversed": lambda array: array[::-1],
    "zeros": np.zeros_like,
    "negative": lambda array: -array.astype(np.result_type(array, np.int8)),
    "huge": lambda array: array.astype(np.result_type(array, np.int64)) * 10**9,
    "nan": lambda array: np.full(array.shape, np.nan, np.result_type(array, np.float16)),
    "integers": lambda array: np.ones(array.shape, np.int8),
    "text": lambda array: np.full(array.shape, "a"),
}


@pytest.mark.parametrize("method", METHODS)
@settings(max_examples=30)
@given(choices=st.data())
def test_wrong_contents_are_refused_or_work(saved, taught, try_loading, method, choices):
    header, arrays = opened(saved(method))
    header["fit"] += choices.draw(st.integers(0, 4)) == 4  # a refit takes seconds
    part = choices.draw(
        st.sampled_from([arrays, arrays, header, header["examples"][-1], header["options"] or header])
    )
    name = choices.draw(st.sampled_from(sorted(part)))
    change = choices.draw(st.sampled_from(["missing", *(ODD_ARRAYS if part is arrays else ODD_VALUES)]))
    if change == "missing":
        del part[name]
    else:
        part[name] = ODD_ARRAYS[change](part[name]) if part is arrays else change
    if loaded := try_loading(packed(header, arrays)):
        assert_works(loaded, taught(method))


BOMBS = {
    "array larger than its member": lambda h, a: packed(h, a | {"fit/biases": claiming("<f8", (10**9,))}),
    "endless items of no size": lambda h, a: packed(h, a | {"fit/biases": claiming("|V0", (10**15,))}),
    "deflated": lambda h, a: packed(h, a | {"more": np.zeros(11 * 10**7, np.uint8)}, zipfile.ZIP_DEFLATED),
    "another compression": lambda h, a: packed(h, a, zipfile.ZIP_BZIP2),
    "wide header": lambda h, a: packed(b"[" + b"[]," * 10**7 + b"[]]", a, zipfile.ZIP_DEFLATED),
    "deep header": lambda h, a: packed(b"[" * 10**5, a),
    "day-long examples": lambda h, a: packed(
        h, a | {"values/span": np.tile([0, 86_400.0], len(h["examples"]))}
    ),
    "a billion words": lambda h, a: packed(h | {"fit": -1, "options": {"words": 10**9}}, a),
}


@pytest.mark.parametrize("bomb", BOMBS)
def test_small_files_that_ask_for_much_memory_are_refused(bomb, saved, try_loading):
    header, arrays = opened(saved("keyframe-fusion" if "words" in bomb else "auto"))
    assert try_loading(packed(header, arrays)) is not None
    assert try_loading(BOMBS[bomb](header, arrays)) is None


def test_loading_runs_no_code(saved, try_loading, tmp_path):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "sprung"),)

    header, arrays = opened(saved("auto"))
    assert try_loading(packed(header, arrays | {"fit/biases": np.array([Trap()])})) is None
    assert try_loading(packed(header | {"method": "os"}, arrays)) is None
    assert not (tmp_path / "sprung").exists()
