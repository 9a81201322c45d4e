"""The model file: a NumPy .npz archive of plain arrays and one JSON header. See docs/model-format.md."""

import json
import os
import stat
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from handcue import __version__
from handcue.arrays import Array, Arrays
from handcue.errors import HandcueError, ModelError
from handcue.files import MODEL_FILE, write_atomically
from handcue.learning.classifier import Classifier
from handcue.learning.fusion import Fusion
from handcue.learning.rejection import Rejection
from handcue.learning.svm import Svm
from handcue.recognizer import model_checks as checks
from handcue.recognizer.model import Example, Model, classes_of
from handcue.recognizer.recipes import Recipe, make_recipe
from handcue.storage.archive import array_sizes, read_array, write_array, write_joined
from handcue.video.limits import MAX_EXAMPLE_SECONDS

FORMAT = 1  # of the header and the examples; raising it takes a migration
FIT = 1  # of the cues and the classifier; a model saved with another is refitted from its examples
LARGEST_BYTES = 16 * 10**9
_MOST_INFLATED_HEADER = 10**6  # parsed, JSON can take thirty times its size


def save_model(model: Model, path: str | os.PathLike[str]) -> None:
    for example in filter(checks.lasts_too_long, model.examples):
        raise ModelError(f"{example.name}: an example lasts at most {MAX_EXAMPLE_SECONDS // 60} minutes")
    with write_atomically(path, kind=MODEL_FILE) as file:
        with zipfile.ZipFile(file, "w") as archive:
            write_array(archive, "header", np.frombuffer(json.dumps(_header(model)).encode(), np.uint8))
            for name, array in _fit_arrays(model).items():
                write_array(archive, f"fit/{name}", array)
            for name in model.examples[0].observation:
                column = [example.observation[name] for example in model.examples]
                write_joined(archive, f"values/{name}", column)
                write_array(archive, f"shapes/{name}", np.array([array.shape for array in column], np.int64))
        if file.tell() > LARGEST_BYTES:
            raise ModelError(f"{path}: the model would be over the limit of {LARGEST_BYTES // 10**9} GB")


def _header(model: Model) -> dict[str, Any]:
    return {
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
        "cost": float(model.classifier.fusion.cost),
        "pairwise": model.classifier.svm.pairwise,
        "limit": model.classifier.rejection.limit,
    }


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
    return arrays


def load_model(path: str | os.PathLike[str]) -> Model:
    try:
        mode = Path(path).stat().st_mode
        if not (stat.S_ISREG(mode) or stat.S_ISDIR(mode)):  # opening a pipe would wait for ever
            raise ModelError(f"{path}: cannot read the model: it is not an ordinary file")
        file = Path(path).open("rb")  # noqa: SIM115
    except OSError as error:
        raise ModelError(f"{path}: cannot read the model: {error.strerror}") from None
    with file, np.errstate(all="ignore"):
        try:
            return _read(file)
        except HandcueError as error:
            raise ModelError(f"{path}: {error}") from error
        except MemoryError as error:
            raise ModelError(f"{path}: there is not enough memory to open it") from error
        except Exception as error:  # damage can surface as nearly any error of zipfile, json or NumPy
            raise ModelError(f"{path}: damaged, or not a handcue model") from error


def _read(file: BinaryIO) -> Model:
    size = os.fstat(file.fileno()).st_size
    if size > LARGEST_BYTES:
        raise ModelError(f"over the limit of {LARGEST_BYTES // 10**9} GB for a model")
    with zipfile.ZipFile(file) as archive:
        sizes = array_sizes(archive, size)
        checks.require(sizes.pop("header") < size + _MOST_INFLATED_HEADER, "a modest header")
        header = json.loads(read_array(archive, "header").tobytes())
        checks.require(type(header["format"]) is int and header["format"] > 0, "a format")
        if header["format"] > FORMAT:
            raise ModelError(
                f"made by a newer handcue (format {header['format']}, this one reads {FORMAT}): upgrade"
            )
        arrays = {name: read_array(archive, name) for name in sizes}
    recipe = make_recipe(header["method"], header["options"])
    examples = _examples(header["examples"], _under("values/", arrays), _under("shapes/", arrays))
    checks.check_examples(examples)
    try:
        is_current = header["fit"] == FIT
        model = _fitted(recipe, examples, header, arrays) if is_current else Model.fit(recipe, examples)
        checks.check_fit(model)
    except (KeyError, ValueError) as error:
        if header["observer"] == recipe.observer_version:
            raise
        raise ModelError(
            "its examples are from a handcue that analysed clips differently: train again"
        ) from error
    return model


def _examples(entries: Sequence[dict[str, Any]], values: Arrays, shapes: Arrays) -> list[Example]:
    checks.check_shapes(values, shapes, len(entries))
    rows = zip(*(_pieces(values[name], shapes[name]) for name in values), strict=True)
    return [
        Example(dict(zip(values, row, strict=True)), **entry)
        for row, entry in zip(rows, entries, strict=True)
    ]


def _pieces(values: Array, shapes: Array) -> Iterator[Array]:
    start = 0
    for end, shape in zip(shapes.prod(axis=1).cumsum().tolist(), shapes.tolist(), strict=True):
        yield values[start:end].reshape(shape)
        start = end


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
