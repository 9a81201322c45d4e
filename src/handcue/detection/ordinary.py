"""Generating hands that talk and fidget, from a hidden Markov model of their movement.

Each of its states holds only a mean and a covariance over dozens of moments. `python -m fitting` makes it.
"""

from dataclasses import dataclass, fields
from functools import cache, cached_property

import numpy as np

from handcue.arrays import Array, Arrays, under
from handcue.detection.background import Background
from handcue.detection.stored import shipped
from handcue.detection.ticks import Ticks
from handcue.hands.geometry import cross, length, unit
from handcue.hands.paths import interpolate
from handcue.hands.posing import normalised

STRIDE = 2  # ticks a step
SHAPE = 12  # principal components of a hand in its own axes
# A moment is a posture (a shape, and the hand's axes across and up), its velocity, and how fast it reshapes.
ACROSS, UP, VELOCITY = (slice(SHAPE + first, SHAPE + first + 3) for first in (0, 3, 6))
POSTURE, RESHAPING = slice(0, UP.stop), VELOCITY.stop
SLOW = 0.03  # a step; speeds are kept as asinh(speed / SLOW), so that rest and haste are both well described
_SETTLED = 0.08
_STEPS = 90
_VARIETY = 1.3  # postures vary more than those of the few people measured, and lag behind those drawn
_PERSISTENCE = 0.7  # of a moment's departure from its state's mean, from one step to the next


@dataclass(frozen=True, eq=False)
class Chain:
    hand: Array  # (63,) the mean hand
    components: Array  # (SHAPE, 63)
    shares: Array  # (K,) of the time in each state
    transitions: Array  # (K, K)
    means: Array  # (K, D) of the moments
    roots: Array  # (K, D, D) of their covariances

    def generate(self, count: int, random: np.random.Generator) -> list[Ticks]:
        """`count` hands of nine seconds each. Every other one is a left hand."""
        onward, roots = np.cumsum(self.transitions, axis=1, dtype=float), self.roots.astype(np.float32)
        states = random.choice(len(self.shares), count, p=self.shares / self.shares.sum(dtype=float))
        noise = random.standard_normal((count, self.means.shape[1]), np.float32)
        moments: list[Array] = []
        was_quick = np.zeros(count, bool)
        for _ in range(_STEPS):
            departure = (roots[states] @ noise[..., None])[..., 0]
            departure[:, POSTURE] *= _VARIETY
            moment = self.means[states] + departure
            moment[:, VELOCITY.start :] = SLOW * np.sinh(moment[:, VELOCITY.start :])
            if moments:  # the posture moves toward the one drawn, as fast as the moment says
                way = moment[:, POSTURE] - moments[-1][:, POSTURE]
                reach = np.minimum(np.abs(moment[:, RESHAPING]) / (length(way) + 1e-6), 1)
                reach[was_quick & (moment[:, RESHAPING] < _SETTLED)] = (
                    1  # it comes to rest in a resting posture
                )
                moment[:, POSTURE] -= way * (1 - reach[:, None])
            was_quick = moment[:, RESHAPING] >= _SETTLED
            moments.append(moment)
            states = (onward[states] < random.random((count, 1)) * onward[states, -1:]).sum(axis=1)
            fresh = random.standard_normal(noise.shape, np.float32)
            noise = _PERSISTENCE * noise + (1 - _PERSISTENCE**2) ** 0.5 * fresh
        return self._hands(np.array(moments))

    def _hands(self, states: Array) -> list[Ticks]:
        """(steps, hands, columns) to ticks."""
        steps = np.arange(len(states))
        states = interpolate(np.arange(0, steps[-1], 1 / STRIDE), steps, states).swapaxes(0, 1)
        up = unit(states[..., UP])
        across = cross(up, unit(cross(states[..., ACROSS], up)))
        own = (self.hand + states[..., :SHAPE] @ self.components).reshape(*states.shape[:2], 21, 3)
        points = normalised(own @ np.stack([across, up, cross(across, up)], axis=-2))
        nowhere = np.zeros((states.shape[1], 3), np.float32)
        hands = [
            Ticks(0, *each, nowhere) for each in zip(points, states[..., VELOCITY] / STRIDE, strict=True)
        ]
        return [hand.mirrored() if number % 2 else hand for number, hand in enumerate(hands)]


@dataclass(frozen=True, eq=False)
class Ordinary:
    """What a model is trained against, and other hands by which its thresholds are set."""

    talking: Chain
    fidgeting: Chain

    @cached_property
    def seen(self) -> Background:
        random = np.random.default_rng(0)
        return Background(self.talking.generate(160, random) + self.fidgeting.generate(100, random))

    @cached_property
    def unseen(self) -> Background:
        random = np.random.default_rng(1)
        return Background(self.talking.generate(160, random) + self.fidgeting.generate(60, random))

    def to_arrays(self) -> Arrays:
        return {
            f"{kind.name}/{name}": array
            for kind in fields(self)
            for name, array in vars(getattr(self, kind.name)).items()
        }


@cache
def shipped_ordinary() -> Ordinary:
    arrays = shipped("ordinary")
    return Ordinary(*(Chain(**under(f"{kind.name}/", arrays)) for kind in fields(Ordinary)))
