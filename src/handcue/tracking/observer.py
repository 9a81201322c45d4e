"""Frames in, one at a time; an observation out."""

import math

import numpy as np

from handcue.arrays import Arrays
from handcue.tracking.landmarks.hand import Hand
from handcue.tracking.landmarks.log import HandLog
from handcue.tracking.landmarks.roles import assign_roles
from handcue.tracking.landmarks.tracker import FLOW_SIDE, LandmarkTracker
from handcue.tracking.scene import SCENE_SIDE, SceneLog
from handcue.video import DEFAULT_FPS, Clip, Frame, read_frames
from handcue.video.frame import resize

_SHORTEST_STEP = 0.022  # seconds: faster video is thinned to 45 frames a second or fewer


class Observer:
    def __init__(self) -> None:
        self._tracker = LandmarkTracker()
        self._hands = HandLog()
        self._scene = SceneLog()
        self._tables = (self._hands.hands, self._hands.keys, self._scene.flow, self._scene.looks)
        self._start, self._end = np.inf, -np.inf

    def push(self, frame: Frame) -> None:
        if frame.time - self._end < _SHORTEST_STEP:
            return
        self._start, self._end = min(self._start, frame.time), frame.time
        hands = self._tracker.push(frame)
        self._hands.add(frame.time, hands)
        speed = max((math.hypot(*hand.velocity) for hand in hands), default=0.0)
        scale = SCENE_SIDE / max(frame.width, frame.height)
        size = (max(16, round(frame.width * scale)), max(16, round(frame.height * scale)))
        self._scene.add(frame.time, resize(frame.grey(FLOW_SIDE), size), speed)

    def hands(self) -> list[Hand]:
        """The hands in the last frame, the gesturing one first."""
        hands = self._tracker.hands
        if len(hands) < 2:
            return list(hands)
        rows = self._hands.hands.between()
        roles = assign_roles(rows["time"], rows["identity"], rows["points"], rows["size"])
        return sorted(hands, key=lambda hand: roles[rows["identity"] == hand.identity][-1])

    def forget(self, before: float) -> None:
        """Keep memory flat on a stream."""
        self._start = max(self._start, before)
        for table in self._tables:
            table.forget(before)

    def observation(self) -> Arrays:
        """Everything seen and not forgotten; docs/model-format.md lists the arrays."""
        arrays = {"span": np.array([self._start, self._end])}
        for table in self._tables:
            arrays |= table.arrays()
        return arrays


def observe(clip: Clip, fps: float = DEFAULT_FPS) -> Arrays:
    observer = Observer()
    for frame in read_frames(clip, fps):
        observer.push(frame)
    return observer.observation()
