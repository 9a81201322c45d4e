"""Taking a model file apart and putting it together wrongly."""

import io
import json
import zipfile

import numpy as np


def opened(model):
    """The header and the arrays of a model's bytes."""
    with np.load(io.BytesIO(model)) as archive:
        arrays = dict(archive)
    return json.loads(arrays.pop("header").tobytes()), arrays


def packed(header, arrays, compression=zipfile.ZIP_STORED):
    """A well-formed archive. A member given as bytes is stored as it is."""
    text = header if isinstance(header, bytes) else json.dumps(header).encode()
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", compression) as archive:
        for name, array in {"header": np.frombuffer(text, np.uint8), **arrays}.items():
            with archive.open(f"{name}.npy", "w") as member:
                if isinstance(array, bytes):
                    member.write(array)
                else:
                    np.save(member, array)
    return file.getvalue()


def claiming(kind, shape):
    """An array's header with no data behind it."""
    file = io.BytesIO()
    np.lib.format.write_array_header_1_0(file, {"descr": kind, "fortran_order": False, "shape": shape})
    return file.getvalue()
