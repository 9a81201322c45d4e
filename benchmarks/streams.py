"""Spotting: silence in talk, gestures found, promptness and the cost of fitting, beside MediaPipe.

python -m benchmarks.streams [--only TABLE ...] [--plot docs/sensitivity.png]
"""

import argparse
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from benchmarks import peer, replay
from benchmarks.common import clips_of, cpu_ms, examples_of, on_every_core, percent, print_table
from benchmarks.joined import observed
from benchmarks.replay import FOLDS, HOME, REPEATERS, Row, in_fold
from benchmarks.stream_baseline import Baseline, Setting, given_landmarks, joined_landmarks
from handcue import Recognizer, load
from handcue.datasets import NONE
from handcue.detection.decoder import detect
from handcue.detection.detector import Detector
from handcue.detection.ordinary import shipped_ordinary
from handcue.evaluation.events import StreamScore, score_events
from handcue.evaluation.streams import events_in
from handcue.hands.observation import Observation
from handcue.recognizer.builtin import built_in
from handcue.threads import one_thread
from handcue.tracking.observer import Observer
from handcue.video import read_frames

SENSITIVITIES = (0.25, 0.375, 0.5, 0.625, 0.75)
CURVES = {"gestures": "airshapes", "poses": "poses", "digits": "airdigits-easy", "smarthome": "smarthome"}


def baseline_row(name: str) -> Row:
    """Its setting is the one that does best on these very recordings, which flatters it."""
    scores: dict[Setting, StreamScore] = defaultdict(StreamScore)
    if name == "shrec21":
        taught = [each for each in replay.shrec21_examples(None) if each.label != NONE]
        baseline = Baseline([given_landmarks(each.observation) for each in taught], [e.label for e in taught])
        for observation, truth in replay.shrec21_recordings():
            for setting, found in baseline.events(given_landmarks(observation)):
                scores[setting] += replay.score_widened(found, truth)
    else:
        clips = [e for e in clips_of(name) if e.label in HOME or (name != "smarthome" and e.label != NONE)]
        for person, stream in replay.streams_of(name).items():
            others = [each for each in clips if each.person != person]
            baseline = Baseline(peer.peer_landmarks([e.clip for e in others]), [e.label for e in others])
            observed(stream)
            for setting, found in baseline.events(joined_landmarks(stream)):
                if name != "smarthome" or person not in REPEATERS:
                    scores[setting] += score_events(found, stream.truth, stream.seconds)
    best = max(scores, key=lambda setting: scores[setting].f1)
    talk = peer.peer_landmarks([each.clip for each in clips_of("everyday")])
    false_events = sum(len(dict(baseline.events(each))[best]) for each in talk)
    return [name, f"{scores[best].f1:.2f}", replay.per_hour(false_events)]


def curve(name: str) -> list[tuple[int, float]]:
    """False events an hour and the share of gestures that fire, at each sensitivity."""
    models, points = replay.models_of(name) if name == "smarthome" else replay.built_ins(name), []
    for sensitivity in SENSITIVITIES:
        fired = [
            each.label
            in [event.label for event in events_in(models[fold].detector, each.observation, sensitivity)]
            for fold in FOLDS
            for each in in_fold(CURVES[name], fold)
            if each.label in models[fold].gestures
        ]
        talk = replay.false_events([model.detector for model in models], sensitivity)
        points.append((replay.per_hour(len(talk)), float(np.mean(fired))))
    return points


def print_curves(plot: str | None) -> None:
    curves = dict(zip(CURVES, on_every_core(curve, CURVES), strict=True))
    rows = ([name, *(f"{rate}, {percent(found)}" for rate, found in each)] for name, each in curves.items())
    print_table(["False events an hour, and found %, at sensitivity", *map(str, SENSITIVITIES)], rows)
    if plot:
        from matplotlib.figure import Figure

        axes = (figure := Figure((6.4, 3.8), layout="constrained")).subplots()
        for name, points in curves.items():
            rates, found = np.transpose(points) * [[1], [100]]
            (line,) = axes.plot(rates, found, ".-", label=f"{name}, on {CURVES[name]}")
            axes.plot(rates[2], found[2], "o", color=line.get_color(), markersize=9)
        axes.set(xlabel="False events an hour of talk", ylabel="Gestures that fire, %", xlim=-1)
        axes.grid(alpha=0.3)
        axes.legend(title="The large dot is the default", loc="lower right")
        figure.savefig(plot, dpi=110)


def promptness_rows() -> Iterator[Row]:
    """On every third smarthome clip."""
    models, examples = replay.models_of("smarthome"), examples_of("smarthome")[::3]
    swipes, later, same = built_in("gestures").detector, [], []
    for example, clip in zip(examples, clips_of("smarthome")[::3], strict=True):
        detector = models[replay.fold_of("smarthome", example)].detector
        alone, beside = (_poses_fired(example.observation, detector, *more) for more in ((), (swipes,)))
        later += [beside[label] - alone[label] for label in alone.keys() & beside.keys()]
        halved = Observer()
        for frame in read_frames(clip.clip):
            if frame.index % 2 == 0:
                halved.push(frame)
        labels = (
            Counter(e.label for e in events_in(detector, o))
            for o in (example.observation, halved.observation())
        )
        same.append(next(labels) == next(labels))
    yield ["The most that built-in swipes delay a taught pose, s", f"{max(later):.2f}"]
    yield ["Clips with the same events from every other frame, %", percent(np.mean(same))]


def _poses_fired(observation: Observation, *detectors: Detector) -> dict[object, float]:
    found = detect([(detector, False) for detector in detectors], observation)
    return {e.label: e.now / 20 for e in reversed(found) if e.phase == "start" and e.candidate.match.is_pose}


def fitting_rows() -> Iterator[Row]:
    """CPU seconds, from cached observations. A process's first fit also generates the ordinary hands."""
    examples = examples_of("smarthome")
    few = [each for label in HOME for each in [each for each in examples if each.label == label][::4][:5]]
    shipped_ordinary.cache_clear()
    for title, taught in (
        ("10 gestures of 5 takes", few),
        ("them again", few),
        (f"{len(examples)} clips of 17 gestures", examples),
    ):
        fresh = [
            replace(each, observation=Observation.from_arrays(each.observation.to_arrays()))
            for each in taught
        ]
        yield [f"Fitting {title}, s", f"{cpu_ms(Recognizer().fit_examples, fresh) / 1000:.1f}"]
    built_in.cache_clear()
    started = time.process_time()
    load("gestures", "poses", "digits")
    yield ["Opening the three built-in models, s", f"{time.process_time() - started:.2f}"]


def main() -> None:
    tables = [*(name for name in replay.TABLES if name != "shrec17"), "baseline", "curves", "times"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=tables, default=tables)
    parser.add_argument("--plot")
    arguments = parser.parse_args()
    for table in arguments.only:
        if table == "baseline":
            rows = map(baseline_row, ("smarthome", "airshapes", "shrec21"))
            print_table(["MediaPipe baseline", "F1", "False events an hour"], rows)
        elif table == "curves":
            print_curves(arguments.plot)
        elif table == "times":
            with one_thread():
                print_table(["", "Measured"], [*fitting_rows(), *promptness_rows()])
        else:
            print_table(replay.TABLES[table][0], replay.rows(table))


if __name__ == "__main__":
    main()
