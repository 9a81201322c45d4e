"""Finding the hand unaided: superpixel motion, then texture segmentation, then the end of the limb."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median_low

import cv2
import numpy as np

from handcue.arrays import Array
from handcue.tracking.superpixel.ctm import merge_textures
from handcue.tracking.superpixel.limb import locate_palm
from handcue.tracking.superpixel.picture import Picture
from handcue.tracking.superpixel.region import Box
from handcue.tracking.superpixel.slic import mean_by_label, slic, sum_by_label

MOMENTS = 8  # the most pictures searched
MOMENT_EVERY = 14  # pictures
COMPARED_SECONDS = (-1.0, -0.55, -0.25, 0.25, 0.55, 1.0)  # to the pictures that a moment is compared with
NEAR_SECONDS = (-0.07, 0.07)  # likewise, to find what moves quickly
BROADEST_ARM = 12  # pixels from its middle to its edge
STEP = 5  # pixels across a superpixel
LEAST_AREA = 40  # pixels of hand and forearm
LEAST_SCORE = 0.12  # the least evidence of moving skin that counts
COLOUR_BINS = (16, 64, 64)


@dataclass(frozen=True)
class Sighting:
    """A hand in one of the pictures searched."""

    position: int  # of that picture in the sequence
    centre: Array
    side: float
    strength: float  # the area of moving skin that the hand belongs to
    limb: Array  # (height, width) bool: hand and forearm
    change: Array  # (height, width) 0 to 1, against the pictures around it

    @property
    def box(self) -> Box:
        return Box(self.centre, np.array([self.side, self.side]))


def has_moved(before: Picture, after: Picture) -> bool:
    """Whether a patch of the picture has changed, beyond noise, exposure and the camera's own motion."""
    changed = after.change_from(after.align(before.colours, before)) > 0.5
    return cv2.countNonZero(cv2.erode(changed.astype(np.uint8), np.ones((2, 2), np.uint8))) >= LEAST_AREA // 4


