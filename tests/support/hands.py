"""Several hands on known paths, as rendered video or as generated landmarks. Places are in pixels."""

import math
from dataclasses import dataclass

import numpy as np

from handcue import Landmarks
from handcue.demo.room import Sensor, draw_room
from handcue.demo.scene import Scene
from handcue.hands.skeleton import PALM, POSES, RELAXED, seen_by_camera

SIZE = (640, 360)
FPS = 30


@dataclass(frozen=True)
class Hand:
    stops: tuple  # (seconds, x, y); it eases from each to the next
    pose: str | None = "open"  # None is relaxed
    left: bool = False
    palm: float = 45
    since: float = 0
    until: float = math.inf

    def centre(self, time):
        times, xs, ys = np.transpose(self.stops)
        stop, share = divmod(np.interp(time, times, range(len(times))), 1)
        eased = stop + (1 - np.cos(np.pi * share)) / 2
        return np.array([np.interp(eased, range(len(times)), axis) for axis in (xs, ys)])

    def shows(self, time):
        return self.since <= time < self.until


def still(x, y, pose=None, **more):
    return Hand(((0, x, y),), pose, **more)


def swipe(start, end, y=190, at=0.7, **more):
    return Hand(((at, start, y), (at + 0.5, end, y)), **more)


def fidgeting(x, y, seed=0, **more):
    """A relaxed hand that never keeps still, and never goes anywhere."""
    offsets = np.random.default_rng(seed).uniform(-18, 18, (20, 2))
    return Hand(tuple((0.25 * step, x + dx, y + dy) for step, (dx, dy) in enumerate(offsets)), None, **more)


def times_of(seconds):
    return np.arange(round(seconds * FPS)) / FPS


def rendered(*hands, seconds=2.4, size=SIZE, seed=1):
    """RGB frames. The seed picks the room and the skin."""
    random = np.random.default_rng(seed)
    room, sensor = draw_room(random, size), Sensor(random, size)
    scenes = [Scene(np.random.default_rng(seed), size, hand.left, None) for hand in hands]
    frames = []
    for time in times_of(seconds):
        picture = room
        for hand, scene in zip(hands, scenes, strict=True):
            if hand.shows(time):
                # A scene draws one hand, so each is given the picture so far as its room.
                scene._room, scene._palm_pixels = picture, hand.palm
                picture = scene.draw(hand.centre(time), hand.pose or "open", float(bool(hand.pose)))
        frames.append(sensor.capture(picture))
    return frames


def generated(*hands, seconds=2.4, size=SIZE, seed=1):
    """A landmark recording with a slot for each hand, and a tracker's jitter."""
    times, random = times_of(seconds), np.random.default_rng(seed)
    points = np.full((len(times), len(hands), 21, 3), np.nan)
    for slot, hand in enumerate(hands):
        joints = seen_by_camera(POSES.get(hand.pose, RELAXED)) * (-1 if hand.left else 1, 1, 1) * hand.palm
        joints[:, :2] -= joints[PALM, :2].mean(axis=0)
        for frame, time in enumerate(times):
            if hand.shows(time):
                points[frame, slot] = joints + np.append(hand.centre(time), 0)
        points[:, slot] += random.normal(0, 0.005 * hand.palm, (len(times), 21, 3))
    return Landmarks(times, points / (*size, 0.4 * size[0]), size)


def with_shuffled_slots(recording, seed=0):
    random = np.random.default_rng(seed)
    return Landmarks(
        recording.time, [random.permutation(frame) for frame in recording.points], recording.size
    )


def spot(spotter, clip):
    """The events of frames or of a landmark recording."""
    if isinstance(clip, Landmarks):
        rows = zip(clip.points, clip.time, strict=True)
        events = [event for points, time in rows for event in spotter.push_landmarks(points, time, clip.size)]
    else:
        events = [event for number, frame in enumerate(clip) for event in spotter.push(frame, number / FPS)]
    return events + spotter.flush()
