"""Frame folders, arrays, and what can be done with a frame."""

import shutil

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from support.clips import FPS, assert_reads_as, encode, scene

from handcue.errors import ClipError, HandcueError
from handcue.video import Excerpt, as_frame, content, fingerprint, mirrored, read_frames, resize

CLEAN = scene(12)
GREY = CLEAN[..., [1, 1, 1]]


def save_sideways(path, pixels):
    exif = Image.Exif()
    exif[0x0112] = 6  # turn it clockwise to show it
    Image.fromarray(np.rot90(pixels)).save(path, exif=exif, quality=95)


def save_plain(path, pixels):
    Image.fromarray(pixels).save(path)


@pytest.mark.parametrize(
    ("suffix", "save", "clean"),
    [
        (".PNG", save_plain, CLEAN),
        (".bmp", save_plain, CLEAN),
        (".jpg", save_sideways, CLEAN),
        (".tif", save_sideways, CLEAN),
        (".png", lambda path, pixels: Image.fromarray(pixels).convert("RGBA").save(path), CLEAN),
        (".png", lambda path, pixels: cv2.imwrite(path, pixels[..., ::-1] * np.uint16(257)), CLEAN),
        (".png", lambda path, pixels: cv2.imwrite(path, pixels[..., 0] * np.uint16(257)), GREY),
        (".pgm", lambda path, pixels: save_plain(path, pixels[..., 0]), GREY),
    ],
)
def test_frame_folders(tmp_path, suffix, save, clean):
    for index, pixels in enumerate(clean):
        save(tmp_path / f"frame {index}{suffix}", pixels)
    for litter in (".DS_Store", f"._frame 1{suffix}", "Thumbs.db", "notes.txt"):
        (tmp_path / litter).write_text("litter")
    assert_reads_as(tmp_path, clean)
    assert_reads_as(Excerpt(tmp_path, 3 / FPS, 7 / FPS), clean[3:7])


@pytest.mark.parametrize(
    ("clip", "clean"),
    [
        (CLEAN, CLEAN),
        (list(CLEAN), CLEAN),
        (CLEAN[..., ::-1], CLEAN[..., ::-1]),
        (CLEAN[..., [0, 1, 2, 0]], CLEAN),
        (GREY[..., 0], GREY),
        (GREY[..., :1], GREY),
    ],
)
def test_arrays(clip, clean):
    assert_reads_as(clip, clean)


@pytest.mark.parametrize(
    ("clip", "cause"),
    [
        ([], "no frames"),
        (CLEAN[:0], "no frames"),
        (CLEAN[0], r"\(64, 96, 3\)"),
        (CLEAN.transpose(0, 3, 1, 2), r"\(3, 64, 96\)"),
        (CLEAN / 255, "float64"),
        ([CLEAN[0], None], "frame 1.*NoneType"),
        ([[[1], [1, 2]]], "differ in length"),
        (["a.mp4", "b.mp4"], "got str"),
        (None, "NoneType"),
    ],
)
def test_wrong_arrays(clip, cause):
    with pytest.raises(ClipError, match=cause):
        list(read_frames(clip))


@pytest.mark.parametrize("fps", [0, -1, float("nan"), float("inf"), "30", None])
def test_wrong_fps(fps):
    with pytest.raises(HandcueError, match="fps"):
        list(read_frames(CLEAN, fps))


def test_a_frame_of_another_shape_gets_bars():
    _, upright = read_frames([CLEAN[0], np.full((64, 32, 3), 200, np.uint8)])
    assert upright.rgb().shape == CLEAN[0].shape
    assert upright.grey()[10].tolist() == [0] * 32 + [200] * 32 + [0] * 32


def test_the_caller_may_reuse_its_buffer():
    buffer = CLEAN[0].copy()
    frame = as_frame(buffer, 0, 0.0)
    buffer[:] = 0
    np.testing.assert_array_equal(frame.rgb(), CLEAN[0])


def test_mirrored():
    frame = as_frame(CLEAN[0], 3, 0.5)
    flipped = mirrored(frame)
    assert (flipped.index, flipped.time, flipped.width, flipped.height) == (3, 0.5, 96, 64)
    np.testing.assert_array_equal(flipped.rgb(), CLEAN[0, :, ::-1])
    np.testing.assert_array_equal(flipped.grey(40), frame.grey(40)[:, ::-1])


@given(width=st.integers(1, 150), height=st.integers(1, 100))
def test_resize_averages_fine_detail_away(width, height):
    checks = (np.indices((240, 320)).sum(axis=0) % 2 * 254).astype(np.uint8)
    np.testing.assert_array_equal(resize(checks, (width, height)), np.full((height, width), 127))


def test_fingerprints_follow_content(tmp_path):
    video = encode(tmp_path / "a.mp4", CLEAN)
    folder = tmp_path / "frames"
    folder.mkdir()
    for index in (1, 2):
        save_plain(folder / f"{index}.png", CLEAN[index])
    points = np.arange(12.0).reshape(6, 2)
    clips = [video, folder, Excerpt(video, 0, 1), Excerpt(video, 0.1, 1), Excerpt(folder, 0, 1)]
    clips += [
        CLEAN,
        CLEAN[::-1],
        CLEAN.reshape(12, 96, 64, 3),
        points,
        points.reshape(4, 3),
        points.view(int),
    ]
    before = [fingerprint(clip) for clip in clips]
    assert len(set(before)) == len(clips)
    assert fingerprint(list(CLEAN)) == fingerprint(CLEAN)
    assert fingerprint(shutil.copy(video, tmp_path / "b.mov")) == before[0]
    (folder / "notes.txt").touch()
    assert fingerprint(folder) == before[1]
    (folder / "1.png").rename(folder / "3.png")
    encode(video, CLEAN[:5])
    assert not set(before) & {fingerprint(clip) for clip in clips[:5]}


def test_a_recording_is_hashed_once_for_its_excerpts(tmp_path, monkeypatch):
    video = encode(tmp_path / "a.mp4", CLEAN)
    hashed = []
    monkeypatch.setattr(content, "_hash_files", lambda files, folder: hashed.append(files))
    assert len({fingerprint(Excerpt(video, start, 9)) for start in range(5)}) == 5
    assert hashed == [(video,)]


@pytest.mark.parametrize("clip", ["missing.mp4", None, iter(CLEAN), ["a", "b"], np.array(1)])
def test_no_fingerprint_for_what_is_no_clip(clip):
    with pytest.raises(ClipError):
        fingerprint(clip)
