"""The peer: what a developer builds today from MediaPipe Hands and scikit-learn."""

import json
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numba
import numpy as np
from sklearn.svm import SVC

from benchmarks.environments import SCRATCH, peer_python
from handcue.video import fingerprint

STEPS = 30


def run_mediapipe(jobs: Sequence[tuple[str, str | None]], complexity: int = 1, hands: int = 2) -> float:
    """CPU seconds for these (clip, file to save its landmarks in) pairs."""
    python = peer_python("mediapipe", ["mediapipe==0.10.21", "av"], "3.12")  # the last that it supports
    order = json.dumps({"complexity": complexity, "hands": hands, "jobs": jobs})
    script = Path(__file__).with_name("peer_hands.py")
    done = subprocess.run([python, script], input=order, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(done.stderr)
    return float(done.stdout)


@dataclass(frozen=True)
class Landmarks:
    times: np.ndarray  # (T,)
    points: np.ndarray  # (T, 2, 21, 3), NaN where there is no hand


def peer_landmarks(clips: Sequence[Path]) -> list[Landmarks]:
    """MediaPipe's full model on two hands. The results are kept, since they take most of an hour in all."""
    folder = SCRATCH / "mediapipe"
    folder.mkdir(parents=True, exist_ok=True)
    files = [folder / f"{fingerprint(clip)}.npz" for clip in clips]
    if missing := [
        (str(clip), str(file)) for clip, file in zip(clips, files, strict=True) if not file.exists()
    ]:
        run_mediapipe(missing)
    return [Landmarks(**np.load(file)) for file in files]


def features(points: np.ndarray) -> np.ndarray:
    """(STEPS, d): wrist-relative landmarks and the centred fingertip path of the larger hand."""
    sizes = np.nan_to_num(np.linalg.norm(points[:, :, 9] - points[:, :, 0], axis=-1))
    seen = np.flatnonzero(sizes.max(axis=1) > 0)
    if len(seen) < 2:
        return np.zeros((STEPS, 65), np.float32)
    hand, size = points[seen, sizes[seen].argmax(axis=1)], sizes[seen].max(axis=1)
    shape = ((hand - hand[:, :1]) / size[:, None, None]).reshape(len(seen), -1)
    path = hand[:, 8, :2] - hand[:, 8, :2].mean(axis=0)
    path /= max(np.sqrt((path**2).sum(axis=1).mean()), 0.3 * size.mean())
    columns = np.hstack([shape / 4, path])  # so that 63 numbers of shape do not drown 2 of path
    even = np.linspace(seen[0], seen[-1], STEPS)
    return np.column_stack([np.interp(even, seen, column) for column in columns.T]).astype(np.float32)


def fit_svm(sequences: np.ndarray, labels: np.ndarray) -> SVC:
    return SVC(C=10).fit(sequences.reshape(len(sequences), -1), labels)


def accuracy(
    clips: Sequence[Path], labels: np.ndarray, splits: Sequence[tuple[np.ndarray, np.ndarray]]
) -> float:
    """The better of an RBF SVM and a nearest neighbour by dynamic time warping."""
    sequences = np.array([features(each.points) for each in peer_landmarks(clips)])
    warped = _warped_distances(sequences)
    by_svm, by_neighbour = [], []
    for train, test in splits:
        by_svm += list(
            fit_svm(sequences[train], labels[train]).predict(sequences[test].reshape(len(test), -1))
            == labels[test]
        )
        by_neighbour += list(labels[train][warped[np.ix_(test, train)].argmin(axis=1)] == labels[test])
    return float(max(np.mean(by_svm), np.mean(by_neighbour)))


@numba.njit(cache=True, fastmath=True)
def _warped_distances(sequences: np.ndarray) -> np.ndarray:
    distances = np.zeros((len(sequences), len(sequences)))
    total = np.full((STEPS + 1, STEPS + 1), 1e18)
    total[0, 0] = 0
    for a in range(len(sequences)):
        for b in range(a):
            for i in range(STEPS):
                for j in range(STEPS):
                    cost = np.float32(0)
                    for k in range(sequences.shape[2]):
                        cost += (sequences[a, i, k] - sequences[b, j, k]) ** 2
                    total[i + 1, j + 1] = np.sqrt(cost) + min(total[i, j], total[i, j + 1], total[i + 1, j])
            distances[a, b] = distances[b, a] = total[STEPS, STEPS]
    return distances
