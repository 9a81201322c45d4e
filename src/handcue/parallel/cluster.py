"""Work on clips on a Dask cluster, whose workers see the clips under the same paths as this machine."""

import logging
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from handcue import __version__
from handcue.errors import ClipError, HandcueError, import_extra
from handcue.parallel.ordering import started_ahead
from handcue.redaction import looks_like_url
from handcue.video import Clip, Excerpt, Mirrored, Rotated, clip_name

CONNECT_SECONDS = 10.0
WORKER_SECONDS = 30.0  # for a first worker to join, or for one to come back
LEAST_IN_FLIGHT = 256
_IN_FLIGHT_A_THREAD = 8


def map_on_cluster[Result](
    work: Callable[[Clip], Result], clips: Sequence[Clip], address: str
) -> Iterator[Result | ClipError]:
    """Results in order. A lost worker's clips go to another; a clip that kills several is a ClipError."""
    dask = import_extra("distributed", "cluster")
    with _connected(dask, address) as client:
        # It fetches each result as soon as it is there, so a lost worker takes no finished work with it.
        executor = client.get_executor(pure=False)

        def submit(clip: Clip) -> Future[Result | ClipError]:
            # One opaque callable, or Dask would search the arguments for its own keys and collections.
            return executor.submit(partial(_on_worker, work, clip, Path.cwd(), __version__))

        _wait_for_worker(client, address)
        most = max(LEAST_IN_FLIGHT, _IN_FLIGHT_A_THREAD * sum(client.nthreads().values()))
        for clip, future in zip(clips, started_ahead(submit, clips, most), strict=True):
            while not wait([future], timeout=1).done:
                _wait_for_worker(client, address)  # Dask would wait for ever after the last one has gone
            try:
                yield future.result()
            except dask.KilledWorker:
                yield ClipError(f"{clip_name(clip)}: every worker that analysed it died")


@contextmanager
def _connected(dask: Any, address: str) -> Iterator[Any]:
    """A client. Whatever goes wrong on the cluster comes out as one line that names its address."""
    # Dask would also log each of those faults, with a traceback.
    log = logging.getLogger("distributed")
    level = log.level
    log.setLevel(logging.CRITICAL + 1)
    client = None
    try:
        client = dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        yield client
    except HandcueError:
        raise
    except Exception as error:
        trouble = "the cluster failed" if client else "no Dask scheduler answers there"
        raise HandcueError(f"{address}: {trouble}: {_first_line(error.__cause__ or error)}") from error
    finally:
        if client:
            with suppress(Exception):  # closing fails if the scheduler is dead
                client.close(timeout=2)
        log.setLevel(level)


def _wait_for_worker(client: Any, address: str) -> None:
    try:
        client.wait_for_workers(1, timeout=WORKER_SECONDS)
    except TimeoutError:
        raise HandcueError(
            f"{address}: the scheduler has had no workers for {WORKER_SECONDS:g} s: run dask worker {address}"
        ) from None


def _on_worker[Result](
    work: Callable[[Clip], Result], clip: Clip, folder: Path, version: str
) -> Result | ClipError:
    if version != __version__:  # its observations might not be comparable
        raise HandcueError(f"a worker of the cluster has handcue {__version__}, and this is {version}")
    found = _from_folder(folder, clip)
    result = work(found)
    if isinstance(result, ClipError) and clip_name(found) != clip_name(clip):  # name it as the user did
        return ClipError(str(result).replace(os.path.join(folder, ""), "", 1))  # noqa: PTH118
    return result


def _from_folder(folder: Path, clip: Any) -> Any:
    """The clip with an absolute path. A worker cannot change its folder, which all its threads share."""
    if isinstance(clip, Mirrored | Rotated):
        return replace(clip, clip=_from_folder(folder, clip.clip))
    if isinstance(clip, Excerpt):
        return replace(clip, path=_from_folder(folder, clip.path))
    if not isinstance(clip, str | os.PathLike):
        return clip
    name = os.fspath(clip)
    if not name or looks_like_url(name):
        return clip
    return os.path.join(folder, name)  # noqa: PTH118 (Path would respell the name)


def _first_line(error: BaseException) -> str:
    return (getattr(error, "strerror", None) or str(error) or type(error).__name__).strip().splitlines()[0]
