"""One gesture found in a stream."""

from dataclasses import asdict, dataclass
from typing import Any


@dataclass(frozen=True)
class Event:
    """Times are seconds of stream time."""

    label: str
    start: float
    end: float
    fired: float  # when the decision was made
    confidence: float

    def __str__(self) -> str:
        return f"{self.start:8.2f} to {self.end:.2f} s  {self.label} ({self.confidence:.2f})"

    def to_json(self) -> dict[str, Any]:
        return {
            key: round(value, 3) if isinstance(value, float) else value for key, value in asdict(self).items()
        }
