import subprocess
import sys

import cv2
import numpy as np
import pytest

import handcue
from handcue import ClipError, HandcueError, Recognizer
from handcue.datasets import read_dataset
from handcue.evaluation.protocols import splits
from handcue.keyframes import SELECTORS
from handcue.recognizer.recipes.keyframe_fusion import CUES, MOST_FRAMES, KeyframeFusion

BLANK = np.zeros((8, 48, 64, 3), np.uint8)
SINGLE_CUES = [KeyframeFusion(name, "none") for name in CUES["appearance"]] + [
    KeyframeFusion("none", name) for name in CUES["motion"]
]


def recognizer(**options):
    return Recognizer("keyframe-fusion", options=options, fps=15, n_jobs=1)


@pytest.fixture(scope="module")
def taught(takes):
    clips, labels = takes
    return recognizer().fit(clips[:12], labels[:12])


def test_it_recognises_new_clips_at_any_size(taught, takes):
    clips, labels = takes
    for size in ((160, 120), (400, 300)):
        resized = [[cv2.resize(frame, size) for frame in clip] for clip in clips[12:]]
        assert [taught.recognize(clip).best for clip in resized] == labels[12:]


def test_a_blank_or_still_clip_is_rejected(taught, takes):
    still = takes[0][0][:1]
    noisy = np.clip(still + np.random.default_rng(0).normal(0, 4, (20, *still.shape[1:])), 0, 255)
    for clip in (BLANK, still, noisy.astype(np.uint8)):
        prediction = taught.recognize(clip)
        assert (prediction.label, prediction.confidence) == (None, 0)
    assert taught.recognize(takes[0][0]).label == takes[1][0]


def test_a_saved_model_predicts_alike_without_scikit_learn(taught, takes, tmp_path):
    taught.save(tmp_path / "model")
    np.save(tmp_path / "clip.npy", takes[0][-1])
    script = (
        "import sys, numpy, handcue\n"
        "print(handcue.load('model').recognize(numpy.load('clip.npy')).confidence, 'sklearn' in sys.modules)"
    )
    confidence, imported = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path).split()
    assert float(confidence) == pytest.approx(taught.recognize(takes[0][-1]).confidence, abs=1e-4)
    assert imported == b"False"


@pytest.mark.parametrize("recipe", SINGLE_CUES, ids=lambda recipe: f"{recipe.appearance}+{recipe.motion}")
def test_every_cue_gives_one_length_for_awkward_clips(recipe, takes):
    clip = takes[0][0]
    awkward = [clip, clip[:1], clip[:2], clip.transpose(0, 2, 1, 3), clip[:, :6], clip[:3, :6, :6], BLANK]
    (cue,) = recipe.cues()
    observations = [recipe.observe(np.ascontiguousarray(each), 15) for each in awkward]
    learnt = cue.learn(observations, np.arange(len(observations)))
    lengths = np.linalg.norm([cue.describe(observation, learnt) for observation in observations], axis=1)
    assert lengths[0] == pytest.approx(1, abs=0.01)
    assert (lengths < 1.01).all()


@pytest.mark.parametrize("selector", SELECTORS)
def test_a_bag_has_n_times_d_entries(selector, takes):
    recipe = KeyframeFusion(key_frames=3, words=7, selector=selector)
    observation = recipe.observe(takes[0][0], 15)
    vectors = [cue.describe(observation, cue.learn([observation], np.arange(1))) for cue in recipe.cues()]
    assert [len(vector) for vector in vectors] == [21, 21]


def test_more_words_than_descriptors(takes, tmp_path):
    clips, labels = takes
    recognizer(words=5000).fit(clips[:2], labels[:2]).save(tmp_path / "model")
    assert handcue.load(tmp_path / "model").predict(clips[:2]).tolist() == labels[:2]


def test_training_clips_without_any_point(takes):
    model = recognizer().fit([BLANK, BLANK + 9], ["dark", "dim"])
    assert np.isfinite(model.recognize(takes[0][0]).confidence)


def test_the_cue_that_validates_better_weighs_more():
    labels = np.repeat(np.arange(4), 10)
    noise = np.random.default_rng(0).normal(0, 0.1, (2, 40, 4))
    vectors = [noise[0], noise[1] + np.eye(4)[labels]]
    distances = np.stack([np.square(each[:, None] - each).sum(axis=2) for each in vectors])
    useless, useful = KeyframeFusion().weigh(distances, labels).weights
    assert useful > 10 * useless > 0


@pytest.mark.parametrize(
    "options",
    [
        {"appearance": "vlbp"},
        {"motion": "surf"},
        {"appearance": "none", "motion": "none"},
        {"key_frames": 0},
        {"key_frames": MOST_FRAMES + 1},
        {"words": 0},
        {"words": "64"},
        {"selector": "best"},
        {"kernel": "box"},
    ],
)
def test_bad_options(options):
    with pytest.raises(HandcueError):
        KeyframeFusion(**options)


def test_cues_may_be_spelt_as_in_the_paper():
    assert KeyframeFusion("rootSIFT", "SIFT 3D") == KeyframeFusion("rootsift", "sift3d")


def test_all_frames_of_a_long_clip_are_refused():
    with pytest.raises(ClipError, match="too long"):
        KeyframeFusion(selector="all").observe(np.zeros((MOST_FRAMES + 1, 8, 8, 3), np.uint8), 30)


@pytest.mark.parametrize(("name", "least"), [("cambridge90", 0.72), ("signs", 0.85)])
def test_accuracy_on_real_clips(shared, name, least):
    clips, model, right = read_dataset(shared / "data" / name), recognizer(), []
    examples = list(model.observe(clips))
    for train, test in splits("random", [each.label for each in clips], [each.person for each in clips], 4):
        model.fit_examples([examples[index] for index in train])
        predictions = model.model.predict([examples[index].observation for index in test])
        right += [each.best == clips[index].label for each, index in zip(predictions, test, strict=True)]
    assert np.mean(right) >= least
