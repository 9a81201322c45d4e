"""A hand in the latest frame, as a program that draws or measures it wants it."""

from dataclasses import dataclass

from handcue.arrays import Array
from handcue.hands.geometry import hand_size, palm_centre
from handcue.hands.shape import form_of, openness
from handcue.hands.track import HandTrack
from handcue.spotting.viewpoint import Viewpoint


@dataclass(frozen=True, eq=False)
class HandState:
    """One hand as it is in the latest frame."""

    hand: int  # as in its events
    side: str
    x: float  # of the palm, in fractions of the picture
    y: float
    points: Array  # (21, 2) in pixels of the frame as turned
    size: float  # about the length of the palm, in those pixels
    gap: float  # between the tips of thumb and index, in hand sizes

    @classmethod
    def of(cls, track: HandTrack, view: Viewpoint) -> HandState:
        points = track.points[-1]
        size, gap = float(hand_size(points)) * view.longest, float(openness(form_of(points[None]))[0, 2])
        return cls(
            track.identity, track.side, *view.fractions(palm_centre(points)), view.pixels(points), size, gap
        )
