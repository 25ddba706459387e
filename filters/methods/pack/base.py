"""What every filter on a pack offers."""

from abc import abstractmethod
from collections.abc import Collection, Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from filters.arrays import Floats, States
from filters.errors import LostTrack
from filters.methods.base import Filter, Seed
from filters.model.checks import fits_in_memory, indices
from filters.model.joint import Joint
from filters.model.moves import Patch
from filters.model.pack import Pack
from filters.model.pack_readings import Chorus, PackReading, by_row, mask
from filters.model.sequences import Patches, check_is_ordered, patches_by_move

COVERS_AT_ONCE = 2**20  # Pairs of a state and a net.


class PackFilter(Filter):
    """A belief about all the members at once. `belief` is where one picked at random is.

    Once every member is caught there is nobody to pick, and it is all zero.
    """

    def __init__(self, pack: Pack, n: int | None = None, seed: Seed = None, **options: Any) -> None:
        super().__init__(pack.hmm, n, seed, **options)
        self.pack = pack
        self.count = pack.count
        """How many members are still loose."""

    @abstractmethod
    def update(self, x: Any) -> None:
        """Hear a list with one reading for each loose member, in any order, or a `Net`."""

    @property
    def joint_states(self) -> int:
        return int(self.pack.size**self.count)

    def chance_of_any(self, states: ArrayLike) -> float:
        """The chance that at least one member is in `states`."""
        return float(self.chances_of_any([states])[0])

    def chances_of_any(self, nets: Iterable[ArrayLike]) -> Floats:
        """`chance_of_any` for many sets of states. List neighbours together, for speed."""
        nets, chances = list(nets), [np.empty(0)]
        size = self.pack.size
        at_once = max(COVERS_AT_ONCE // size, 1)
        for begin in range(0, len(nets), at_once):
            some = nets[begin : begin + at_once]
            covers = np.zeros((size, len(some)))
            for column, net in enumerate(some):
                covers[mask("states", net, size), column] = 1
            chances.append(self._chances_of_any(covers))
        return np.concatenate(chances).clip(0, 1)

    def others_given(self, states: ArrayLike) -> Floats:
        """Where a second member is, given that one is in `states`. All zero if that can't be."""
        return self._others_given(mask("states", states, self.pack.size).astype(np.float64))

    def support(self) -> tuple[States, Floats]:
        belief = self.belief()
        states = np.flatnonzero(belief)
        return states.astype(np.uint32), belief[states]

    def _checked(self, xs: Any, patches: Patches) -> tuple[Collection[Any], dict[int, Patch]]:
        check_is_ordered(xs)
        readings = list(by_row(xs))
        return readings, patches_by_move(patches, len(readings), self.hmm.size)

    def _chorus(self, x: PackReading, possible: Floats) -> Chorus:
        return Chorus.of(x, self.hmm, self.count, possible)

    @abstractmethod
    def _chances_of_any(self, covers: Floats) -> Floats: ...

    @abstractmethod
    def _others_given(self, inside: Floats) -> Floats: ...


class JointFilter(PackFilter):
    """A filter whose belief is a weighted list of joint states."""

    @abstractmethod
    def _joint(self) -> Joint: ...

    def belief(self) -> Floats:
        return self._living_joint().belief.copy()

    def _chances_of_any(self, covers: Floats) -> Floats:
        return self._living_joint().chances_of_any(covers)

    def _others_given(self, inside: Floats) -> Floats:
        return self._living_joint().others_given(inside)

    def _living_joint(self) -> Joint:
        if self.lost:
            raise LostTrack
        return self._joint()

    def _checked_members(self, states: ArrayLike) -> States:
        table = np.asarray(states)
        if table.ndim != 2 or table.shape[1] != self.count or not len(table):
            raise ValueError(
                f"states must have rows of {self.count}, but its shape is {table.shape}"
            )
        return indices("states", table.ravel(), self.pack.size).reshape(table.shape)


def bytes_a_particle(pack: Pack) -> int:
    """The odds and members of two steps, and the weights."""
    return 16 * pack.count * (pack.width + 1) + 32


def check_room_for(n: int, pack: Pack) -> None:
    fits_in_memory(f"a cloud of {n:,} packs of {pack.count}", n * bytes_a_particle(pack))
