"""A belief about a pack, as a weighted list of joint states."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from filters.arrays import STATE, Floats, States
from filters.kernels.pack import matchings
from filters.kernels.pack.marginals import add_catches, add_flows
from filters.kernels.pack.moves import draw_moves
from filters.model.moves import Patch
from filters.model.pack import Pack
from filters.model.pack_readings import Chorus


class Joint:
    """n joint states, one in each row of `members`, with weights that sum to 1.

    After `spread` each member stands for all of its next moves, each with its odds. Given the
    joint state the members move independently, so every question still has an exact answer.
    Nothing here is written twice, so filters and threads may share one.
    """

    def __init__(self, pack: Pack, members: States, weights: Floats | None = None) -> None:
        self.pack, self.members = pack, np.ascontiguousarray(members)
        self.count, self.n = int(members.shape[1]), len(members)
        self.weights = np.full(self.n, 1 / self.n) if weights is None else weights
        self.is_spread = False
        self.targets = pack.hmm.states.reshape(-1, 1)  # Until then, the one move is to stay.

    @cached_property
    def odds(self) -> Floats:
        return np.ones((self.n, self.count, 1))

    def spread(self, patch: Patch | None = None) -> Joint:
        """The belief one move later, with no move drawn yet."""
        steps, ahead = self.pack.steps(patch), Joint(self.pack, self.members, self.weights)
        ahead.targets, ahead.odds = steps.targets, self.pack.odds(self.members, steps)
        ahead.is_spread = True
        return ahead

    def settled(self, key: int) -> Joint:
        """With each member's move drawn blind."""
        if not self.is_spread:
            return self
        moved = np.empty_like(self.members)
        draw_moves(self.members, self.targets, self.odds, key, moved)
        return Joint(self.pack, moved, self.weights)

    @cached_property
    def belief(self) -> Floats:
        """Where a member picked at random is."""
        return self._laid_out(np.empty((0, 0)))

    def chances_of_any(self, covers: Floats) -> Floats:
        """For each column of `covers`, the chance that some member is in a state that it marks."""
        chances = np.zeros(covers.shape[1])
        add_catches(self.members, self.targets, self.odds, self.weights, covers, chances)
        return chances

    def others_given(self, inside: Floats) -> Floats:
        """Where a second member is, given that the first is in a state that `inside` marks."""
        return self._laid_out(inside[self.targets])

    def _laid_out(self, given: Floats) -> Floats:
        flows = np.zeros(self.targets.shape)
        add_flows(self.members, self.odds, self.weights, given, flows)
        belief = np.bincount(self.targets.ravel(), flows.ravel(), self.pack.size)
        return np.asarray(belief / (belief.sum() or 1))


class Matching:
    """How well each joint state explains a chorus, over all its moves and all the matchings."""

    def __init__(self, joint: Joint, chorus: Chorus) -> None:
        self._joint, self._chorus = joint, chorus
        self._heard = np.ascontiguousarray(chorus.kinds[:, joint.targets].swapaxes(0, 1))
        self.chances = np.empty(joint.n)
        """P(chorus | joint state), on the chorus's scale."""
        without, sizes, _ = chorus.subsets
        matchings.weigh(joint.members, joint.odds, self._heard, without, sizes, self.chances)
        self.chances *= chorus.share

    def draw(self, parents: States, key: int) -> States:
        """For each of the parents, the loose members' states, drawn given the chorus."""
        joint, chorus = self._joint, self._chorus
        members = np.zeros((len(parents), joint.count), STATE)
        tables = joint.members, joint.targets, joint.odds, self._heard, *chorus.subsets
        matchings.draw(*tables, parents, key, members)
        return members[:, : chorus.loose]
