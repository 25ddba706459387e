import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.sparse.csgraph import shortest_path

from game.world.rooms.maps import parse_grid
from game.world.rooms.room import Room


@pytest.fixture(scope="session")
def drawn():
    """A room from rows of # and . with spaces between."""
    return lambda rows, **extras: Room(parse_grid("\n".join(rows.split())), **extras)


@pytest.fixture(scope="session")
def true_steps():
    """Steps from a cell to every cell, by SciPy: an oracle that shares nothing with ours."""

    def steps(room, cell):
        ids = np.arange(room.size).reshape(room.shape)
        across = ids[:, :-1][room.free[:, :-1] & room.free[:, 1:]]
        down = ids[:-1][room.free[:-1] & room.free[1:]]
        ends = np.r_[across, down], np.r_[across + 1, down + room.cols]
        graph = csr_array((np.ones(len(ends[0])), np.int32(ends)), shape=(room.size,) * 2)
        return shortest_path(graph, directed=False, unweighted=True, indices=cell)

    return steps
