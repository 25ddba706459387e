"""Estimates with 95% confidence intervals, from independent episodes."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import bdtr, ndtri, stdtrit

TAIL = 0.025


class Estimate(NamedTuple):
    """Each part is None when there are too few episodes to tell."""

    value: float | None = None
    low: float | None = None
    high: float | None = None

    def columns(self, name: str) -> dict[str, float | None]:
        return {name: self.value, f"{name}_low": self.low, f"{name}_high": self.high}


def mean(values: Sequence[float], low: float = -math.inf, high: float = math.inf) -> Estimate:
    """The mean with Student's t interval, cut to the range that the values can take."""
    if len(values) < 2:
        return Estimate(*map(float, values))
    count, centre = len(values), float(np.mean(values))
    half = float(stdtrit(count - 1, 1 - TAIL) * np.std(values, ddof=1) / math.sqrt(count))
    return Estimate(centre, max(low, centre - half), min(high, centre + half))


def rate(outcomes: Sequence[bool]) -> Estimate:
    """The share of True with Wilson's interval, which has some width even at 0 and 1."""
    if not outcomes:
        return Estimate()
    from scipy.stats import binomtest  # Half a second, which the lecture need not wait for.

    test = binomtest(sum(outcomes), len(outcomes))
    share, (low, high) = test.statistic, test.proportion_ci(1 - 2 * TAIL, "wilson")
    return Estimate(*map(float, (share, min(low, share), max(high, share))))


def median(values: Sequence[float]) -> Estimate:
    """The median, between two order statistics. That takes six values at least."""
    if not values:
        return Estimate()
    ordered, count = sorted(values), len(values)
    outside = int(np.sum(bdtr(np.arange(count), count, 0.5) <= TAIL))
    low, high = (ordered[outside - 1], ordered[-outside]) if outside else (None, None)
    return Estimate(float(np.median(ordered)), low, high)


def rate_difference(differences: Sequence[float]) -> Estimate:
    """Of two rates on the same episodes, from each episode's −1, 0 or 1.

    Agresti and Min's interval adds half an episode to each of the four ways that a pair can go,
    so that a few episodes which agree do not look certain.
    """
    if not differences:
        return Estimate()
    count, lead = len(differences) + 2, sum(differences)
    discordant = sum(map(abs, differences)) + 1
    half = float(ndtri(1 - TAIL)) * math.sqrt(discordant - lead**2 / count) / count
    centre, value = lead / count, lead / len(differences)
    return Estimate(value, max(-1, min(centre - half, value)), min(1, max(centre + half, value)))
