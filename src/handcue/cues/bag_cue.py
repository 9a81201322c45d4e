"""Cues made of local descriptors: one histogram of words for each key frame, N x D in all."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from handcue.arrays import Array, Arrays
from handcue.cues.key_frame_cue import WORKING_SIDE, KeyFrameCue, change_map, grey_volume, root_histograms
from handcue.cues.vocabulary import learn_vocabulary, sample_descriptors, word_shares

# Two departures from the paper's plain bag, which mostly describes the room. A descriptor includes its
# position: the whole width of the picture counts as this much distance between unit descriptors.
PLACE_WEIGHT = 2.0
# And a point's vote grows with how much its surroundings change, by this power.
CHANGE_POWER = 1.5


@dataclass(frozen=True)
class LocalFeatures:
    """The interest points of one frame."""

    points: Array  # (P, 2) x, y in pixels
    descriptors: Array  # (P, d) of unit length


class BagCue(KeyFrameCue):
    """A cue of local descriptors. It learns a vocabulary, and counts its words in each key frame."""

    side = WORKING_SIDE

    @abstractmethod
    def features(self, volume: Array) -> Sequence[LocalFeatures]:
        """The features of each frame of a grey volume."""

    def votes(self, volume: Array, frame: Array, points: Array) -> Array:
        """(P,) how much each of the points (P, 2) counts. `frame` (P,) says which frame it is in."""
        x, y = points.astype(int).T
        return (change_map(volume)[frame, y, x] + 0.1) ** CHANGE_POWER

    def extract(self, frames: Array) -> Arrays:
        volume = grey_volume(frames, self.side)
        found = self.features(volume)
        frame = np.repeat(np.arange(len(found)), [len(features.points) for features in found])
        points = np.concatenate([features.points for features in found])
        looks = np.concatenate([features.descriptors for features in found])
        places = points / (volume.shape[2], volume.shape[1])
        return {
            self.name: np.round(127 * np.hstack([looks, places])).astype(np.int8),
            f"{self.name}_slots": self.slot_of(frame, len(volume)).astype(np.uint16),
            f"{self.name}_votes": self.votes(volume, frame, points).astype(np.float16),
        }

    def learn(self, observations: Sequence[Arrays], labels: Array) -> Arrays:
        stored = np.concatenate([seen[self.name] for seen in observations])
        votes = np.concatenate([seen[f"{self.name}_votes"] for seen in observations])
        sample = _expand(stored[sample_descriptors(votes, self.words)])
        return {"vocabulary": learn_vocabulary(sample, self.words)}

    def describe(self, observation: Arrays, learnt: Arrays) -> Array:
        shares = word_shares(_expand(observation[self.name]), learnt["vocabulary"])
        in_slot = observation[f"{self.name}_slots"] == np.arange(self.slots)[:, None]
        counts = np.zeros((self.slots, max(1, shares.shape[1])), np.float32)
        counts[:, : shares.shape[1]] = (
            in_slot * observation[f"{self.name}_votes"].astype(np.float32)
        ) @ shares
        return root_histograms(counts)


def _expand(stored: Array) -> Array:
    descriptors = stored * np.float32(1 / 127)
    descriptors[:, -2:] *= PLACE_WEIGHT
    return descriptors
