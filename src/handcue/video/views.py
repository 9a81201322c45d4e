"""A frame seen another way: mirrored, turned, or only in part."""

from dataclasses import dataclass

import cv2

from handcue.arrays import Array
from handcue.errors import HandcueError
from handcue.video.frame import Frame, Size, resize

_TURNS = {90: cv2.ROTATE_90_CLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_COUNTERCLOCKWISE}
_SMALLEST_ZONE = 0.02


@dataclass(frozen=True)
class Zone:
    """A part of the picture, in fractions of its width and height."""

    x: float = 0.0
    y: float = 0.0
    width: float = 1.0
    height: float = 1.0

    def __post_init__(self) -> None:
        for start, extent in ((self.x, self.width), (self.y, self.height)):
            if not (start >= 0 and extent >= _SMALLEST_ZONE and start + extent <= 1 + 1e-6):
                raise HandcueError(
                    "a zone is X,Y,W,H in fractions of the picture, such as 0.5,0,0.5,1 for its right half; "
                    f"{self.x:g},{self.y:g},{self.width:g},{self.height:g} is too small or reaches outside it"
                )

    def holds(self, x: Array, y: Array) -> Array:
        """Which of the points lie inside."""
        return (self.x <= x) & (x <= self.x + self.width) & (self.y <= y) & (y <= self.y + self.height)


def check_rotation(degrees: int) -> None:
    if degrees not in (0, *_TURNS):
        raise HandcueError(f"the picture can be rotated by 90, 180 or 270 degrees, not {degrees}")


def mirrored(frame: Frame) -> Frame:
    """The frame with left and right swapped."""
    return _Mirrored(frame, frame.width, frame.height)


def rotated(frame: Frame, degrees: int) -> Frame:
    """The frame turned clockwise."""
    return _Rotated(frame, degrees) if degrees else frame


def cropped(frame: Frame, zone: Zone) -> Frame:
    return frame if zone == Zone() else _Cropped(frame, zone)


class _View(Frame):
    def __init__(self, frame: Frame, width: int, height: int) -> None:
        super().__init__(frame.index, frame.time, width, height)
        self._frame = frame

    def _rgb(self, size: Size) -> Array:
        return self._shown(self._frame._rgb(self._needed(size)), size)

    def _grey(self, size: Size) -> Array:
        return self._shown(self._frame._grey(self._needed(size)), size)

    def _needed(self, size: Size) -> Size:
        """The size of the frame underneath that gives this view at `size`."""
        return size

    def _shown(self, picture: Array, size: Size) -> Array:
        raise NotImplementedError


class _Mirrored(_View):
    def _shown(self, picture: Array, size: Size) -> Array:
        return cv2.flip(picture, 1)


class _Rotated(_View):
    def __init__(self, frame: Frame, degrees: int) -> None:
        self._degrees = degrees
        super().__init__(frame, *self._needed((frame.width, frame.height)))

    def _needed(self, size: Size) -> Size:
        return size if self._degrees == 180 else size[::-1]

    def _shown(self, picture: Array, size: Size) -> Array:
        return cv2.rotate(picture, _TURNS[self._degrees])


class _Cropped(_View):
    def __init__(self, frame: Frame, zone: Zone) -> None:
        super().__init__(
            frame, max(1, round(frame.width * zone.width)), max(1, round(frame.height * zone.height))
        )
        self._zone = zone

    def _needed(self, size: Size) -> Size:
        return self._frame.size_within(
            round(size[0] / self.width * max(self._frame.width, self._frame.height))
        )

    def _shown(self, picture: Array, size: Size) -> Array:
        (height, width), zone = picture.shape[:2], self._zone
        left, top = int(zone.x * width), int(zone.y * height)
        return resize(picture[top : top + size[1], left : left + size[0]], size)
