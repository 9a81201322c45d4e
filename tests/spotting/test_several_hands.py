"""Each hand is spotted by itself, in rendered video and in generated landmarks."""

import numpy as np
import pytest
from support.hands import Hand, fidgeting, generated, rendered, spot, still, swipe, with_shuffled_slots

import handcue
from handcue import Recognizer, Spotter
from handcue.tracking.landmarks import track_landmarks

either_source = pytest.mark.parametrize("make", [rendered, generated])


def answers(recognizer, clip, **options):
    """What `predict` says, and what `watch` says."""
    events = spot(Spotter(recognizer, live=False, **options), clip)
    return recognizer.recognize(clip).label, [event.label for event in events]


@either_source
@pytest.mark.parametrize(
    "hands",
    [
        (still(480, 190, "open", until=1), still(280, 190, "open", since=1)),
        (still(480, 190, "open", until=1), still(280, 190, "open", since=1.3)),
        (still(480, 190, "open", until=1.2), still(280, 190, "open", left=True, since=1)),
    ],
    ids=["a jump", "a reappearance", "a change of hand"],
)
def test_a_hand_that_turns_up_elsewhere_has_not_moved(make, hands):
    assert answers(handcue.load(), make(*hands)) == (None, [])


def test_a_cut_is_no_movement():
    shots = [rendered(still(x, 190, "open"), seconds=0.3, seed=x) for x in (440, 380, 320, 260)]
    clip = [shots[0][0]] * 15 + [frame for shot in shots for frame in shot] + [shots[-1][-1]] * 20
    assert answers(handcue.load(), clip) == (None, [])
    assert max(np.ptp(hand.centres[:, 0]) for hand in track_landmarks(clip).hands) < 0.02


@either_source
def test_three_idle_hands_do_not_lock_out_a_fourth(make):
    idle = [still(x, 240, left=x == 170) for x in (60, 170, 280)]
    clip = make(*idle, swipe(580, 420, at=1.5, since=0.8), seconds=3)
    assert answers(handcue.load(), clip) == ("left", ["left"])
    assert len(track_landmarks(clip).boxes_at(-1)) == 4


def test_four_idle_hands_make_room_for_one_that_moves():
    idle = [still(x, 240, left=x in (170, 390)) for x in (60, 170, 280, 390)]
    clip = rendered(*idle, swipe(740, 560, at=1.7, since=1), seconds=3.2, size=(800, 360))
    assert answers(handcue.load(), clip) == ("left", ["left"])


@either_source
@pytest.mark.parametrize(
    ("hand", "label"),
    [(swipe(560, 400), "left"), (still(480, 190, "victory"), "victory")],
    ids=["swipe", "pose"],
)
def test_a_fidgeting_hand_changes_nothing(make, hand, label, rendered_model):
    recognizer = handcue.load("gestures" if label == "left" else rendered_model)
    assert answers(recognizer, make(hand)) == (label, [label])
    assert answers(recognizer, make(hand, fidgeting(160, 210, left=True))) == (label, [label])


def test_a_hand_that_rested_through_the_takes_is_not_needed():
    resting = still(220, 240, left=True)
    takes = [generated(hand, resting) for hand in (swipe(560, 400), still(420, 190, "victory"))]
    recognizer = Recognizer(n_jobs=1).fit(takes, ["away", "two"])
    assert answers(recognizer, generated(swipe(500, 330), seed=2)) == ("away", ["away"])
    assert answers(recognizer, generated(still(300, 190, "victory"), seed=2)) == ("two", ["two"])


def test_two_hands_fire_each_with_its_own_identity_side_and_place():
    hands = swipe(560, 400, y=90), swipe(80, 240, y=270, at=2.2, left=True)
    first, second = spot(Spotter(live=False), with_shuffled_slots(generated(*hands, seconds=4)))
    assert [(each.label, each.side) for each in (first, second)] == [("left", "right"), ("right", "left")]
    assert first.hand != second.hand
    assert (first.x, first.y, second.x, second.y) == pytest.approx((0.625, 0.25, 0.375, 0.75), abs=0.06)


def showing(*poses, shift=0):
    return [still(400 - 160 * n + shift, 190 + shift, pose, left=bool(n)) for n, pose in enumerate(poses)]


@pytest.fixture(scope="module")
def pairs():
    """Taught from rendered video: two raised fingers on one hand, and on both."""
    poses = {"two": ["victory"], "four": ["victory", "victory"], "seven": ["victory", "open"]}
    takes = [
        (rendered(*showing(*poses[label], shift=8 * seed), seconds=1.2, seed=seed), label)
        for label in poses
        for seed in (2, 3)
    ]
    return Recognizer(n_jobs=1, cache=False).fit(*zip(*takes, strict=True))


@pytest.mark.parametrize(
    ("hands", "label"),
    [
        (showing("victory"), "two"),
        (showing("victory", "victory"), "four"),
        (showing("victory", "open"), "seven"),
        (showing("victory", None), "two"),
        ([*showing("victory"), still(150, 120, "open", left=True, palm=24)], "two"),
    ],
    ids=["one hand", "both alike", "both unlike", "the other rests", "someone behind"],
)
def test_a_pair_of_hands_makes_one_pose(pairs, hands, label):
    assert answers(pairs, rendered(*hands)) == (label, [label])


@pytest.mark.parametrize("palm", [24, 45], ids=["50 px tall", "90 px tall"])
def test_a_far_hand_in_720p_is_found_once_it_moves(palm, rendered_model):
    hand = Hand(((0.2, 900, 400 + palm), (0.6, 900, 400)), "victory", palm=palm, since=0.2)
    raised = rendered(hand, size=(1280, 720))
    assert answers(handcue.load(rendered_model), raised) == ("victory", ["victory"])


@either_source
@pytest.mark.parametrize(
    ("zone", "label", "x"), [((0.5, 0, 0.5, 1), "left", 0.625), ((0, 0, 0.5, 1), "right", 0.375)]
)
def test_only_hands_in_the_zone_fire_and_places_are_the_whole_pictures(make, zone, label, x):
    (event,) = spot(Spotter(live=False, zone=zone), make(swipe(560, 400), swipe(80, 240, left=True)))
    assert event.label == label
    assert (event.x, event.y) == pytest.approx((x, 190 / 360), abs=0.06)


def test_a_far_hand_s_partner_is_soon_found_beside_someone_who_fidgets():
    pair = still(900, 400, "victory", palm=40), still(760, 400, "open", left=True, palm=40)
    clip = rendered(*pair, fidgeting(250, 380, palm=50), seconds=1.2, size=(1280, 720), seed=2)
    assert len(track_landmarks(clip).boxes_at(-1)) == 3
