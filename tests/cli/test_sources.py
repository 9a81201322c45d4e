"""Photos, landmark recordings and turned pictures, wherever a clip is taken."""

import numpy as np
import pytest
from PIL import Image
from support.commands import json_lines, predicted, printed, watched
from support.hands import generated, rendered, spot, still, swipe, with_shuffled_slots

import handcue
from handcue import ClipError, HandcueError, Landmarks, Recognizer, Spotter
from handcue.demo import render_gesture
from handcue.hands.recording import read_landmarks
from handcue.video import Excerpt, read_frames, write_video

GESTURES = ["clockwise", "left", "right", "thumbs_up", "victory", "wave"]
ORIENTATION = 0x0112  # EXIF's tag; the value 6 asks for a quarter turn clockwise


def export(clip, path, *options):
    path.parent.mkdir(exist_ok=True)
    printed("track", clip, "--landmarks", path, *options)
    return path


@pytest.fixture(scope="module")
def unseen(tmp_path_factory):
    """Each gesture by a new person, as NAME.mp4 and as NAME.npz."""
    folder = tmp_path_factory.mktemp("unseen")
    for name in GESTURES:
        write_video(folder / f"{name}.mp4", render_gesture(name, 11, hold=1.2))
        export(folder / f"{name}.mp4", folder / f"{name}.npz")
    return folder


@pytest.fixture(scope="module")
def landmark_model(rendered_data, tmp_path_factory):
    """Taught from a DATA folder of the landmarks of `rendered_data`."""
    folder = tmp_path_factory.mktemp("landmarks")
    for clip in rendered_data.glob("*/*.mp4"):
        export(clip, folder / clip.parent.name / f"{clip.stem}.npz")
    assert "6 gestures from 18 clips" in printed("train", folder, "-o", folder / "model", "-j", 1)
    return folder / "model"


@pytest.mark.parametrize("name", GESTURES)
@pytest.mark.parametrize(("model", "suffix"), [("rendered_model", "npz"), ("landmark_model", "mp4")])
def test_taught_from_video_it_answers_on_landmarks_and_the_reverse(model, suffix, name, unseen, request):
    arguments = unseen / f"{name}.{suffix}", "-m", request.getfixturevalue(model)
    assert (predicted(*arguments), watched(*arguments)) == (name, [name])


def test_exported_landmarks_have_every_frame_and_give_the_same_boxes(unseen):
    of_video, of_landmarks = (json_lines("track", unseen / name) for name in ("left.mp4", "left.npz"))
    with np.load(unseen / "left.npz") as arrays:
        assert arrays["size"].tolist() == [320, 240]
        assert arrays["points"].shape == (len(of_video), 1, 21, 3)
    for one, other in zip(of_video, of_landmarks, strict=True):
        assert one["time"] == other["time"]
        np.testing.assert_allclose(one["boxes"], other["boxes"], atol=0.11)


def test_a_clip_with_no_hand_exports_a_recording_with_none(tmp_path):
    write_video(tmp_path / "room.mp4", rendered(seconds=0.5))
    path = export(tmp_path / "room.mp4", tmp_path / "room.npz")
    assert np.isnan(read_landmarks(path).points).all()
    assert (predicted(path), watched(path)) == (None, [])


@pytest.mark.parametrize(
    "form",
    [
        str,
        read_landmarks,
        np.load,
        lambda path: {name: array.tolist() for name, array in np.load(path).items()},
        lambda path: Excerpt(path, 0, 99),
    ],
    ids=["a name", "Landmarks", "an open archive", "a mapping of lists", "an excerpt"],
)
def test_a_recording_is_a_clip_in_every_form(form, unseen, rendered_model):
    recognizer, path = handcue.load(rendered_model), unseen / "wave.npz"
    assert recognizer.recognize(form(path)) == recognizer.recognize(path)
    assert list(recognizer.predict(form(path))) == ["wave"]


