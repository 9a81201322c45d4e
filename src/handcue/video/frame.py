"""One upright picture, converted only when and as large as someone asks."""

from abc import ABC, abstractmethod
from typing import Any

import cv2
import numpy as np

from handcue.arrays import Array
from handcue.errors import ClipError
from handcue.video.limits import check_size

Size = tuple[int, int]  # width, height


def resize(image: Array, size: Size) -> Array:
    """Scale to (width, height) without aliasing. An image of that size is returned as it is."""
    # Halving averages 2x2 pixels in OpenCV's fastest loop; INTER_AREA at other ratios is far slower.
    while image.shape[1] >= 2 * size[0] and image.shape[0] >= 2 * size[1]:
        image = cv2.resize(image, (image.shape[1] // 2, image.shape[0] // 2))
    return image if image.shape[1::-1] == size else cv2.resize(image, size)


def _scaled(width: int, height: int, scale: float) -> Size:
    return max(1, round(width * scale)), max(1, round(height * scale))


class Frame(ABC):
    """A frame's place in its clip and its pixels. `width` and `height` are of the upright picture."""

    def __init__(self, index: int, time: float, width: int, height: int) -> None:
        self.index = index  # counted from 0
        self.time = time  # seconds from the clip's first frame
        self.width = width
        self.height = height
        self._pictures: dict[tuple[str, Size], Array] = {}

    def size_within(self, longest: int | None) -> Size:
        """(width, height) once shrunk, never enlarged, so that no side exceeds `longest`."""
        scale = min(1.0, longest / max(self.width, self.height)) if longest else 1.0
        return _scaled(self.width, self.height, scale)

    def rgb(self, longest: int | None = None) -> Array:
        """uint8 (height, width, 3). The array is shared between callers: do not write to it."""
        key = ("rgb", self.size_within(longest))
        if key not in self._pictures:
            self._pictures[key] = self._rgb(key[1])
        return self._pictures[key]

    def grey(self, longest: int | None = None) -> Array:
        """uint8 (height, width), full range; much cheaper than `rgb` for video. Also shared."""
        key = ("grey", self.size_within(longest))
        if key not in self._pictures:
            self._pictures[key] = self._grey(key[1])
        return self._pictures[key]

    @abstractmethod
    def _rgb(self, size: Size) -> Array: ...

    def _grey(self, size: Size) -> Array:
        return cv2.cvtColor(self._rgb(size), cv2.COLOR_RGB2GRAY)


class ArrayFrame(Frame):
    """A frame that is already a uint8 array, RGB or grey."""

    def __init__(self, index: int, time: float, pixels: Array) -> None:
        super().__init__(index, time, pixels.shape[1], pixels.shape[0])
        self._pixels = pixels

    def _rgb(self, size: Size) -> Array:
        small = resize(self._pixels, size)
        return small if small.ndim == 3 else cv2.cvtColor(small, cv2.COLOR_GRAY2RGB)

    def _grey(self, size: Size) -> Array:
        small = resize(self._pixels, size)
        return small if small.ndim == 2 else cv2.cvtColor(small, cv2.COLOR_RGB2GRAY)


def as_frame(pixels: Any, index: int, time: float) -> Frame:
    """Check a user's picture: uint8, as RGB, RGBA or grey. It is copied, so its buffer may be reused."""
    where = f"frame {index}"
    try:
        picture = np.asarray(pixels)
    except ValueError:
        raise ClipError(f"{where}: not a picture: its rows differ in length") from None
    # No picture is 4 pixels wide: such a shape is a row of one, or a list of points.
    has_channels = picture.ndim == 2 or (picture.ndim == 3 and picture.shape[2] in (1, 3, 4))
    if not has_channels or min(picture.shape[:2]) <= 4:
        found = f"shape {picture.shape}" if picture.ndim else type(pixels).__name__
        raise ClipError(
            f"{where}: expected a picture of shape (height, width, 3) or (height, width), got {found}"
        )
    if picture.dtype != np.uint8:
        raise ClipError(f"{where}: expected uint8 pixels from 0 to 255, got {picture.dtype}")
    check_size(where, picture.shape[1], picture.shape[0])
    if picture.ndim == 3:
        picture = picture[..., 0] if picture.shape[2] == 1 else picture[..., :3]
    return ArrayFrame(index, time, picture.copy())


class _FittedFrame(Frame):
    def __init__(self, frame: Frame, size: Size) -> None:
        super().__init__(frame.index, frame.time, *size)
        self._frame = frame

    def _rgb(self, size: Size) -> Array:
        return self._centred(self._frame._rgb(self._inner(size)), size)

    def _grey(self, size: Size) -> Array:
        return self._centred(self._frame._grey(self._inner(size)), size)

    def _inner(self, size: Size) -> Size:
        width, height = self._frame.width, self._frame.height
        low, high = sorted((size[0] / width, size[1] / height))
        # Encoders round sizes, so nearly the same shape is the same shape.
        return size if high < 1.05 * low else _scaled(width, height, low)

    @staticmethod
    def _centred(picture: Array, size: Size) -> Array:
        across, down = size[0] - picture.shape[1], size[1] - picture.shape[0]
        margins = down // 2, down - down // 2, across // 2, across - across // 2
        return cv2.copyMakeBorder(picture, *margins, cv2.BORDER_CONSTANT)


def fitted(frame: Frame, size: Size) -> Frame:
    """The frame at its clip's size, between black bars if its shape differs."""
    return frame if (frame.width, frame.height) == size else _FittedFrame(frame, size)
