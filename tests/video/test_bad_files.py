"""A file that cannot be used gets one line that names it and says why."""

import io
import os
import struct
import zlib

import av
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from support.clips import encode, scene

from handcue.errors import ClipError
from handcue.video import Excerpt, read_frames

CLEAN = scene()
WHOLE = {
    "index-last.mp4": {},
    "index-first.mp4": {"options": {"movflags": "faststart"}},
    "fragments.mp4": {"options": {"movflags": "frag_keyframe+empty_moov"}},
    "a.mkv": {},
    "a.webm": {"codec": "libvpx"},
    "a.avi": {"codec": "mjpeg", "pix_fmt": "yuvj420p"},
    "a.gif": {"codec": "gif", "pix_fmt": "rgb8"},
}


def refusal(path):
    with pytest.raises(ClipError) as caught:
        list(read_frames(path))
    assert str(path) in str(caught.value) and "\n" not in str(caught.value)
    return str(caught.value)


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    return {name: encode(folder / name, CLEAN, **how) for name, how in WHOLE.items()}


def test_missing_empty_and_other_files(tmp_path):
    assert "no such file" in refusal(tmp_path / "missing.mp4")
    assert "no such file" in refusal("")
    assert "pictures" in refusal(tmp_path)
    (tmp_path / "empty.mp4").touch()
    assert "empty" in refusal(tmp_path / "empty.mp4")
    for name in ("notes.mp4", "notes.txt"):
        (tmp_path / name).write_text("Some notes.\n" * 500)
        assert "not a video" in refusal(tmp_path / name)


@pytest.mark.parametrize("kind", ["jpeg", "png"])
def test_bad_photos(kind, tmp_path):
    Image.fromarray(CLEAN[0]).save(misnamed := tmp_path / "photo.mp4", kind)
    assert "still picture under another name" in refusal(misnamed)
    whole, path = misnamed.read_bytes(), tmp_path / f"photo.{kind}"
    for content, cause in ((b"", "empty"), (b"Some notes.", "not a picture"), (whole[:-200], "cut off")):
        path.write_bytes(content)
        assert cause in refusal(path)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_not_waited_for(tmp_path):
    os.mkfifo(tmp_path / "pipe.mp4")
    assert "not a file" in refusal(tmp_path / "pipe.mp4")


def test_sound_only(tmp_path):
    with av.open(tmp_path / "a.m4a", "w") as container:
        stream = container.add_stream("aac", 8000)
        sound = av.AudioFrame("s16", "mono", 1024)
        sound.sample_rate = 8000
        sound.planes[0].update(bytes(sound.planes[0].buffer_size))
        container.mux([*stream.encode(sound), *stream.encode(None)])
    assert "no video" in refusal(tmp_path / "a.m4a")


@pytest.mark.parametrize("kept", [0.4, 0.9])
@pytest.mark.parametrize("name", WHOLE)
def test_cut_off(whole, tmp_path, name, kept):
    assert len(list(read_frames(whole[name]))) == len(CLEAN)
    content = whole[name].read_bytes()
    (tmp_path / name).write_bytes(content[: int(kept * len(content))])
    assert "cut off" in refusal(tmp_path / name)


@given(name=st.sampled_from(list(WHOLE)), random=st.randoms(use_true_random=True))
def test_damage_gives_frames_in_order_or_a_clear_error(whole, name, random):
    content = bytearray(whole[name].read_bytes())
    for _ in range(random.choice([1, 5, 50])):
        content[random.randrange(len(content))] = random.randrange(256)
    path = whole[name].with_name("damaged")
    path.write_bytes(content)
    try:
        frames = [(frame.time, frame.rgb(32).shape, frame.grey(32)) for frame in read_frames(path)]
    except ClipError as error:
        assert str(path) in str(error)
    else:
        times = [time for time, _, _ in frames]
        assert times[0] == 0 and times == sorted(set(times))
        assert len({shape for _, shape, _ in frames}) == 1


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("list.ffconcat", "ffconcat version 1.0\nfile real.ts\n"),
        ("list.mp4", "ffconcat version 1.0\nfile real.ts\n"),
        ("list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nreal.ts\n#EXT-X-ENDLIST\n"),
    ],
)
def test_a_playlist_opens_nothing(tmp_path, monkeypatch, name, text):
    monkeypatch.chdir(tmp_path)
    encode(tmp_path / "real.ts", CLEAN)
    (tmp_path / name).write_text(text)
    assert "not a video" in refusal(tmp_path / name)


def test_too_long(tmp_path):
    path = encode(tmp_path / "a.mkv", CLEAN[:3], "libvpx", times=[0, 0.04, 25 * 3600])
    assert "over the limit of 24" in refusal(path)
    assert len(list(read_frames(Excerpt(path, 0, 1)))) == 2


def test_too_large_video(tmp_path):
    (tmp_path / "a.y4m").write_bytes(b"YUV4MPEG2 W10000 H10000 F25:1 C420\nFRAME\n" + bytes(1000))
    assert "10000x10000 pixels is over the limit" in refusal(tmp_path / "a.y4m")


def test_too_large_mjpeg(tmp_path):
    Image.new("L", (9000, 9000)).save(tmp_path / "a.jpg")
    (tmp_path / "a.mjpeg").write_bytes(2 * (tmp_path / "a.jpg").read_bytes())
    assert "9000x9000 pixels is over the limit" in refusal(tmp_path / "a.mjpeg")


@pytest.mark.parametrize(("name", "kind"), [("a.webp", "WebP"), ("a.png", "PNG")])
def test_an_animation_is_named_and_not_read_as_its_first_picture(tmp_path, name, kind):
    first, *others = map(Image.fromarray, CLEAN)
    first.save(tmp_path / name, save_all=True, append_images=others)
    assert f"animated {kind} is not supported" in refusal(tmp_path / name)
    assert f"animated {kind} is not supported" in refusal(tmp_path)


@pytest.mark.parametrize("side", [10000, 60000])
def test_too_large_picture(tmp_path, side):
    file = io.BytesIO()
    Image.fromarray(CLEAN[0]).save(file, "png")
    png = bytearray(file.getvalue())
    png[16:24] = struct.pack(">II", side, side)
    png[29:33] = struct.pack(">I", zlib.crc32(png[12:29]))
    (tmp_path / "1.png").write_bytes(png)
    assert "over the limit" in refusal(tmp_path)


@pytest.mark.parametrize("name", ["2.jpg", "2.png"])
def test_a_cut_off_picture_is_named(tmp_path, name):
    for each in ("1.png", name):
        Image.fromarray(CLEAN[0]).save(tmp_path / each)
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:-200])
    assert f"{name}: damaged" in refusal(tmp_path)
