"""The landmark tracker over a whole clip."""

from bisect import bisect_left

import numpy as np

from handcue.tracking.landmarks.log import HandLog
from handcue.tracking.landmarks.roles import assign_roles
from handcue.tracking.landmarks.tracker import LandmarkTracker
from handcue.tracking.track import Track
from handcue.video import DEFAULT_FPS, Clip, read_frames


def track_landmarks(clip: Clip, fps: float = DEFAULT_FPS) -> Track:
    """Up to two hands. A frame's state is `key` if the networks read it, else `flow` or `absent`."""
    tracker, log = LandmarkTracker(), HandLog()
    times, scales = [], []
    for frame in read_frames(clip, fps):
        log.add(frame.time, tracker.push(frame))
        times.append(frame.time)
        scales.append(max(frame.width, frame.height))

    hands, keys = log.hands.between(), log.keys.between()
    roles = assign_roles(hands["time"], hands["identity"], hands["points"], hands["size"])
    landmarks = np.full((len(times), 2, 21, 2), np.nan, np.float32)
    states, confidence = ["absent"] * len(times), np.zeros(len(times))
    read = {
        (time, hand): score
        for time, hand, score in zip(keys["time"], keys["identity"], keys["presence"], strict=True)
    }
    last_presence = {}
    for row in np.lexsort((roles, hands["time"])):
        time, hand = hands["time"][row], hands["identity"][row]
        index = bisect_left(times, time)
        place = int(states[index] != "absent")
        landmarks[index, place] = hands["points"][row].astype(np.float32) * scales[index]
        if (time, hand) in read:
            last_presence[hand] = read[time, hand]
        if place == 0:
            states[index] = "key" if (time, hand) in read else "flow"
            confidence[index] = last_presence[hand]

    size = (frame.width, frame.height)
    low, high = np.clip(landmarks.min(axis=2), 0, size), np.clip(landmarks.max(axis=2), 0, size)
    boxes = np.concatenate([low, high - low], axis=-1)
    return Track(size, np.array(times), boxes, tuple(states), confidence, landmarks)
