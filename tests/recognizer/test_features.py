"""`transform`, alone and in scikit-learn."""

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from support.hands import generated, still
from support.teaching import take, takes

import handcue
from handcue import HandcueError, Recognizer

POSES = ["victory", "open", "point"]


@pytest.fixture(scope="module")
def pipeline():
    return clone(make_pipeline(Recognizer(), LogisticRegression())).fit(*takes(*POSES))


def test_it_feeds_another_learner(pipeline):
    assert list(pipeline.predict([take(name, 4) for name in POSES])) == POSES


def test_columns_are_named_after_the_cues_that_the_takes_show(pipeline):
    names, features = (
        pipeline[:-1].get_feature_names_out(),
        pipeline[0].transform([take("victory"), take("open")]),
    )
    assert features.shape == (2, len(set(names)))
    assert {"fingers_0", "pose_change_0", "path_seen"} <= set(names) and "flow_0" not in names
    ring = features[:, list(names).index("fingers_3")]
    assert ring == pytest.approx([0, 1], abs=0.2)


def test_a_missing_cue_gets_the_mean_and_is_flagged(pipeline):
    recognizer, no_hand = pipeline[0], generated(still(300, 200, until=0), seconds=1)
    empty = dict(zip(recognizer.get_feature_names_out(), recognizer.transform(no_hand)[0], strict=True))
    assert np.isfinite(list(empty.values())).all()
    assert (empty["fingers_seen"], empty["fingers_3"]) == (0, pytest.approx(1 / 3, abs=0.1))


@pytest.mark.parametrize("method", ["keyframe-fusion", "superpixel-trajectory"])
def test_a_saved_model_of_any_method_gives_the_same_features(taught, clips, tmp_path, method):
    taught(method).save(tmp_path / "m.handcue")
    first, again = (
        each.transform(clips[:2]) for each in (taught(method), handcue.load(tmp_path / "m.handcue"))
    )
    assert first.shape == (2, len(taught(method).get_feature_names_out())) and not np.array_equal(*first)
    np.testing.assert_array_equal(first, again)


def test_a_data_frame_on_request(pipeline):
    pytest.importorskip("pandas")
    recognizer = Recognizer.from_model(pipeline[0].model).set_output(transform="pandas")
    assert list(recognizer.transform(take("open")).columns) == list(recognizer.get_feature_names_out())


@pytest.mark.parametrize(("recognizer", "why"), [(Recognizer, "not fitted"), (handcue.load, "built-in")])
def test_it_needs_takes(recognizer, why):
    with pytest.raises(HandcueError, match=why):
        recognizer().transform(take("open"))
