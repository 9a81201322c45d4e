"""Writing frames as an MP4 that browsers and phones play."""

import os
from collections.abc import Iterable
from fractions import Fraction
from itertools import chain

import numpy as np

from handcue.arrays import Array
from handcue.errors import HandcueError
from handcue.files import MP4_FILE, write_atomically
from handcue.video.clip import DEFAULT_FPS
from handcue.video.frame import as_frame, fitted
from handcue.video.limits import check_fps


def write_video(path: str | os.PathLike[str], rgb_frames: Iterable[Array], fps: float = DEFAULT_FPS) -> None:
    """Encode uint8 frames as H.264, one at a time; `path` is replaced only when all are written.

    An odd width or height grows by one repeated pixel, since players need even ones.
    """
    import av
    from av.video.reformatter import ColorRange, Colorspace, VideoReformatter

    check_fps(fps)
    frames = (as_frame(pixels, index, index / fps) for index, pixels in enumerate(rgb_frames))
    first = next(frames, None)
    if first is None:
        raise HandcueError(f"{os.fspath(path)}: there are no frames to write")
    padding = (0, first.height % 2), (0, first.width % 2), (0, 0)
    converter = VideoReformatter()
    try:
        with write_atomically(path, kind=MP4_FILE) as file, av.open(file, "w", format="mp4") as container:
            rate = Fraction(float(fps)).limit_denominator(1001)
            stream = container.add_stream("libx264", rate, options={"preset": "veryfast", "crf": "18"})
            stream.cctx.width = first.width + first.width % 2
            stream.cctx.height = first.height + first.height % 2
            stream.cctx.pix_fmt = "yuv420p"
            # Untagged, players would guess the matrix from the size.
            stream.cctx.colorspace = 6  # BT.601
            stream.cctx.color_range = ColorRange.MPEG
            stream.cctx.thread_count = 1
            for frame in chain([first], frames):
                pixels = np.pad(fitted(frame, (first.width, first.height)).rgb(), padding, mode="edge")
                picture = converter.reformat(
                    av.VideoFrame.from_ndarray(pixels, "rgb24"),
                    format="yuv420p",
                    dst_colorspace=Colorspace.ITU601,
                    dst_color_range=ColorRange.MPEG,
                    threads=1,
                )
                picture.pts = frame.index
                container.mux(stream.encode(picture))
            container.mux(stream.encode(None))
    except av.FFmpegError as error:
        raise HandcueError(f"{os.fspath(path)}: cannot encode it: {error.strerror}") from error
