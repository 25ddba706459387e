"""Particle flow, adapted to a finite model whose states have positions.

predict   spread each particle over its successors, which gives the prediction `pred`
update    jitter points drawn from `pred`, let the learned flow carry them towards the posterior,
          keep n of them, and weigh each by pred · P(x | s) / q, where q is where the points went

A smooth flow can tunnel through a wall and barely feels an empty net. So a point that lands where
`pred` has nothing goes back, and a share of the points stays unmoved. The weights then make the
estimate unbiased whatever the network does.
"""

from dataclasses import replace
from math import log

import numpy as np

from filters.arrays import TINY, Floats, Ints, States
from filters.flow.field import MIDDLES, SIDE, jitter, raster_of, rasterise, sense_of, site_of
from filters.flow.learned import LearnedFlow, shipped
from filters.flow.models import Array
from filters.flow.scope import OutOfScope
from filters.methods.base import Particles
from filters.methods.cloud import CloudFilter, spread
from filters.methods.resampling import systematic
from filters.model.evidence import Reading
from filters.model.hmm import HMM
from filters.model.moves import Patch

DEFAULT_PARTICLES = 256
UNMOVED = 1 / 3  # The share of the points that stays, so that no predicted state is ruled out.
POINTS = 256  # A site gets one point, and one more for each 1 / POINTS of the prediction.
SCALES = (4, 2, 1, 1)  # The network moves a point a site or two, so long trips take coarse sites.
NO_READING = np.empty(0, np.float32)  # The network learns of a reading through its field alone.


class Flow(CloudFilter):
    """flow: another trained network than the one that comes with the package."""

    def __init__(
        self,
        hmm: HMM,
        n: int | None = None,
        seed: int | None = None,
        *,
        flow: LearnedFlow | None = None,
    ) -> None:
        super().__init__(hmm, n, seed)
        if hmm.positions is None:
            raise ValueError("flow moves particles through space, so the hmm needs positions (K×2)")
        self.n: int = self.n or DEFAULT_PARTICLES
        self._positions, self._flow = hmm.positions, flow or shipped("grid")
        if self._flow.design[:2] != (2, len(NO_READING)):
            raise OutOfScope("flow is not for rooms: make one with catch-the-bot train grid")
        self._origins: States | None = None  # of the particles, or after a move of their parents

    def predict(self, patch: Patch | None = None) -> None:
        if self.lost:
            return
        if patch is not None:
            patch.check(self.hmm.size)
        states, weights = self._cloud
        if self._last_move is not None:  # Nothing was heard, but the cloud must not grow unchecked.
            states = states[systematic(weights, self.n, self._random)]
            weights = np.full(self.n, 1 / self.n)
            self._origins = None
        distinct, first, groups = np.unique(states, return_index=True, return_inverse=True)
        cloud = distinct, np.bincount(groups, weights).astype(np.float64)
        self._cloud, self._last_move = spread(cloud, self.hmm.moves, patch), (cloud, patch)
        if self._origins is not None:
            self._origins = self._origins[first]

    def update(self, x: Reading) -> None:
        if self.lost or x is None:
            return
        states, pred = self._cloud
        likelihood = np.empty(len(states))
        log_scale = self.hmm.weigh(x, states, likelihood)[1]
        if pred @ likelihood < TINY:
            self.lost = True
            return
        possible = np.flatnonzero(pred * likelihood)
        sites = rasterise(self._positions[states[possible]])
        order = np.argsort(sites, kind="stable")
        sites, chosen = sites[order], possible[order]
        states, pred, likelihood = states[chosen], pred[chosen], likelihood[chosen]

        prior = np.bincount(sites, pred, SIDE**2)
        left, reached, shares = self._carry(prior, np.bincount(sites, pred * likelihood, SIDE**2))
        q = pred / prior[sites] * np.bincount(reached, shares, SIDE**2)[sites]

        # States and points are both in order of site, so one offset picks a point and its state.
        offset = self._random(1)
        kept, point = (systematic(mass, self.n, lambda _: offset) for mass in (q, shares))
        came_from = left[point]
        origins = np.where(came_from == sites[kept], kept, sites.searchsorted(came_from))
        weights = pred[kept] / q[kept] * likelihood[kept]
        self._log_evidence += log(weights.sum()) - log(self.n) + log_scale
        self._cloud = states[kept], weights / weights.sum()
        self._origins, self._last_move = states[origins], None

    def _carry(self, prior: Array, joint: Array) -> tuple[Ints, Ints, Floats]:
        """Flow points from the prior: the site each left, the site it reached, and its share."""
        before, after = (mass / mass.sum() for mass in (prior, joint))
        counts = np.ceil(before * POINTS).astype(np.intp)
        left = np.arange(SIDE**2).repeat(counts)
        shares = before[left] / counts[left]
        rng = np.random.default_rng(self._next_key())
        points = jitter(left, rng)
        for scale in SCALES:  # Each pass takes on what is left between the points and the goal.
            now, goal = raster_of(points / scale, shares), raster_of(MIDDLES / scale, after)
            points = scale * self._flow.move(points / scale, NO_READING, sense_of(now, goal))
        reached = site_of(points)
        reached = np.where(prior[reached] > 0, reached, left)

        left, reached = np.tile(left, 2), np.concatenate([reached, left])
        shares = np.concatenate([(1 - UNMOVED) * shares, UNMOVED * shares])
        order = np.argsort(reached + rng.random(len(reached)))  # by site, and at random within one
        return left[order], reached[order], shares[order]

    def particles(self) -> Particles:
        cloud, origins = super().particles(), self._origins
        if origins is None or self.lost:
            return cloud
        if self._last_move is not None and cloud.parents is not None:
            origins = origins[self._last_move[0][0].searchsorted(cloud.parents)]
        return replace(cloud, origins=origins.astype(np.int64))
