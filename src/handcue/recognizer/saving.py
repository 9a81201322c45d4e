"""A recogniser's vocabulary to the contents of a model file, and back."""

import os
from dataclasses import asdict
from pathlib import Path
from typing import Any

from handcue import __version__
from handcue.arrays import Arrays, under
from handcue.detection.stored import detector_from_arrays, detector_to_arrays
from handcue.errors import ModelError
from handcue.learning.classifier import Classifier
from handcue.learning.fusion import Fusion
from handcue.learning.rejection import Rejection
from handcue.learning.svm import Svm
from handcue.recognizer import model_checks as checks
from handcue.recognizer.builtin import built_in
from handcue.recognizer.model import Example, Model, gestures_of, heeding_nones
from handcue.recognizer.recipes import Recipe, make_recipe
from handcue.recognizer.veto import Lookalike
from handcue.recognizer.vocabulary import Vocabulary
from handcue.storage.model_file import Contents, opened_model_file, require, write_model_file
from handcue.video.limits import MAX_EXAMPLE_SECONDS

FIT = 3  # of the cues, the classifier and the detector; a model saved with another is refitted as it loads


def save_vocabulary(vocabulary: Vocabulary, path: str | os.PathLike[str]) -> None:
    """Built-in gestures are saved by name. Several taught models become one."""
    recipe, examples, taught = vocabulary.recipe, vocabulary.examples, vocabulary.taught
    for example in filter(checks.lasts_too_long, examples):
        raise ModelError(f"{example.name}: an example lasts at most {MAX_EXAMPLE_SECONDS // 60} minutes")
    header = {
        "fit": FIT,
        "handcue": __version__,
        "method": recipe.name,
        "options": asdict(recipe),
        "observer": recipe.observer_version,
        "built_in": [part.name for part in vocabulary.built_in],
        "examples": [
            # Only the clip's own name: a shared model should not tell where its maker keeps files.
            {
                "label": each.label,
                "name": Path(each.name).name,
                "person": each.person,
                "content": each.content,
                "repeat": each.repeat,
            }
            for each in examples
        ],
    }
    fit: Arrays = {}
    if taught:
        model = taught[0] if len(taught) == 1 and not vocabulary.nones else Model.fit(recipe, examples)
        classifier, fit = model.classifier, _fit_arrays(model)
        settings = float(classifier.fusion.cost), classifier.svm.pairwise, classifier.rejection.limit
        header |= dict(zip(("cost", "pairwise", "limit"), settings, strict=True))
        header["lookalikes"] = [list(each) for each in model.lookalikes]
    write_model_file(path, Contents(header, [recipe.to_arrays(each.observation) for each in examples], fit))


def load_vocabulary(path: str | os.PathLike[str]) -> Vocabulary:
    with opened_model_file(path) as contents:
        recipe = make_recipe(contents.header["method"], contents.header["options"])
        try:
            return _vocabulary(recipe, contents)
        except (KeyError, ValueError) as error:
            if contents.header["observer"] == recipe.observer_version:
                raise
            raise ModelError(
                "its examples are from a handcue that analysed clips differently: train again"
            ) from error


def _vocabulary(recipe: Recipe, contents: Contents) -> Vocabulary:
    header = contents.header
    entries = zip(contents.observations, header["examples"], strict=True)
    examples = [Example(recipe.from_arrays(arrays), **entry) for arrays, entry in entries]
    checks.check_examples(examples)
    parts = tuple(map(built_in, header["built_in"]))
    require(examples or parts, "a gesture")
    if parts and not checks.teaches(examples):
        return Vocabulary((), parts, tuple(examples))
    is_current = header["fit"] == FIT
    model = _fitted(recipe, examples, header, contents.fit) if is_current else Model.fit(recipe, examples)
    checks.check_fit(model)
    return Vocabulary((model,), parts)


def _fit_arrays(model: Model) -> Arrays:
    classifier = model.classifier
    arrays = {
        "labels": classifier.labels,
        "weights": classifier.fusion.weights,
        "coefficients": classifier.svm.coefficients,
        "biases": classifier.svm.biases,
        "rejection_weights": classifier.rejection.weights,
        "rejection_scales": classifier.rejection.scales,
    }
    if classifier.fusion.gammas is not None:
        arrays["gammas"] = classifier.fusion.gammas
    for number, (prototypes, learnt) in enumerate(zip(classifier.prototypes, model.learnt, strict=True)):
        arrays[f"prototypes/{number}"] = prototypes
        arrays |= {f"learnt/{number}/{name}": array for name, array in learnt.items()}
    arrays |= {f"nones/{number}": nones for number, nones in enumerate(classifier.nones or ())}
    if model.detector:
        arrays |= {f"detector/{name}": array for name, array in detector_to_arrays(model.detector).items()}
    return arrays


def _fitted(recipe: Recipe, examples: list[Example], header: dict[str, Any], fit: Arrays) -> Model:
    cues, gestures = recipe.cues(), gestures_of(examples)
    classifier = Classifier(
        cues,
        [fit[f"prototypes/{number}"] for number in range(len(cues))],
        fit["labels"],
        Fusion(fit["weights"], fit.get("gammas"), header["cost"]),
        Svm(fit["coefficients"], fit["biases"], len(gestures), header["pairwise"]),
        Rejection(fit["rejection_weights"], fit["rejection_scales"], header["limit"]),
        [fit[f"nones/{number}"] for number in range(len(cues))] if under("nones/", fit) else None,
    )
    learnt = [under(f"learnt/{number}/", fit) for number in range(len(cues))]
    if recipe.name != "auto":
        return Model(recipe, examples, learnt, classifier, gestures, None)
    lookalikes = [Lookalike(*each) for each in header.get("lookalikes", [])]
    checks.check_lookalikes(lookalikes, examples)
    detector = heeding_nones(detector_from_arrays(gestures, under("detector/", fit)), examples, lookalikes)
    return Model(recipe, examples, learnt, classifier, gestures, detector, lookalikes=lookalikes)
