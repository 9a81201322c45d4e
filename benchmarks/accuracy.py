"""Accuracy, rejection and tracking of the default method, beside the peer.

python -m benchmarks.accuracy [--no-peer]
"""

import argparse
from collections.abc import Iterator

import numpy as np

import handcue
from benchmarks import peer
from benchmarks.common import DATA, clips_of, examples_of, percent, print_table
from handcue.datasets import NONE
from handcue.evaluation.protocols import splits
from handcue.evaluation.run import evaluate
from handcue.recognizer.recipes import make_recipe
from handcue.tracking.landmarks import track_landmarks

PROTOCOLS = {
    "smarthome": ("people", "few-shot", "own"),
    "airshapes": ("people", "few-shot"),
    "signs": ("people", "few-shot", "own"),
    "airdigits-easy": ("people",),
    "airdigits-hard": ("people",),
    "cambridge90": ("people",),
}
AUTO = make_recipe("auto")


def peer_accuracy(name: str, protocol: str) -> float | None:
    clips = [each for each in clips_of(name) if each.label != NONE]
    if clips[0].clip.is_dir():  # the peer's script reads video files only
        return None
    labels = [each.label for each in clips]
    planned = splits(protocol, labels, [each.person for each in clips])
    return peer.accuracy([each.clip for each in clips], np.array(labels), planned)


def accuracy_rows(with_peer: bool) -> Iterator[list[str]]:
    for name, protocols in PROTOCOLS.items():
        for protocol in protocols:
            ours = evaluate(AUTO, examples_of(name), protocol)
            theirs = peer_accuracy(name, protocol) if with_peer else None
            yield [name, protocol, percent(ours.accuracy), percent(theirs), percent(ours.kept)]


def rejection_rows() -> Iterator[list[str]]:
    """On unseen people and without `none` examples. Each third of the gestures is left untaught in turn."""
    for name in PROTOCOLS:
        examples = examples_of(name)
        whole = evaluate(AUTO, examples, "people", untaught=[NONE])
        shown = [example for example in examples if example.label != NONE]
        thirds = [evaluate(AUTO, shown, "people", untaught=whole.gestures[i::3]) for i in range(3)]
        untaught = np.mean([trial.prediction.label is None for run in thirds for trial in run.none_trials])
        yield [name, percent(whole.kept), percent(whole.none_rejected), percent(untaught)]


def built_in_rows() -> Iterator[list[str]]:
    for model_name, name in (
        ("gestures", "airshapes"),
        ("digits", "airdigits-easy"),
        ("digits", "airdigits-hard"),
    ):
        model = handcue.load(model_name).model
        examples = [example for example in examples_of(name) if example.label in model.gestures]
        pairs = list(zip(model.predict([example.observation for example in examples]), examples, strict=True))
        best = np.mean([prediction.best == example.label for prediction, example in pairs])
        accepted = np.mean([prediction.label == example.label for prediction, example in pairs])
        yield [model_name, name, str(len(examples)), percent(best), percent(accepted)]


def tracked_share() -> float:
    truth = np.loadtxt(DATA / "vot-hand/groundtruth.txt", delimiter=",")
    errors = np.linalg.norm(
        track_landmarks(DATA / "vot-hand/frames").centres - truth[:, :2] - truth[:, 2:] / 2, axis=1
    )
    return float(np.mean(errors <= 20))


def main(with_peer: bool = True) -> None:
    print_table(
        ["Set", "Protocol", "handcue, %", "Peer, %", "Right answers kept, %"], accuracy_rows(with_peer)
    )
    print_table(
        ["Set", "Right answers kept, %", "`none` rejected, %", "Untaught rejected, %"], rejection_rows()
    )
    print_table(["Built-in model", "Set", "Clips", "`best` right, %", "`label` right, %"], built_in_rows())
    print(f"\nvot-hand: the centre is within 20 px in {percent(tracked_share())}% of frames")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-peer", action="store_true")
    main(not parser.parse_args().no_peer)
