"""When something happens in a clip, so that idle ends count for nothing."""

import numpy as np

from handcue.hands.geometry import length
from handcue.hands.observation import Observation
from handcue.hands.paths import interpolate

_STEP = 0.2  # seconds over which a hand's movement is measured
_HAND_MOVES = 0.08  # hand sizes, in a step
_SCENE_MOVES = 0.005  # of the picture, in a step of flow
_REST = 1.0  # seconds of a still hand that are kept at either end
_EMPTY = 0.2  # seconds that are kept around motion with no hand


def without_idle_ends(observation: Observation) -> Observation:
    scene = observation.scene
    moments = scene.flow_times[length(scene.shifts.astype(np.float32)) > _SCENE_MOVES]
    if observation.hands:  # only motion that leads up to a hand or follows it can be part of its gesture
        first, last = (
            min(hand.start for hand in observation.hands),
            max(hand.end for hand in observation.hands),
        )
        moments = moments[(moments > first - 3 * _REST) & (moments < last + 3 * _REST)]
    starts, ends = [moments - _EMPTY], [moments + _EMPTY]
    for hand in observation.hands:
        earlier = interpolate(hand.times - _STEP, hand.times, hand.points[..., :2])
        moving = hand.times[length(hand.points[..., :2] - earlier).max(axis=1) > _HAND_MOVES * hand.size]
        moving = moving if len(moving) else hand.times[:1] + _REST
        starts.append(np.maximum(moving - _REST, hand.start))
        ends.append(np.minimum(moving + _REST, hand.end))
    if not len(np.concatenate(starts)):
        return observation
    start, end = float(np.concatenate(starts).min()), float(np.concatenate(ends).max())
    return observation.focused(start, max(end, observation.start))
