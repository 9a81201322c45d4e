"""A decoder's frames as upright pictures. Planes are scaled first, so that conversion costs little."""

import re
from functools import cache

import av
import cv2
import numpy as np
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter

from handcue.arrays import Array
from handcue.video.frame import Frame, Size, resize
from handcue.video.hdr import PQ, tone_map

# FFmpeg's AVColorSpace numbers to the matrices that swscale has. It refuses some tags, such as the
# constant-luminance BT.2020 (10) that phones write on ordinary video.
_MATRICES = {1: Colorspace.ITU709, 7: Colorspace.SMPTE240M, 9: Colorspace.BT2020, 10: Colorspace.BT2020}


@cache
def _planar_depth(pixel_format: str) -> int | None:
    """Bits a sample, for formats with separate Y, U and V planes."""
    match = re.fullmatch(r"yuv[aj]?4\d\dp(?:(\d+)le)?", pixel_format)
    return int(match[1] or 8) if match else None


def _samples(frame: av.VideoFrame, number: int, depth: int = 8) -> Array:
    """A view of one plane, without its padding."""
    plane = frame.planes[number]
    rows = np.frombuffer(plane, "u1" if depth == 8 else "<u2").reshape(plane.height, -1)
    return rows[:: 1 if plane.line_size > 0 else -1, : plane.width]


class Display:
    """How one stream's frames are shown, as its first frame says: turned, flipped and stretched."""

    def __init__(self, first: av.VideoFrame, stream: av.VideoStream) -> None:
        self._pixel_aspect = float(stream.sample_aspect_ratio or 1)
        self._scalers: dict[Size, VideoReformatter] = {}
        matrix = first.side_data.get("DISPLAYMATRIX")
        # The matrix takes the stored point (x, y) to (ax + cy, bx + dy).
        a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist() if matrix else (1, 0, 0, 0, 1)
        self._transposed = abs(b) > abs(a)
        across, down = (c, b) if self._transposed else (a, d)
        self._flip = {(True, False): 1, (False, True): 0, (True, True): -1}.get((across < 0, down < 0))

    def size(self, frame: av.VideoFrame) -> Size:
        return self.turned((max(1, round(frame.width * self._pixel_aspect)), frame.height))

    def turned(self, size: Size) -> Size:
        """An upright size as a stored one, or the reverse."""
        return (size[1], size[0]) if self._transposed else size

    def upright(self, picture: Array) -> Array:
        if self._transposed:
            picture = cv2.transpose(picture)
        return np.ascontiguousarray(picture) if self._flip is None else cv2.flip(picture, self._flip)

    def to_rgb(self, frame: av.VideoFrame, tagged: av.VideoFrame) -> Array:
        """Convert `frame` at its own size, by the colour tags of `tagged`."""
        scaler = self._scalers.setdefault((frame.width, frame.height), VideoReformatter())
        return scaler.reformat(
            frame,
            format="rgb24",
            src_colorspace=_MATRICES.get(tagged.colorspace, Colorspace.ITU601),
            src_color_range=ColorRange.JPEG if _is_full_range(tagged) else ColorRange.MPEG,
            threads=1,
        ).to_ndarray()


def _is_full_range(frame: av.VideoFrame) -> bool:
    name = frame.format.name
    return frame.color_range == ColorRange.JPEG or name.startswith(("yuvj", "gray")) or frame.format.is_rgb


class DecodedFrame(Frame):
    """A frame as the decoder left it.

    Of HDR, only PQ is tone-mapped: HLG, which phones record, is designed to suit an ordinary display too.
    """

    def __init__(self, index: int, time: float, frame: av.VideoFrame, display: Display) -> None:
        super().__init__(index, time, *display.size(frame))
        self._frame = frame
        self._display = display
        self._depth = _planar_depth(frame.format.name)
        self._whole_rgb: Array | None = None

    def _rgb(self, size: Size) -> Array:
        return self._shown(self._coded_rgb(size))

    def _shown(self, picture: Array) -> Array:
        return tone_map(picture) if self._frame.color_trc == PQ else picture

    def _coded_rgb(self, size: Size) -> Array:
        frame, display = self._frame, self._display
        stored = display.turned(size)
        if self._depth and (self._depth > 8 or stored != (frame.width, frame.height)):
            return display.upright(display.to_rgb(self._scaled_yuv(stored, self._depth), frame))
        if self._whole_rgb is None:
            self._whole_rgb = display.to_rgb(frame, frame)
        return display.upright(resize(self._whole_rgb, stored))

    def _grey(self, size: Size) -> Array:
        if not self._depth:
            return super()._grey(size)
        luma = resize(_samples(self._frame, 0, self._depth), self._display.turned(size))
        black, white = (0, 255) if _is_full_range(self._frame) else (16, 235)
        gain = 255 / (white - black)
        # Unlike convertScaleAbs, this clips what is darker than black instead of reflecting it.
        grey = cv2.addWeighted(luma, gain / 2 ** (self._depth - 8), luma, 0, -black * gain, dtype=cv2.CV_8U)
        return self._shown(self._display.upright(grey))

    def _scaled_yuv(self, size: Size, depth: int) -> av.VideoFrame:
        """8-bit 4:2:0 at `size`, which swscale converts several times faster than it scales."""
        small = av.VideoFrame(*size, "yuv420p")
        for number in range(3):
            target = _samples(small, number)
            plane = resize(_samples(self._frame, number, depth), (target.shape[1], target.shape[0]))
            target[:] = plane if depth == 8 else cv2.convertScaleAbs(plane, alpha=2.0 ** (8 - depth))
        return small
