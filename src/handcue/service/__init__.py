"""Sources, spotters and outputs joined into something that can be left running."""

from handcue.service.cameras import Service
from handcue.service.watcher import Step, Watcher

__all__ = ["Service", "Step", "Watcher"]
