"""A real server process, and Chromium with a video file as its camera. The page's benchmark uses them too."""

import io
import shutil
import struct
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import cv2
from PIL import Image

PATIENCE = 120  # seconds; only a failing test waits this long
BROWSER = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)


@contextmanager
def server_process(folder, *options, port=0):
    """Yield `handcue ui` and its address. It is killed without warning at the end."""
    command = [sys.executable, "-m", "handcue", "ui", folder.name, "--port", str(port), *map(str, options)]
    with subprocess.Popen(command, cwd=folder.parent, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process, process.stdout.readline().split()[-1]
        finally:
            process.kill()


@contextmanager
def server(folder, *options, port=0):
    with server_process(folder, *options, port=port) as (_, url):
        yield url


@contextmanager
def chromium(camera=None, cameras=1):
    """`camera` is a file, or True for a test picture on each of `cameras`. With none, it is refused."""
    from playwright.sync_api import expect, sync_playwright

    flags = ["--disable-gpu", "--disable-quic", f"--use-fake-device-for-media-stream=device-count={cameras}"]
    flags.append("--use-fake-ui-for-media-stream" if camera else "--deny-permission-prompts")
    if isinstance(camera, Path):
        flags.append(f"--use-file-for-fake-video-capture={camera}")
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=BROWSER, args=flags, timeout=PATIENCE * 1000)
        try:
            yield browser
        finally:
            browser.close()


def write_camera(path, frames):
    """What the fake camera shows, in a loop, from the next time that a page opens it."""
    partial = Path(f"{path}.partial")
    with partial.open("wb") as file:
        for index, frame in enumerate(frames):
            if index == 0:
                file.write(f"YUV4MPEG2 W{frame.shape[1]} H{frame.shape[0]} F30:1 Ip A1:1 C420jpeg\n".encode())
            file.write(b"FRAME\n" + cv2.cvtColor(frame, cv2.COLOR_RGB2YUV_I420).tobytes())
    partial.replace(path)


def wait_for(read, condition=bool, pause=0.02):
    """The first reading that meets the condition."""
    deadline = time.monotonic() + PATIENCE
    while not condition(reading := read()):
        assert time.monotonic() < deadline, f"still waiting, with {reading}"
        time.sleep(pause)
    return reading


def learnt(client):
    """The server's state once it has learnt every take."""
    return wait_for(lambda: client.get("/api/state").json(), lambda state: not state["learning"])


def reviewed(client):
    """The same once it has also reviewed them, which takes longer."""
    return wait_for(lambda: learnt(client), lambda state: not state["model"] or state["model"]["review"])


def delete_all(client):
    for gesture in client.get("/api/state").json()["gestures"]:
        client.delete("/api/gestures", params={"name": gesture["name"]}).raise_for_status()


def upload(client, gesture, path, name=None, **more):
    query = {"gesture": gesture, "name": name or path.name, **more}
    return client.post("/api/takes", params=query, content=path.read_bytes())


def message(picture, time):
    """A frame as the page sends it."""
    jpeg = io.BytesIO()
    Image.fromarray(picture).save(jpeg, "JPEG", quality=85)
    return struct.pack("<d", time) + jpeg.getvalue()
