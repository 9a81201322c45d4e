"""Reading the model files of earlier releases."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from handcue.arrays import Array, Arrays
from handcue.hands.geometry import palm_centre
from handcue.hands.log import RESHAPING
from handcue.hands.observation import Observation
from handcue.hands.paths import interpolate
from handcue.hands.track import HandTrack


def from_format_1(
    header: dict[str, Any], observations: Sequence[Arrays]
) -> tuple[dict[str, Any], list[Arrays]]:
    """Format 1 kept all hands of `auto` in one table, and built-in gestures as made-up examples."""
    header = header | {"built_in": [], "fit": None}
    if header["method"] != "auto":
        return header, list(observations)
    # The landmarks of a made-up example are all zero.
    real = [not len(each["key.points"]) or bool(each["key.points"].any()) for each in observations]
    made_up = {entry["label"] for entry, is_real in zip(header["examples"], real, strict=True) if not is_real}
    header["built_in"] = ["digits" if "0" in made_up else "gestures"] if made_up else []
    header["examples"] = [entry for entry, is_real in zip(header["examples"], real, strict=True) if is_real]
    converted = [_with_tracks(each) for each, is_real in zip(observations, real, strict=True) if is_real]
    return header | {"options": {}}, converted


def _with_tracks(old: Arrays) -> Arrays:
    tracks = []
    for identity in np.unique(old["key.identity"]).tolist():
        rows, keys = (old["hand.identity"] == identity) & ~old["hand.lost"], old["key.identity"] == identity
        times, key_times = old["hand.time"][rows], old["key.time"][keys]
        if len(times):
            points = _shapes_at(times, key_times, old["key.points"][keys].astype(np.float32))
            points[..., :2] += (
                palm_centre(old["hand.points"][rows].astype(np.float32)) - palm_centre(points)[:, :2]
            )[:, None]
            presence = np.interp(times, key_times, old["key.presence"][keys]) * np.isin(times, key_times)
            tracks.append(HandTrack(identity, times, points, presence.astype(np.float16)))
    scene = {name: array for name, array in old.items() if name.startswith(("flow.", "look."))}
    start, end = old["span"].tolist()
    return Observation(start, end, tuple(tracks)).to_arrays() | scene


def _shapes_at(times: Array, key_times: Array, points: Array) -> Array:
    """Each key frame's shape holds until shortly before the next."""
    leaving = np.maximum(key_times[1:] - RESHAPING, key_times[:-1] + 1e-4)
    knots = np.append(np.column_stack([key_times[:-1], leaving]).ravel(), key_times[-1])
    return interpolate(times, knots, np.repeat(points, 2, axis=0)[:-1])
