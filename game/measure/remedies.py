"""A filter for a model that may be wrong: it believes that the bot can, rarely, be anywhere."""

from math import log
from typing import Self

import numpy as np

import filters
from filters.arrays import Floats
from game.measure import methods

JUMP = 1 / 700
"""The chance, on each beat, that the bot is picked up and put down at random."""


class Jumping(filters.Filter):
    """Any method, on the model whose move is  belief ← (1 − ε) · move(belief) + ε · landing.

    A cloud of n particles could not hold a share as small as ε. So the belief is kept as two
    weighted parts, with a filter each. The heavier runs on undisturbed. At each move the lighter
    is pooled with those who have just jumped, and starts afresh from that pool. With `exact` the
    sum is exact. A step costs O(K), whatever the method.
    """

    def __init__(
        self,
        name: str,
        hmm: filters.HMM,
        n: int | None = None,
        seed: int | None = None,
        chance: float = JUMP,
        landing: Floats | None = None,
    ) -> None:
        """`landing` is where a jump may end: K probabilities, by default the start."""
        super().__init__(hmm, n, seed)
        self.name, self.chance = name, chance
        self.landing = hmm.start if landing is None else landing
        self._parts = [(1.0, methods.create(name, hmm, n, seed))]

    def predict(self, patch: filters.Patch | None = None) -> None:
        if self.lost:
            return
        for _, part in self._parts:
            part.predict(patch)
        *lighter, (weight, heavier) = sorted(self._parts, key=lambda pair: pair[0])
        pool = self.chance * self.landing
        for share, part in lighter:
            pool += (1 - self.chance) * share * part.belief()
        total = float(pool.sum())
        from_pool = self.hmm.starting_at(pool / total)
        fresh = methods.create(self.name, from_pool, self.n, self._next_key() % 2**31)
        self._parts = [((1 - self.chance) * weight, heavier), (total, fresh)]

    def update(self, x: filters.Reading) -> None:
        """Bayes' rule within each part, and then between them."""
        if self.lost:
            return
        likelihood, survivors = self.hmm.likelihood(x), []
        for weight, part in self._parts:
            if (chance := float(part.belief() @ likelihood)) > 0:
                part.update(x)
                survivors += [] if part.lost else [(weight * chance, part)]
        total = sum(weight for weight, _ in survivors)
        self.lost = total == 0
        if not self.lost:
            self._log_evidence += log(total)
            self._parts = [(weight / total, part) for weight, part in survivors]

    def belief(self) -> Floats:
        if self.lost:
            raise filters.LostTrack
        return np.asarray(sum(weight * part.belief() for weight, part in self._parts))

    @property
    def live(self) -> int:
        return sum(part.live for _, part in self._parts)

    def particles(self) -> filters.Particles | None:
        clouds = [(weight, cloud) for weight, part in self._parts if (cloud := part.particles())]
        if not clouds:
            return None
        return filters.Particles(
            np.concatenate([cloud.states for _, cloud in clouds]),
            np.concatenate([weight * cloud.weights for weight, cloud in clouds]),
        )

    def copy(self) -> Self:
        twin = super().copy()
        twin._parts = [(weight, part.copy()) for weight, part in self._parts]
        return twin
