"""Local binary patterns: one bit for each neighbour, set where it is at least as bright as the centre."""

from collections.abc import Iterator, Sequence

import numpy as np

from handcue.arrays import Array

Offsets = Sequence[tuple[int, ...]]

# The rounded (cosine, sine) of eight angles: the nearest pixels on a circle of radius 1.
CIRCLE = ((1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1))
RING = tuple((-s, c) for c, s in CIRCLE)  # as (y, x)

_CODES = np.arange(256, dtype=np.uint8)
IS_UNIFORM = np.bitwise_count(_CODES ^ (_CODES << 1 | _CODES >> 7)) <= 2  # at most two changes round the ring
UNIFORM_BINS = 59
UNIFORM_BIN = np.where(IS_UNIFORM, np.cumsum(IS_UNIFORM) - 1, UNIFORM_BINS - 1)


def interior(pixels: Array) -> Array:
    """The pixels that have all their neighbours."""
    return pixels[(slice(1, -1),) * pixels.ndim]


def neighbours(pixels: Array, offsets: Offsets) -> Iterator[Array]:
    """For each offset, the neighbour of every interior pixel."""
    for offset in offsets:
        yield pixels[tuple(slice(1 + o, side - 1 + o) for o, side in zip(offset, pixels.shape, strict=True))]


def pattern_codes(pixels: Array, offsets: Offsets) -> Array:
    """The code of every interior pixel of a picture or a volume. The first offset gives bit 0."""
    centre = interior(pixels)
    codes = np.zeros(centre.shape, np.uint8 if len(offsets) <= 8 else np.uint16)
    for neighbour in neighbours(pixels, offsets[::-1]):
        codes += codes
        codes += (neighbour >= centre).view(np.uint8)
    return codes


def three_deep(volume: Array) -> Array:
    """A volume with an interior: one or two frames get their ends repeated."""
    return volume if len(volume) >= 3 else np.concatenate([volume[:1], volume, volume[-1:]])