def test_a_long_recording_with_swapping_slots_is_taught_by_its_parts_and_watched(tmp_path):
    poses = ["victory", "thumbs_up", "victory", "thumbs_up"]
    hands = [still(420, 190, pose, since=3 * n, until=3 * n + 1.5) for n, pose in enumerate(poses)]
    recording = with_shuffled_slots(generated(still(120, 250, left=True), *hands, seconds=12))
    # Its clock is the wall's, and an excerpt counts from the first frame.
    Landmarks(recording.time + 1.7e9, recording.points, recording.size).save(path := tmp_path / "long.npz")
    (tmp_path / "parts.csv").write_text(
        "clip,label,start,end\nlong.npz,victory,0,1.4\nlong.npz,thumbs_up,3,4.4\nlong.npz,none,1.8,2.8"
    )
    printed("train", tmp_path / "parts.csv", "-o", tmp_path / "model")
    recognizer = handcue.load(tmp_path / "model")
    assert list(recognizer.predict([Excerpt(path, 6, 7.4), Excerpt(path, 9, 10.4)])) == poses[2:]
    assert watched(path, "-m", tmp_path / "model") == poses
    assert [event.label for event in spot(Spotter(recognizer), recording)] == poses
    with pytest.raises(ClipError, match=r"long\.npz \[20-21 s\]: .*start and end are in seconds"):
        recognizer.recognize(Excerpt(path, 20, 21))


def test_arrays_of_landmarks_are_taught():
    recognizer = Recognizer(n_jobs=1).fit(
        [generated(swipe(500, 320)), vars(generated(still(300, 200, "victory")))], ["away", "two"]
    )
    unseen = [generated(swipe(400, 200, y=120), seed=2), generated(still(200, 150, "victory"), seed=2)]
    assert list(recognizer.predict(unseen)) == ["away", "two"]


@pytest.mark.parametrize("absent", [None, [], np.full((2, 21, 3), np.nan)], ids=["None", "empty", "NaN"])
def test_a_spotter_takes_lists_and_frames_with_no_hand(absent):
    recording, spotter, events = generated(swipe(500, 320), seconds=1.8), Spotter(live=False), []
    for number, points in enumerate([absent] * 5 + recording.points.tolist() + [absent] * 30):
        events += spotter.push_landmarks(points, number / 30, (640, 360))
    assert [event.label for event in events] == ["left"]
    assert spotter.hands == []


def photo(pose, seed):
    return Image.fromarray(rendered(still(300 + 9 * seed, 190, pose), seconds=0.04, seed=seed)[0])


@pytest.mark.parametrize("suffix", ["jpg", "PNG", "webp"])
def test_a_photo_is_a_held_pose(suffix, tmp_path):
    photo("victory", 1).save(path := tmp_path / f"hand.{suffix}")
    assert (predicted(path, "-m", "poses"), watched(path, "-m", "poses")) == ("victory", ["victory"])
    assert predicted(path) is None


def test_a_photo_is_turned_as_its_exif_tag_says(tmp_path):
    exif = Image.Exif()
    exif[ORIENTATION] = 6
    photo("thumbs_up", 1).transpose(Image.Transpose.ROTATE_90).save(tmp_path / "tagged.jpg", exif=exif)
    assert predicted(tmp_path / "tagged.jpg", "-m", "poses") == "thumbs_up"
    assert read_landmarks(export(tmp_path / "tagged.jpg", tmp_path / "hand.npz")).size.tolist() == [640, 360]


