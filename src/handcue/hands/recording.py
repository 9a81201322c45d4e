"""Landmark recordings: what MediaPipe's `hand_landmarks` gives, frame after frame, as three arrays."""

import os
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from handcue.archive import OversizedError, array_sizes, array_type, read_array
from handcue.arrays import Array
from handcue.errors import ClipError
from handcue.files import LANDMARK_FILE, write_atomically
from handcue.hands.geometry import hand_size
from handcue.hands.identity import Linker, Sighting
from handcue.hands.track import HandTrack

SUFFIX = ".npz"
MOST_BYTES = 10**9  # of arrays in one file: 18 hours of two hands in float32, at 30 frames a second
MOST_SLOTS = 8
_ARRAYS = ("time", "points", "size")
_MEDIAPIPE_DEPTH = 0.4  # MediaPipe divides its network's z by this
_FARTHEST = 4.0  # pictures from the corner; a hand at the edge reaches a little outside
_LEAST_SIZE = 0.002  # of the picture; some trackers write zeros for a missing hand
_SLOWEST_STEP = 5.0  # seconds


@dataclass(frozen=True, eq=False)
class Landmarks:
    """A landmark recording in memory. It is accepted wherever a clip is.

    time: (T,) seconds, increasing.
    points: (T, hands, 21, 3). x and z are in picture widths and y in picture heights, downward. NaN marks
        a hand that is absent, and a slot need not keep to one hand.
    size: the picture's width and height.
    """

    time: Array
    points: Array
    size: Array

    def __post_init__(self) -> None:
        time = _numbers("time", self.time).astype(float)
        if time.ndim != 1:
            raise ClipError(f"time must have the shape (T,), not {time.shape}")
        if not len(time):
            raise ClipError("it holds no frames")
        points = _numbers("points", self.points)
        points = points[:, None] if points.ndim == 3 else points
        if points.shape[:1] + points.shape[2:] != (len(time), 21, 3):
            raise ClipError(
                f"points must have the shape ({len(time)}, hands, 21, 3), a row for each time, "
                f"not {np.shape(self.points)}"
            )
        _check_times(time)
        checked = {"time": time, "points": _checked_points(points), "size": _checked_size(self.size)}
        for name, array in checked.items():
            object.__setattr__(self, name, array)

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> Landmarks:
        """From a mapping with the keys `time`, `points` and `size`."""
        if missing := [name for name in _ARRAYS if name not in arrays]:
            raise ClipError(f"a landmark recording holds time, points and size, and this has no {missing[0]}")
        return cls(*(arrays[name] for name in _ARRAYS))

    @classmethod
    def from_tracks(cls, times: Array, tracks: Sequence[HandTrack], size: Sequence[int]) -> Landmarks:
        """`times` are those of all frames. Each hand keeps to one slot."""
        slots: list[Array] = []
        for track in sorted(tracks, key=lambda each: each.start):
            rows = np.searchsorted(times, track.times)
            # A slot rests for a frame between two hands.
            free = (slot for slot in slots if np.isnan(slot[max(rows[0] - 1, 0) :, 0, 0]).all())
            if (slot := next(free, None)) is None:
                slots.append(slot := np.full((len(times), 21, 3), np.nan, np.float32))
            slot[rows] = track.points / _scale(np.array(size))
        points = np.stack(slots, 1) if slots else np.full((len(times), 1, 21, 3), np.nan, np.float32)
        return cls(times, points, np.array(size))

    def tracks(self) -> tuple[HandTrack, ...]:
        """One for each physical hand."""
        frames, points = hands_in(self.points, self.size)
        linker, sightings = Linker(), Sighting.of_each(points)
        firsts = np.searchsorted(frames, np.arange(len(self.time) + 1)).tolist()
        identities: list[int] = []
        for time, first, last in zip(self.time.tolist(), firsts, firsts[1:], strict=False):
            identities += linker.link(time, sightings[first:last])
        order = np.argsort(identities, kind="stable")
        groups = np.split(order, np.flatnonzero(np.diff(np.array(identities)[order])) + 1)
        return tuple(
            HandTrack(identity, self.time[frames[rows]], points[rows], np.ones(len(rows), np.float16))
            for identity, rows in enumerate(groups)
            if len(rows)
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write it as an .npz file."""
        with write_atomically(path, kind=LANDMARK_FILE) as file:
            np.savez_compressed(file, time=self.time, points=self.points, size=self.size)


def read_landmarks(path: str | os.PathLike[str]) -> Landmarks:
    """Open a file without trusting it: nothing is unpickled, and its size is checked first."""
    name = os.fspath(path)
    try:
        with Path(path).open("rb") as file, zipfile.ZipFile(file) as archive:
            members = array_sizes(archive, MOST_BYTES)
            for member in members:
                if (kind := array_type(archive, member)).hasobject:
                    raise ClipError(
                        f"{member} holds pickled Python objects, which are never loaded; "
                        "save plain arrays of numbers, with NaN for an absent hand"
                    )
                if member in _ARRAYS:
                    _check_numeric(member, kind)
            return Landmarks.from_arrays({key: read_array(archive, key) for key in _ARRAYS if key in members})
    except ClipError as error:
        raise ClipError(f"{name}: {error}") from None
    except OversizedError:
        raise ClipError(f"{name}: its arrays are over the limit of {MOST_BYTES // 10**9} GB") from None
    except OSError as error:
        raise ClipError(f"{name}: cannot read it: {error.strerror or error}") from error
    except (zipfile.BadZipFile, zlib.error, ValueError, KeyError, EOFError, RuntimeError) as error:
        raise ClipError(f"{name}: damaged, or not a NumPy .npz file of numbers") from error


def frame_of_hands(points: Any, size: Any) -> Array:
    """One frame's landmarks from another tracker, checked, as (hands, 21, 3) in a hand track's units."""
    given = _numbers("points", [] if points is None else points)
    if given.size and (given.ndim > 3 or given.shape[-2:] != (21, 3)):
        raise ClipError(f"points must have the shape (hands, 21, 3), not {given.shape}")
    return hands_in(_checked_points(given.reshape(1, given.size // 63, 21, 3)), _checked_size(size))[1]


def hands_in(points: Array, size: Array) -> tuple[Array, Array]:
    """A recording's points to the frame of each hand in them, (n,), and its points as a track has them."""
    frames, slots = np.nonzero(~np.isnan(points).any(axis=(2, 3)))
    hands = points[frames, slots] * _scale(size)
    real = hand_size(hands) > _LEAST_SIZE
    return frames[real], hands[real]


def _scale(size: Array) -> Array:
    width, height = size / size.max()
    return np.array([width, height, width * _MEDIAPIPE_DEPTH], np.float32)


def _numbers(name: str, given: Any) -> Array:
    try:
        array = np.asarray(given)
    except ValueError:
        raise ClipError(f"the rows of {name} differ in length; fill in NaN for an absent hand") from None
    _check_numeric(name, array.dtype)
    return array


def _check_numeric(name: str, kind: np.dtype) -> None:
    if kind.kind not in "uif":
        raise ClipError(f"{name} must hold numbers, not {kind}")


def _check_times(time: Array) -> None:
    if not np.isfinite(time).all():
        raise ClipError(f"time is infinite or NaN at frame {np.isfinite(time).argmin()}")
    gaps = np.diff(time)
    if (gaps <= 0).any():
        at = int((gaps <= 0).argmax()) + 1
        raise ClipError(f"time must increase, but {time[at]:.9g} follows {time[at - 1]:.9g} at frame {at}")
    if len(gaps) and np.median(gaps) > _SLOWEST_STEP:
        raise ClipError(
            f"time must be in seconds, but its frames are {np.median(gaps):g} apart: milliseconds?"
        )


def _checked_points(points: Array) -> Array:
    if points.shape[1] > MOST_SLOTS:
        raise ClipError(f"points has {points.shape[1]} hands a frame, over the limit of {MOST_SLOTS}")
    if np.isinf(points).any():
        raise ClipError("points holds infinite values; an absent hand is NaN")
    if (farthest := np.fmax.reduce(np.abs(points), axis=None, initial=0)) > _FARTHEST:
        raise ClipError(
            f"points reach {farthest:g}, which looks like pixels; "
            "give fractions: x and z divided by the picture's width, and y by its height"
        )
    return points.astype(np.float32, copy=False)


def _checked_size(given: Any) -> Array:
    size = _numbers("size", given)
    if size.shape != (2,) or not ((size >= 1) & (size < 1e6)).all():
        shown = size.tolist() if size.size <= 4 else f"shape {size.shape}"
        raise ClipError(f"size must be the picture's width and height, not {shown}")
    return size.round().astype(np.int64)
