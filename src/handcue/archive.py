"""NumPy's .npz archives, written a piece at a time and read without trusting them."""

import io
import math
import zipfile
from collections.abc import Sequence
from tokenize import TokenError
from typing import BinaryIO

import numpy as np

from handcue.arrays import Array


class OversizedError(zipfile.BadZipFile):
    """An archive would take more memory than its reader allows."""


def write_array(archive: zipfile.ZipFile, name: str, array: Array) -> None:
    with _new_member(archive, name) as member:
        np.lib.format.write_array(member, array, allow_pickle=False)


def write_joined(archive: zipfile.ZipFile, name: str, arrays: Sequence[Array]) -> None:
    """One flat array of them all, without holding a second copy in memory."""
    kind = np.result_type(*{array.dtype for array in arrays})
    header = {"descr": kind.str, "fortran_order": False, "shape": (sum(array.size for array in arrays),)}
    with _new_member(archive, name) as member:
        np.lib.format.write_array_header_1_0(member, header)
        for array in arrays:
            member.write(array.astype(kind, copy=False).tobytes())


def _new_member(archive: zipfile.ZipFile, name: str) -> BinaryIO:
    # It bears no date, so the same arrays always make the same bytes.
    return archive.open(zipfile.ZipInfo(f"{name}.npy"), "w", force_zip64=True)  # type: ignore[return-value]


def array_sizes(archive: zipfile.ZipFile, most_bytes: int) -> dict[str, int]:
    """The bytes of each array, once it is sure that together they take no more than `most_bytes`."""
    members = archive.infolist()
    if sum(member.file_size for member in members) > most_bytes:
        raise OversizedError("it claims to hold more than it may")
    if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
        raise zipfile.BadZipFile("other methods inflate without regard to the claimed size")
    return {member.filename.removesuffix(".npy"): member.file_size for member in members}


def array_type(archive: zipfile.ZipFile, name: str) -> np.dtype:
    """From its header alone. NumPy has pickled a member whose type `hasobject`."""
    return _header(archive, name)[1]


def read_array(archive: zipfile.ZipFile, name: str) -> Array:
    """Only numbers, and exactly as many as are stored."""
    shape, kind, stored = _header(archive, name)
    if kind.kind not in "buif" or math.prod(shape) * kind.itemsize != stored:
        raise ValueError(f"{name} does not hold what its header says")
    with archive.open(f"{name}.npy") as member:
        return np.lib.format.read_array(member, allow_pickle=False)


def _header(archive: zipfile.ZipFile, name: str) -> tuple[tuple[int, ...], np.dtype, int]:
    """A member's shape and type, and the bytes that follow them."""
    with archive.open(f"{name}.npy") as member:
        start = io.BytesIO(member.read(4096))
    if np.lib.format.read_magic(start) != (1, 0):
        raise ValueError(f"{name} has an unknown header")
    try:
        shape, _, kind = np.lib.format.read_array_header_1_0(start)
    except (SyntaxError, TokenError, TypeError) as error:  # NumPy parses it as Python
        raise ValueError(f"{name} has a damaged header") from error
    return shape, kind, archive.getinfo(f"{name}.npy").file_size - start.tell()
