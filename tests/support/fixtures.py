"""Fixtures for the tests of faults, in storage, in workers and in input, and for those of outputs."""

import subprocess

import pytest
from support.broker import MOSQUITTO, Mosquitto
from support.desktop import XVFB, virtual_desktop
from support.processes import handcue
from support.servers import free_port

from handcue import Recognizer
from handcue.demo import render_gesture
from handcue.video import write_video


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    """A folder of nine small rendered clips, which is enough for two workers."""
    folder = tmp_path_factory.mktemp("data")
    for gesture in ("left", "right", "up"):
        (folder / gesture).mkdir()
        for person in range(3):
            frames = render_gesture(gesture, person, (160, 120), 10)
            write_video(folder / gesture / f"p{person}_1.mp4", frames, 10)
    return folder


@pytest.fixture(scope="session")
def clips(data):
    return sorted(data.glob("*/*.mp4"))


@pytest.fixture(scope="session")
def good_model(data, tmp_path_factory):
    """The bytes of the model that an undisturbed `train` makes of `data`."""
    path = tmp_path_factory.mktemp("good") / "good.handcue"
    subprocess.run(handcue("train", data, "-o", path, "--no-cache", "-j", 1), check=True, capture_output=True)
    return path.read_bytes()


@pytest.fixture(scope="session")
def taught(data):
    """A recogniser of each method, fitted when first asked for."""
    fitted = {}

    def get(method):
        if method not in fitted:
            fitted[method] = Recognizer(method, cache=False, n_jobs=1).fit(data)
        return fitted[method]

    return get


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """The folder of entries, in a cache that starts empty."""
    monkeypatch.setenv("HANDCUE_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("HANDCUE_CACHE_MB", raising=False)
    return tmp_path / "cache" / "observations"


@pytest.fixture
def output(tmp_path):
    """An old model, alone in its folder."""
    path = tmp_path / "models" / "my.handcue"
    path.parent.mkdir()
    path.write_bytes(b"the old model")
    return path


@pytest.fixture
def start():
    """Start a command in a process group of its own, as a shell does. None outlives the test."""
    started = []

    def launch(command, **settings):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        started.append(subprocess.Popen(command, text=True, start_new_session=True, **pipes | settings))
        return started[-1]

    yield launch
    for process in started:
        with process:
            process.kill()


@pytest.fixture(scope="session")
def takes():
    """Six small rendered clips of each of three gestures, and their labels."""
    labels = ["left", "right", "up"] * 6
    return [render_gesture(name, seed, (160, 120), fps=15) for seed, name in enumerate(labels)], labels


@pytest.fixture(scope="session")
def x_server():
    pytest.importorskip("Xlib")
    if not XVFB:
        pytest.skip("Xvfb is not installed")
    with virtual_desktop() as desktop:
        yield desktop


@pytest.fixture
def desktop(x_server, monkeypatch):
    """The display of this process and of those that it starts."""
    monkeypatch.setenv("DISPLAY", x_server.name)
    x_server.forget()
    return x_server


@pytest.fixture
def broker(tmp_path):
    """It runs inside `with broker`, which can be entered again."""
    pytest.importorskip("paho.mqtt.client")
    if not MOSQUITTO:
        pytest.skip("mosquitto is not installed")
    return Mosquitto(tmp_path, free_port())
