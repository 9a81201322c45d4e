"""How long a detector is trained, and on how much of what."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Regimen:
    """Shares are of the number of varied takes. The defaults suit a few takes and a few seconds."""

    effort: float = 1.0  # multiplies the number of varied takes and of training steps
    members: int = 2  # networks for movements whose mean is taken, since each errs in its own way
    decay: float = 0.2  # of the weights; more keeps a network nearer to what few takes show
    ordinary: float = 1.2  # the share of ordinary movement
    made_up: float = 0.35  # of takes that were turned, shrunk or given other fingers
    parts: float = 0.4  # of their beginnings, and again of their other parts
    unseen_ends: float = 0.25  # how often a hand is out of view just before or after a movement
    blur: float = 2.0  # how much more the fingers of a quick hand vary
