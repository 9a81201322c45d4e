"""Floors on real recordings, just under what `python -m benchmarks.replay` measures."""

import numpy as np
import pytest

from benchmarks import common, replay
from fitting.sources import Sources
from handcue import Recognizer, load
from handcue.detection.decoder import gestures_in


@pytest.fixture(scope="module", autouse=True)
def sets(shared):
    common.DATA = shared / "data"


def observed(name, wanted):
    return list(Recognizer(n_jobs=1).observe([each for each in common.clips_of(name) if wanted(each)]))


def taught(examples):
    return Recognizer().fit_examples(examples).model.taught[0]


@pytest.fixture(scope="module")
def first_takes():
    return observed("smarthome", lambda each: each.clip.stem.endswith("_1"))


@pytest.mark.parametrize(("takes", "floor"), [(3, 0.9), (1, 0.82)])
def test_event_f1_on_untrimmed_recordings(takes, floor):
    score = replay.shrec21_score(taught(replay.shrec21_examples(takes)))
    assert score.f1 >= floor
    assert score.movement_delay < 0.45
    assert score.pose_delay < 0.8


def test_accuracy_on_landmarks_of_unseen_people():
    model, tests = taught(Sources(2).examples("shrec17")[::3]), replay.in_fold("shrec17", 2)[::3]
    answers = model.predict([each.observation for each in tests])
    assert np.mean([answer.best == each.label for answer, each in zip(answers, tests, strict=True)]) >= 0.88


def test_accuracy_on_video_of_unseen_people(first_takes):
    people, right = sorted({each.person for each in first_takes}), []
    for tested in (people[::2], people[1::2]):
        model = taught([each for each in first_takes if each.person not in tested])
        for each in filter(lambda each: each.person in tested, first_takes):
            (answer,) = model.predict([each.observation])
            right.append((answer.best == each.label, answer.label == each.label))
    assert (np.mean(right, axis=0) >= (0.79, 0.75)).all()


def test_few_false_events_in_talk(first_takes):
    """What ships was fitted on this speaker too, so this only guards against decay. It is no figure."""
    talk = [each.observation for each in observed("everyday", lambda each: each.person == "d")]
    assert sum(len(each.hands) for each in talk) > 50
    detectors = [part.detector for part in load("gestures", "poses", "digits").model.parts]
    detectors.append(taught(first_takes).detector)
    usual, eager = ([sum(len(gestures_in(d, each, n)) for each in talk) for d in detectors] for n in (0, 8))
    assert max(usual) <= 1
    assert sum(eager) > 5


def test_fists_are_not_taken_for_a_raised_finger(first_takes):
    model = taught([each for each in first_takes if each.label in ("num1", "num2", "num4", "num5")])
    fists = [each for each in first_takes if each.label == "num0"] + observed(
        "poses", lambda e: e.label == "fist"
    )
    assert (
        np.mean([each.label is None for each in model.predict([each.observation for each in fists])]) >= 0.9
    )
