"""Scoring cues and spotting on observations that are made once and then kept in the cache.

python -m benchmarks.replay [--only clips untaught shrec17 shrec21 streams built-in]

The first run observes the shared sets, which takes about ten minutes of CPU. Every model here is fitted
without the people that it is tested on, in three folds, and so are the ordinary hands behind it.
"""

import argparse
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.common import clips_of, examples_of, on_every_core, percent, print_table
from benchmarks.joined import JoinedStream, observed
from fitting.built_in import FITS
from fitting.chains import fit_ordinary
from fitting.sources import LAST_TAUGHT, SPEAKERS, USERS_SIDE, Sources, fold_of
from handcue import Event
from handcue.datasets import NONE, Interval
from handcue.detection.detector import Detector
from handcue.evaluation.events import ContestScore, StreamScore, score_contest, score_events
from handcue.evaluation.streams import events_in
from handcue.hands.observation import Observation
from handcue.recognizer.builtin import BuiltIn
from handcue.recognizer.model import Effort, Example, Model
from handcue.recognizer.recipes import make_recipe
from handcue.tracking.observer import observe

AUTO = make_recipe("auto")
FOLDS = range(len(SPEAKERS))
HOME = ("fan_on", "fan_up", "fan_down", "light_on", "light_off", "set_thermo", "num2", "num3", "num4", "num5")
REPEATERS = ("s08", "s11")  # in smarthome, they often make a gesture two to four times within one clip
_TEN = ", ten gestures"
_FINGERS = ("num1", "num2", "num4", "num5")
_WIDENED = 0.3  # seconds by which shrec21's intervals are widened

Row = list[object]
Recording = tuple[Observation, list[Interval]]


def fit(examples: Sequence[Example], fold: int | None = None) -> Model:
    return Model.fit(AUTO, examples, effort=Effort(ordinary=fit_ordinary(Sources(fold))))


def in_fold(name: str, fold: int) -> list[Example]:
    return [example for example in examples_of(name) if fold_of(name, example) == fold]


def false_events(detectors: Sequence[Detector | None], sensitivity: float = 0.5) -> list[str]:
    """Their labels, on everyday. Each fold's detector watches the speakers that it has not seen."""
    talk = [(detectors[fold], each.observation) for fold in FOLDS for each in in_fold("everyday", fold)]
    return [event.label for pair in talk for event in events_in(*pair, sensitivity)]


def per_hour(count: int) -> int:
    return round(count * 3600 / sum(example.observation.end for example in examples_of("everyday")))


@cache
def models_of(name: str, labels: tuple[str, ...] = ()) -> list[Model]:
    """One for each fold, without `none`."""
    wanted = set(labels or [example.label for example in examples_of(name)]) - {NONE}
    return [
        fit([each for each in Sources(fold).examples(name) if each.label in wanted], fold) for fold in FOLDS
    ]


def clip_row(name: str) -> Row:
    title, name = name, name.removesuffix(_TEN)
    models, right, kept, agreed = models_of(name, HOME * (name != title)), [], [], []
    for fold, model in enumerate(models):
        tests = [example for example in in_fold(name, fold) if example.label in model.gestures]
        for test, answer in zip(tests, model.predict([test.observation for test in tests]), strict=True):
            right.append(answer.best == test.label)
            kept += [answer.label is not None] * right[-1]
            seen = [event.label for event in events_in(model.detector, test.observation)]
            agreed.append(answer.label in seen if answer.label else not seen)
    expected = np.mean([sum(model.detector.false_events().values()) for model in models if model.detector])
    talk = false_events([model.detector for model in models])
    return [
        title,
        *(percent(np.mean(each)) for each in (right, kept, agreed)),
        per_hour(len(talk)),
        round(expected),
        _tally(talk),
    ]


def untaught_row(name: str) -> Row:
    """A third of the gestures is left untaught in each fold."""
    if name == "fists":
        return _fists_row()
    gestures, answers = sorted({example.label for example in examples_of(name)} - {NONE}), []
    for fold in FOLDS:
        untaught = gestures[fold :: len(FOLDS)]
        model = fit(
            [each for each in Sources(fold).examples(name) if each.label not in [*untaught, NONE]], fold
        )
        answers += model.predict([each.observation for each in in_fold(name, fold) if each.label in untaught])
    return [name, len(answers), percent(np.mean([answer.label is None for answer in answers]))]


