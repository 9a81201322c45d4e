"""The hidden Markov model from which ordinary hands are generated."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from scipy.signal import lfilter
from sklearn.cluster import KMeans
from sklearn.metrics import pairwise_distances_argmin

from fitting.sources import Sources
from handcue.detection.ordinary import RESHAPING, SHAPE, SLOW, STRIDE, VELOCITY, Chain, Ordinary
from handcue.detection.ticks import Ticks
from handcue.hands.geometry import length, rightness
from handcue.hands.paths import steps
from handcue.hands.posing import own_axes

_LEAST_MOMENTS = 30  # that a state must average, so that it holds nobody's own movement
_RECALL = 0.9  # a hand's place is measured from where it has been lately


def fit_chain(hands: Sequence[Ticks], states: int) -> Chain:
    """Left hands are mirrored, so that it describes one right hand."""
    hands = [hand if rightness(hand.points).mean() > 0 else hand.mirrored() for hand in hands]
    axes = [own_axes(hand.points, np.ones(len(hand))) for hand in hands]
    own = [(hand.points @ each.mT).reshape(len(hand), -1) for hand, each in zip(hands, axes, strict=True)]
    mean = np.concatenate(own).mean(axis=0)
    components = np.linalg.eigh(np.cov(np.concatenate(own).T))[1][:, ::-1][:, :SHAPE].T

    series = []
    for hand, turned, points in zip(hands, axes, own, strict=True):
        posture = np.hstack([(points - mean) @ components.T, turned[:, 0], turned[:, 1]])[1::STRIDE]
        velocity = (hand.moves + np.roll(hand.moves, 1, axis=0))[1::STRIDE]
        speeds = np.column_stack([velocity, length(steps(posture))])
        series.append(np.hstack([posture, np.arcsinh(speeds / SLOW)])[1:])
    moments, keys = np.concatenate(series), np.concatenate([_keys(each) for each in series])

    clusters = KMeans(states, n_init=1, max_iter=30, random_state=0).fit(keys)
    centres = clusters.cluster_centers_[np.bincount(clusters.labels_) >= _LEAST_MOMENTS]
    labels = pairwise_distances_argmin(keys, centres)
    shares = np.bincount(labels) / len(labels)
    transitions = np.tile(0.05 * shares, (len(centres), 1))
    for each in np.split(labels, np.cumsum([len(each) for each in series])[:-1]):
        np.add.at(transitions, (each[:-1], each[1:]), 1)
    members = [moments[labels == state] for state in range(len(centres))]
    roots = [np.linalg.cholesky(np.cov(each.T) + 1e-5 * np.eye(moments.shape[1])) for each in members]
    means = np.array([each.mean(axis=0) for each in members])
    coarse = (transitions / transitions.sum(axis=1, keepdims=True)).astype(np.float16)
    exact = (array.astype(np.float32) for array in (mean, components, shares))
    return Chain(*exact, coarse, means.astype(np.float32), np.array(roots, np.float16))


def _keys(moments: np.ndarray) -> np.ndarray:
    """What moments of one state have in common: much the same posture, motion, and place."""
    motion = moments[:, VELOCITY][:, :2]
    place = lfilter([1], [1, -_RECALL], SLOW * np.sinh(motion), axis=0)
    before = np.vstack([motion[:1], motion[:-1]])
    posture = np.hstack([0.6 * moments[:, :SHAPE], moments[:, SHAPE : VELOCITY.start]])
    return np.hstack(
        [posture, 0.8 * motion, 0.4 * before, 0.5 * np.arcsinh(place), 0.7 * moments[:, RESHAPING:]]
    )


@cache
def fit_ordinary(sources: Sources) -> Ordinary:
    return Ordinary(fit_chain(sources.talking(), 200), fit_chain(sources.fidgeting(), 250))
