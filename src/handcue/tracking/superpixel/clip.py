"""Tracking a whole clip, where earlier frames may be filled in or revised."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from handcue.arrays import Array
from handcue.errors import ClipError
from handcue.tracking.superpixel.finding import Sighting, empty_scene, find_hands, has_moved
from handcue.tracking.superpixel.follower import Follower, Recoveries
from handcue.tracking.superpixel.picture import Picture
from handcue.tracking.superpixel.region import Box
from handcue.tracking.superpixel.tracker import NEEDS_COLOUR, Estimate, View, first_box, to_source
from handcue.tracking.track import Track
from handcue.video import DEFAULT_FPS, Clip, clip_name, read_frames

LEAD_IN = 15  # pictures kept from before the first motion
WINDOW = 150  # pictures searched for the hand; these are all that is ever held in memory
ATTEMPTS = 3  # the most sightings that a track is started from
ENOUGH_AGREEMENT = 0.75  # of a track with all the sightings, at which no other is tried
GIVE_UP = 2.0  # seconds without the hand, after which any hand is looked for afresh


def track_superpixels(
    clip: Clip,
    box: Sequence[float] | Array | None = None,
    fps: float = DEFAULT_FPS,
    recoveries: Recoveries | None = None,
    views: list[View | None] | None = None,
) -> Track:
    """Follow the hand in `box` (x, y, width, height in the first frame), or else the one that moves.

    `views`, if given, receives what the tracker saw in each frame.
    """
    run = _Run(clip, fps, recoveries or Recoveries(), views is not None)
    if box is not None:
        run.follow_box(box)
    while run.find_and_follow():
        pass
    if views is not None:
        views.extend(estimate.view for estimate in run.estimates)
    return Track(
        size=run.size,
        times=np.array([e.time for e in run.estimates]),
        boxes=np.array([np.full(4, np.nan) if e.box is None else e.box for e in run.estimates])[:, None],
        states=tuple(e.state for e in run.estimates),
        confidence=np.array([e.confidence for e in run.estimates]),
    )


class _Run:
    """One pass over a clip. Every frame read has an estimate, empty until something better is known."""

    def __init__(self, clip: Clip, fps: float, recoveries: Recoveries, with_views: bool) -> None:
        self.estimates: list[Estimate] = []
        self.size = (0, 0)
        self._name = clip_name(clip)
        self._recoveries = recoveries
        self._with_views = with_views
        self._pictures = self._read(clip, fps)

    def follow_box(self, box: Sequence[float] | Array) -> None:
        picture = next(self._pictures)
        try:
            start = first_box(box, picture)
        except ClipError as error:
            raise ClipError(f"{self._name}: {error}") from None
        self.estimates[0] = _started(picture, start)
        self._carry_on(Follower(picture, start, self._recoveries), give_up=np.inf)

    def find_and_follow(self) -> bool:
        """Wait for motion, find its hand and follow that until it is gone. False at the clip's end."""
        still_since = len(self.estimates)
        window = self._await_motion()
        if not window:
            return False
        if not any(picture.has_colour for picture in window):
            raise ClipError(f"{self._name}: {NEEDS_COLOUR}")
        sightings = find_hands(window)
        if not sightings:
            return True
        follower, estimates = self._best_attempt(window, sightings)
        self.estimates[window[0].index :] = estimates
        if estimates[0].box is not None:
            # Nothing moved before the window, so the hand was resting there all along.
            for waiting in self.estimates[still_since : window[0].index]:
                filled = replace(
                    estimates[0], index=waiting.index, time=waiting.time, state="resting", view=None
                )
                self.estimates[waiting.index] = filled
        del window, sightings  # frees their pictures while the rest of the clip is followed
        self._carry_on(follower, GIVE_UP)
        return True

    def _read(self, clip: Clip, fps: float) -> Iterator[Picture]:
        picture = None
        for frame in read_frames(clip, fps):
            picture = Picture.of(frame, picture)
            self.size = picture.source_size
            self.estimates.append(Estimate(frame.index, frame.time, None, "waiting", 0.0))
            yield picture

    def _await_motion(self) -> list[Picture]:
        recent: deque[Picture] = deque(maxlen=LEAD_IN)
        for picture in self._pictures:
            if recent and has_moved(recent[0], picture):
                return [*recent, picture, *islice(self._pictures, WINDOW - len(recent) - 1)]
            recent.append(picture)
        return []

    def _best_attempt(
        self, window: list[Picture], sightings: list[Sighting]
    ) -> tuple[Follower, list[Estimate]]:
        """Track from the strongest sighting; if the track misses the others, try from one of those."""
        strengths = [sighting.strength for sighting in sightings]
        untried = np.ones(len(sightings), bool)
        attempts = []
        for _ in range(ATTEMPTS):
            first = int(untried.argmax())
            start = sightings[first]
            follower, estimates = self._both_ways(window, start, empty_scene(window, sightings, start))
            agreement = np.array(
                [_agreement(s, window[s.position], estimates[s.position]) for s in sightings]
            )
            attempts.append((np.average(agreement, weights=strengths), follower, estimates))
            untried &= agreement < 0.5
            untried[first] = False
            if attempts[-1][0] >= ENOUGH_AGREEMENT or not untried.any():
                break
        return max(attempts, key=lambda attempt: attempt[0])[1:]

    def _both_ways(
        self, window: list[Picture], start: Sighting, empty: Array
    ) -> tuple[Follower, list[Estimate]]:
        """Track back to the window's start, then on to its end, where the follower stands."""
        picture, box = window[start.position], start.box
        estimates = {picture.index: _started(picture, box)}
        for pictures in (window[: start.position][::-1], window[start.position + 1 :]):
            follower = Follower(picture, box, self._recoveries, start.limb, empty)
            for following in pictures:
                estimates |= {estimate.index: estimate for estimate in self._push(follower, following)}
        return follower, [estimates[picture.index] for picture in window]

    def _carry_on(self, follower: Follower, give_up: float) -> None:
        last_seen = self.estimates[-1].time
        for picture in self._pictures:
            for estimate in self._push(follower, picture):
                self.estimates[estimate.index] = estimate
            if estimate.box is not None:
                last_seen = picture.time
            elif picture.time - last_seen > give_up:
                return

    def _push(self, follower: Follower, picture: Picture) -> list[Estimate]:
        """The new estimate, after any that it revises."""
        step = follower.push(picture)
        return [
            Estimate.of(s, self._with_views)
            for s in (follower.steps if step.state == "retracked" else [step])
        ]


def _started(picture: Picture, box: Box) -> Estimate:
    return Estimate(picture.index, picture.time, to_source(box, picture), "found", 1.0)


def _agreement(sighting: Sighting, picture: Picture, estimate: Estimate) -> float:
    """1 when the track passes through a sighting, down to 0 when it misses by most of a box."""
    box, seen = estimate.box, to_source(sighting.box, picture)
    if box is None:
        return 0.0
    miss = np.hypot(*(box[:2] + box[2:] / 2 - seen[:2] - seen[2:] / 2)) / seen[2]
    return float(np.interp(miss, (0.25, 0.7), (1, 0)))
