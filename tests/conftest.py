import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

pytest_plugins = ["support.fixtures"]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of real clips and reference values."""
    folder = Path(os.environ.get("HANDCUE_DATA", Path(__file__).parents[2] / "shared"))
    if not (folder / "data").is_dir():
        pytest.skip(f"no real clips at {folder}; set HANDCUE_DATA")
    return folder


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Keep the tests out of the user's cache of observations."""
    os.environ["HANDCUE_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def rendered_data(tmp_path_factory):
    """A DATA folder of rendered clips: three people, each making six gestures."""
    from handcue.demo import render_gesture
    from handcue.video import write_video

    folder = tmp_path_factory.mktemp("rendered")
    for gesture in ("left", "right", "clockwise", "wave", "victory", "thumbs_up"):
        (folder / gesture).mkdir()
        for person in (1, 2, 3):
            write_video(folder / gesture / f"p{person}_{gesture}.mp4", render_gesture(gesture, person))
    return folder


@pytest.fixture(scope="session")
def rendered_model(rendered_data, tmp_path_factory, private_cache):
    """The file of a model taught `rendered_data`."""
    from handcue import Recognizer

    path = tmp_path_factory.mktemp("model") / "rendered.handcue"
    Recognizer(n_jobs=1).fit(rendered_data).save(path)
    return path


@pytest.fixture(scope="session")
def run_handcue():
    """Run the command line as a user would."""

    def run(*arguments, **options):
        command = [sys.executable, "-m", "handcue", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True, timeout=300, **options)

    return run
