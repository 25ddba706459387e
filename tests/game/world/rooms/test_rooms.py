import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

from game.errors import UserError
from game.world.architect import build_room
from game.world.rooms.paths import distances, main_floor, middle, route, walking_map
from game.world.rooms.room import Room

sides, seeds = st.integers(4, 90), st.integers(0, 2**70)


@given(sides, sides, seeds, st.sampled_from(["chambers", "columns", "none"]))
def test_a_built_room_is_connected_and_mostly_floor(rows, cols, seed, walls):
    room = build_room(rows, cols, seed=seed, walls=walls, colours=5, tile=3, vents=4)
    assert room.free.shape == room.tiles.shape == (rows, cols)
    assert ndimage.label(room.free)[1] == 1
    assert room.free.mean() > 0.7
    assert room.colours <= 5
    ends = np.ravel(room.vents)
    assert len(set(ends)) == 8
    assert room.free.flat[ends].all()


def test_the_seed_decides_the_room():
    first, again, other = (build_room(30, seed=seed, colours=3) for seed in (1, 1, 2))
    assert (first.free == again.free).all()
    assert (first.tiles == again.tiles).all()
    assert (first.free != other.free).any()


@pytest.mark.parametrize("size", [3, 0, -5, 4097, 10**12])
def test_a_size_out_of_range_is_refused_with_the_limits(size):
    with pytest.raises(UserError, match="from 4 to 4,096"):
        build_room(size)


def test_a_room_needs_a_floor():
    with pytest.raises(UserError, match="all wall"):
        Room(np.zeros((5, 5), bool))


@st.composite
def cluttered(draw):
    rng = np.random.default_rng(draw(seeds))
    free = rng.random((draw(st.integers(1, 90)), draw(st.integers(1, 90)))) > 0.3
    cell = int(rng.integers(free.size))
    free.flat[cell] = True
    return Room(free), cell


@given(cluttered())
def test_distance_is_a_walk_for_32_steps_and_a_straight_line_beyond(true_steps, case):
    room, cell = case
    steps = true_steps(room, cell)
    straight = np.hypot(*(np.indices(room.shape).reshape(2, -1).T - room.position(cell)).T)
    expected = np.where(steps <= 32, steps, np.maximum(np.floor(straight + 0.5), 33))
    found = distances(room, cell).look_up(np.arange(200.0), np.arange(room.size))
    assert (found == expected).all()
    assert (distances(room, cell).within(5) == np.flatnonzero(steps <= 5)).all()
    assert (walking_map(room, cell).ravel() == np.where(np.isinf(steps), -1, steps)).all()


@given(cluttered(), seeds)
def test_a_route_is_a_shortest_walk(true_steps, case, pick):
    room, cell = case
    goal = pick % room.size
    way, steps = route(room, cell, goal), true_steps(room, cell)
    assert len(way) == (steps[goal] if np.isfinite(steps[goal]) else 0)
    assert all(b in room.neighbours(a) for a, b in zip([cell, *way], way, strict=False))
    assert way[-1:] in ([], [goal])


@given(cluttered())
def test_the_main_floor_is_the_largest_part(case):
    room, _ = case
    parts, _ = ndimage.label(room.free)
    floor = main_floor(room)
    assert floor.sum() == np.bincount(parts[room.free]).max()
    assert len(set(parts[floor])) == 1
    assert floor.flat[middle(floor)]


@pytest.mark.parametrize("cols", [4093, 4096])
def test_distance_is_right_at_the_far_end_of_the_largest_room(cols):
    room = Room(np.ones((4096, cols), bool))
    cells = np.r_[np.arange(40, 9000), room.size - np.arange(1, 9000)]
    straight = np.floor(np.hypot(*divmod(cells, cols)) + 0.5)
    found = distances(room, 0).look_up(np.arange(6000.0), cells)
    assert (found == straight)[straight > 33].all()
