"""Detectors as plain arrays, for the model file and for those that ship with handcue."""

from collections.abc import Sequence
from importlib.resources import files

import numpy as np

from handcue.arrays import Arrays, under
from handcue.datasets.labels import Label
from handcue.detection.detector import Detector
from handcue.detection.network import Network
from handcue.detection.scorer import Scorer
from handcue.detection.thresholds import Tails
from handcue.detection.verifier import CUES, Verifier

_OF_OUTPUTS = ("gestures", "hands", "thresholds", "ticks")
_OF_VERIFIER = ("gestures", "weights", "gammas", "coefficients")


def shipped(name: str) -> Arrays:
    with (files("handcue.detection") / "fitted" / f"{name}.npz").open("rb") as file, np.load(file) as arrays:
        return dict(arrays)


def detector_to_arrays(detector: Detector) -> Arrays:
    arrays = {"elusive": detector.elusive}
    for kind, scorer in (("poses", detector.poses), ("movements", detector.movements)):
        if scorer:
            own = {name: getattr(scorer, name) for name in _OF_OUTPUTS} | vars(scorer.tails)
            for number, network in enumerate(scorer.networks):
                own |= {f"{number}/{name}": layer for name, layer in vars(network).items()}
            arrays |= {f"{kind}/{name}": array for name, array in own.items()}
    if verifier := detector.verifier:
        arrays |= {f"verifier/{name}": getattr(verifier, name) for name in _OF_VERIFIER}
        arrays |= {f"verifier/takes/{number}": takes for number, takes in enumerate(verifier.takes)}
    return arrays


def detector_from_arrays(labels: Sequence[Label], arrays: Arrays) -> Detector:
    verifier = None
    if own := under("verifier/", arrays):
        verifier = Verifier(
            [own[f"takes/{n}"] for n in range(len(CUES))], *(own[name] for name in _OF_VERIFIER)
        )
    poses, movements = (
        _scorer(own) if (own := under(kind, arrays)) else None for kind in ("poses/", "movements/")
    )
    return Detector(labels, poses, movements, verifier, arrays["elusive"])


def _scorer(arrays: Arrays) -> Scorer:
    networks = tuple(Network(**layers) for number in range(2) if (layers := under(f"{number}/", arrays)))
    gestures, hands, thresholds, ticks = (arrays[name] for name in _OF_OUTPUTS)
    return Scorer(networks, gestures, hands, thresholds, Tails(arrays["once"], arrays["scale"]), ticks)
