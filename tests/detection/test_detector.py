"""The detector on generated landmarks and rendered hands."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.hands import Hand, fidgeting, generated, spot, still, swipe
from support.teaching import in_turn, take, takes

from handcue import Landmarks, Recognizer, Spotter, load
from handcue.detection.context import doubt_about
from handcue.detection.decoder import gestures_in
from handcue.detection.detector import Match
from handcue.detection.network import Network
from handcue.detection.thresholds import Tails
from handcue.hands.posing import rotations
from handcue.recognizer.builtin import BUILT_IN
from handcue.tracking.observer import observe

NAMES = ("left", "right", "victory", "thumbs_up")


@pytest.fixture(scope="module")
def recognizer():
    return Recognizer(n_jobs=1).fit(*takes(*NAMES))


def labels(recognizer, clip, **options):
    return [event.label for event in spot(Spotter(recognizer, live=False, **options), clip)]


def test_fitting_is_seeded(recognizer, tmp_path):
    recognizer.save(tmp_path / "first")
    Recognizer(n_jobs=1).fit(*takes(*NAMES)).save(tmp_path / "second")
    assert (tmp_path / "first").read_bytes() == (tmp_path / "second").read_bytes()


@pytest.mark.parametrize("every", [1, 2, 3])
def test_a_stream_and_a_whole_clip_give_the_same_events_at_any_rate(recognizer, every):
    whole, _ = in_turn(*NAMES)
    clip = Landmarks(whole.time[::every], whole.points[::every], whole.size)
    at_once = gestures_in(recognizer.model.taught[0].detector, observe(clip))
    assert labels(recognizer, clip) == [each.label for each in at_once] == list(NAMES)


def test_a_pose_that_is_let_go_covers_its_hold(recognizer):
    clip = generated(still(300, 200, "victory", since=1, until=7), seconds=8)
    start, *_, end = spot(Spotter(recognizer, live=False, phases=True), clip)
    assert start.fired < 1.8
    assert (end.start, end.end) == pytest.approx((1, 7), abs=0.15)


def test_swipes_in_a_model_do_not_delay_its_poses(recognizer):
    poses = Recognizer(n_jobs=1).fit(*takes("victory", "thumbs_up"))
    (alone,), (beside,) = (spot(Spotter(each), take("victory", 5)) for each in (poses, recognizer))
    assert beside.fired <= alone.fired + 0.1


def test_a_pose_waits_for_a_movement_in_place_that_begins_with_it():
    def pumped(seed):
        stops = tuple((0.75 + 0.3 * n, 300, 230 - 70 * (n % 2)) for n in range(5))
        return generated(Hand(stops, "thumbs_up"), seconds=2.3, seed=seed)

    held = [generated(still(300, 200, "thumbs_up"), seed=seed) for seed in range(4)]
    model = Recognizer(n_jobs=1).fit([*map(pumped, range(3)), *held[:3]], 3 * ["more"] + 3 * ["on"])
    assert (labels(model, pumped(3)), labels(model, held[3])) == (["more"], ["on"])


def test_sensitivity_moves_the_expected_false_events(recognizer):
    rates = [sum(recognizer.false_events(sensitivity).values()) for sensitivity in (0.2, 0.5, 0.8)]
    assert rates[0] < rates[1] < rates[2]


def test_an_ordinary_gesture_is_expected_to_fire_more_often():
    clips = [generated(still(300, 200, pose), seconds=2) for pose in (None, "rock")]
    rates = Recognizer(n_jobs=1).fit(clips, ["relaxed", "rock"]).false_events()
    assert rates["relaxed"] > 3 * rates["rock"]


@given(st.integers(0, 1000), st.floats(0.1, 50))
def test_a_threshold_has_the_rate_that_it_was_set_for(seed, rate):
    tails = Tails.of(np.random.default_rng(seed).gumbel(size=(500, 3)), hours=1)
    assert tails.rate(tails.threshold(rate)) == pytest.approx(rate)


@given(st.integers(0, 1000), st.integers(1, 4))
def test_the_mean_of_networks_gives_the_mean_of_their_scores(seed, count):
    random = np.random.default_rng(seed)
    members = [Network(random.normal(size=(6, 4)), random.normal(size=(5, 2))) for _ in range(count)]
    features = random.normal(size=(7, 5))
    assert Network.mean(members)(features) == pytest.approx(np.mean([each(features) for each in members], 0))


@pytest.mark.parametrize(
    ("other", "doubted"),
    [
        (fidgeting(420, 120, left=True), True),
        (still(420, 120, left=True), False),
        (fidgeting(420, 120, left=True, palm=20), False),  # someone further back
        (fidgeting(420, 330, left=True), False),
    ],
)
def test_a_still_hand_below_its_busy_partner_is_doubted(other, doubted):
    own, partner = observe(generated(still(250, 220, "thumbs_up"), other)).hands
    assert (doubt_about(Match("thumbs_up", "pose", 0, 40, 1), own, [partner]) > 0) == doubted


@pytest.mark.parametrize("left_hand", [False, True])
@pytest.mark.parametrize("name", BUILT_IN["poses"])
def test_built_in_poses_with_either_hand(name, left_hand):
    clip = generated(still(300, 200, "open" if name == "palm" else name, left=left_hand))
    assert (load("poses").recognize(clip).label, labels(load("poses"), clip)) == (name, [name])


@pytest.mark.parametrize("tilt", [0, 100, 160])
@pytest.mark.parametrize("way", ["up", "down"])
def test_raising_a_lying_or_hanging_hand_and_lowering_it_are_no_swipes(way, tilt):
    upright = generated(Hand(((0.6, 300, 300), (1.3, 300, 100)), "open"), seconds=2)
    scale = np.array([640, 360, 256])
    points = upright.points[:, 0] * scale
    turns = rotations(np.outer(np.interp(upright.time, (0.6, 1.3), (tilt, 0)), (1, 0, 0)))
    points = ((points - points[:, :1]) @ turns + points[:, :1]) / scale
    clip = Landmarks(upright.time, points[:: 1 if way == "up" else -1, None], upright.size)
    assert labels(load(), clip) == ([] if tilt else [way])


@pytest.mark.parametrize("pose", ["open", None])
def test_a_relaxed_hand_that_reaches_for_the_next_start_is_no_swipe(pose):
    clip = generated(Hand(((0.6, 450, 200), (1.8, 250, 200)), pose), seconds=2.5)
    assert labels(load(), clip) == (["left"] if pose else [])


def test_a_hand_that_rises_into_view_is_no_swipe():
    stops = ((0.6, 300, 330), (1.2, 300, 100))
    assert labels(load(), generated(Hand(stops, "open"))) == ["up"]
    assert labels(load(), generated(Hand(stops, "open", since=0.9))) == []


def test_a_flick_of_the_wrist_is_a_swipe():
    still_hand = generated(still(300, 200, "open"), seconds=1.6)
    scale = np.array([640, 360, 256])
    points = still_hand.points[:, 0] * scale
    turns = rotations(np.outer(np.interp(still_hand.time, (0.6, 0.95), (0, 110)), (1, 0, 0)))
    points = ((points - points[:, :1]) @ turns + points[:, :1]) / scale
    assert labels(load(), Landmarks(still_hand.time, points[:, None], still_hand.size)) == ["down"]


def test_models_are_combined(recognizer, tmp_path):
    recognizer.save(tmp_path / "mine.handcue")
    clip = generated(swipe(480, 200, until=2), still(300, 200, "rock", since=3), seconds=5)
    assert labels(load(tmp_path / "mine.handcue", "poses"), clip)[-1:] == ["rock"]
    assert "left" in labels(load("poses", "gestures"), clip)
