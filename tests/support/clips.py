"""A small clean clip, and ways to store it awkwardly."""

from fractions import Fraction

import av
import cv2
import numpy as np

from handcue.video import read_frames

FPS = 25


def scene(count=10, width=96, height=64):
    """Smooth, coloured, moving and unlike any of its own turns and flips."""
    y, x = np.mgrid[0 : 1 : height * 1j, 0 : 1 : width * 1j]
    frames = []
    for index in range(count):
        spot = np.exp(-((x - 0.15 - 0.7 * index / count) ** 2 + (y - 0.3) ** 2) / 0.02)
        frames.append(np.dstack([30 + 150 * x + 60 * spot, 30 + 110 * y + 100 * spot, 160 - 120 * spot]))
    return np.array(frames).round().astype(np.uint8)


def encode(path, frames, codec="libx264", pix_fmt="yuv420p", times=None, before=None, tune=None, **opening):
    """`before(container)` adds streams ahead of the video; `tune(stream)` sets up its encoder."""
    with av.open(str(path), "w", **opening) as container:
        packets = before(container) if before else None
        stream = container.add_stream(codec, FPS)
        stream.cctx.height, stream.cctx.width = frames[0].shape[:2]
        stream.cctx.pix_fmt = pix_fmt
        stream.cctx.bit_rate = 2_000_000
        stream.cctx.thread_count = 1
        stream.cctx.gop_size = 12
        if codec in ("libx264", "libx265"):
            stream.cctx.options = {"crf": "12", "x265-params": "log-level=none"}
        if times is not None:
            stream.cctx.time_base = Fraction(1, 1000)
        if tune:
            tune(stream)
        if packets:
            container.mux(packets())
        for index, pixels in enumerate(frames):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(pixels), "rgb24")
            frame.time_base = Fraction(1, FPS if times is None else 1000)
            frame.pts = index if times is None else round(times[index] * 1000)
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return path


def difference(one, other):
    return np.abs(one.astype(float) - other).mean()


def assert_reads_as(clip, clean, times=None, tolerance=3.0):
    frames = list(read_frames(clip, FPS))
    assert [frame.index for frame in frames] == list(range(len(clean)))
    times = np.arange(len(clean)) / FPS if times is None else times
    np.testing.assert_allclose([frame.time for frame in frames], times, atol=1e-3)
    for frame, pixels in zip(frames, clean, strict=True):
        assert (frame.height, frame.width) == pixels.shape[:2]
        for longest in (None, 41):
            wanted = cv2.resize(pixels, frame.size_within(longest), interpolation=cv2.INTER_AREA)
            assert difference(frame.rgb(longest), wanted) < tolerance + (longest is not None)
            assert difference(frame.grey(longest), cv2.cvtColor(wanted, cv2.COLOR_RGB2GRAY)) < tolerance
            assert frame.rgb(longest).flags.c_contiguous and frame.grey(longest).flags.c_contiguous
