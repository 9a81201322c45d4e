"""The built-in models: networks like any model's, trained for longer, on more takes, against real hands."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from fitting import strokes
from fitting.generated import (
    between_gestures,
    drawing,
    duration,
    entering,
    flick,
    lifted,
    posed,
    rendered,
    unmeant,
)
from fitting.sources import USERS_SIDE, Sources
from handcue.datasets import NONE
from handcue.detection.background import Background
from handcue.detection.detector import Detector
from handcue.detection.movements import fit_movements
from handcue.detection.ordinary import Ordinary
from handcue.detection.poses import fit_poses
from handcue.detection.regimen import Regimen
from handcue.detection.takes import Take, take_of
from handcue.detection.thresholds import budget_for
from handcue.detection.ticks import FORM, Ticks, shapes_of
from handcue.detection.variations import far_rotations
from handcue.detection.verifier import Verifier
from handcue.hands.paths import looping
from handcue.hands.shape import raised_fingers
from handcue.hands.skeleton import POSES, Pose
from handcue.recognizer.builtin import BUILT_IN

_NOTHING_HELD = np.zeros(0, int)
_MIRRORED = USERS_SIDE | {"clockwise": "counterclockwise", "counterclockwise": "clockwise"}
_SWIPES = ("left", "right", "up", "down")
_SWIPES_REGIMEN = Regimen(
    effort=8, members=4, decay=0.05, ordinary=2, made_up=0.4, parts=0.08, unseen_ends=0.1, blur=1
)
# One digit often begins or ends another, and hardly any is made by chance.
_DIGITS_REGIMEN = Regimen(effort=5, decay=0.05, ordinary=1, made_up=0.15, parts=0.4)
# Chosen by the replay, on speakers who were left out.
_SWIPE_THRESHOLD, _CIRCLE_THRESHOLD, _DIGIT_THRESHOLD, _POSE_THRESHOLD = 2.7, -0.5, -2.5, -0.2
_HIGHER = {"1": 2.0}  # it is much like a hand that is lowered


def fit_gestures(sources: Sources, ordinary: Ordinary) -> Detector:
    labels, random, fingers = BUILT_IN["gestures"], np.random.default_rng(0), _drawing_fingers(sources)

    def draw(ways: Sequence[np.ndarray]) -> Ticks:
        stroke, size = ways[random.integers(len(ways))], random.uniform(2.0, 5.5)
        return drawing(stroke, size, duration(stroke, size, random.random() ** 1.3), fingers, random)

    ways = strokes.gestures()
    takes = [_movement(labels.index(label), draw(ways[label])) for label in labels for _ in range(90)]
    palms = [hand for hand in fingers if _is_upright_palm(hand.shapes[0])]
    flicks = [_movement(labels.index(way), flick(way, palms, random)) for way in _SWIPES for _ in range(50)]
    drawn = [hand for take in takes for hand in (take.ticks, take.ticks.mirrored())]
    takes += flicks
    for name, repeats in (("airshapes", 4), ("flicks", 4), ("shrec21", 2)):
        for example in sources.examples(name):
            if example.label in _SWIPES:
                label = USERS_SIDE[example.label] if name == "shrec21" else example.label
                take = take_of(example.observation, labels.index(label))
                takes += (
                    [replace(take, held=_NOTHING_HELD, hands=1, partner=None)] * repeats * _is_swipe(take)
                )
    for example in [each for name in ("airshapes", "shrec21") for each in sources.examples(name)]:
        if example.label == "circle" and (take := take_of(example.observation, 0)).hands == 1:
            way = "clockwise" if looping(take.ticks.course[slice(*take.core)]) > 0 else "counterclockwise"
            takes.append(replace(take, gesture=labels.index(way), held=_NOTHING_HELD))
    seen = (take_of(each, number) for number, label in enumerate(labels) for each in rendered(label))
    takes += [replace(take, held=_NOTHING_HELD) for take in seen if take.hands == 1]
    takes += [_mirrored(take, labels) for take in takes if take.ticks.place.any()]
    thresholds = [_SWIPE_THRESHOLD if label in _SWIPES else _CIRCLE_THRESHOLD for label in labels]
    near_misses = [draw(ways[NONE]) for _ in range(200)]
    upright = [take.ticks for take in takes if labels[take.gesture] in ("up", "down")]
    near_misses += [lifted(hand, random) for hand in upright if np.ptp(hand.palm[:, 1]) > 2]
    near_misses += [entering(draw(ways["up"]), random) for _ in range(150)]
    near_misses += [way for hand in between_gestures() for way in (hand, hand.mirrored())]
    return _movements(labels, takes, drawn, near_misses, sources, ordinary, _SWIPES_REGIMEN, thresholds)


def fit_digits(sources: Sources, ordinary: Ordinary) -> Detector:
    labels, random, fingers = BUILT_IN["digits"], np.random.default_rng(0), _drawing_fingers(sources)

    def draw(ways: Sequence[np.ndarray]) -> Ticks:
        stroke, size = ways[random.integers(len(ways))], random.uniform(2.0, 6.0)
        stroke = stroke * (random.uniform(0.75, 1.6), 1) @ np.array([[1, 0], [random.normal(-0.04, 0.1), 1]])
        return drawing(stroke, size, duration(stroke, size, random.uniform(0.2, 0.9)), fingers, random)

    ways, others = strokes.digits(), strokes.gestures()
    takes = [_movement(number, draw(ways[label])) for number, label in enumerate(labels) for _ in range(120)]
    # The verifier keeps what it is shown, so it sees only made-up strokes, and only their paths.
    verifier = Verifier.fit(takes, len(labels), only=("path", "directions"))
    for label, stroke in sources.digit_strokes():
        size = random.uniform(2.0, 6.0)
        takes.append(
            _movement(
                labels.index(label),
                drawing(stroke, size, duration(stroke, size, random.uniform(0.2, 0.9)), fingers, random),
            )
        )
    unwanted = [draw(others[label]) for label in ("left", "right", "up") for _ in range(30)]
    drawn = [take.ticks for take in takes]
    detector = _movements(
        labels, takes, drawn, unwanted, sources, ordinary, _DIGITS_REGIMEN, _DIGIT_THRESHOLD
    )
    return replace(detector, verifier=verifier)


def fit_built_in_poses(sources: Sources, ordinary: Ordinary) -> Detector:
    labels, random = BUILT_IN["poses"], np.random.default_rng(0)
    takes = []
    for number, label in enumerate(labels):
        pose = POSES["open" if label == "palm" else label]
        for _ in range(10):
            # A thumb is shown with the fist seen from its front, its back or its knuckles.
            turn = (0, random.uniform(-30, 150) * label.startswith("thumbs"), 0)
            takes.append(
                Take(
                    number,
                    1,
                    hand := posed(pose, random, turn),
                    None,
                    np.arange(len(hand)),
                    (0, len(hand) - 1),
                )
            )
        seen = (take_of(each, number) for each in rendered("open" if label == "palm" else label))
        takes += [take for take in seen if take.is_pose and take.hands == 1 and _shows(take, pose)]
    names = {
        "poses": ({label: label for label in labels}, 1, 4),
        "smarthome": ({"num1": "point", "num2": "victory", "num5": "palm", "light_off": "thumbs_down"}, 2, 1),
        "shrec21": ({"one": "point", "two": "victory", "ok": "ok", "menu": "palm"}, 3, 1),
    }
    for name, (meanings, every, repeats) in names.items():
        for example in [each for each in sources.examples(name) if each.label in meanings][::every]:
            take = take_of(example.observation, labels.index(meanings[example.label]))
            takes += [replace(take, hands=1, partner=None)] * repeats * take.is_pose

    other_photos = {each.label for each in sources.examples("poses")} - set(labels)
    unwanted = 3 * sources.hands("poses", *other_photos) + [posed(*_near_miss(random)) for _ in range(150)]
    against = _against(sources, [], 0)
    scorer = fit_poses(
        takes, [], against, ordinary.unseen, Background(unwanted), budget_for(len(labels)), Regimen(effort=5)
    )
    return Detector(
        labels,
        replace(scorer, thresholds=np.full(len(labels), _POSE_THRESHOLD)),
        None,
        None,
        np.zeros(len(labels), bool),
    )


FITS: dict[str, Callable[[Sources, Ordinary], Detector]] = {
    "gestures": fit_gestures,
    "digits": fit_digits,
    "poses": fit_built_in_poses,
}


def _shows(take: Take, pose: Pose) -> bool:
    """Whether the landmark network read the fingers as they were."""
    raised = raised_fingers(take.ticks.shapes[take.held]).mean(axis=0)[1:]
    return bool(np.abs(raised + pose.curls - 1).max() < 0.6)


def _near_miss(random: np.random.Generator) -> tuple[Pose, np.random.Generator, Sequence[float]]:
    """Fingers together where they should be spread, or the back of the hand for its palm."""
    pose = POSES[random.choice(("open", "victory"))]
    if random.random() < 0.5:
        return pose, random, (0, 180, 0)
    return (
        replace(
            pose, spreads=(-2, 0, 1, 2), thumb=POSES["point"].thumb if pose.curls[3] > 0.5 else pose.thumb
        ),
        random,
        (0, 0, 0),
    )


def _drawing_fingers(sources: Sources) -> list[Ticks]:
    """Real hands that hold up one finger, two, or all."""
    hands = []
    for name, labels in (
        ("smarthome", ("num1", "num2", "num5")),
        ("shrec21", ("one", "menu")),
        ("poses", ("point", "palm", "stop", "stop_inverted", "two_up")),
    ):
        takes = (take_of(each.observation, 0) for each in sources.examples(name) if each.label in labels)
        hands += [take.ticks.at(take.held) for take in takes if take.is_pose]
    return hands + sources.hands("airshapes", *_SWIPES)


def _is_upright_palm(shape: np.ndarray) -> bool:
    """Whether an open hand points up and faces the camera."""
    return bool(raised_fingers(shape[None])[0, 1:].min() > 0.8 and shape[FORM + 7] < -0.9 and shape[-1] > 0.6)


def _is_swipe(take: Take) -> bool:
    """Whether a hand with a raised finger goes somewhere. Some clips only open a fist."""
    first, last = take.core
    raised = raised_fingers(take.ticks.shapes[take.span[0], None])[0, 1:].max() > 0.5
    return bool(take.hands and raised and np.hypot(*(take.ticks.course[last] - take.ticks.course[first])) > 1)


def _movement(gesture: int, hand: Ticks) -> Take:
    return Take(gesture, 1, hand, None, _NOTHING_HELD, (0, len(hand) - 1))


def _mirrored(take: Take, labels: Sequence[str]) -> Take:
    label = labels[take.gesture]
    return replace(take, gesture=labels.index(_MIRRORED.get(label, label)), ticks=take.ticks.mirrored())


def _against(sources: Sources, unwanted: Sequence[Ticks], segments: int) -> Background:
    """Talk with either hand, fidgeting, and hands that are raised for a sign and lowered again."""
    talking, others = (
        sources.talking(),
        sources.fidgeting()[::2]
        + (sources.hands("signs")[::2] + sources.hands("smarthome", "num0", "num1", "num2", "num5")[::2])
        * bool(segments),
    )
    hands = [*talking, *(hand.mirrored() for hand in talking), *unwanted]
    return Background(
        hands + [hand.mirrored() if number % 2 else hand for number, hand in enumerate(others)], segments
    )


def _movements(
    labels: Sequence[str],
    takes: Sequence[Take],
    drawn: Sequence[Ticks],
    unwanted: Sequence[Ticks],
    sources: Sources,
    ordinary: Ordinary,
    regimen: Regimen,
    thresholds: float | Sequence[float],
) -> Detector:
    """The paths of `drawn` are also shown with idle fingers, as nothing. A flick ends with such fingers."""
    against, random = _against(sources, between_gestures(), 90_000), np.random.default_rng(1)
    # Hands whose fingers hang, lie flat or curl: real ones, and drawing ones that are turned so.
    turned = np.array([take.ticks.points[0] for take in takes]) @ far_rotations(len(takes), random)
    idle = np.concatenate([against.points[random.integers(len(against.points), size=2 * len(takes))], turned])
    shapes = shapes_of(idle)
    idle = idle[(shapes[:, FORM + 7] > -0.25) | (raised_fingers(shapes)[:, 1] < 0.3)]
    unwanted = [*unwanted, *(unmeant(hand, idle[random.integers(len(idle))], random) for hand in 2 * drawn)]
    scorer = fit_movements(
        takes,
        against,
        ordinary.unseen,
        None,
        budget_for(len(labels)),
        regimen,
        [_movement(0, hand) for hand in unwanted],
    )
    return Detector(
        labels,
        None,
        replace(scorer, thresholds=np.add(thresholds, [_HIGHER.get(label, 0) for label in labels])),
        None,
        np.zeros(len(labels), bool),
    )
