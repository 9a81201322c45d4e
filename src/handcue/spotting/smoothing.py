"""The 1 Euro filter (Casiez, Roussel and Vogel, 2012): steady when slow, prompt when fast."""

import math

_SPEED_CUTOFF = 2.0  # Hz


class OneEuro:
    """Smooths a number, or a point given as x + iy.

    cutoff: Hz at rest. Lower trembles less.
    beta: Hz added for each unit a second of speed. Higher lags less.
    """

    def __init__(self, cutoff: float, beta: float) -> None:
        self._cutoff, self._beta = cutoff, beta
        self._time: float | None = None
        self._value = self._speed = 0j

    def __call__(self, time: float, value: complex) -> complex:
        if self._time is None:
            self._value = value
        elif (elapsed := time - self._time) > 0:
            self._speed += _share(_SPEED_CUTOFF, elapsed) * ((value - self._value) / elapsed - self._speed)
            cutoff = self._cutoff + self._beta * abs(self._speed)
            self._value += _share(cutoff, elapsed) * (value - self._value)
        self._time = time
        return self._value


def _share(cutoff: float, elapsed: float) -> float:
    return 1 / (1 + 1 / (2 * math.pi * cutoff * elapsed))