def test_photos_are_one_example_each_in_folders_and_in_csv_files(tmp_path):
    for pose in ("victory", "thumbs_up"):
        (tmp_path / "data" / pose).mkdir(parents=True)
        for seed in (1, 2):
            photo(pose, seed).save(tmp_path / "data" / pose / f"p{seed}_1.jpg")
    photo("rock", 1).save(tmp_path / "rock.png")
    (tmp_path / "more.csv").write_text("clip,label\nrock.png,rock")
    report = printed("train", tmp_path / "data", tmp_path / "more.csv", "-o", tmp_path / "model")
    assert "3 gestures from 5 clips" in report
    clips = [render_gesture(pose, 5, hold=1.5) for pose in ("victory", "thumbs_up", "rock")]
    assert list(handcue.load(tmp_path / "model").predict(clips)) == ["victory", "thumbs_up", "rock"]


def turned_back(upright, degrees, path):
    """A video or its landmarks, from a camera whose picture needs turning clockwise by `degrees`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".mp4":
        write_video(path, [np.rot90(frame.rgb(), degrees // 90) for frame in read_frames(upright)])
    else:
        time, points, (width, height) = vars(read_landmarks(export(upright, path))).values()
        for _ in range(degrees // 90):
            x, y, z = np.moveaxis(points, -1, 0)
            points, width, height = np.stack([y, 1 - x, z * width / height], axis=-1), height, width
        np.savez(path, time=time, points=points, size=(width, height))
    return path


@pytest.mark.parametrize("suffix", ["mp4", "npz"])
@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_predict_watch_and_track_turn_the_picture(degrees, suffix, unseen, tmp_path):
    clip = turned_back(unseen / "left.mp4", degrees, tmp_path / f"left.{suffix}")
    assert (predicted(clip, "--rotate", degrees), watched(clip, "--rotate", degrees)) == ("left", ["left"])
    assert predicted(clip, "--rotate", degrees, "--mirror") == "right"
    assert predicted(clip) != "left"
    turned = read_landmarks(export(clip, tmp_path / "turned.npz", "--rotate", degrees))
    expected = read_landmarks(unseen / "left.npz")
    assert turned.size.tolist() == [320, 240]
    assert np.nanmean(np.abs(turned.points - expected.points)) < (0.01 if suffix == "mp4" else 1e-6)


def test_train_turns_video_and_landmarks(unseen, tmp_path):
    for name, suffix in (("left", "mp4"), ("thumbs_up", "npz")):
        turned_back(unseen / f"{name}.mp4", 90, tmp_path / "data" / name / f"take.{suffix}")
    printed("train", tmp_path / "data", "--rotate", 90, "-o", tmp_path / "model")
    for name in ("left", "thumbs_up"):
        assert predicted(unseen / f"{name}.mp4", "-m", tmp_path / "model") == name


@pytest.mark.parametrize("suffix", ["mp4", "npz"])
def test_a_zone_is_a_part_of_the_turned_picture(suffix, tmp_path):
    write_video(clip := tmp_path / "both.mp4", rendered(swipe(560, 400), swipe(80, 240, left=True)))
    source = turned_back(clip, 90, tmp_path / f"sideways.{suffix}")
    zones = {"0.5,0,0.5,1": ["left"], "0,0,0.5,1": ["right"], "0,0,1,0.1": []}
    assert {zone: watched(source, "--rotate", 90, "--zone", zone) for zone in zones} == zones


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["predict", "--rotate", 45], "90, 180 or 270 degrees, not 45"),
        (["track", "--rotate", -90], "90, 180 or 270 degrees, not -90"),
        (["watch", "--rotate", 360], "90, 180 or 270 degrees, not 360"),
        (["watch", "--zone", "0,0,1"], "four numbers"),
        (["watch", "--zone", "100,50,200,200"], "fractions of the picture"),
        (["watch", "--zone", "0,0,nan,1"], "fractions of the picture"),
        (["track", "--landmarks", "hands.txt"], r"ends in \.npz"),
        (["track", "--landmarks", "hands.npz", "--tracker", "superpixel"], "finds no landmarks"),
    ],
)
def test_bad_options_are_explained(arguments, cause, unseen):
    with pytest.raises(HandcueError, match=cause):
        printed(*arguments, unseen / "left.mp4")
