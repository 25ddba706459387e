"""The forward algorithm on the joint state: O(K^count · W^count) a step, with W moves a member.

    update    P(pack | x_1..x_t)    ∝  P(x_t | pack) · P(pack | x_1..x_{t-1})
    predict   P(pack′ | x_1..x_t)   =  Σ_pack Π_member P(member′ | pack) · P(pack | x_1..x_t)

The members are alike, so it lists each possible pack in one order only, which saves count!.
"""

from functools import reduce
from itertools import combinations
from math import comb, log

import numpy as np

from filters.arrays import STATE, TINY, Floats
from filters.errors import ImpossibleEvidence, TooLarge
from filters.kernels.pack.moves import merge_orders, spread_jointly
from filters.methods.base import Seed
from filters.methods.pack.base import JointFilter
from filters.model.checks import fits_in_memory
from filters.model.joint import Joint, Matching
from filters.model.moves import Patch
from filters.model.pack import Pack
from filters.model.pack_readings import Chorus, PackReading

MAX_JOINT_STATES = 2**27
BATCH_ODDS = 2**18  # Odds are worked out this many at a time, so that they stay in the cache.


class JointExact(JointFilter):
    def __init__(self, pack: Pack, n: int | None = None, seed: Seed = None) -> None:
        super().__init__(pack, n, seed)
        count, size = pack.count, pack.size
        what = f"exact: a pack of {count} in {size:,} states has {pack.joint_states:,} joint states"
        if pack.joint_states > MAX_JOINT_STATES:
            raise TooLarge(f"{what}, and the limit is {MAX_JOINT_STATES:,}; use particle")
        listed = comb(size + count - 1, count)
        fits_in_memory(f"{what}, which", 8 * pack.joint_states + 8 * listed * (3 * count + 6))
        self._packs = self._listed(reduce(np.outer, [self.hmm.start] * count).flatten())

    def update(self, x: PackReading) -> None:
        if x is None:
            return
        packs, chorus = self._packs, self._chorus(x, self._packs.belief)
        loose, caught = Chorus(chorus.rows[: chorus.loose]), Chorus(chorus.rows[chorus.loose :])
        members, weights = [], []
        for staying in map(list, combinations(range(self.count), chorus.loose)):
            rest = packs.members[:, staying]
            joint = packs.weights * Matching(Joint(self.pack, rest), loose).chances
            if chorus.caught:
                leaving = np.delete(packs.members, staying, axis=1)
                joint *= Matching(Joint(self.pack, leaving), caught).chances
            members.append(rest[joint > 0])
            weights.append(joint[joint > 0])
        joint = np.concatenate(weights)
        if (chance := joint.sum()) < TINY:
            raise ImpossibleEvidence
        self._packs = Joint(self.pack, np.concatenate(members), joint / chance)
        self._log_evidence += log(chance) + chorus.log_scale
        self.count = chorus.loose

    def predict(self, patch: Patch | None = None) -> None:
        steps, packs = self.pack.steps(patch), self._packs
        if not self.count:
            return
        table = np.zeros(self.joint_states)
        batch = max(BATCH_ODDS // (self.count * steps.targets.shape[1]), 1)
        for begin in range(0, packs.n, batch):
            members = packs.members[begin : begin + batch]
            odds = self.pack.odds(members, steps)
            spread_jointly(members, packs.weights[begin:], steps.targets, odds, table)
        self._packs = self._listed(table)

    def _listed(self, table: Floats) -> Joint:
        merge_orders(table, self.count, self.pack.size)
        places = np.flatnonzero(table > 0)
        members = np.array(np.unravel_index(places, (self.pack.size,) * self.count), STATE)
        return Joint(self.pack, members.T, table[places])

    def _joint(self) -> Joint:
        return self._packs

    @property
    def live(self) -> int:
        return self.joint_states