def _fists_row() -> Row:
    """smarthome's num0, which is made with a closed hand, and the photos of fists."""
    answers = [
        answer
        for fold, model in enumerate(models_of("smarthome", _FINGERS))
        for name, label in (("smarthome", "num0"), ("poses", "fist"))
        for answer in model.predict([each.observation for each in in_fold(name, fold) if each.label == label])
    ]
    title = f"Fists, by a model of {', '.join(_FINGERS)}"
    return [title, len(answers), percent(np.mean([answer.label is None for answer in answers]))]


def shrec17_row(takes: int | None) -> Row:
    """Every third person is tested. A few takes are drawn 21 times, each for a third of the tests."""
    tests, pool, right = in_fold("shrec17", 2), Sources(2).examples("shrec17"), []
    measured = [AUTO.measure(test.observation) for test in tests]
    for seed in range(21 if takes else 1):
        part = slice(seed % 3, None, 3) if takes else slice(None)
        shuffled = [pool[index] for index in np.random.default_rng(seed).permutation(len(pool))]
        answers = fit(_first(shuffled, takes)).predict([e.observation for e in tests[part]], measured[part])
        right += [answer.best == test.label for answer, test in zip(answers, tests[part], strict=True)]
    return [takes or "all", percent(np.mean(right))]


@cache
def shrec21_recordings() -> list[Recording]:
    truths: dict[Path, list[Interval]] = {}
    for each in clips_of("shrec21"):
        if each.label != NONE and int(each.clip.path.stem) > LAST_TAUGHT:
            truths.setdefault(each.clip.path, []).append(Interval(each.label, each.clip.start, each.clip.end))
    return [(observe(path), truth) for path, truth in truths.items()]


@dataclass(frozen=True)
class Shrec21Score:
    f1: float
    detected: float  # the share of gestures of which an event covers over half
    false_each: float  # events that detect none, for each gesture
    movement_delay: float  # median seconds from a movement's end to its event
    pose_delay: float  # and from a pose's start


def score_widened(seen: Sequence[Event], truth: Sequence[Interval]) -> StreamScore:
    """An event is right when it overlaps a widened interval of its label."""
    hits = [(hit, each) for each in truth if (hit := _first_near(seen, each))]
    return StreamScore(
        len(truth), len(seen) - len(hits), delays=tuple(e.fired - each.end for e, each in hits)
    )


def _first_near(seen: Sequence[Event], gesture: Interval) -> Event | None:
    near = (e for e in seen if e.start < gesture.end + _WIDENED and e.end > gesture.start - _WIDENED)
    return next((event for event in near if event.label == gesture.label), None)


def shrec21_score(model: Model) -> Shrec21Score:
    score, contest = StreamScore(), ContestScore()
    delays: dict[bool, list[float]] = {False: [], True: []}
    for observation, truth in shrec21_recordings():
        seen = events_in(model.detector, observation)
        score, contest = score + score_widened(seen, truth), contest + score_contest(seen, truth)
        for each in truth:
            if hit := _first_near(seen, each):
                is_pose = hit.fired < hit.end
                delays[is_pose].append(hit.fired - (each.start if is_pose else each.end))
    medians = (float(np.median(delays[is_pose])) for is_pose in (False, True))
    return Shrec21Score(score.f1, contest.detection_rate, contest.false_positives, *medians)


def shrec21_examples(takes: int | None) -> list[Example]:
    taught = Sources().examples("shrec21")
    return _first([each for each in taught if each.label != NONE], takes) if takes else taught


def shrec21_row(takes: int | None) -> Row:
    return [
        takes or "all",
        *(f"{value:.3f}" for value in vars(shrec21_score(fit(shrec21_examples(takes)))).values()),
    ]


def streams_of(name: str) -> dict[str, JoinedStream]:
    clips = [each for each in clips_of(name) if name != "smarthome" or each.label in HOME]
    people = sorted({each.person for each in clips})
    return {
        p: JoinedStream([each for each in clips if each.person == p], seed) for seed, p in enumerate(people)
    }


def stream_score(name: str, sensitivity: float = 0.5) -> StreamScore:
    models, score = models_of(name, HOME if name == "smarthome" else ()), StreamScore()
    folds = {example.person: fold_of(name, example) for example in examples_of(name)}
    for person, stream in streams_of(name).items():
        if name != "smarthome" or person not in REPEATERS:
            observation = observed(stream)
            score += score_events(
                events_in(models[folds[person]].detector, observation, sensitivity),
                stream.truth,
                stream.seconds,
            )
    return score


