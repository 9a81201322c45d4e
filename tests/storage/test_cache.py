"""The cache saves work, keeps to its limit, and never changes a result."""

import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
from support.processes import entries, run

from handcue import HandcueError
from handcue.parallel import cores
from handcue.recognizer.batch import observe_clips
from handcue.recognizer.recipes import Recipe, make_recipe
from handcue.recognizer.recipes.auto import Auto
from handcue.storage.cache import Cache
from handcue.tracking.landmarks import networks

pytestmark = pytest.mark.usefixtures("cache")

looked_at = []


@dataclass(frozen=True)
class Bytes(Auto):
    """A method that observes a file's bytes, and notes that it had to."""

    option: int = 0
    to_arrays, from_arrays = Recipe.to_arrays, Recipe.from_arrays

    def observe(self, clip, fps):
        looked_at.append(clip)
        return {"bytes": np.frombuffer(Path(clip).read_bytes(), np.uint8)}


@pytest.fixture
def files(tmp_path):
    paths = [tmp_path / f"{number}.mp4" for number in range(40)]
    for number, path in enumerate(paths):
        path.write_bytes(bytes([number]) * 10_000)
    return paths


def observe(paths, recipe=None, fps=30, jobs=1, cache=True):
    """The files that were not served from the cache, having checked every result."""
    looked_at.clear()
    results = observe_clips(
        paths, recipe or Bytes(), fps, cache=cache, identify=True, jobs=jobs, cluster=None
    )
    assert [each.observation["bytes"].tobytes() for each in results] == [path.read_bytes() for path in paths]
    return list(looked_at)


def size_of(cache):
    return sum(path.stat().st_size for path in cache.iterdir())


def test_a_rerun_does_only_what_is_left(files):
    assert observe(files[:25]) == files[:25]
    assert observe(files) == files[25:]


def test_a_fully_cached_run_starts_no_process(files, monkeypatch):
    observe(files)
    monkeypatch.setattr(cores, "_spawn", lambda: pytest.fail("a worker was started"))
    assert observe(files, jobs=2) == []


def test_entries_follow_the_hand_networks(tmp_path):
    weights = shutil.copytree(Path(networks.__file__).with_name("weights"), tmp_path / "weights")

    def observer_with(folder):
        script = "from handcue.recognizer.recipes.auto import Auto; print(Auto().observer, end='')"
        return run([sys.executable, "-c", script], env=os.environ | {"HANDCUE_WEIGHTS": str(folder)}).stdout

    assert observer_with(weights) == Auto().observer
    for network in weights.rglob("hand_landmark_lite.tflite"):  # whichever kind this processor uses
        network.write_bytes(network.read_bytes() + b"\0")
    assert observer_with(weights) not in ("", Auto().observer)


@pytest.mark.parametrize(
    ("method", "options", "shared_entry"),
    [
        ("keyframe-fusion", {"words": 8}, True),
        ("keyframe-fusion", {"key_frames": 3}, False),
        ("superpixel-trajectory", {"normalisation": "frame"}, True),
    ],
)
def test_options_of_the_fit_alone_share_entries(method, options, shared_entry, clips):
    recipes = make_recipe(method), make_recipe(method, options)
    assert (recipes[0].observer == recipes[1].observer) == shared_entry
    one, other = (recipe.observe(clips[0], 30) for recipe in recipes)
    assert all(np.array_equal(one[name], other[name]) for name in one) == shared_entry


def test_entries_follow_content_and_settings_not_names(files, monkeypatch):
    observe(files[:2])
    moved = [files[0].rename(files[0].with_name("moved.mp4"))]
    files[1].write_bytes(b"filmed again")
    assert observe([*moved, files[1]]) == [files[1]]
    assert observe(moved, fps=25) == observe(moved, Bytes(option=1)) == moved
    monkeypatch.setattr(Bytes, "observer_version", -1)
    assert observe(moved) == moved


def test_no_cache_neither_reads_nor_writes(files, cache):
    observe(files[:1])
    assert observe(files, cache=False) == files
    assert len(entries(cache)) == 1


def test_a_clip_that_changes_while_it_is_read_is_not_cached(files, cache):
    class StillCopying(Bytes):
        def observe(self, clip, fps):
            clip.write_bytes(b"the rest arrived")
            return super().observe(clip, fps)

    observe(files[:1], StillCopying())
    assert not entries(cache)


DAMAGE = {
    "emptied": lambda own, other: b"",
    "cut off": lambda own, other: own[:-1],
    "zeroed": lambda own, other: bytes(len(own)),
    "one bit": lambda own, other: own[:-1] + bytes([own[-1] ^ 1]),
    "swapped": lambda own, other: other,
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_entry_is_made_again(damage, files, cache):
    observe(files[:3])
    entry, other, _ = cache.iterdir()
    entry.write_bytes(DAMAGE[damage](entry.read_bytes(), other.read_bytes()))
    assert len(observe(files[:3])) == 1
    assert observe(files[:3]) == []


def test_a_cache_that_cannot_be_used_is_done_without(files, cache):
    observe(files[:1])
    (entry,) = cache.iterdir()
    entry.unlink()
    entry.mkdir()
    assert observe(files[:1]) == files[:1]
    shutil.rmtree(cache.parent)
    cache.parent.write_text("a file where the folder should be")
    assert observe(files) == files


def test_the_limit_drops_what_was_unused_for_longest(files, cache, monkeypatch):
    monkeypatch.setenv("HANDCUE_CACHE_MB", "0.055")  # five entries
    observe(files[:5])
    for entry in cache.iterdir():
        os.utime(entry, (1000, 1000))
    assert observe(files[:2] + files[5:8]) == files[5:8]
    assert size_of(cache) <= 55_000
    assert observe(files[:2] + files[5:8]) == []


def test_the_limit_holds_during_a_run(files, cache, monkeypatch):
    monkeypatch.setenv("HANDCUE_CACHE_MB", "0.1")
    results = observe_clips(files, Bytes(), 30, cache=True, identify=True, jobs=1, cluster=None)
    assert 50_000 < max(size_of(cache) for _ in results) <= 100_000


def test_trimming_takes_abandoned_files_but_not_those_of_others(cache, monkeypatch):
    monkeypatch.setenv("HANDCUE_CACHE_MB", "0")
    cache.mkdir(parents=True)
    for name in ("notes.txt", ".abandoned.partial", "old.observation"):
        (cache / name).write_text("x")
        os.utime(cache / name, (1000, 1000))
    (cache / ".being-written.partial").write_text("x")
    Cache(cache.parent).trim()
    assert {path.name for path in cache.iterdir()} == {"notes.txt", ".being-written.partial"}


@pytest.mark.parametrize("setting", ["lots", "-1", "nan"])
def test_a_bad_limit_is_refused_before_any_work(setting, files, monkeypatch):
    monkeypatch.setenv("HANDCUE_CACHE_MB", setting)
    with pytest.raises(HandcueError, match="HANDCUE_CACHE_MB must be a number"):
        observe(files)
    assert not looked_at


def test_arrays_of_every_kind_come_back_as_they_were(cache):
    observation = {
        "empty": np.zeros((0, 21, 2), np.float16),
        "flag": np.array(True),
        "turned": np.arange(6.0).reshape(2, 3).T,
    }
    store = Cache(cache.parent)
    key = store.key("content", Bytes().observer, 30)
    store.put(key, observation)
    for name, array in observation.items():
        np.testing.assert_array_equal(store.get(key)[name], array, strict=True)
