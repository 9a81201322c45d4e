import pytest

from handcue.demo import render_empty_room, render_gesture
from handcue.video import write_video


@pytest.fixture(scope="session")
def videos(tmp_path_factory):
    """`left0.mp4` to `left2.mp4`, the same for `right`, a `spare.mp4` of `right`, and an empty `room.mp4`."""
    folder = tmp_path_factory.mktemp("videos")
    for name in ("left", "right"):
        for seed in range(3):
            write_video(folder / f"{name}{seed}.mp4", render_gesture(name, seed))
    write_video(folder / "spare.mp4", render_gesture("right", 3))
    write_video(folder / "room.mp4", render_empty_room(1, seed=0))
    return folder
