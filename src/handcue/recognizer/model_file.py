"""The model file: a NumPy .npz archive of plain arrays and one JSON header. See docs/model-format.md."""

import json
import math
import os
import zipfile
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from handcue import __version__
from handcue.arrays import Arrays
from handcue.errors import HandcueError, ModelError
from handcue.files import write_atomically
from handcue.learning.classifier import Classifier
from handcue.learning.fusion import Fusion
from handcue.learning.rejection import Rejection
from handcue.learning.svm import Svm
from handcue.recognizer.model import Example, Model, classes_of
from handcue.recognizer.recipes import Recipe, make_recipe
from handcue.video.folders import VIDEO_SUFFIXES

FORMAT = 1  # of the header and the examples; raising it takes a migration
FIT = 1  # of the cues and the classifier; a model saved with another is refitted from its examples
LARGEST_BYTES = 16 * 10**9


def save_model(model: Model, path: str | os.PathLike[str]) -> None:
    classifier = model.classifier
    header = {
        "format": FORMAT,
        "fit": FIT,
        "handcue": __version__,
        "method": model.recipe.name,
        "options": asdict(model.recipe),
        "observer": model.recipe.observer_version,
        "examples": [
            # Only the clip's own name: a shared model should not tell where its maker keeps files.
            {
                "label": each.label,
                "name": Path(each.name).name,
                "person": each.person,
                "content": each.content,
            }
            for each in model.examples
        ],
        "cost": float(classifier.fusion.cost),
        "pairwise": classifier.svm.pairwise,
        "limit": classifier.rejection.limit,
    }
    arrays = {
        "header": np.frombuffer(json.dumps(header).encode(), np.uint8),
        "fit/labels": classifier.labels,
        "fit/weights": classifier.fusion.weights,
        "fit/coefficients": classifier.svm.coefficients,
        "fit/biases": classifier.svm.biases,
        "fit/rejection_weights": classifier.rejection.weights,
        "fit/rejection_scales": classifier.rejection.scales,
    }
    if classifier.fusion.gammas is not None:
        arrays["fit/gammas"] = classifier.fusion.gammas
    for number, (prototypes, learnt) in enumerate(zip(classifier.prototypes, model.learnt, strict=True)):
        arrays[f"fit/prototypes/{number}"] = prototypes
        arrays |= {f"fit/learnt/{number}/{name}": array for name, array in learnt.items()}
    for name in model.examples[0].observation:
        column = [example.observation[name] for example in model.examples]
        arrays[f"values/{name}"] = np.concatenate([array.ravel() for array in column])
        arrays[f"shapes/{name}"] = np.array([array.shape for array in column], np.int64)
    if sum(array.nbytes for array in arrays.values()) > LARGEST_BYTES:
        raise ModelError(f"{path}: the model would be over the limit of {LARGEST_BYTES // 10**9} GB")
    with write_atomically(path) as file:
        np.savez(file, allow_pickle=False, **arrays)


def check_replaceable(path: Path) -> None:
    """A slip of the shell must not turn a user's clip or table into a model."""
    if path.suffix.lower() in {*VIDEO_SUFFIXES, ".csv"} and path.exists():
        raise ModelError(f"{path}: this is not a model file, so it is not overwritten")


def load_model(path: str | os.PathLike[str]) -> Model:
    try:
        file = Path(path).open("rb")  # noqa: SIM115
    except OSError as error:
        raise ModelError(f"{path}: cannot read the model: {error.strerror}") from error
    with file:
        try:
            return _read(file)
        except HandcueError as error:
            raise ModelError(f"{path}: {error}") from error
        except Exception as error:  # damage can surface as nearly any error of zipfile, json or NumPy
            raise ModelError(f"{path}: damaged, or not a handcue model") from error


def _read(file: BinaryIO) -> Model:
    size = os.fstat(file.fileno()).st_size
    if size > LARGEST_BYTES:
        raise ModelError(f"over the limit of {LARGEST_BYTES // 10**9} GB for a model")
    with np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
        if sum(member.file_size for member in archive.zip.infolist()) > size:
            raise zipfile.BadZipFile("members are stored whole, so they cannot be larger than the file")
        header = json.loads(archive["header"].tobytes())
        if header["format"] > FORMAT:
            raise ModelError(
                f"made by a newer handcue (format {header['format']}, this one reads {FORMAT}): upgrade"
            )
        arrays = dict(archive)
    recipe = make_recipe(header["method"], header["options"])
    examples = _examples(header["examples"], arrays)
    model = _fitted(recipe, examples, header, arrays) if header["fit"] == FIT else Model.fit(recipe, examples)
    # Arrays that do not belong together fail here, not later in the user's program.
    (trial,) = model.predict([examples[0].observation])
    if not math.isfinite(trial.confidence):
        raise ValueError("the fitted arrays are not finite")
    return model


def _examples(entries: Sequence[dict[str, Any]], arrays: Arrays) -> list[Example]:
    observations: list[Arrays] = [{} for _ in entries]
    for name, values in _under("values/", arrays).items():
        shapes = arrays[f"shapes/{name}"]
        pieces = np.split(values, np.cumsum(shapes.prod(axis=1))[:-1])
        for observation, piece, shape in zip(observations, pieces, shapes, strict=True):
            observation[name] = piece.reshape(shape)
    return [Example(observation, **entry) for observation, entry in zip(observations, entries, strict=True)]


def _fitted(recipe: Recipe, examples: list[Example], header: dict[str, Any], arrays: Arrays) -> Model:
    fit, cues, classes = _under("fit/", arrays), recipe.cues(), classes_of(examples)
    classifier = Classifier(
        cues,
        [fit[f"prototypes/{number}"] for number in range(len(cues))],
        fit["labels"],
        Fusion(fit["weights"], fit.get("gammas"), header["cost"]),
        Svm(fit["coefficients"], fit["biases"], len(classes), header["pairwise"]),
        Rejection(fit["rejection_weights"], fit["rejection_scales"], header["limit"]),
    )
    learnt = [_under(f"learnt/{number}/", fit) for number in range(len(cues))]
    return Model(recipe, examples, learnt, classifier, classes)


def _under(prefix: str, arrays: Arrays) -> Arrays:
    return {name.removeprefix(prefix): array for name, array in arrays.items() if name.startswith(prefix)}
