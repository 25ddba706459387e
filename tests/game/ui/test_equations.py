import pygame
from pygame import Rect

from game.ui import equations
from game.ui.canvas import Canvas


def test_an_equation_keeps_its_size_or_shrinks_to_fit():
    canvas = Canvas(pygame.Surface((1100, 720)))
    for width in (1000, 150):
        equations.draw(canvas, r"P(S_t \mid x_1, \ldots, x_{t-1})", Rect(0, 0, width, 80), 40)
    roomy, tight = canvas.placed
    assert roomy.pixels == 40 > tight.pixels
    assert canvas.overflows() == []
    assert pygame.surfarray.array3d(canvas.surface.subsurface(roomy.ink)).max() > 200


def test_a_sum_takes_its_index_at_the_side():
    bare, indexed = equations.typeset(r"\sum"), equations.typeset(r"\sum_i")
    assert indexed.shape[1] > bare.shape[1] + 15
    assert indexed.shape[0] < 1.3 * bare.shape[0]
