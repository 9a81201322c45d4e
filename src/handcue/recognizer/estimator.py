"""The Python interface: teach, recognise, save and load."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from importlib import import_module
from pathlib import Path
from typing import Any, Self

import numpy as np

from handcue.arrays import Array
from handcue.datasets import LabelledClip, read_dataset
from handcue.datasets.labelled import check_one_label_each
from handcue.datasets.labels import Label, as_label, spelt_alike
from handcue.errors import ClipError, HandcueError, NotFittedError
from handcue.hands.recording import Landmarks
from handcue.recognizer.batch import Observed, observe_clips
from handcue.recognizer.builtin import BUILT_IN, built_in
from handcue.recognizer.features import Features
from handcue.recognizer.model import Example, Model, check_gestures
from handcue.recognizer.model_checks import teaches
from handcue.recognizer.prediction import Prediction
from handcue.recognizer.recipes import Recipe, make_recipe
from handcue.recognizer.repeats import split_repeats
from handcue.recognizer.review import Review, review
from handcue.recognizer.saving import load_vocabulary, save_vocabulary
from handcue.recognizer.vocabulary import Vocabulary
from handcue.video import DEFAULT_FPS, Clip, Excerpt, Mirrored, Rotated, clip_name
from handcue.video.clip import without_span

_PARAMETERS = ("method", "options", "fps", "reject", "cache", "n_jobs", "cluster")


class Recognizer:
    """Learns gestures from a few clips each. It follows scikit-learn's estimator conventions.

    A clip is a video file, a photo, a folder of frames, RGB frames as (time, height, width, 3), or a
    landmark recording: an .npz file or `Landmarks`.

    method: `auto`, `keyframe-fusion` or `superpixel-trajectory`; `options` are that method's own.
    fps: the rate of frame folders and arrays, which carry no times.
    reject: whether `predict` answers None for a clip unlike anything taught.
    cache: whether training keeps its observations on disk, so that a clip is only ever analysed once.
    n_jobs: processes for a batch of clips; -1 uses every core. `cluster` is a Dask scheduler to use instead.
    """

    def __init__(
        self,
        method: str = "auto",
        *,
        options: Mapping[str, Any] | None = None,
        fps: float = DEFAULT_FPS,
        reject: bool = True,
        cache: bool = True,
        n_jobs: int = -1,
        cluster: str | None = None,
    ) -> None:
        self.method = method
        self.options = options
        self.fps = fps
        self.reject = reject
        self.cache = cache
        self.n_jobs = n_jobs
        self.cluster = cluster

    def fit(self, X: Any, y: Iterable[Any] | None = None) -> Self:
        """Learn clips `X` with labels `y`, or a data folder or CSV `X` alone. None is no gesture."""
        return self.fit_examples(self._examples(X, y))

    def partial_fit(self, X: Any, y: Iterable[Any] | None = None) -> Self:
        """Add clips to those already taught, which need not be at hand."""
        return self.add_examples(list(_or_raise(self.observe(_labelled(X, y)))))

    def observe(self, clips: Sequence[LabelledClip]) -> Iterator[Example | ClipError]:
        """The slow half of `fit`: each clip's example, or what is wrong with it, in order."""
        check_one_label_each(clips)
        results = self._observe(
            [each.clip for each in clips], make_recipe(self.method, self.options), training=True
        )
        for each, result in zip(clips, results, strict=True):
            if isinstance(result, ClipError):
                yield result
            else:
                names = clip_name(each.clip), each.person, result.content
                # Whoever gave a start and an end has said where the gesture is.
                is_whole = without_span(each.clip)[1] is None
                yield Example(result.observation, each.label, *names, may_repeat=is_whole)

    def observe_recordings(self, clips: Sequence[Clip]) -> Iterator[Any]:
        """Each one's observation or ClipError. They are cached, but not held to an example's length."""
        recipe, cache = make_recipe(self.method, self.options), self.cache
        results = observe_clips(
            clips, recipe, self.fps, cache=cache, identify=False, jobs=self.n_jobs, cluster=self.cluster
        )
        return (each if isinstance(each, ClipError) else each.observation for each in results)

    def fit_examples(self, examples: Sequence[Example]) -> Self:
        """The quick half of `fit`. A clip that shows its gesture several times gives an example of each."""
        takes = split_repeats(spelt_alike(examples))
        self.model_ = Vocabulary((Model.fit(make_recipe(self.method, self.options), takes),))
        return self

    def add_examples(self, examples: Sequence[Example]) -> Self:
        """Refit with more examples. A clip that was taught before takes its new label."""
        again = {example.content for example in examples} - {""}
        before = self.model_ if self.__sklearn_is_fitted__() else Vocabulary()
        if before.parts and before.recipe != make_recipe(self.method, self.options):
            raise HandcueError("examples can only be added with the method and options they were taught with")
        known = before.examples
        examples = spelt_alike([*known, *examples])[len(known) :]
        examples = [*(example for example in known if example.content not in again), *examples]
        if before.built_in and not teaches(examples):
            self.model_ = Vocabulary((), before.built_in, tuple(examples))
        else:
            self.model_ = Vocabulary(self.fit_examples(examples).model.taught, before.built_in)
        return self

    def recognize(self, clip: Clip) -> Prediction:
        """The whole verdict on one clip."""
        (prediction,) = _or_raise(self.recognize_each([clip]))
        return prediction

    def recognize_each(self, clips: Sequence[Clip]) -> Iterator[Prediction | ClipError]:
        """Each clip's verdict, or what is wrong with it, in order."""
        model = self.model
        for result in self._observe(clips, model.recipe, training=False):
            yield result if isinstance(result, ClipError) else model.predict([result.observation])[0]

    def predict(self, X: Any) -> Array:
        """A label for each clip; None where it is rejected."""
        predictions = list(_or_raise(self.recognize_each(_clips(X))))
        if self.reject:
            return np.array([prediction.label for prediction in predictions], dtype=object)
        return np.array([prediction.best for prediction in predictions])

    def predict_proba(self, X: Any) -> Array:
        """(clips, gestures) shares of the vote, in the order of `classes_`."""
        return np.array([list(each.shares.values()) for each in _or_raise(self.recognize_each(_clips(X)))])

    def transform(self, X: Any) -> Any:
        """(clips, features) of the cues by which clips are named. `get_feature_names_out` names the columns.

        Where a clip lacks a cue, as when no hand is found, it gets the mean of the taught takes.
        """
        results = _or_raise(self._observe(_clips(X), self._features().model.recipe, training=False))
        return self._as_output(self._features().of([each.observation for each in results]))

    def fit_transform(self, X: Any, y: Iterable[Any] | None = None) -> Any:
        """As `fit` and then `transform`, but each clip is analysed once."""
        examples = self._examples(X, y)
        return self._as_output(self.fit_examples(examples)._features().of([e.observation for e in examples]))

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """A cue's name with a number for each of its values, and then with `seen`: 1 if the clip shows it."""
        return np.array(self._features().names, dtype=object)

    def set_output(self, *, transform: str | None = None) -> Self:
        """With "pandas", `transform` gives a data frame. With "default", an array."""
        if transform not in (None, "default", "pandas"):
            raise HandcueError(f"transform gives default or pandas output, not {transform!r}")
        if transform:
            self._sklearn_output_config = {"transform": transform}  # the name that `clone` copies
        return self

    def score(self, X: Any, y: Iterable[Any] | None = None) -> float:
        """The share of clips that `predict` gets right. A rejected `none` clip is right."""
        clips = _labelled(X, y)
        answers = self.predict([each.clip for each in clips])
        pairs = zip(answers, clips, strict=True)
        return float(np.mean([str(as_label(answer)) == str(each.label) for answer, each in pairs]))

    def review(self) -> Review:
        """Cross-validate on the taught examples: an estimate, confused gestures and doubtful clips."""
        return review(self.model)

    def false_events(self, sensitivity: float = 0.5) -> dict[Label, float]:
        """How often an hour each gesture is expected to fire while someone talks with their hands."""
        return self.model.false_events(sensitivity)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model file. An older one is replaced only once the new one is whole."""
        save_vocabulary(self.model, path)

    @classmethod
    def from_model(cls, model: Vocabulary) -> Self:
        recognizer = cls(model.recipe.name, options=asdict(model.recipe) or None)
        recognizer.model_ = model
        return recognizer

    @property
    def model(self) -> Vocabulary:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError("this Recognizer is not fitted: call fit, or use handcue.load")
        return self.model_

    @property
    def classes_(self) -> Array:
        """(gestures,) the labels that it knows, without `none`."""
        return np.array(self.model.gestures)

    def _examples(self, X: Any, y: Iterable[Any] | None) -> list[Example]:
        clips = _labelled(X, y)
        check_gestures({each.label for each in clips})
        return list(_or_raise(self.observe(clips)))

    def _features(self) -> Features:
        if not self.model.taught:
            raise HandcueError("built-in gestures have no cues to give: call fit with your own clips first")
        return Features(self.model.taught[0])

    def _as_output(self, features: Array) -> Any:
        if getattr(self, "_sklearn_output_config", {}).get("transform") != "pandas":
            return features
        return import_module("pandas").DataFrame(features, columns=self.get_feature_names_out())

    def _observe(
        self, clips: Sequence[Clip], recipe: Recipe, training: bool
    ) -> Iterator[Observed | ClipError]:
        cache = self.cache and training
        return observe_clips(
            clips, recipe, self.fps, cache=cache, identify=training, jobs=self.n_jobs, cluster=self.cluster
        )

    # scikit-learn's protocol, without its base class: importing that would add a second to every start.

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _PARAMETERS}

    def set_params(self, **parameters: Any) -> Self:
        for name, value in parameters.items():
            if name not in _PARAMETERS:
                raise ValueError(f"Recognizer has no parameter {name!r}")
            setattr(self, name, value)
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_")

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, Tags, TargetTags, TransformerTags

        return Tags("classifier", TargetTags(required=True), TransformerTags([]), ClassifierTags())

    def __repr__(self) -> str:
        return f"Recognizer(method={self.method!r})"


def load(path: str | os.PathLike[str] | None = None, *more: str | os.PathLike[str]) -> Recognizer:
    """Open a model file, which runs no code from it, or the built-in "gestures", "digits" or "poses".

    The default is "gestures". With `more`, the recogniser knows the gestures of them all.
    """
    opened = [Vocabulary((), (built_in("gestures"),))] if path is None else [_open(path)]
    opened += map(_open, dict.fromkeys(name for name in more if name != path))
    built_ins = {part.name: part for each in opened for part in each.built_in}
    taught, nones = sum((each.taught for each in opened), ()), sum((each.nones for each in opened), ())
    return Recognizer.from_model(Vocabulary(taught, tuple(built_ins.values()), nones))


def _open(name: str | os.PathLike[str]) -> Vocabulary:
    if isinstance(name, str) and name in BUILT_IN and not Path(name).is_file():
        return Vocabulary((), (built_in(name),))
    return load_vocabulary(name)


def _clips(given: Any) -> list[Clip]:
    """A lone path, recording or array of RGB frames is a batch of one."""
    lone_array = isinstance(given, np.ndarray) and given.ndim == 4 and given.shape[-1] == 3
    lone = isinstance(given, str | os.PathLike | Excerpt | Mirrored | Rotated | Landmarks | Mapping)
    return [given] if lone_array or lone else list(given)


def _labelled(given: Any, labels: Iterable[Any] | None) -> list[LabelledClip]:
    if labels is None:
        if not isinstance(given, str | os.PathLike):
            raise HandcueError("give clips with their labels, or the path of a data folder")
        return read_dataset(given)
    clips, names = _clips(given), [as_label(label) for label in labels]
    if len(clips) != len(names):
        raise HandcueError(f"{len(clips)} clips but {len(names)} labels")
    return [LabelledClip(clip, name, "") for clip, name in zip(clips, names, strict=True)]  # type: ignore[arg-type]


def _or_raise[Result](results: Iterable[Result | ClipError]) -> Iterator[Result]:
    for result in results:
        if isinstance(result, ClipError):
            raise result
        yield result
