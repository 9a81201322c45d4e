"""Every way of storing a clip gives the clean clip's pixels and times."""

from fractions import Fraction

import av
import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.clips import FPS, assert_reads_as, difference, encode, scene

from handcue.errors import ClipError, HandcueError
from handcue.video import Excerpt, read_frames, write_video
from handcue.video.hdr import tone_map

CLEAN = scene()


@pytest.mark.parametrize(
    ("name", "codec", "pix_fmt"),
    [
        ("h264.mp4", "libx264", "yuv420p"),
        ("h264.avi", "libx264", "yuv420p"),
        ("h264.ts", "libx264", "yuv420p"),
        ("h264.flv", "libx264", "yuv420p"),
        ("raw.h264", "libx264", "yuv420p"),
        ("full-range.mp4", "libx264", "yuvj420p"),
        ("ten-bit.mp4", "libx264", "yuv420p10le"),
        ("hevc.mov", "libx265", "yuv420p"),
        ("vp8.webm", "libvpx", "yuv420p"),
        ("vp9.webm", "libvpx-vp9", "yuv444p"),
        ("mpeg4.avi", "mpeg4", "yuv420p"),
        ("mpeg2.mpg", "mpeg2video", "yuv420p"),
        ("wmv2.wmv", "wmv2", "yuv420p"),
        ("mjpeg.avi", "mjpeg", "yuvj422p"),
        ("raw.mjpeg", "mjpeg", "yuvj420p"),
        ("prores.mov", "prores", "yuv422p10le"),
        ("packed.avi", "rawvideo", "yuyv422"),
        ("nv12.nut", "rawvideo", "nv12"),
        ("bgr.avi", "rawvideo", "bgr24"),
        ("alpha.mkv", "ffv1", "bgra"),
    ],
)
def test_formats(tmp_path, name, codec, pix_fmt):
    assert_reads_as(encode(tmp_path / name, CLEAN, codec, pix_fmt), CLEAN)


