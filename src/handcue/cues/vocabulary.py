"""A bag of features: one k-means vocabulary for all gestures, and each descriptor's share in its words."""

import numpy as np

from handcue.arrays import Array

SAMPLES = 4000  # descriptors that k-means sees, or SAMPLES_A_WORD for each word if that is more
SAMPLES_A_WORD = 4
ROUNDS = 10
SOFTNESS = 0.07  # a word this much farther away, in squared distance, gets 1/e of the nearest's share


def sample_descriptors(votes: Array, words: int) -> Array:
    """Indices of the descriptors to learn from, drawn with chances in proportion to `votes`."""
    if not len(votes):
        return np.zeros(0, int)
    chances = votes.astype(np.float64) / votes.sum(dtype=np.float64)
    return np.random.default_rng(0).choice(len(votes), max(SAMPLES, SAMPLES_A_WORD * words), p=chances)


def learn_vocabulary(descriptors: Array, words: int) -> Array:
    """(words, d) cluster centres of (n, d). With too few distinct descriptors, each is a word."""
    from sklearn.cluster import KMeans

    rows = np.ascontiguousarray(descriptors, np.float32)
    as_bytes = rows.view(f"V{rows.itemsize * rows.shape[1]}").ravel()
    _, distinct, repeats = np.unique(as_bytes, return_index=True, return_counts=True)
    if len(distinct) <= words:
        return rows[distinct]
    clusters = KMeans(words, init="random", n_init=1, max_iter=ROUNDS, random_state=0)
    return clusters.fit(rows[distinct], sample_weight=repeats).cluster_centers_


def word_shares(descriptors: Array, vocabulary: Array) -> Array:
    """(n, words), each row summing to 1. Near words share a descriptor, which steadies a small bag."""
    closeness = 2 * descriptors @ vocabulary.T - np.einsum("ij,ij->i", vocabulary, vocabulary)
    closeness -= closeness.max(axis=1, keepdims=True, initial=-np.inf)
    # The floor avoids subnormal floats, with which arithmetic is slow.
    shares = np.exp(np.maximum(closeness / SOFTNESS, -30))
    return shares / shares.sum(axis=1, keepdims=True)
