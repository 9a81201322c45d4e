"""The two expensive calls: find palms in a picture, and read the landmarks of one hand."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from handcue.arrays import Array
from handcue.tracking.landmarks.conditioning import as_silhouette, colourings, conditioned, tinted
from handcue.tracking.landmarks.crop import Crop, resolution_for
from handcue.tracking.landmarks.networks import LANDMARK_SIDE, landmark_network, palm_network
from handcue.video import Frame
from handcue.video.frame import resize

# The landmark network gives a face a presence of up to about 0.8, and nearly every hand more at times.
PRESENT, STILL_PRESENT, SURELY_PRESENT = 0.5, 0.72, 0.85
_PALM_LOGIT = -0.85  # a score of 0.3
_PALM_BLUR, _HAND_BLUR = 0.7, 1.1  # pixels, for a noisy picture


@dataclass(frozen=True)
class Palm:
    centre: Array
    size: float
    crop: Crop
    is_silhouette: bool = False


@dataclass(frozen=True)
class Reading:
    """What the landmark network saw, turned back to the picture's axes."""

    points: Array  # (21, 3) in fractions of the picture's longer side
    presence: float
    is_silhouette: bool = False


def find_palms(frame: Frame, region: Array, pixels: int, is_silhouette: bool = False) -> list[Palm]:
    """Palms in `region` (left, top, right, bottom), best first, looking at it `pixels` across."""
    extent = region[2:] - region[:2]
    picture = frame.rgb(resolution_for(extent.max(), pixels))
    scale = max(picture.shape[:2])
    left, top = (region[:2] * scale).astype(int)
    right, bottom = np.ceil(region[2:] * scale).astype(int)
    part = picture[top:bottom, left:right]
    zoom = pixels / max(part.shape[:2])
    width, height = max(1, round(part.shape[1] * zoom)), max(1, round(part.shape[0] * zoom))
    size = (-(-width // 32) * 32, -(-height // 32) * 32)
    margin_x, margin_y = (size[0] - width) // 2, (size[1] - height) // 2
    padded = np.zeros((size[1], size[0], 3), np.uint8)
    part = conditioned(resize(part, (width, height)), _PALM_BLUR)
    for shown in [as_silhouette(part)] if is_silhouette else colourings(part):
        padded[margin_y : margin_y + height, margin_x : margin_x + width] = shown
        offsets, logits = palm_network(size)(padded)
        if len(found := np.flatnonzero(logits[:, 0] > _PALM_LOGIT)):
            break
    scores = 1 / (1 + np.exp(-logits[found, 0]))
    offsets = offsets[found].reshape(-1, 9, 2) / (zoom * scale)
    anchors = ((_anchors(size)[found] - (margin_x, margin_y)) / zoom + (left, top)) / scale
    sizes = offsets[:, 1].max(axis=1)
    places = offsets[:, [0, 2, 4]] + anchors[:, None]  # centre, wrist, middle knuckle

    palms = []
    while scores.any():
        best = scores.argmax()
        same = np.linalg.norm(places[:, 0] - places[best, 0], axis=1) <= 0.5 * abs(sizes[best])
        shares = scores * same / (scores * same).sum()
        centre, wrist, knuckle = np.tensordot(shares, places, 1)
        side = float(shares @ sizes)
        palms.append(Palm(centre, side, Crop.around_palm(centre, side, wrist, knuckle), is_silhouette))
        scores[same] = 0
    return palms


def read_hand(frame: Frame, crop: Crop, is_silhouette: bool = False) -> Reading:
    """A silhouette shows the fingers less well, so it is read as one only where the plain picture fails."""
    picture = conditioned(crop.cut(frame, LANDMARK_SIDE), _HAND_BLUR)
    presence, pixels = _landmarks(tinted(picture))
    is_silhouette = is_silhouette and presence < SURELY_PRESENT
    if is_silhouette and (second := _landmarks(as_silhouette(picture)))[0] > presence:
        presence, pixels = second
    turn = np.eye(3)
    turn[:2, :2] = crop.axes.T
    points = (pixels.reshape(21, 3) / LANDMARK_SIDE - (0.5, 0.5, 0)) * crop.side @ turn
    points[:, :2] += crop.centre
    return Reading(points, presence, is_silhouette)


def _landmarks(picture: Array) -> tuple[float, Array]:
    pixels, presence, *_ = landmark_network()(picture)
    return float(presence[0]), pixels


@cache
def _anchors(size: tuple[int, int]) -> Array:
    """Cell centres in pixels: two anchors a cell of 8 pixels, then six a cell of 16."""
    grids = []
    for stride, repeats in ((8, 2), (16, 6)):
        y, x = np.mgrid[: size[1] // stride, : size[0] // stride]
        grids.append(np.repeat((np.column_stack([x.ravel(), y.ravel()]) + 0.5) * stride, repeats, axis=0))
    return np.concatenate(grids)
