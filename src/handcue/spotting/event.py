"""One gesture found in a stream."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

Phase = Literal["start", "hold", "end"]


@dataclass(frozen=True)
class Event:
    """Times are seconds of stream time. A gesture taught with no visible hand has no hand, side or place."""

    label: str
    start: float
    end: float
    fired: float  # when the decision was made
    confidence: float  # 0.5 at the gesture's threshold, and up to 1
    hand: int | None = None  # the same for as long as one hand stays in view
    side: str | None = None  # `left` or `right`, unless the source is a mirror image
    x: float | None = None  # of the palm, in fractions of the picture
    y: float | None = None
    phase: Phase | None = None  # only where phases were asked for

    def __str__(self) -> str:
        phase = f"  {self.phase}" if self.phase else ""
        return f"{self.start:8.2f} to {self.end:.2f} s  {self.label} ({self.confidence:.2f}){phase}"

    def to_json(self) -> dict[str, Any]:
        pairs = ((key, value) for key, value in asdict(self).items() if key != "phase" or value)
        return {key: round(value, 3) if isinstance(value, float) else value for key, value in pairs}
