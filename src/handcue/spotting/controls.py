"""Continuous controls: which hands have hold of one, and the events of its start, moves and end."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from handcue.errors import HandcueError
from handcue.hands.identity import MEMORY
from handcue.hands.track import HandTrack
from handcue.spotting.event import Event, Phase
from handcue.spotting.grips import CONTROLS, GRIPS, Grip, Pointer, Posture
from handcue.spotting.viewpoint import Viewpoint

_STILL = 0.2  # hand sizes by which a hand may stray while it takes hold
# Talkers pinch and point too, but seldom with the palm to the camera. Any other way takes longer.
_FACING = 0.6, 0.8  # cosines between which the wait falls from `_ASIDE` to the grip's own
_ASIDE = 2.5  # seconds
_LETTING_GO = 0.15  # seconds for which a grip may be lost or misread
_WITHDRAWAL = 0.4  # seconds after letting go, in which the hand's movement is no gesture
# Seconds between readings of a raised hand: closing a pinch changes too few pixels to notice.
_WATCHING = 0.15
_FORMING = 0.05  # the same for one that is about to take hold, so that its first value is fresh
_SCREEN = 0.7  # the middle share of the zone that spans the screen, since a hand at the edge is cut off
_FLIPPED = ("drag_x", "dial")


@dataclass
class _Engaged:
    grip: Grip
    side: str
    latest: list[Event] = field(default_factory=list)


@dataclass
class _Hand:
    posture: Posture
    forming: dict[type[Grip], Posture] = field(default_factory=dict)  # as it came to rest in that shape
    engaged: dict[type[Grip], _Engaged] = field(default_factory=dict)
    free_from: float = -math.inf


class Controls:
    """With `mirror`, right and clockwise are those of someone who faces the camera."""

    def __init__(self, names: Sequence[str], view: Viewpoint, mirror: bool) -> None:
        for name in set(names) - set(CONTROLS):
            raise HandcueError(f"there is no control {name!r}; choose from {', '.join(CONTROLS)}")
        self.names, self._view, self._mirror = names, view, mirror
        self._grips = [grip for grip in GRIPS if set(grip.controls) & set(names)]
        self._hands: dict[int, _Hand] = {}

    def attention(self) -> dict[int, float]:
        """The most seconds between two readings of each hand."""
        return {
            identity: min(
                (each.grip.interval for each in hand.engaged.values()),
                default=_FORMING if hand.forming else _WATCHING,
            )
            for identity, hand in self._hands.items()
            if hand.engaged or hand.posture.is_upright
        }

    def free(self, track: HandTrack) -> HandTrack | None:
        """The part of a track that may show gestures: a drag is no swipe."""
        hand = self._hands.get(track.identity)
        return track.between(hand.free_from, math.inf) if hand else track

    def step(self, now: float, tracks: Sequence[HandTrack]) -> list[Event]:
        """`tracks` are the hands that are in view at `now`."""
        events: list[Event] = []
        for track in tracks:
            posture = Posture.of(now, track.points[-1])
            hand = self._hands.setdefault(track.identity, _Hand(posture))
            hand.posture = posture
            for engaged in hand.engaged.values():
                if engaged.grip.lasts(posture):
                    events += self._report(track.identity, hand, engaged, "move")
            for grip in self._taken(hand):
                hand.engaged[grip] = engaged = _Engaged(grip(posture), track.side)
                events += self._report(track.identity, hand, engaged, "start")
        events += self._let_go(now, now - _LETTING_GO)
        self._hands = {key: hand for key, hand in self._hands.items() if now - hand.posture.time <= MEMORY}
        return events

    def flush(self, now: float) -> list[Event]:
        events, self._hands = list(self._let_go(now, math.inf)), {}
        return events

    def _taken(self, hand: _Hand) -> Iterator[type[Grip]]:
        now = hand.posture
        for grip in self._grips:
            # A pointer's click is a pinch, and an open gap looks like pointing.
            barred = any(other is grip or Pointer in (other, grip) for other in hand.engaged)
            if barred or not (now.is_upright and grip.begins(now)):
                hand.forming.pop(grip, None)
                continue
            since = hand.forming.setdefault(grip, now)
            if abs(now.palm - since.palm) > _STILL * now.size:
                hand.forming[grip] = now
            elif now.time - since.time >= np.interp(now.facing, _FACING, (_ASIDE, grip.dwell)):
                yield grip

    def _let_go(self, now: float, before: float) -> Iterator[Event]:
        for hand in self._hands.values():
            for grip, engaged in list(hand.engaged.items()):
                if engaged.latest[0].end < before:
                    del hand.engaged[grip]
                    yield from (replace(event, fired=now, phase="end") for event in engaged.latest)

    def _report(self, identity: int, hand: _Hand, engaged: _Engaged, phase: Phase) -> list[Event]:
        grip, now = engaged.grip, hand.posture.time
        place = grip.place(hand.posture)
        x, y = self._view.fractions(np.array([place.real, place.imag]))
        event = Event("", grip.first.time, now, now, 1.0, identity, engaged.side, x, y, phase, "control")
        if isinstance(grip, Pointer):
            zone = self._view.zone
            across, down = _on_screen((x - zone.x) / zone.width), _on_screen((y - zone.y) / zone.height)
            event = replace(event, screen_x=1 - across if self._mirror else across, screen_y=down)
        engaged.latest = [
            replace(event, label=name, value=(-value if self._mirror and name in _FLIPPED else value) + 0.0)
            for name, value in zip(grip.controls, grip.values(hand.posture), strict=True)
            if name in self.names
        ]
        hand.free_from = now + _WITHDRAWAL
        return engaged.latest


def _on_screen(share: float) -> float:
    return min(max((share - 0.5) / _SCREEN + 0.5, 0.0), 1.0)
