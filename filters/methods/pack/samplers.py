"""Bootstrap, weighting and rejection on a pack. They weigh and select just as they do on one bot.

Joint states are too many to number, so a sample's "state" is a row in a table of those in use.
"""

from dataclasses import dataclass, replace
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike

from filters.arrays import STATE, Floats, States
from filters.methods.base import Particles, Seed
from filters.methods.bootstrap import Bootstrap
from filters.methods.pack.base import JointFilter, check_room_for
from filters.methods.rejection import Rejection
from filters.methods.sampler import Sampler
from filters.methods.weighting import Weighting
from filters.model.joint import Joint, Matching
from filters.model.moves import Patch
from filters.model.pack import Pack
from filters.model.pack_readings import PackReading


@dataclass(frozen=True, eq=False)
class _ByRow:
    chances: Floats

    def likelihood(self, states: States) -> Floats:
        return self.chances[states]


class PackSampler(JointFilter, Sampler):
    def __init__(self, pack: Pack, n: int | None = None, seed: Seed = None, **options: Any) -> None:
        super().__init__(pack, n, seed, **options)
        check_room_for(self.n, pack)
        states, weights = self.hmm.start_cloud
        edges = weights.cumsum()
        picks = edges.searchsorted(self._random(self.count * self.n) * edges[-1])
        self._list(states[picks].reshape(self.n, self.count))
        self._log_scale = 0.0

    def predict(self, patch: Patch | None = None) -> None:
        if not self.lost:
            before = self._joint()
            self._list(before.spread(patch).settled(self._next_key()).members)
            self._before, self._phase = before.members, "moved"

    def _evidence(self, x: PackReading) -> _ByRow | None:
        """P(x | sample). After a catch, each sample also draws which of its members have left."""
        if self.lost:
            self.count = self._chorus(x, self.hmm.start).loose
        if self.lost or x is None:
            return None
        samples = Joint(self.pack, self._table.take(self._states, axis=0))
        chorus = self._chorus(x, samples.belief)
        matching = Matching(samples, chorus)
        self._list(samples.members)
        if chorus.caught:
            self._list(matching.draw(self._states, self._next_key()))
        self._log_scale += chorus.log_scale
        return _ByRow(matching.chances)

    def _list(self, members: States) -> None:
        self._table, self._states = members, np.arange(len(members), dtype=STATE)
        self.count = members.shape[1]

    def _joint(self) -> Joint:
        weights = self._uneven_weights()
        shares = None if weights is None else weights / weights.sum()
        return Joint(self.pack, self._table.take(self._states, axis=0), shares)

    @property
    def log_evidence(self) -> float:
        return cast(float, super().log_evidence) + self._log_scale

    def particles(self) -> Particles:
        """A row for each sample."""
        rows = super().particles()
        parents = None if rows.parents is None else self._before.astype(np.int64)
        states = self._table[rows.states].astype(np.int64)
        return replace(rows, states=states, parents=parents)


class PackBootstrap(PackSampler, Bootstrap):
    def update(self, x: Any) -> None:
        Bootstrap.update(self, x)

    def weigh(self, x: Any) -> None:
        super().weigh(self._evidence(x))

    def place(self, states: ArrayLike) -> None:
        """Make the cloud these rows of joint states, equally weighted. n becomes their number."""
        members = self._checked_members(states)
        super().place(np.zeros(len(members), STATE))
        self._list(members)


class PackWeighting(PackSampler, Weighting):
    def update(self, x: PackReading) -> None:
        Weighting.update(self, self._evidence(x))


class PackRejection(PackSampler, Rejection):
    def update(self, x: PackReading) -> None:
        Rejection.update(self, self._evidence(x))
