"""Observing many clips: on one core, on all of them, or on a cluster, always with the same function."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cv2

from handcue.cues.cue import Observation
from handcue.errors import ClipError
from handcue.recognizer.cache import Cache, default_folder
from handcue.recognizer.recipes import Recipe
from handcue.video import Clip, fingerprint

_WORTH_WORKERS = 6  # clips; for fewer, starting processes costs more than it saves


@dataclass(frozen=True)
class Observed:
    observation: Observation
    content: str  # the clip's fingerprint, if it was asked for


def observe_clip(
    clip: Clip, recipe: Recipe, fps: float, cache: Path | None, identify: bool
) -> Observed | ClipError:
    """The work on one clip. A bad clip is a result, so that the others go on."""
    cv2.setNumThreads(1)  # the pictures are small; OpenCV's threads would only burn time waiting
    try:
        content = fingerprint(clip) if cache or identify else ""
        if cache is None:
            return Observed(recipe.observe(clip, fps), content)
        store = Cache(cache)
        key = store.key(content, recipe, fps)
        observation = store.get(key)
        if observation is None:
            observation = recipe.observe(clip, fps)
            store.put(key, observation)
        return Observed(observation, content)
    except ClipError as error:
        return error


def observe_clips(
    clips: Sequence[Clip],
    recipe: Recipe,
    fps: float,
    *,
    cache: bool,
    identify: bool,
    jobs: int,
    cluster: str | None,
) -> Iterator[Observed | ClipError]:
    """Results in the order of `clips`. `jobs` counts as joblib does: -1 is every core."""
    folder = default_folder().absolute() if cache else None
    work = partial(observe_clip, recipe=recipe, fps=fps, cache=folder, identify=identify)
    if cluster:
        from handcue.recognizer.cluster import map_on_cluster

        yield from map_on_cluster(work, clips, cluster)
    elif jobs == 1 or len(clips) < _WORTH_WORKERS:
        yield from map(work, clips)
    else:
        from joblib import Parallel, delayed

        # Workers outlive a call, and with it the folder that relative paths start from.
        tasks = (delayed(_in_folder)(os.getcwd(), work, clip) for clip in clips)  # noqa: PTH109
        yield from Parallel(jobs, return_as="generator", max_nbytes=None)(tasks)
    if folder:
        Cache(folder).trim()


def _in_folder(folder: str, work: "partial[Observed | ClipError]", clip: Clip) -> Observed | ClipError:
    os.chdir(folder)
    return work(clip)
