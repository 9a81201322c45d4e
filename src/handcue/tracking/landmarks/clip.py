"""The landmark tracker over a whole clip."""

from collections.abc import Sequence

import numpy as np

from handcue.arrays import Array
from handcue.hands.log import TrackLog
from handcue.hands.pairing import find_performer, prominence
from handcue.hands.track import HandTrack
from handcue.tracking.landmarks.tracker import LandmarkTracker
from handcue.tracking.track import Track
from handcue.video import DEFAULT_FPS, Clip, read_frames
from handcue.video.landmarks import landmarks_of


def track_landmarks(clip: Clip, fps: float = DEFAULT_FPS) -> Track:
    """Up to four hands. A frame's state is `key` if the networks read it, else `flow` or `absent`."""
    if (given := landmarks_of(clip)) is not None:
        return _by_frame(given.time, given.tracks(), tuple(given.size.tolist()))
    tracker, times = LandmarkTracker(log := TrackLog()), []
    for frame in read_frames(clip, fps):
        tracker.push(frame)
        times.append(frame.time)
    return _by_frame(np.array(times), log.tracks(), (frame.width, frame.height))


def _by_frame(times: Array, hands: Sequence[HandTrack], size: tuple[int, int]) -> Track:
    leading = {hand.identity for hand in find_performer(hands).lead}
    rows = [np.searchsorted(times, hand.times) for hand in hands]
    most = int(np.bincount(np.concatenate([[0], *rows])).max(initial=2))
    landmarks = np.full((len(times), most, 21, 2), np.nan, np.float32)
    identities = np.full((len(times), most), -1)
    states, confidence = np.full(len(times), "absent"), np.zeros(len(times))
    in_order = sorted(
        zip(hands, rows, strict=True), key=lambda p: (p[0].identity not in leading, -prominence(p[0]))
    )
    for hand, frames in in_order:
        slots = (identities[frames] >= 0).sum(axis=1)
        landmarks[frames, slots], identities[frames, slots] = hand.points[..., :2] * max(size), hand.identity
        is_key, first = hand.presence > 0, slots == 0
        last_key = np.maximum.accumulate(is_key * np.arange(len(frames)))
        states[frames[first]] = np.where(is_key, "key", "flow")[first]
        confidence[frames[first]] = hand.presence[last_key][first]
    low, high = np.clip(landmarks.min(axis=2), 0, size), np.clip(landmarks.max(axis=2), 0, size)
    boxes = np.concatenate([low, high - low], axis=-1)
    return Track(size, times, boxes, tuple(states.tolist()), confidence, landmarks, identities, tuple(hands))
