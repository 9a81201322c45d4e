"""One upright picture, converted only when and as large as someone asks."""

from abc import ABC, abstractmethod

import av
import cv2
import numpy as np

from handcue.arrays import Array


def resize(image: Array, size: tuple[int, int]) -> Array:
    """Scale to (width, height). Shrinking averages 2x2 samples, so its cost follows the output's size."""
    width, height = size
    if image.shape[:2] == (height, width):
        return image
    if image.shape[1] < 2 * width:
        return cv2.resize(image, size, interpolation=cv2.INTER_LINEAR)
    if image.shape[:2] != (2 * height, 2 * width):
        image = cv2.resize(image, (2 * width, 2 * height), interpolation=cv2.INTER_LINEAR)
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA)


class Frame(ABC):
    """A frame's place in its clip and its pixels. `width` and `height` are of the upright picture."""

    def __init__(self, index: int, time: float, width: int, height: int) -> None:
        self.index = index
        self.time = time
        self.width = width
        self.height = height
        self._pictures: dict[tuple[str, tuple[int, int]], Array] = {}

    def size_within(self, longest: int | None) -> tuple[int, int]:
        """(width, height) once shrunk, never enlarged, so that no side exceeds `longest`."""
        scale = min(1.0, longest / max(self.width, self.height)) if longest else 1.0
        return max(1, round(self.width * scale)), max(1, round(self.height * scale))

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
    def _rgb(self, size: tuple[int, int]) -> Array: ...

    def _grey(self, size: tuple[int, int]) -> Array:
        return cv2.cvtColor(self.rgb(max(size)), cv2.COLOR_RGB2GRAY)


class ArrayFrame(Frame):
    """A frame that is already a uint8 RGB array."""

    def __init__(self, index: int, time: float, pixels: Array) -> None:
        super().__init__(index, time, pixels.shape[1], pixels.shape[0])
        self._pixels = pixels

    def _rgb(self, size: tuple[int, int]) -> Array:
        return resize(self._pixels, size)


class DecodedFrame(Frame):
    """A frame as the decoder left it."""

    def __init__(
        self, index: int, time: float, frame: av.VideoFrame, scaler: av.video.reformatter.VideoReformatter
    ) -> None:
        self._turns = round(frame.rotation / 90) % 4
        size = (frame.height, frame.width) if self._turns % 2 else (frame.width, frame.height)
        super().__init__(index, time, *size)
        self._frame = frame
        self._scaler = scaler

    def _rgb(self, size: tuple[int, int]) -> Array:
        width, height = size[::-1] if self._turns % 2 else size
        space = None if self._frame.colorspace in (1, 5, 6, 9) else "itu601"
        scaled = self._scaler.reformat(self._frame, width, height, "rgb24", src_colorspace=space, threads=1)
        return np.ascontiguousarray(np.rot90(scaled.to_ndarray(), self._turns))

    def _grey(self, size: tuple[int, int]) -> Array:
        if self._frame.format.name != "yuv420p":
            return super()._grey(size)
        plane = self._frame.planes[0]
        luma = np.frombuffer(plane, np.uint8).reshape(-1, plane.line_size)[: plane.height, : plane.width]
        small = resize(luma, size[::-1] if self._turns % 2 else size)
        small = cv2.addWeighted(small, 255 / 219, small, 0, -16 * 255 / 219)
        return np.ascontiguousarray(np.rot90(small, self._turns))
