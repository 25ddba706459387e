"""The textbook particle filter. Each step is three phases:

    move       states = [rng.choice(K, p=transition[s]) for s in states]
    weigh      weights = likelihood[states]
    resample   states = states[systematic(weights, n, rng.random)]

The move is `predict`, which all the samplers share.
"""

from functools import partial
from math import log

import numpy as np
from numpy.typing import ArrayLike

from filters.arrays import TINY, Floats, Ints, States
from filters.kernels.conditioning import reweigh
from filters.kernels.random_bits import uniforms
from filters.kernels.resampling import resample_systematically
from filters.methods.base import MAX_PARTICLES
from filters.methods.resampling import SCHEMES, systematic
from filters.methods.sampler import Sampler
from filters.model import checks
from filters.model.evidence import Reading
from filters.model.hmm import HMM


class Bootstrap(Sampler):
    """resampling: systematic, multinomial, stratified or residual.

    ess_threshold: resample only when the effective sample size is below this share of n.
    """

    def __init__(
        self,
        hmm: HMM,
        n: int | None = None,
        seed: int | None = None,
        *,
        resampling: str = "systematic",
        ess_threshold: float | None = None,
    ) -> None:
        if resampling not in SCHEMES:
            raise ValueError(f"resampling must be one of {', '.join(SCHEMES)}, not {resampling!r}")
        if ess_threshold is not None and not 0 <= ess_threshold <= 1:
            raise ValueError(f"ess_threshold must be from 0 to 1, not {ess_threshold!r}")
        super().__init__(hmm, n, seed)
        self._scheme, self._ess_threshold = SCHEMES[resampling], ess_threshold
        self._weights, self._total, self._even = np.empty(self.n), 1.0, True

    def update(self, x: Reading) -> None:
        self.weigh(x)
        if self._ess_threshold is None or self._ess() < self._ess_threshold * self.n:
            self.resample()

    def weigh(self, x: Reading) -> None:
        """Weigh each particle by how well it explains the reading: w ∝ w · P(x | s)."""
        if self.lost or x is None:
            return
        self._phase = "weighed"
        weights = self._weights if self._even else np.empty(self.n)
        total, log_scale = self.hmm.weigh(x, self._states, weights)
        if not self._even:  # The last weights were not resampled away, so they still count.
            total = reweigh(weights, self._weights, self.n / self._total)
        self._weights, self._total, self._even = weights, total, False
        chance = total / self.n  # The estimate of P(x_t | x_1..x_{t-1}).
        if chance < TINY:
            self.lost = True
        else:
            self._log_evidence += log(chance) + log_scale

    def resample(self) -> None:
        """Copy the heavy particles and drop the light ones."""
        if self.lost or self._even:
            return
        self._select(self._states, self._next_key(), self._spare)
        self._states, self._spare = self._spare, self._states
        self._even, self._phase = True, "selected"

    def place(self, states: ArrayLike) -> None:
        """Make these the particles, equally weighted. n becomes their number."""
        placed = checks.indices("states", states, self.hmm.size)
        self.n = checks.whole_number("the number of states", len(placed), 1, MAX_PARTICLES)
        self._states, self._spare, self._weights = placed, placed.copy(), np.empty(self.n)
        self._even, self._phase, self.lost = True, "start", False

    def _select(self, items: States, key: int, out: States) -> None:
        if self._scheme is systematic:
            resample_systematically(items, self._weights, self._total, key, out)
        else:
            out[:] = items[self._scheme(self._weights, self.n, partial(uniforms, key))]

    def _ess(self) -> float:
        return self.n if self.lost or self._even else self.particles().ess

    def _uneven_weights(self) -> Floats | None:
        return None if self._even else self._weights

    def _ancestors(self) -> Ints:
        """Repeat the last resampling on the indices, so that a step pays nothing for them."""
        indices = np.arange(self.n, dtype=np.uint32)
        ancestors = np.empty_like(indices)
        self._select(indices, self._key, ancestors)
        return ancestors.astype(np.int64)
