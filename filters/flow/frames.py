"""The frames that the network measures particles in: the whole cloud's, and one for each mode.

Two narrow modes look like one long cloud, whose spread says nothing of how far a reading should
move either. In its own frame a mode looks the same after ten readings as after a thousand.
"""

from __future__ import annotations

from typing import NamedTuple

from filters.flow.models import Array

BORROWED = 4  # A mode of few particles leans on the pooled shape, as if it had this many more.


class Frame(NamedTuple):
    """The shape of some particles, and what a reading says of them."""

    mean: Array
    axes: Array  # d×d, as columns, longest last
    spread: Array  # the standard deviation along each
    level: Array  # the mean log-likelihood
    pull: Array  # its mean gradient
    surprise: Array  # its standard deviation
    share: Array = 1.0  # of all the particles

    def matrix(self, lengths: Array) -> Array:
        """The symmetric matrix that stretches each axis by its length."""
        return (self.axes * lengths) @ self.axes.T

    def whiten(self, x: Array) -> Array:
        return (x - self.mean) @ ((self.axes / self.spread) @ self.axes.T)


class Split(NamedTuple):
    """A soft cut between two modes. Where the cloud has only one, every point is half in each."""

    middle: Array
    normal: Array

    def memberships(self, x: Array) -> tuple[Array, Array]:
        second = sigmoid((x - self.middle) @ self.normal)[:, None]
        return 1 - second, second


def principal_axes(cloud: Array) -> tuple[Array, Array, Array]:
    """The mean, the axes (as columns, longest last) and the standard deviation along each."""
    mean = cloud.mean(0)
    return mean, *_axes_of((cloud - mean).T @ (cloud - mean) / len(cloud))


def whole_frame(cloud: Array, log_likelihood: Array, score: Array) -> Frame:
    surprise = log_likelihood.std() + 1e-4
    return Frame(*principal_axes(cloud), log_likelihood.mean(), score.mean(0), surprise)


def find_split(cloud: Array, whole: Frame) -> Split:
    """Cut across the longest axis, by the moments of the standardised positions t along it.

    Two points with t's mean, variance and skew are the roots of t² − skew·t − 1. That polynomial's
    mean size grows with the blur about the two points, so it says how sharp to cut.
    """
    xp = cloud.__array_namespace__()
    axis, spread = whole.axes[:, -1], whole.spread[-1]
    t = (cloud - whole.mean) @ axis / spread
    skew = (t * t * t).mean()
    apart = xp.sqrt(skew * skew + 4)
    blur = 8 * (xp.abs(t * t - skew * t - 1).mean() / apart) ** 2  # about 2 for a Gaussian
    sharpness = 4 * apart * xp.maximum(1 / (blur + 0.1) - 1 / 2, 0)
    return Split(whole.mean + skew / 2 * spread * axis, sharpness / spread * axis)


def mode_frames(cloud: Array, split: Split, log_likelihood: Array, score: Array) -> list[Frame]:
    xp = cloud.__array_namespace__()
    members = [member[:, 0] + 1e-9 for member in split.memberships(cloud)]
    means = [member @ cloud / member.sum() for member in members]
    scatters = [
        (cloud - mean).T * member @ (cloud - mean)
        for member, mean in zip(members, means, strict=True)
    ]
    pooled, frames = (scatters[0] + scatters[1]) / len(cloud), []
    for member, mean, scatter in zip(members, means, scatters, strict=True):
        count = member.sum()
        axes, spread = _axes_of((scatter + BORROWED * pooled) / (count + BORROWED))
        level, pull = member @ log_likelihood / count, member @ score / count
        surprise = xp.sqrt(member @ (log_likelihood - level) ** 2 / count) + 1e-4
        frames.append(Frame(mean, axes, spread, level, pull, surprise, (count + 1) / len(cloud)))
    return frames


def sigmoid(x: Array) -> Array:
    return (1 + x.__array_namespace__().tanh(x / 2)) / 2


def _axes_of(covariance: Array) -> tuple[Array, Array]:
    xp = covariance.__array_namespace__()
    variances, axes = xp.linalg.eigh(covariance)
    return axes, xp.sqrt(xp.maximum(variances, 1e-6))