def test_gif(tmp_path):
    from PIL import Image

    first, *others = map(Image.fromarray, CLEAN)
    first.save(tmp_path / "a.gif", save_all=True, append_images=others, duration=1000 // FPS, loop=0)
    assert_reads_as(tmp_path / "a.gif", CLEAN, tolerance=4)


def test_animated_avif(tmp_path):
    pytest.importorskip("PIL._avif")
    from PIL import Image

    first, *others = map(Image.fromarray, CLEAN)
    first.save(tmp_path / "a.avif", save_all=True, append_images=others, duration=1000 // FPS)
    assert_reads_as(tmp_path / "a.avif", CLEAN)


def test_pq_is_tone_mapped(tmp_path):
    def tune(stream):
        context = stream.cctx
        context.color_trc, context.color_primaries, context.colorspace = 16, 9, 6

    clean = (0.9 * CLEAN).astype(np.uint8)  # below the highlights, which are compressed
    to_bt2020 = np.array([[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]])
    power = ((clean / 255) ** 2.4 @ to_bt2020.T * 203 / 10_000) ** 0.1593017578125
    coded = (255 * ((0.8359375 + 18.8515625 * power) / (1 + 18.6875 * power)) ** 78.84375).round()
    assert difference(coded, clean) > 15
    path = encode(tmp_path / "a.mp4", coded.astype(np.uint8), pix_fmt="yuv420p10le", tune=tune)
    assert_reads_as(path, clean, tolerance=5)


def test_highlights_keep_their_order_instead_of_clipping():
    codes = np.array([[0, 130, 148, 166, 192, 255]], np.uint8)  # 0, 100, 200, 400, 1,000 and 10,000 nits
    (shown,) = tone_map(codes).astype(int)
    assert (np.diff(shown) > 0).all() and shown[0] == 0 and shown[-1] >= 253


@pytest.mark.parametrize("flipped", [False, True])
@pytest.mark.parametrize("turns", range(4))
def test_display_matrix(tmp_path, turns, flipped):
    stored = np.rot90(CLEAN[:, :, ::-1] if flipped else CLEAN, -turns, axes=(1, 2))
    path = encode(
        tmp_path / "a.mp4", stored, tune=lambda s: s.set_display_rotation(90 * turns, hflip=flipped)
    )
    assert_reads_as(path, CLEAN)


@pytest.mark.parametrize("turns", [0, 1])
def test_non_square_pixels(tmp_path, turns):
    def tune(stream):
        stream.cctx.sample_aspect_ratio = Fraction(2)
        stream.set_display_rotation(90 * turns)

    stored = [cv2.resize(np.rot90(pixels, -turns), None, fx=0.5, fy=1) for pixels in CLEAN]
    assert_reads_as(encode(tmp_path / "a.mp4", stored, tune=tune), CLEAN)


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.ts"])
@pytest.mark.parametrize("start", [0, 1234.5])
def test_variable_rate_and_late_start(tmp_path, name, start):
    times = np.cumsum([0, 0.04, 0.1, 0.02, 0.5, 0.033, 0.033, 0.2, 0.01, 0.04])
    assert_reads_as(encode(tmp_path / name, CLEAN, times=start + times), CLEAN, times)


def test_browser_webm_without_duration(tmp_path):
    path = encode(tmp_path / "a.webm", CLEAN, "libvpx", options={"live": "1"})
    with av.open(path) as container:
        assert container.duration is None
    assert_reads_as(path, CLEAN)


def test_colours_that_only_the_container_states(tmp_path):
    with av.open(tmp_path / "a.webm", "w") as container:
        stream = container.add_stream("libvpx", FPS, width=96, height=64, bit_rate=2_000_000)
        stream.cctx.colorspace, stream.cctx.color_range = 1, 2  # as Chrome records VP8
        for pixels in CLEAN:
            frame = av.VideoFrame.from_ndarray(pixels, "rgb24")
            frame = frame.reformat(format="yuv420p", dst_colorspace="itu709", dst_color_range="JPEG")
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    assert difference(np.array([frame.rgb() for frame in read_frames(tmp_path / "a.webm")]), CLEAN) < 2


def test_size_and_clock_change_midway(tmp_path):
    larger = scene(10, 192, 128)
    parts = encode(tmp_path / "1.ts", CLEAN), encode(tmp_path / "2.ts", larger)
    (tmp_path / "both.ts").write_bytes(b"".join(part.read_bytes() for part in parts))
    assert_reads_as(tmp_path / "both.ts", [*CLEAN, *CLEAN])


def add_audio(container):
    stream = container.add_stream("aac", 8000)
    sound = av.AudioFrame.from_ndarray(np.zeros((1, 24000), np.float32), "fltp", "mono")
    sound.sample_rate, sound.pts = 8000, 0
    return lambda: [*stream.encode(sound), *stream.encode(None)]


def add_cover(container):
    stream = container.add_stream("mjpeg")
    stream.cctx.width, stream.cctx.height, stream.cctx.pix_fmt = 200, 200, "yuvj420p"
    stream.disposition = av.stream.Disposition.attached_pic.value
    cover = av.VideoFrame.from_ndarray(np.zeros((200, 200, 3), np.uint8), "rgb24")
    return lambda: [*stream.encode(cover), *stream.encode(None)]


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
@pytest.mark.parametrize("before", [add_audio, add_cover])
def test_another_stream_comes_first(tmp_path, name, before):
    assert_reads_as(encode(tmp_path / name, CLEAN, before=before), CLEAN)


def test_grey_and_odd_sizes(tmp_path):
    odd = scene(4, 97, 63)
    assert_reads_as(encode(tmp_path / "odd.webm", odd, "libvpx"), odd)
    grey = odd[..., [1, 1, 1]]
    assert_reads_as(encode(tmp_path / "grey.mkv", grey, "ffv1", "gray"), grey)


@pytest.mark.parametrize("tag", [3, 8, 10, 14])
def test_colour_space_tags_that_swscale_refuses(tmp_path, tag):
    grey = CLEAN[..., [1, 1, 1]]
    path = encode(tmp_path / "a.mp4", grey, tune=lambda s: setattr(s.cctx, "colorspace", tag))
    assert_reads_as(path, grey)


@pytest.mark.parametrize("name", ["100%d.jpg", "concat:a.mp4", "http:a.mp4", "-", "поворот 左.MP4", "a.m3u8"])
def test_a_name_is_only_a_name(tmp_path, monkeypatch, name):
    encode(tmp_path / "clean.mp4", CLEAN).rename(tmp_path / name)
    monkeypatch.chdir(tmp_path)
    assert_reads_as(name, CLEAN)


def test_data_after_the_last_box(tmp_path):
    path = encode(tmp_path / "a.mp4", CLEAN)
    path.write_bytes(path.read_bytes() + b"\x7f\x00\x01\x02 a phone maker's trailer")
    assert_reads_as(path, CLEAN)


LONG = scene(8 * FPS, 48, 32)


@pytest.fixture(scope="module", params=["a.mp4", "a.mkv", "a.ts", "a.avi", "a.h264", "live.webm"])
def recording(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("long") / request.param
    if request.param == "live.webm":
        encode(path, LONG, "libvpx", options={"live": "1"})
    else:
        encode(path, LONG, times=7 + np.arange(len(LONG)) / FPS if path.suffix in (".mkv", ".ts") else None)
    return path, [frame.grey() for frame in read_frames(path)]


@given(first=st.integers(0, len(LONG) - 1), count=st.integers(1, 30))
def test_an_excerpt_is_a_slice_of_the_whole(recording, first, count):
    path, whole = recording
    frames = list(read_frames(Excerpt(path, first / FPS, (first + count) / FPS)))
    np.testing.assert_array_equal([frame.grey() for frame in frames], whole[first : first + count])
    np.testing.assert_allclose([frame.time for frame in frames], np.arange(len(frames)) / FPS, atol=1e-3)
    assert [frame.index for frame in frames] == list(range(len(frames)))


@pytest.mark.parametrize("start", [9, 1e30])
def test_an_excerpt_past_the_end(recording, start):
    with pytest.raises(ClipError, match="after the last frame"):
        list(read_frames(Excerpt(recording[0], start, 2 * start)))


def test_written_video_reads_back(tmp_path):
    write_video(tmp_path / "a.mp4", iter(CLEAN), FPS)
    assert_reads_as(tmp_path / "a.mp4", CLEAN)


def test_odd_sizes_are_written_with_one_more_pixel(tmp_path):
    odd = scene(3, 97, 63)
    write_video(tmp_path / "a.mp4", odd, 29.97)
    frames = list(read_frames(tmp_path / "a.mp4"))
    assert frames[2].rgb().shape == (64, 98, 3)
    assert frames[2].time == pytest.approx(2 / 29.97)
    assert difference(frames[2].rgb()[:63, :97], odd[2]) < 3


@pytest.mark.parametrize("frames", [[], [CLEAN[0], "no picture"]])
def test_a_failed_write_keeps_the_old_file(tmp_path, frames):
    (tmp_path / "a.mp4").write_text("old")
    with pytest.raises(HandcueError):
        write_video(tmp_path / "a.mp4", frames)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_phone_recordings_match_their_twins(shared):
    originals = sorted((shared / "data" / "phone").iterdir())
    assert originals
    for original in originals:
        (twin_path,) = (shared / "data" / "smarthome").glob(f"*/{original.stem}.*")
        twins = list(read_frames(twin_path))
        for frame in read_frames(Excerpt(original, 0, 0.5)):
            assert frame.size_within(640) == (twins[0].width, twins[0].height)
            # The twins were resampled to a constant rate, which moves a frame by a step or two.
            step = twins[1].time
            near = [twin for twin in twins if abs(twin.time - frame.time) < 2.5 * step]
            assert min(difference(frame.rgb(640), twin.rgb()) for twin in near) < 3.5, original
            assert min(difference(frame.grey(320), twin.grey(320)) for twin in near) < 3, original


def test_large_video_does_not_drift_from_a_full_decoding(tmp_path):
    write_video(tmp_path / "a.mp4", (cv2.resize(frame, (1920, 1080)) for frame in CLEAN[:12]))
    with av.open(tmp_path / "a.mp4") as container:
        full = [frame.to_ndarray(format="yuv420p")[:1080] for frame in container.decode(video=0)]
    for frame, luma in zip(read_frames(tmp_path / "a.mp4"), full, strict=True):
        assert np.abs(frame.grey() - (luma - 16.0) * 255 / 219).mean() < 1
