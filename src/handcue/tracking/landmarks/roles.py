"""Which of the tracked hands makes the gesture, which helps it, and which are a bystander's."""

from typing import NamedTuple

import numpy as np

from handcue.arrays import Array

LEAD, PARTNER, BYSTANDER = 0, 1, 2
_SAME_PERSON = 0.62  # the least ratio of sizes between two hands at one distance
_SAME_HAND = 0.45  # and between a hand and itself a moment later
_NEAR_IN_TIME = 1.0  # seconds


class _Life(NamedTuple):
    prominence: float
    size: float
    start: float
    end: float
    rows: Array


def assign_roles(times: Array, identities: Array, points: Array, sizes: Array) -> Array:
    """A role for each row of a hand log. No two rows of one time are both LEAD or both PARTNER.

    The gesturing hand is the one that is near, long in view and busy. A hand that was lost and found again
    has a new identity, so each role can pass through several.
    """
    lives = []
    for identity in np.unique(identities):
        rows = np.flatnonzero(identities == identity)
        size = float(sizes[rows].mean(dtype=np.float32))
        activity = np.sqrt(points[rows].astype(np.float32).var(axis=0).sum(axis=-1)).mean() / size
        prominence = len(rows) * size**2 * (0.1 + min(activity, 1.5))
        lives.append(_Life(prominence, size, times[rows[0]], times[rows[-1]], rows))

    roles = np.full(len(times), BYSTANDER)
    holders: dict[int, list[_Life]] = {LEAD: [], PARTNER: []}
    for life in sorted(lives, key=lambda life: -life.prominence):
        nearby = [lead for lead in holders[LEAD] if _overlap(life, lead) > -_NEAR_IN_TIME]
        beside = [lead for lead in nearby if _overlap(life, lead) > (life.end - life.start) / 2]
        smaller = any(life.size < _SAME_PERSON * lead.size for lead in beside)
        if smaller or any(life.size < _SAME_HAND * lead.size for lead in nearby):
            continue
        role = PARTNER if beside else LEAD
        free = np.ones(len(life.rows), bool)
        for holder in (holder for holder in holders[role] if _overlap(life, holder) >= 0):
            free &= (times[life.rows] < holder.start) | (times[life.rows] > holder.end)
        roles[life.rows[free]] = role
        holders[role].append(life)
    return roles


def _overlap(first: _Life, second: _Life) -> float:
    """Seconds for which both are in view; negative for a gap between them."""
    return min(first.end, second.end) - max(first.start, second.start)
