"""What a model file keeps, and how it ages."""

import shutil
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from support.archives import opened, packed

import handcue
from handcue import ModelError, Recognizer
from handcue.recognizer import saving
from handcue.recognizer.model import Effort, Model
from handcue.recognizer.recipes import METHODS
from handcue.recognizer.vocabulary import Vocabulary
from handcue.storage import model_file

pytestmark = pytest.mark.usefixtures("cache")


def answers(recognizer, source):
    return recognizer.model.predict([example.observation for example in source.model.examples])


@pytest.mark.parametrize("method", METHODS)
def test_a_saved_model_answers_alike_and_saves_alike(method, taught, output, tmp_path):
    original = taught(method)
    original.save(output)
    loaded = handcue.load(output)
    assert loaded.method == method
    assert answers(loaded, original) == answers(original, original)
    for kept, given in zip(loaded.model.examples, original.model.examples, strict=True):
        assert (kept.label, kept.person, kept.content) == (given.label, given.person, given.content)
        np.testing.assert_equal(*(loaded.model.recipe.to_arrays(each.observation) for each in (kept, given)))
    loaded.save(tmp_path / "again")
    assert (tmp_path / "again").read_bytes() == output.read_bytes()


@pytest.mark.parametrize("method", METHODS)
def test_a_model_of_another_fit_is_refitted_from_its_examples(method, taught, output):
    original = taught(method)
    original.save(output)
    header, arrays = opened(output.read_bytes())
    examples = {name: array for name, array in arrays.items() if not name.startswith("fit/")}
    output.write_bytes(packed(header | {"fit": saving.FIT - 1}, examples))
    for refitted, before in zip(
        answers(handcue.load(output), original), answers(original, original), strict=True
    ):
        assert refitted.label == before.label
        assert refitted.confidence == pytest.approx(before.confidence, abs=1e-3)


def test_a_model_of_the_large_set_path_survives_saving(taught, output):
    exact = taught("auto").model
    model = Model.fit(exact.recipe, exact.examples, effort=Effort(most_prototypes=6))
    sparse = Recognizer.from_model(Vocabulary((model,)))
    sparse.save(output)
    loaded = handcue.load(output)
    assert (len(loaded.model.taught[0].classifier.labels), len(loaded.model.examples)) == (6, 9)
    assert answers(loaded, sparse) == answers(sparse, sparse)


def test_a_gesture_is_added_without_the_old_clips(data, output, tmp_path, cache):
    old = shutil.copytree(data, tmp_path / "old", ignore=shutil.ignore_patterns("up"))
    Recognizer(n_jobs=1, cache=False).fit(old).save(output)
    shutil.rmtree(old)
    grown = handcue.load(output).partial_fit([data / "up/p0_1.mp4"], ["up"])
    assert list(grown.predict([data / "left/p0_1.mp4", data / "up/p0_1.mp4"])) == ["left", "up"]


@pytest.mark.parametrize("names", [("007", "NA", "左\n\udcff"), (3, 10, -1)])
def test_labels_keep_their_spelling_and_type(names, taught, output):
    model = taught("auto").model
    renamed = dict(zip(model.gestures, names, strict=True))
    Recognizer().fit_examples([replace(each, label=renamed[each.label]) for each in model.examples]).save(
        output
    )
    assert set(handcue.load(output).model.gestures) == set(names)


def test_it_holds_neither_pictures_nor_folder_names(good_model, data):
    header, arrays = opened(good_model)
    assert header["examples"][0]["name"] == "p0_1.mp4" and data.name.encode() not in good_model
    for name in filter(lambda name: name.startswith("shapes/"), arrays):
        assert arrays[name][:, 1:].prod(axis=1).max() < 32 * 32  # numbers kept of one frame


@pytest.mark.parametrize("compression", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
def test_a_newer_format_asks_for_an_upgrade(compression, output):
    output.write_bytes(packed({"format": model_file.FORMAT + 1}, {"new": b"anything"}, compression))
    with pytest.raises(ModelError, match=r"my\.handcue: made by a newer handcue .*: upgrade$"):
        handcue.load(output)


def test_examples_of_another_observer_serve_if_they_can(good_model, output):
    header, arrays = opened(good_model)
    header["observer"] -= 1
    output.write_bytes(packed(header, arrays))
    assert handcue.load(output).model.gestures == ["left", "right", "up"]
    output.write_bytes(
        packed(header, {name: array for name, array in arrays.items() if "/hand." not in name})
    )
    with pytest.raises(ModelError, match="analysed clips differently: train again"):
        handcue.load(output)


def test_the_size_limit_holds_both_ways(taught, good_model, output, monkeypatch):
    monkeypatch.setattr(model_file, "LARGEST_BYTES", 1000)
    with pytest.raises(ModelError, match="over the limit"):
        taught("auto").save(output)
    assert output.read_bytes() == b"the old model"
    output.write_bytes(good_model)
    with pytest.raises(ModelError, match="over the limit"):
        handcue.load(output)


def test_an_example_that_could_not_be_loaded_is_not_saved(taught, output):
    (model,) = taught("auto").model.taught
    first, *others = model.examples
    endless = replace(first, observation=replace(first.observation, end=7200.0))
    with pytest.raises(ModelError, match=r"p0_1\.mp4: an example lasts at most 60 minutes"):
        Recognizer.from_model(Vocabulary((replace(model, examples=[*others, endless]),))).save(output)
    assert output.read_bytes() == b"the old model"
