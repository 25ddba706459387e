"""The fully adapted particle filter. A particle is a whole pack, and it looks before it moves.

    predict    work out the odds of each member's moves, but draw none
    update     weigh      w = P(readings | particle), summed over its moves and the matchings
               resample   in proportion to w
               move       draw a matching, then each member's move given its reading

So no particle is spent on a move that the readings rule out. Members start independently, which
lets the first cloud be drawn straight from the first posterior.
"""

from math import comb, exp, log, sqrt

import numpy as np
from numpy.typing import ArrayLike

from filters.arrays import STATE, TINY, Floats, States
from filters.errors import ImpossibleEvidence
from filters.kernels.pack.moves import shuffle
from filters.kernels.resampling import resample_systematically
from filters.methods.base import MAX_PARTICLES, Particles, Seed
from filters.methods.pack.base import JointFilter, bytes_a_particle, check_room_for
from filters.model.joint import Joint, Matching
from filters.model.moves import Patch
from filters.model.pack import Pack
from filters.model.pack_readings import Chorus, PackReading

# With no n, the cloud settles at this many particles for each member and each √K, within limits.
PER_MEMBER, FEWEST, MOST = 160, 8000, 100_000
# The first readings prune hardest, and chance errors made then last longest. So the cloud starts
# larger by this factor, and the extra fades with each reading.
HEAD_START, FADE = 4.0, 0.8
DEFAULT_BYTES = 2**29
DOUBT = 1e-3  # In a fresh start, the weight of all that the lost cloud had not thought of.

Outcome = tuple[States, float]  # A new cloud, and the chance of the readings that led to it.


def default_size(count: int, states: int, heard: int) -> int:
    settled = min(max(PER_MEMBER * count * sqrt(states), FEWEST), MOST)
    return int(settled * (1 + HEAD_START * FADE**heard))


class FullyAdapted(JointFilter):
    def __init__(self, pack: Pack, n: int | None = None, seed: Seed = None) -> None:
        super().__init__(pack, n, seed)
        self._heard = 0
        check_room_for(self._size(), pack)
        self._cloud = Joint(pack, self._draw_apart(np.tile(self.hmm.start, (self.count, 1))))
        self._cloud.belief = self.hmm.start
        self._blind_moves: tuple[Patch | None, ...] = ()  # The first two, before any reading.
        self._reachable: Floats = np.sign(self.hmm.start)  # 1 wherever a member could be at all.

    def predict(self, patch: Patch | None = None) -> None:
        targets, chances = self.pack.steps(patch)
        self._cloud = self._cloud.settled(self._next_key()).spread(patch)
        leaving = chances * self._reachable[:, None]
        self._reachable = np.sign(np.bincount(targets.ravel(), leaving.ravel(), self.pack.size))
        self._blind_moves = (*self._blind_moves[:1], patch)

    def update(self, x: PackReading) -> None:
        if x is None:
            return
        chorus = self._chorus(x, self._reachable)
        if self._heard or len(self._blind_moves) > 1:  # The usual case.
            outcome = self._adapt(self._cloud, chorus)
        elif self._blind_moves:
            outcome = self._adapt(self._foreseeing(chorus, *self._blind_moves), chorus)
        else:
            outcome = self._posterior(self.hmm.start, chorus)
        members, chance = outcome or self._start_afresh(chorus)
        self._cloud, self.count = Joint(self.pack, members), chorus.loose
        self._log_evidence += log(chance) + chorus.log_scale
        self._reachable = np.sign(chorus.rows[: chorus.loose].sum(0))
        self._heard, self.recovered = self._heard + 1, outcome is None

    def _adapt(self, cloud: Joint, chorus: Chorus) -> Outcome | None:
        """Weigh, resample, move. None if no particle fits."""
        matching = Matching(cloud, chorus)
        weights = matching.chances * cloud.weights
        if (chance := float(weights.sum())) < TINY * MAX_PARTICLES:
            return None
        return matching.draw(self._resample(weights), self._next_key()), chance

    def _posterior(self, prior: Floats, chorus: Chorus) -> Outcome | None:
        """For independent members. They are alike, so let the first take the first reading."""
        joint = prior * chorus.rows
        if (chance := float(joint.sum(1).prod())) < TINY * MAX_PARTICLES:
            return None
        return self._draw_apart(joint[: chorus.loose]), chance * comb(self.count, chorus.caught)

    def _foreseeing(self, chorus: Chorus, patch: Patch | None) -> Joint:
        """The cloud after its first move, drawn again to favour starts that suit the readings.

        The favour is worked out as if the members ignored one another, and the weights undo it.
        """
        targets, chances = self.pack.steps(patch)
        favour = (chorus.rows[:, targets] * chances).sum(2) * np.sign(self.hmm.start)
        means = favour @ self.hmm.start
        if means.prod() < TINY * MAX_PARTICLES:
            raise ImpossibleEvidence
        favoured = Chorus(favour / means[:, None])
        members = self._draw_apart(favoured.rows * self.hmm.start)
        excess = Matching(Joint(self.pack, members), favoured).chances * exp(favoured.log_scale)
        return Joint(self.pack, members, 1 / (excess * len(excess))).spread(patch)

    def _start_afresh(self, chorus: Chorus) -> Outcome:
        """No particle fits. Keep the glow, forget who was with whom, and admit some doubt."""
        anywhere = self._reachable / self._reachable.sum()
        outcome = self._posterior((1 - DOUBT) * self._cloud.belief + DOUBT * anywhere, chorus)
        if outcome is None:
            raise ImpossibleEvidence
        return outcome

    def _draw_apart(self, beliefs: Floats) -> States:
        """A cloud in which each member is drawn from a belief of its own."""
        members = np.empty((len(beliefs), self._size()), STATE)
        for states, belief in zip(members, beliefs, strict=True):
            states[:] = self._resample(belief)
            shuffle(states, self._next_key())
        return members.T

    def _resample(self, weights: Floats) -> States:
        indices, picks = np.arange(len(weights), dtype=STATE), np.empty(self._size(), STATE)
        resample_systematically(indices, weights, weights.sum(), self._next_key(), picks)
        return picks

    def _size(self) -> int:
        if self.n:
            return int(self.n)
        wanted = default_size(self.count, self.pack.size, self._heard)
        return min(wanted, DEFAULT_BYTES // bytes_a_particle(self.pack))

    def _joint(self) -> Joint:
        return self._cloud

    @property
    def live(self) -> int:
        return self._cloud.n

    def particles(self) -> Particles:
        """A row for each particle. After `predict` the moves are drawn only to be shown."""
        cloud = self._cloud
        parents = cloud.members.astype(np.int64) if cloud.is_spread else None
        states = cloud.settled(~self._key).members.astype(np.int64)
        return Particles(states, cloud.weights.copy(), parents)

    def place(self, states: ArrayLike) -> None:
        """Make the cloud these rows of joint states, equally weighted. n becomes their number."""
        self._cloud = Joint(self.pack, self._checked_members(states))
        self.n, self._heard = self._cloud.n, self._heard or 1
        self._reachable = np.sign(self._reachable + self._cloud.belief)
