"""Tang, Liu, Xiao and Sebe (2019): one appearance cue and one motion cue of a few key frames, fused."""

from dataclasses import dataclass
from importlib import import_module
from typing import ClassVar

import cv2
import numpy as np

from handcue.arrays import Array, Arrays
from handcue.cues.key_frame_cue import KeyFrameCue, change_map, grey_volume
from handcue.errors import ClipError, HandcueError
from handcue.keyframes import KeyFrames, find_key_frames
from handcue.keyframes.selectors import check_selection
from handcue.learning.accuracy_weights import accuracy_weights
from handcue.learning.fusion import Fusion
from handcue.learning.svm import cross_validate
from handcue.recognizer.recipes.recipe import Recipe
from handcue.video import Clip, clip_name

# Each cue's class, in the module of the cue's name. They are imported on use, since some need Numba.
CUES = {
    "appearance": {
        "surf": "Surf",
        "gist": "Gist",
        "rootsift": "RootSift",
        "hsv": "Hsv",
        "hog": "Hog",
        "lbp": "Lbp",
        "clbp": "Clbp",
    },
    "motion": {"sift3d": "Sift3d", "lbp-top": "LbpTop", "vlbp": "Vlbp"},
}
NO_CUE = "none"

LONGEST_SIDE = 320  # the paper's frames are 320x240
MOST_WORDS = 8192
MOST_FRAMES = 1000  # to describe in one clip; they are all in memory at once
LEAST_CHANGE = 2.0  # grey levels; sensor noise stays below it
FOLDS = 5
COST = 100.0  # the authors' C of 1 suits raw counts, and these vectors have length 1


@dataclass(frozen=True)
class KeyframeFusion(Recipe[Arrays]):
    """The options of `--method keyframe-fusion`. Either cue may be "none", to use the other alone."""

    name: ClassVar[str] = "keyframe-fusion"
    observer_version: ClassVar[int] = 1
    fit_options: ClassVar[tuple[str, ...]] = ("words",)

    appearance: str = "surf"
    motion: str = "sift3d"
    key_frames: int = 5
    words: int = 64
    selector: str = "density-peaks"
    kernel: str = "gaussian"

    def __post_init__(self) -> None:
        for kind in CUES:
            object.__setattr__(self, kind, _cue_name(kind, getattr(self, kind)))
        if self.appearance == self.motion == NO_CUE:
            raise HandcueError("appearance and motion cannot both be none")
        check_selection(self.key_frames, self.selector, self.kernel)
        if self.key_frames > MOST_FRAMES:
            raise HandcueError(
                f"the number of key frames must be at most {MOST_FRAMES}, not {self.key_frames}"
            )
        if isinstance(self.words, bool) or not isinstance(self.words, int | np.integer) or self.words < 1:
            raise HandcueError(f"the number of words must be a whole number from 1, not {self.words!r}")
        if self.words > MOST_WORDS:
            raise HandcueError(f"the number of words must be at most {MOST_WORDS}, not {self.words}")
        for count in ("key_frames", "words"):  # a grid search passes NumPy's integers, which are not JSON
            object.__setattr__(self, count, int(getattr(self, count)))

    def cues(self) -> list[KeyFrameCue]:
        cues = []
        for kind, classes in CUES.items():
            if (name := getattr(self, kind)) != NO_CUE:
                module = import_module(f"handcue.cues.{kind}.{name.replace('-', '_')}")
                cues.append(getattr(module, classes[name])(self.key_frames, self.words))
        return cues

    def observe(self, clip: Clip, fps: float) -> Arrays:
        return self.observe_key_frames(
            find_key_frames(clip, self.key_frames, self.selector, self.kernel, fps, LONGEST_SIDE)
        )

    def observe_key_frames(self, found: KeyFrames) -> Arrays:
        if len(found.indices) > MOST_FRAMES:
            raise ClipError(f"{clip_name(found.clip)}: too long to describe all frames (over {MOST_FRAMES})")
        frames = stack_frames([frame.rgb(LONGEST_SIDE) for frame in found.frames()], self.key_frames)
        moves = change_map(grey_volume(frames, 64)).max() > LEAST_CHANGE
        # One or two key frames can miss a gesture that the entropy still shows.
        moves |= self.key_frames < 3 and np.ptp(found.entropy) > 0
        observation = {"moves": np.array([moves])}
        for cue in self.cues():
            observation |= cue.extract(frames)
        return observation

    def weigh(self, distances: Array, labels: Array) -> Fusion:
        alone = Fusion(np.ones(1), None, COST)
        accuracies = [100 * cross_validate(alone.kernel(cue[None]), labels, COST, FOLDS) for cue in distances]
        # The paper weights histograms, and the cues' vectors are the square roots of histograms.
        weights = np.sqrt(accuracy_weights(accuracies))
        # Its equations see only the gap between cues, so one that is near chance would still add its noise.
        weights *= np.maximum(np.array(accuracies) - 100 / len(np.unique(labels)), 1)
        return Fusion(weights / np.linalg.norm(weights), None, COST)

    def is_blank(self, observation: Arrays) -> bool:
        return not observation["moves"].any()


def stack_frames(pictures: list[Array], least: int) -> Array:
    """(T, height, width, 3) at the first picture's size, with repeats where there are fewer than `least`."""
    size = pictures[0].shape[1::-1]
    count = max(least, len(pictures))
    return np.stack([cv2.resize(pictures[slot * len(pictures) // count], size) for slot in range(count)])


def _cue_name(kind: str, given: object) -> str:
    """The cue's own spelling: "SIFT 3D" and "sift-3d" both mean sift3d."""
    names = [*CUES[kind], NO_CUE]
    for name in names:
        if name.replace("-", "") == "".join(filter(str.isalnum, str(given))).lower():
            return name
    raise HandcueError(f"unknown {kind} cue {given!r}: choose from {', '.join(names)}")