def stream_row(name: str) -> Row:
    score = stream_score(name)
    return [name, score.gestures, f"{score.f1:.2f}", score.missed, score.false_events]


@cache
def built_ins(name: str) -> list[BuiltIn]:
    return [BuiltIn(name, FITS[name](Sources(fold), fit_ordinary(Sources(fold)))) for fold in FOLDS]


def built_in_found(name: str, data: str, sensitivity: float = 0.5) -> tuple[float, float | None]:
    """The share of its gestures that fire in a set, and of the set's other clips that fire nothing."""
    models, own, others = built_ins(name), [], []
    if data == "shrec21":
        for observation, truth in shrec21_recordings():
            seen = events_in(models[0].detector, observation, sensitivity)
            for each in filter(lambda each: each.label in USERS_SIDE, truth):
                own.append(bool(_first_near(seen, Interval(USERS_SIDE[each.label], each.start, each.end))))
    else:
        for fold, model in enumerate(models):
            for each in in_fold(data, fold):
                seen = {event.label for event in events_in(model.detector, each.observation, sensitivity)}
                own += [seen == {each.label}] * (each.label in model.gestures)
                others += [not seen] * (each.label not in model.gestures)
    return float(np.mean(own)), float(np.mean(others)) if others else None


BUILT_IN_SETS = {
    "gestures": ("shrec21", "airshapes", "flicks"),
    "digits": ("airdigits-easy", "airdigits-hard"),
    "poses": ("poses",),
}
CLIPS_OF_BUILT_IN = {"gestures": "airshapes", "digits": "airdigits-easy", "poses": "poses"}


def built_in_row(name: str) -> Row:
    talk = false_events([model.detector for model in built_ins(name)])
    found = {data: built_in_found(name, data) for data in BUILT_IN_SETS[name]}
    tests = [(m, e) for fold, m in enumerate(built_ins(name)) for e in in_fold(CLIPS_OF_BUILT_IN[name], fold)]
    answers = [
        (model.predict([e.observation])[0], e.label) for model, e in tests if e.label in model.gestures
    ]
    named = np.mean([(answer.best == label, answer.label == label) for answer, label in answers], axis=0)
    shares = ", ".join(f"{data} {percent(own)}" for data, (own, _) in found.items())
    return [
        name,
        per_hour(len(talk)),
        shares,
        *map(percent, named),
        percent(found["poses"][1]) if "poses" in found else "",
        _tally(talk),
    ]


def _first(examples: Sequence[Example], takes: int | None) -> list[Example]:
    counts: Counter[object] = Counter()
    return [
        each
        for each in examples
        if not (counts.update([each.label]) or (takes and counts[each.label] > takes))
    ]


def _tally(labels: Sequence[str]) -> str:
    return ", ".join(f"{label} {count}" for label, count in Counter(labels).most_common(4))


TABLES: dict[str, tuple[list[str], Callable[..., Row], Sequence[object]]] = {
    "clips": (
        ["Taught", "Right, %", "Kept, %", "`watch` agrees, %", "False events an hour", "Expected", "Which"],
        clip_row,
        ("smarthome", f"smarthome{_TEN}", "signs", "airshapes", "airdigits-easy"),
    ),
    "untaught": (
        ["Set", "Untaught clips", "Refused, %"],
        untaught_row,
        ("smarthome", "signs", "airdigits-easy", "fists"),
    ),
    "shrec17": (["shrec17 takes", "Right, %"], shrec17_row, (None, 3)),
    "shrec21": (
        [
            "shrec21 takes",
            "F1",
            "Detected",
            "False for each gesture",
            "Movement's delay, s",
            "Pose's delay, s",
        ],
        shrec21_row,
        (None, 3, 1),
    ),
    "streams": (
        ["Joined clips", "Gestures", "F1", "Missed", "False"],
        stream_row,
        ("smarthome", "airshapes"),
    ),
    "built-in": (
        [
            "Built-in model",
            "False events an hour",
            "Found by `watch`, %",
            "`best` right, %",
            "`label` right, %",
            "Other poses refused, %",
            "Which",
        ],
        built_in_row,
        tuple(FITS),
    ),
}


def rows(table: str) -> Iterator[Row]:
    _, row, settings = TABLES[table]
    return on_every_core(row, settings)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=TABLES, default=list(TABLES))
    for table in parser.parse_args().only:
        print_table(TABLES[table][0], rows(table))


if __name__ == "__main__":
    from benchmarks import replay  # the workers find its cached functions only under this name

    replay.main()
