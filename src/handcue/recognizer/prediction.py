"""What a model says of one clip."""

from dataclasses import dataclass
from typing import Any

from handcue.datasets.labels import Label

ACCEPT = 0.5  # the least familiarity at which a clip gets its label


@dataclass(frozen=True)
class Prediction:
    """The verdict on one clip."""

    label: Label | None  # None when rejected
    best: Label  # the top gesture even then
    confidence: float  # 0 to 1: `familiarity` times the best gesture's share
    familiarity: float  # 0 to 1: how surely that gesture was meant; below one half it is rejected
    shares: dict[Label, float]  # how the gestures divide the vote
    gestures_seen: int = 0  # how many `watch` would report in the clip, with the method auto

    @classmethod
    def of(cls, shares: dict[Label, float], familiarity: float, gestures_seen: int = 0) -> Prediction:
        best = max(shares, key=shares.__getitem__)
        label = best if familiarity >= ACCEPT else None
        return cls(label, best, familiarity * shares[best], familiarity, shares, gestures_seen)

    def to_json(self) -> dict[str, Any]:
        """`label`, `best` and `confidence`, as `predict --json` prints them."""
        return {"label": self.label, "best": self.best, "confidence": round(self.confidence, 4)}
