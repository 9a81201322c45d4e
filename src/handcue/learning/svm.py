"""Support vector machines on a precomputed kernel. A fitted one is two arrays, and needs only NumPy."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from handcue.arrays import Array

_FEW_EXAMPLES = 0.55  # added to the score of a class with one example, and half of it with four


@dataclass(frozen=True)
class Svm:
    coefficients: Array  # (examples, outputs)
    biases: Array  # (outputs,)
    classes: int
    pairwise: bool  # an output for each pair of classes, not for each class

    def scores(self, kernel: Array) -> Array:
        """Kernel (m, examples) to (m, classes): about 1 for a sure class and 0 for an excluded one."""
        outputs = kernel @ self.coefficients + self.biases
        if not self.pairwise:
            return outputs
        first, second = np.triu_indices(self.classes, 1)
        margins = np.zeros((len(kernel), self.classes, self.classes))
        margins[:, first, second], margins[:, second, first] = outputs, -outputs
        votes = (margins > 0).sum(axis=2)
        margins[:, range(self.classes), range(self.classes)] = np.inf
        closest = np.tanh(margins.min(axis=2))
        # Votes decide. The closest duel breaks ties and says how clear the win was.
        return np.where(
            votes == votes.max(axis=1, keepdims=True), 0.5 + closest / 2, np.minimum(closest, 0) / 2
        )


def fit_pairwise(kernel: Array, labels: Array, cost: float) -> Svm:
    """The classic soft-margin SVM, one against one. `labels` holds each of 0..k-1."""
    from sklearn.svm import SVC

    with warnings.catch_warnings():
        # With a clip or two a gesture, scikit-learn suspects that the labels are measurements.
        warnings.filterwarnings("ignore", "The number of unique classes")
        fitted = SVC(kernel="precomputed", C=cost).fit(kernel, labels)
    classes = len(fitted.classes_)
    sign = -1 if classes == 2 else 1  # scikit-learn turns the two-class machine round
    members = [np.flatnonzero(labels[fitted.support_] == label) for label in range(classes)]
    coefficients = np.zeros((len(labels), classes * (classes - 1) // 2), np.float32)
    for pair, (first, second) in enumerate(zip(*np.triu_indices(classes, 1), strict=True)):
        coefficients[fitted.support_[members[first]], pair] = fitted.dual_coef_[second - 1, members[first]]
        coefficients[fitted.support_[members[second]], pair] = fitted.dual_coef_[first, members[second]]
    return Svm(sign * coefficients, sign * fitted.intercept_, classes, pairwise=True)


def fit_least_squares(among: Array, rows: Iterable[tuple[Array, Array]], classes: int, cost: float) -> Svm:
    """A least-squares SVM, one against the rest, built on m prototypes. From few clips it beats the classic.

    `among` is the prototypes' own kernel (m, m). `rows` gives every example's kernel against the prototypes
    with its label, a block at a time, so memory does not grow with the examples. When the prototypes are
    all the examples this is the exact solution; otherwise it is Nystrom's approximation.
    """
    # Adding 1 gives the machine its bias. Warped distances can make eigenvalues negative: those are dropped.
    values, vectors = np.linalg.eigh(among.astype(np.float64) + 1)
    kept = values > 1e-8 * values[-1]
    whiten = vectors[:, kept] / np.sqrt(values[kept])
    normal, moments = np.eye(whiten.shape[1]) / cost, np.zeros((whiten.shape[1], classes))
    for kernel, labels in rows:
        features = (kernel + 1) @ whiten
        normal += features.T @ features
        moments += features.T @ (np.eye(classes)[labels] - 1 / classes)
    coefficients = whiten @ np.linalg.solve(normal, moments)
    return Svm(coefficients, coefficients.sum(axis=0) + 1 / classes, classes, pairwise=False)


def evened(svm: Svm, counts: Array) -> Svm:
    """Many examples cover more ground than few, so they would also claim what is nearer to those few."""
    handicap = _FEW_EXAMPLES / np.sqrt(counts)
    return replace(svm, biases=svm.biases + handicap - handicap.min())


def cross_validate(kernel: Array, labels: Array, cost: float, folds: int = 3) -> float:
    """Accuracy of the pairwise SVM, 0 to 1, on stratified folds; 0 if no gesture has a clip to spare."""
    right = []
    for test in stratified_folds(labels, folds) if labels.any() else ():
        train = np.setdiff1d(np.arange(len(labels)), test)
        svm = fit_pairwise(kernel[np.ix_(train, train)], labels[train], cost)
        right.append(svm.scores(kernel[np.ix_(test, train)]).argmax(axis=1) == labels[test])
    return float(np.concatenate(right).mean()) if right else 0.0


def stratified_folds(labels: Array, folds: int) -> list[Array]:
    """Indices to hold out in turn. Every class keeps a clip to train on.

    Neighbours stay together, since data sets list one person's takes side by side.
    """
    fold = np.full(len(labels), -1)
    for label in np.unique(labels):
        members = np.flatnonzero(labels == label)
        if len(members) > 1:
            fold[members] = np.arange(len(members)) * folds // len(members)
    return [np.flatnonzero(fold == index) for index in np.unique(fold[fold >= 0])]
