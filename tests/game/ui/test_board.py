import numpy as np
import pygame
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pygame import Rect

from game.ui.board.board import Board
from game.ui.board.camera import Camera
from game.ui.board.glow import Glow, pool
from game.ui.board.motes import MOST, Motes
from game.ui.canvas import Canvas
from game.ui.figures import percent
from game.ui.theme import DARK

BOX = Rect(20, 30, 600, 500)
sides = st.integers(1, 40)


def drawn(free, belief):
    canvas, camera = Canvas(pygame.Surface((800, 600))), Camera.fit(BOX, free.shape)
    Board(free).draw(canvas, camera, Glow.of(belief))
    return canvas.surface, camera


@given(sides, sides, st.integers(1, 9))
def test_pool_matches_a_loop(rows, cols, k):
    values = np.random.default_rng(rows).integers(0, 255, (rows, cols))
    blocks = [[values[r : r + k, c : c + k] for c in range(0, cols, k)] for r in range(0, rows, k)]
    assert pool(values, k).tolist() == [[block.max() for block in row] for row in blocks]


@pytest.mark.parametrize("shape", [(12, 12), (64, 100), (300, 7), (1024, 1024), (2047, 1500)])
def test_a_one_cell_peak_shows_where_it_is(shape):
    belief = np.zeros(shape)
    row, col = shape[0] * 2 // 3, shape[1] // 3
    belief[row, col] = 1
    surface, camera = drawn(np.ones(shape, bool), belief)
    green = pygame.surfarray.array_green(surface)
    assert green.max() >= DARK.glow[-1][1] - 15
    brightest = np.argwhere(green == green.max()).mean(0)
    assert np.abs(brightest - camera.point(row, col)).max() <= max(3, camera.cell / 4)


def test_walls_are_drawn_where_they_are():
    free = np.ones((5, 8), bool)
    free[1, 6] = False
    surface, camera = drawn(free, np.zeros(free.shape))
    walls = [cell for cell in range(40) if surface.get_at(camera.centre(cell))[:3] == DARK.wall]
    assert walls == [14]


@given(sides, sides, st.integers(0, 10**6), st.integers(6, 60))
def test_the_camera_keeps_its_focus_in_view_and_finds_it_again(rows, cols, pick, pixels):
    cell = pick % (rows * cols)
    following = Camera.around(BOX, (rows, cols), divmod(cell, cols), pixels)
    for camera in (Camera.fit(BOX, (rows, cols)), following):
        assert BOX.contains(camera.box)
        assert camera.cell_at(camera.centre(cell)) == cell
        assert camera.visible().collidepoint(divmod(cell, cols)[::-1])


def test_motes_stay_in_their_cells_with_area_for_weight():
    motes = Motes.of(10, np.array([23, 23, 7]), np.array([0.64, 0.2, 0.16]), np.array([22, 13, 7]))
    assert motes.end.round().tolist() == [[2, 3], [2, 3], [0, 7]]
    assert motes.start.round().tolist() == [[2, 2], [1, 3], [0, 7]]
    assert not np.allclose(motes.end[0], motes.end[1])
    assert motes.sizes[2] == pytest.approx(0.5)


def test_a_huge_cloud_is_sampled_by_weight():
    weights = np.repeat([0.9, 0.1], 50_000) / 50_000
    motes = Motes.of(50_000, np.arange(100_000), weights)
    assert len(motes.end) <= MOST
    assert np.mean(motes.end[:, 0].round() == 0) == pytest.approx(0.9, abs=0.02)


def test_percentages_never_round_to_certainty():
    shown = [percent(p) for p in (0, 1e-9, 2e-5, 0.031, 0.0999, 0.5, 0.999, 1)]
    assert shown == ["0%", "≈0%", "0.002%", "3.1%", "10%", "50%", ">99%", "100%"]


def test_no_light_spills_on_a_cell_with_no_probability():
    belief = np.zeros((5, 6))
    belief[2, 2] = 1
    surface, camera = drawn(np.ones(belief.shape, bool), belief)
    dark, _ = drawn(np.ones(belief.shape, bool), belief * 0)
    lit = np.argwhere((pygame.surfarray.array3d(surface) != pygame.surfarray.array3d(dark)).any(2))
    assert {camera.cell_at(pixel) for pixel in lit.tolist()} == {14}


def test_a_thin_wall_stays_a_line_in_a_shrunken_room():
    free = np.ones((1500, 1500), bool)
    free[701, :] = False
    surface, camera = drawn(free, np.zeros(free.shape))
    y = round(camera.point(701, 0)[1])
    strip = pygame.surfarray.array_blue(surface)[camera.box.left : camera.box.right, y - 2 : y + 3]
    assert strip.max(1).min() > (DARK.glow[0][2] + DARK.wall[2]) / 2 - 5
