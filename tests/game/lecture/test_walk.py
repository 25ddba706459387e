"""Every step, forward and back, from a clicker."""

from itertools import combinations

import numpy as np
import pygame
import pytest

from game.lecture.scenes import CHAPTERS
from game.ui.theme import DARK, LIGHT


def luminance(colour):
    return ((np.array(colour[:3]) / 255 + 0.055) / 1.055) ** 2.4 @ [0.2126, 0.7152, 0.0722]


def check_text(canvas, where):
    assert canvas.overflows() == [], where
    words = [placed for placed in canvas.placed if placed.text]
    for placed in words:
        assert not placed.elided, (where, placed)
        assert placed.pixels >= 28 * canvas.scale / 1.5 - 0.5, (where, placed)
        patch = pygame.surfarray.array2d(canvas.surface.subsurface(placed.ink))[::2, ::2]
        values, counts = np.unique(patch, return_counts=True)
        ground = canvas.surface.unmap_rgb(int(values[counts.argmax()]))
        low, high = sorted(map(luminance, (placed.colour, ground)))
        # Counters on a path may cover each other, so only longer text is held to these two.
        assert len(placed.text) < 2 or (high + 0.05) / (low + 0.05) >= 4.5, (where, placed)
    for a, b in combinations((placed for placed in words if len(placed.text) > 1), 2):
        assert not a.ink.inflate(-2, -4).colliderect(b.ink), (where, a.text, b.text)


@pytest.mark.parametrize(("size", "theme"), [((1920, 1080), DARK), ((1024, 768), LIGHT)])
def test_rewinding_shows_the_same_pixels_and_all_text_can_be_read(lecturer, size, theme):
    user, seen = lecturer(size=size, theme=theme), {}
    while user.place not in seen:
        assert user.window.canvas.overflows() == [], user.place
        user.finish()
        check_text(user.window.canvas, user.place)
        assert "could not be worked out" not in user.text
        seen[user.place] = user.presenter.step, user.pixels
        user.press("pagedown")
    assert {scene for scene, _ in seen} == set(range(len(CHAPTERS)))
    assert len({pixels for _, pixels in seen.values()}) == len(seen)
    for place in reversed(seen):
        assert (user.place, user.presenter.step, user.pixels) == (place, *seen[place])
        user.press("pageup")
    assert user.place == (0, 0)