def find_hands(pictures: Sequence[Picture]) -> list[Sighting]:
    """The likeliest hand at each of several moments, strongest first; empty if nothing moves."""
    count = min(MOMENTS, max(MOMENTS // 2, len(pictures) // MOMENT_EVERY))
    moments = np.unique(np.linspace(0, len(pictures) - 1, 2 * count + 1)[1::2].round().astype(int))
    changes = [_change(pictures, int(moment), COMPARED_SECONDS) for moment in moments]
    bins = [_colour_bins(pictures[moment].colours) for moment in moments]
    colour_change = _change_by_colour(np.stack(bins), np.stack(changes))
    sightings = [
        _find_hand(pictures, int(moment), change, colour_change[colours])
        for moment, change, colours in zip(moments, changes, bins, strict=True)
    ]
    return _of_one_size([sighting for sighting in sightings if sighting is not None])


def _of_one_size(sightings: list[Sighting]) -> list[Sighting]:
    """Strongest first and all of the usual size, without any that took in a face or only a fingertip."""
    if not sightings:
        return []
    strong = 0.5 * np.median([sighting.strength for sighting in sightings])
    side = median_low(sighting.side for sighting in sightings if sighting.strength >= strong)
    alike = [replace(sighting, side=side) for sighting in sightings if 0.5 < sighting.side / side < 1.4]
    return sorted(alike, key=lambda sighting: -sighting.strength)


def empty_scene(pictures: Sequence[Picture], sightings: Sequence[Sighting], at: Sighting) -> Array:
    """The scenery of one sighting's picture, pieced together from where the limb was not."""
    seen_from = pictures[at.position]
    total = seen_from.colours * np.float32(1e-3)
    weights = np.full(seen_from.colours.shape, 1e-3, np.float32)
    for sighting in sightings:
        picture = pictures[sighting.position]
        clear = cv2.dilate(sighting.limb.astype(np.uint8), np.ones((7, 7), np.uint8)) == 0
        weight = (clear * (1.01 - sighting.change) ** 4).astype(np.float32)
        weight = cv2.warpAffine(weight, seen_from.motion_from(picture), seen_from.size)[..., None]
        total += weight * seen_from.align(picture.colours, picture)
        weights += weight
    return total / weights


def _change(pictures: Sequence[Picture], moment: int, seconds: Sequence[float]) -> Array:
    """The share of the pictures around `moment` from which each of its pixels differs."""
    picture, times = pictures[moment], np.array([each.time for each in pictures])
    others = np.unique(np.abs(times[:, None] - picture.time - seconds).argmin(0))
    others = others[others != moment] if len(others) > 1 else others
    return np.mean([picture.change_from(picture.align(pictures[i].colours, pictures[i])) for i in others], 0)


def _colour_bins(colours: Array) -> Array:
    return np.ravel_multi_index(
        tuple(colours[..., i] // (256 // n) for i, n in enumerate(COLOUR_BINS)), COLOUR_BINS
    )


def _change_by_colour(bins: Array, changes: Array) -> Array:
    """Per colour bin, how much its pixels change.

    A difference marks both where the hand is and where it was. The hand's colour changes wherever it
    appears, and the scenery's does not, which tells the two apart.
    """
    size = int(np.prod(COLOUR_BINS))
    return np.bincount(bins.ravel(), changes.ravel(), size) / (np.bincount(bins.ravel(), None, size) + 10)


def _skin_prior(colours: Array) -> Array:
    """0.25 to 1: skin of any shade is redder than it is blue. Never 0, for silhouettes and gloves."""
    luma, red, blue = cv2.split(colours.astype(np.float32))
    warmth = (red - 128 + 0.3 * (128 - blue)) / np.clip(luma / 12, 2, 9)
    return np.clip(0.45 + 0.55 * warmth, 0.25, 1)


def _find_hand(
    pictures: Sequence[Picture], position: int, change: Array, colour_change: Array
) -> Sighting | None:
    picture = pictures[position]
    # A pixel that differs from every other picture is on the mover, even if its colour is a common one.
    evidence = (np.sqrt(change) * colour_change + 0.4 * change**3) * _skin_prior(picture.colours)
    if np.count_nonzero(evidence > LEAST_SCORE) < LEAST_AREA:
        return None
    labels = slic(picture.colours, STEP)
    scores, level, candidate = _candidate(labels, evidence)
    if (bare := _bare_skin_of_body(picture, candidate)) is not None:
        # The whole person sways. Of their skin, the hand is quicker than the face.
        quick = _change(pictures, position, NEAR_SECONDS) ** 2
        scores, level, candidate = _candidate(labels, evidence * bare * (0.15 + 0.85 * quick))
    if candidate.sum() < LEAST_AREA:
        return None
    segments = merge_textures(picture.colours, labels, _surroundings(candidate, labels))
    shares = mean_by_label(segments, candidate)
    shares[0] = 0
    # The more of a segment moves, the less motion each of its superpixels must show to join the limb.
    limb = _strongest_region(
        scores > level * np.interp(shares, (0, 0.3, 0.8), (0.6, 0.4, 0.25))[segments], scores
    )
    if limb.sum() < LEAST_AREA:
        return None
    centre, side = locate_palm(limb, change)
    return Sighting(position, centre, side, float((scores[limb] ** 2).sum()), limb, change)


def _candidate(labels: Array, evidence: Array) -> tuple[Array, float, Array]:
    """Each pixel's superpixel score, the score of the surest ones, and the best region of moving ones."""
    scores = mean_by_label(labels, evidence)[labels]
    rank = min(4 * LEAST_AREA, scores.size)
    level = float(np.partition(scores, -rank, axis=None)[-rank])
    return scores, level, _strongest_region(scores > max(LEAST_SCORE, 0.45 * level), scores)


def _bare_skin_of_body(picture: Picture, region: Array) -> Array | None:
    """0 to 1 for each pixel, if the region is a body: broad, and mostly less red than its skin."""
    if cv2.distanceTransform(region.astype(np.uint8), cv2.DIST_L2, 3).max() < BROADEST_ARM:
        return None
    redness = picture.colours[..., 1] - np.float32(128)
    usual, reddest = np.percentile(redness[region], (50, 90))
    return np.clip(2 * redness / reddest - 0.6, 0, 1) if reddest > 10 and usual < 0.8 * reddest else None


def _strongest_region(mask: Array, scores: Array) -> Array:
    """The connected part of `mask` with the most evidence, its cracks filled and its threads cut."""
    cross = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
    solid = cv2.morphologyEx(
        cv2.morphologyEx(mask.astype(np.uint8), cv2.MORPH_CLOSE, cross), cv2.MORPH_OPEN, cross
    )
    _, regions = cv2.connectedComponents(solid, connectivity=4)
    return (regions == sum_by_label(regions, solid * scores**2).argmax()) & (solid > 0)


def _surroundings(region: Array, labels: Array) -> Array:
    """The superpixels in and around a region, to about twice its area."""
    distances = cv2.distanceTransform((~region).astype(np.uint8), cv2.DIST_L2, 3)
    rank = min(2 * int(region.sum()), region.size - 1)
    near = distances <= np.partition(distances, rank, axis=None)[rank]
    return (mean_by_label(labels, near) > 0.3)[labels] | region
