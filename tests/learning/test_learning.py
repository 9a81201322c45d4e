import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.svm import SVC

from handcue.cues.auto.strokes import warped_distances
from handcue.evaluation.protocols import PROTOCOLS, default_protocol, splits
from handcue.learning.alignment import aligned_weights
from handcue.learning.classifier import even_sample
from handcue.learning.rejection import Rejection
from handcue.learning.svm import fit_least_squares, fit_pairwise
from handcue.table import Table

seeds = st.integers(0, 2**32 - 1)


def blobs(seed, classes, each=8):
    random = np.random.default_rng(seed)
    labels = np.repeat(np.arange(classes), each)
    points = random.normal(size=(classes, 5))[labels] + random.normal(0, 0.4, (len(labels), 5))
    return np.exp(-((points[:, None] - points) ** 2).sum(axis=-1) / 5), labels


@given(seeds, st.integers(2, 5))
def test_the_stored_pairwise_machine_answers_as_scikit_learn_does(seed, classes):
    kernel, labels = blobs(seed, classes)
    theirs = SVC(kernel="precomputed", C=10).fit(kernel, labels).predict(kernel)
    assert list(fit_pairwise(kernel, labels, 10).scores(kernel).argmax(axis=1)) == list(theirs)


@pytest.mark.filterwarnings("error")
def test_one_example_a_class_is_no_cause_for_a_warning():
    kernel, labels = blobs(0, 30, each=1)
    assert list(fit_pairwise(kernel, labels, 10).scores(kernel).argmax(axis=1)) == list(labels)


@given(seeds, st.integers(2, 5))
def test_least_squares_in_blocks_equals_the_direct_solution(seed, classes):
    kernel, labels = blobs(seed, classes)
    blocks = [(kernel[:5], labels[:5]), (kernel[5:], labels[5:])]
    direct = (kernel + 1) @ np.linalg.solve(
        kernel + 1 + np.eye(len(labels)) / 30, np.eye(classes)[labels] - 1 / classes
    )
    assert fit_least_squares(kernel, blocks, classes, 30).scores(kernel) == pytest.approx(
        direct + 1 / classes, abs=1e-4
    )


@given(seeds)
def test_alignment_prefers_the_cue_that_knows_the_labels(seed):
    kernel, labels = blobs(seed, 4)
    order = np.random.default_rng(seed).permutation(len(labels))
    weights = aligned_weights(np.array([kernel[np.ix_(order, order)], kernel]), labels, np.full(2, 0.5), 0.4)
    assert weights.sum() == pytest.approx(1)
    assert weights[1] > 0.65


@given(seeds, st.integers(0, 7))
def test_warping_equals_the_textbook_recurrence(seed, band):
    first, second = np.random.default_rng(seed).normal(size=(2, 7, 4)).astype(np.float32)
    total = np.full((8, 8), np.inf)
    total[0, 0] = 0
    for i, j in np.ndindex(7, 7):
        if abs(i - j) <= band:
            total[i + 1, j + 1] = ((first[i] - second[j]) ** 2).sum() + min(
                total[i, j], total[i, j + 1], total[i + 1, j]
            )
    assert warped_distances(first[None], second[None], band)[0, 0] == pytest.approx(total[7, 7] / 7, rel=1e-4)


@given(st.lists(st.integers(0, 6), min_size=1, max_size=80), st.integers(7, 40))
def test_a_sample_keeps_every_class_within_its_size(labels, most):
    labels = np.array(labels)
    chosen = even_sample(labels, most)
    assert len(set(chosen)) == len(chosen) <= most
    assert list(labels[chosen]) == sorted(labels[chosen])
    assert set(labels[chosen]) == set(labels)


@given(
    st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("pqrs")), min_size=1, max_size=40),
    st.sampled_from(list(PROTOCOLS)),
)
def test_no_protocol_tests_on_what_it_trains_on(clips, protocol):
    labels, people = map(np.array, zip(*clips, strict=True))
    for train, test in splits(protocol, list(labels), list(people), draws=3):
        assert not set(train) & set(test)
        if protocol in ("people", "few-shot"):
            assert not set(people[train]) & set(people[test])


@pytest.mark.parametrize(
    ("protocol", "count", "sizes"),
    [
        ("people", 4, (24, 8)),
        ("few-shot", 20, (6, 16)),
        ("own", 4, (2, 6)),
        ("random", 20, (16, 8)),
        ("takes", 4, (8, 24)),
    ],
)
def test_protocols_have_their_stated_sizes(protocol, count, sizes):
    planned = splits(protocol, list("ab") * 16, [person for person in "pqrs" for _ in range(8)])
    assert [tuple(map(len, split)) for split in planned] == [sizes] * count


@pytest.mark.parametrize(
    ("people", "protocol"),
    [("ppqqrr", "people"), ("pppppp", "random"), ("pqpqpq", "random"), ("pqrstu", "random")],
)
def test_the_default_protocol_needs_people_who_share_gestures(people, protocol):
    assert default_protocol(list("ababab"), list(people)) == protocol


@given(st.integers(1, 300), st.integers(0, 300))
def test_a_table_forgets_all_but_one_earlier_row(rows, before):
    table = Table(value=((), np.int32))
    for time in range(rows):
        table.append(time, value=time)
    table.forget(before)
    assert list(table.between()["value"]) == list(range(max(0, min(before, rows) - 1), rows))


def test_a_gesture_with_few_of_the_examples_gets_a_wider_limit():
    rejection = Rejection(np.ones(1), np.ones(1), 1.2)
    assert rejection.limits(np.repeat([0, 1], 5)).tolist() == [1.2, 1.2]
    rare, common = rejection.limits(np.repeat([0, 1], [1, 23]))
    assert rare > 1.5 and common == 1.2
