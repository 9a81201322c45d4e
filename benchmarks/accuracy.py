"""Accuracy and tracking of the default method, beside the peer.

python -m benchmarks.accuracy [--no-peer]
"""

import argparse
from collections.abc import Iterator

import numpy as np

from benchmarks import peer
from benchmarks.common import DATA, clips_of, examples_of, on_every_core, percent, print_table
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


def our_accuracy(name: str, protocol: str) -> float:
    return evaluate(AUTO, examples_of(name), protocol).accuracy


def accuracy_rows(with_peer: bool) -> Iterator[list[str]]:
    runs = [(name, protocol) for name, protocols in PROTOCOLS.items() for protocol in protocols]
    for name in PROTOCOLS:
        examples_of(name)  # so that the workers find it in the cache
    for run, ours in zip(runs, on_every_core(our_accuracy, *zip(*runs, strict=True)), strict=True):
        yield [*run, percent(ours), percent(peer_accuracy(*run) if with_peer else None)]


def tracked_share() -> float:
    truth = np.loadtxt(DATA / "vot-hand/groundtruth.txt", delimiter=",")
    errors = np.linalg.norm(
        track_landmarks(DATA / "vot-hand/frames").centres - truth[:, :2] - truth[:, 2:] / 2, axis=1
    )
    return float(np.mean(errors <= 20))


def main(with_peer: bool = True) -> None:
    print_table(["Set", "Protocol", "handcue, %", "Peer, %"], accuracy_rows(with_peer))
    print(f"\nvot-hand: the centre is within 20 px in {percent(tracked_share())}% of frames")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-peer", action="store_true")
    main(not parser.parse_args().no_peer)
