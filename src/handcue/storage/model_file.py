"""The model file: a NumPy .npz archive of plain arrays and one JSON header. See docs/model-format.md."""

import json
import os
import stat
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from handcue.archive import array_sizes, read_array, write_array, write_joined
from handcue.arrays import Array, Arrays, under
from handcue.errors import HandcueError, ModelError
from handcue.files import MODEL_FILE, write_atomically
from handcue.storage.migration import from_format_1

FORMAT = 2  # of the header and the examples; a new one needs a step in migration.py
LARGEST_BYTES = 16 * 10**9
_MOST_INFLATED = 100 * 10**6  # bytes that a file may unpack to, if another program compressed it
_MOST_INFLATED_HEADER = 10**6  # parsed, JSON can take thirty times its size
_MOST_ARRAYS = 64  # in an observation; each costs memory in every example, even when it is empty


@dataclass(frozen=True)
class Contents:
    header: dict[str, Any]  # its `examples` has an entry for each observation
    observations: Sequence[Arrays]
    fit: Arrays


def write_model_file(path: str | os.PathLike[str], contents: Contents) -> None:
    header = json.dumps({"format": FORMAT} | contents.header).encode()
    with write_atomically(path, kind=MODEL_FILE) as file:
        with zipfile.ZipFile(file, "w") as archive:
            write_array(archive, "header", np.frombuffer(header, np.uint8))
            for name, array in contents.fit.items():
                write_array(archive, f"fit/{name}", array)
            for name in contents.observations[0] if contents.observations else ():
                column = [observation[name] for observation in contents.observations]
                write_joined(archive, f"values/{name}", column)
                write_array(archive, f"shapes/{name}", np.array([array.shape for array in column], np.int64))
        if file.tell() > LARGEST_BYTES:
            raise ModelError(f"{path}: the model would be over the limit of {LARGEST_BYTES // 10**9} GB")


@contextmanager
def opened_model_file(path: str | os.PathLike[str]) -> Iterator[Contents]:
    """Its contents, in the current format. Whatever fails in the block is blamed on the file, in one line."""
    try:
        mode = Path(path).stat().st_mode
        if not (stat.S_ISREG(mode) or stat.S_ISDIR(mode)):  # opening a pipe would wait for ever
            raise ModelError(f"{path}: cannot read the model: it is not an ordinary file")
        file = Path(path).open("rb")  # noqa: SIM115
    except OSError as error:
        raise ModelError(f"{path}: cannot read the model: {error.strerror}") from None
    with file, np.errstate(all="ignore"):
        try:
            yield _read(file)
        except HandcueError as error:
            raise ModelError(f"{path}: {error}") from error
        except MemoryError as error:
            raise ModelError(f"{path}: there is not enough memory to open it") from error
        except Exception as error:  # damage can surface as nearly any error of zipfile, json or NumPy
            raise ModelError(f"{path}: damaged, or not a handcue model") from error


def stored_format(path: str | os.PathLike[str]) -> int:
    """The format in which a sound model file was written."""
    with zipfile.ZipFile(path) as archive:
        return _header(archive)["format"]


def require(condition: object, what: str) -> None:
    if not condition:
        raise ValueError(f"expected {what}")


def _read(file: BinaryIO) -> Contents:
    size = os.fstat(file.fileno()).st_size
    if size > LARGEST_BYTES:
        raise ModelError(f"over the limit of {LARGEST_BYTES // 10**9} GB for a model")
    with zipfile.ZipFile(file) as archive:
        sizes = array_sizes(archive, max(size, _MOST_INFLATED))
        require(sizes.pop("header") < size + _MOST_INFLATED_HEADER, "a modest header")
        header = _header(archive)
        require(type(header["format"]) is int and header["format"] > 0, "a format")
        if header["format"] > FORMAT:
            raise ModelError(
                f"made by a newer handcue (format {header['format']}, this one reads {FORMAT}): upgrade"
            )
        arrays = {name: read_array(archive, name) for name in sizes}
    observations = _observations(under("values/", arrays), under("shapes/", arrays), len(header["examples"]))
    if header["format"] == 1:
        header, observations = from_format_1(header, observations)
    return Contents(header, observations, under("fit/", arrays))


def _header(archive: zipfile.ZipFile) -> dict[str, Any]:
    return json.loads(read_array(archive, "header").tobytes())


def _observations(values: Arrays, shapes: Arrays, count: int) -> list[Arrays]:
    """`shapes` has a row for each of `count` examples, which says how to cut it from the flat `values`."""
    require(bool(values) == bool(count) and len(values) <= _MOST_ARRAYS, "arrays for the examples")
    require(values.keys() == shapes.keys(), "a shape for every array")
    rows: Arrays = {}
    for name, shape in shapes.items():
        require(shape.dtype == np.int64 and shape.ndim == 2 and len(shape) == count, "a shape an example")
        require((shape >= 0).all() and values[name].ndim == 1, "flat values")
        require(shape.prod(axis=1, dtype=float).sum() == len(values[name]), "shapes that use every value")
        # An empty array could claim any size along its other axes.
        require((shape <= max(len(values[name]), 2**16)).all(), "modest shapes")
        table, is_column, _ = name.partition(".")
        if is_column:
            require(np.array_equal(rows.setdefault(table, shape[:, 0]), shape[:, 0]), "even columns")
            require((shape[:, 1:] == shape[0, 1:]).all(), "rows of one shape")
    pieces = zip(*(_pieces(values[name], shapes[name]) for name in values), strict=True)
    return [dict(zip(values, row, strict=True)) for row in pieces]


def _pieces(values: Array, shapes: Array) -> Iterator[Array]:
    start = 0
    for end, shape in zip(shapes.prod(axis=1).cumsum().tolist(), shapes.tolist(), strict=True):
        yield values[start:end].reshape(shape)
        start = end
