"""Clips and network streams as sources."""

import itertools
import os
import signal
import subprocess
import sys
import threading
import traceback

import av
import numpy as np
import pytest
from support.clips import encode, scene
from support.servers import RATE, Camera, answer, mjpeg, raw_mjpeg, rtsp, wait_until

from handcue.errors import ClipError
from handcue.video import network, read_frames
from handcue.video.source import open_source

PASSWORD = "open-sesame"


@pytest.fixture
def start(monkeypatch):
    monkeypatch.delenv("http_proxy", raising=False)
    cameras = []

    def start_camera(serve, scheme="http"):
        cameras.append(camera := Camera(serve))
        return camera, f"{scheme}://admin:{PASSWORD}@127.0.0.1:{camera.port}/video?pwd={PASSWORD}"

    yield start_camera
    for camera in cameras:
        camera.stop()


def refusal(source):
    with pytest.raises(ClipError) as caught, open_source(source):
        pass
    assert PASSWORD not in "".join(traceback.format_exception(caught.value))
    return str(caught.value)


def test_a_clip_gives_every_frame(tmp_path):
    with open_source(str(encode(tmp_path / "a.mp4", scene()))) as source:
        assert not source.live
        assert [frame.index for frame in source] == list(range(10))
    assert "no such file" in refusal(str(tmp_path / "b.mp4"))


@pytest.mark.parametrize(("serve", "scheme"), [(mjpeg, "http"), (rtsp, "rtsp")])
def test_a_stream_stays_current_and_survives_a_restart(start, caplog, serve, scheme):
    camera, url = start(serve, scheme)
    with open_source(url) as source:
        assert source.live
        frames = list(itertools.islice(source, 3))
        behind = camera.sent + 20
        wait_until(lambda: camera.sent >= behind)
        camera.stop()
        wait_until(lambda: "reconnecting" in caplog.text)
        frames.append(next(iter(source)))
        assert frames[-1].grey().mean() >= behind - 4  # the frames in between were dropped
        camera.start()
        frames += itertools.islice(source, 3)
    assert list(source) == []
    assert [frame.index for frame in frames] == list(range(7))
    steps = np.diff([frame.time for frame in frames])
    assert frames[0].time == 0 and (steps > 0).all()
    if scheme == "rtsp":  # the sender's clock is used
        assert steps[2] * RATE == pytest.approx(round(steps[2] * RATE))
    assert f"127.0.0.1:{camera.port}/***: reconnected" in caplog.text
    assert PASSWORD not in caplog.text + source.name


def test_pictures_over_plain_tcp(start):
    camera, _ = start(raw_mjpeg)
    with open_source(f"tcp://127.0.0.1:{camera.port}") as source:
        first, *_, last = itertools.islice(source, 5)
    assert (first.width, first.height) == (640, 480)
    assert last.time > 0 and last.grey().mean() > first.grey().mean()


def test_a_stream_that_goes_silent_is_reconnected(start, caplog, monkeypatch):
    monkeypatch.setattr(network, "_TIMEOUT", 1.0)
    camera, url = start(lambda camera, handler: (mjpeg(camera, handler), hang(camera, handler)))
    with open_source(url):
        silenced, camera.stopped = camera.stopped, threading.Event()
        silenced.set()
        wait_until(lambda: "reconnected" in caplog.text)


def test_a_stream_whose_pictures_stop_while_its_sound_goes_on_is_reconnected(start, caplog, monkeypatch):
    monkeypatch.setattr(network, "_TIMEOUT", 1.0)
    _, url = start(sound_outlasting_pictures, "tcp")
    with open_source(url.replace(f"admin:{PASSWORD}@", "").partition("/video")[0], wait=True):
        wait_until(lambda: "its pictures stopped" in caplog.text)


def sound_outlasting_pictures(camera, handler):
    with av.open(handler.wfile, "w", format="mpegts", options={"max_interleave_delta": "1000"}) as container:
        video = container.add_stream("mpeg2video", 25, width=64, height=48)
        audio = container.add_stream("mp2", 48000, layout="mono")
        for number, picture in enumerate(camera.pictures()):
            if number < 50:
                container.mux(video.encode(av.VideoFrame.from_ndarray(picture, "rgb24")))
            silence = av.AudioFrame.from_ndarray(np.zeros((1, 1920), np.int16), "s16", "mono")
            silence.sample_rate, silence.pts = 48000, 1920 * number
            container.mux(audio.encode(silence))


def hang(camera, handler):
    handler.rfile.read()


@pytest.mark.parametrize(
    ("serve", "cause"),
    [
        (answer(b"HTTP/1.0 404 Not Found\r\n\r\n"), "404"),
        (answer(b"HTTP/1.0 401 Unauthorized\r\n\r\n"), "401"),
        (answer(b"HTTP/1.0 200 OK\r\n\r\n<html>Log in</html>"), "video stream"),
        (answer(b"HTTP/1.0 200 OK\r\n\r\nffconcat version 1.0\nfile a.mp4\n"), "not an RTSP"),
        (hang, "no answer"),
    ],
)
def test_a_wrong_url_is_named(start, monkeypatch, serve, cause):
    monkeypatch.setattr(network, "_TIMEOUT", 0.2 if serve is hang else 5)
    camera, url = start(serve)
    message = refusal(url)
    assert message.startswith(f"http://127.0.0.1:{camera.port}/***: ") and cause in message


def test_a_finished_file_is_no_stream(start, tmp_path):
    content = encode(tmp_path / "a.mkv", scene()).read_bytes()
    _, url = start(answer(b"HTTP/1.0 200 OK\r\nContent-Length: %d\r\n\r\n%b" % (len(content), content)))
    assert "download it" in refusal(url)


def test_dead_and_mistyped_urls(start):
    camera, url = start(rtsp, "rtsp")
    assert "starts with rtsp://" in refusal(url.replace("rtsp", "rstp"))
    assert "starts with rtsp://" in refusal(url.removeprefix("rtsp://"))
    with pytest.raises(ClipError, match=r"^rtsp://127.0.0.1:\d+/\*\*\*: a clip is a file"):
        next(read_frames(url))
    assert camera.requests == []
    camera.stop()
    assert f"{camera.port}/***: Connection refused" in refusal(url)


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
def test_ctrl_c_ends_a_stream_cleanly(start):
    script = """
import signal, sys
from handcue.video.source import open_source
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    with open_source(sys.argv[1]) as source:
        for frame in source:
            print(frame.index, flush=True)
except KeyboardInterrupt:
    sys.exit(130)
"""
    command = [sys.executable, "-c", script, start(mjpeg)[1]]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"0\n"
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=30)[1] == b""
    assert process.returncode == 130
