"""Observing many clips: on one core, on all of them, or on a cluster, always with the same function."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from handcue.errors import ClipError
from handcue.recognizer.recipes import Recipe
from handcue.storage.cache import Cache, default_folder
from handcue.threads import one_thread
from handcue.video import Clip, fingerprint
from handcue.video.limits import reading_example

_CLIPS_A_WORKER = 3  # for fewer, starting a process costs more than it saves


@dataclass(frozen=True)
class Observed:
    observation: Any
    content: str  # the clip's fingerprint, if it was asked for


@one_thread()
def observe_clip(clip: Clip, recipe: Recipe, fps: float, cache: bool, identify: bool) -> Observed | ClipError:
    """The work on one clip, with the cache of whichever machine does it.

    A bad clip is a result, so that the others go on.
    """
    observe = reading_example(identify)(recipe.observe)  # only examples are identified
    try:
        content = fingerprint(clip) if cache or identify else ""
        if not cache:
            return Observed(observe(clip, fps), content)
        store = Cache(default_folder())
        key = store.key(content, recipe.observer, fps)
        if (kept := store.get(key)) is not None:
            return Observed(recipe.from_arrays(kept), content)
        observation = observe(clip, fps)
        if fingerprint(clip) != content:  # the entry would be served for what the file held before
            return Observed(observation, "")
        store.put(key, recipe.to_arrays(observation))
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
    work = partial(observe_clip, recipe=recipe, fps=fps, cache=cache, identify=identify)
    if cluster:
        from handcue.parallel.cluster import map_on_cluster

        yield from map_on_cluster(work, clips, cluster)
    elif not cache:
        yield from _map_here(work, clips, jobs)
    else:
        store, done = Cache(default_folder()), 0
        # No process is started before the first miss, so a second run starts none.
        while done < len(clips) and (known := _recall(store, clips[done], recipe, fps)):
            yield known
            done += 1
        if done < len(clips):
            yield from _map_here(work, clips[done:], jobs)
            store.trim()


def _recall(store: Cache, clip: Clip, recipe: Recipe, fps: float) -> Observed | ClipError | None:
    try:
        content = fingerprint(clip)
    except ClipError as error:
        return error
    kept = store.get(store.key(content, recipe.observer, fps))
    return None if kept is None else Observed(recipe.from_arrays(kept), content)


def _map_here(
    work: Callable[[Clip], Observed | ClipError], clips: Sequence[Clip], jobs: int
) -> Iterator[Observed | ClipError]:
    count = len(clips) // _CLIPS_A_WORKER
    if count > 1:
        from joblib import effective_n_jobs  # it knows a container's share of the cores

        count = min(count, effective_n_jobs(jobs))
    if count < 2:
        return map(work, clips)
    from handcue.parallel.cores import map_on_cores

    return map_on_cores(work, clips, count)
