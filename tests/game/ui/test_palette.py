"""Contrast by WCAG 2, and colour blindness by Machado, Oliveira and Fernandes (2009)."""

from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np
import pytest

from game.ui.board.glow import palette
from game.ui.board.readings import BANDS, SILENCE, TILES
from game.ui.theme import DARK, THEMES
from game.world.model.sensors import MAX_BANDS
from game.world.rooms.room import MAX_COLOURS

VISION = {
    "typical": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def linear(colour):
    c = np.array(colour) / 255
    return np.where(c <= 0.04045, c / 12.92, ((c + 0.055) / 1.055) ** 2.4)


def lab(colour, vision):
    xyz = TO_XYZ @ np.clip(VISION[vision] @ linear(colour), 0, 1) / TO_XYZ.sum(1)
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def contrast(a, b):
    low, high = sorted(TO_XYZ[1] @ linear(c) for c in (a, b))
    return (high + 0.05) / (low + 0.05)


@pytest.mark.parametrize("vision", VISION)
def test_readings_stay_apart(vision):
    pairs = [*combinations(BANDS[:4], 2), *pairwise(BANDS), *combinations(TILES, 2)]
    for a, b in pairs:
        distance = np.linalg.norm(lab(a.colour, vision) - lab(b.colour, vision))
        assert distance >= 15, (a.word, b.word)


@pytest.mark.parametrize("vision", VISION)
@pytest.mark.parametrize("theme", THEMES.values(), ids=list(THEMES))
def test_the_glow_is_ordered_by_lightness(theme, vision):
    colours = palette(theme)[::15, None] >> np.array([16, 8, 0]) & 255
    steps = np.diff([lab(colour, vision)[0] for colour in colours])
    assert np.all(steps * (1 if theme is DARK else -1) > 1)


@pytest.mark.parametrize("theme", THEMES.values(), ids=list(THEMES))
def test_text_can_be_read(theme):
    marks = [mark.ink(theme) for mark in (*BANDS, *TILES, SILENCE)]
    for ink in (theme.text, theme.muted, theme.accent, theme.good, theme.bad, *theme.series):
        for ground in (theme.background, theme.panel, theme.raised):
            assert contrast(ink, ground) >= 4.5, (ink, ground)
    assert min(contrast(ink, theme.panel) for ink in marks) >= 4.5


def test_every_reading_has_its_own_shape_and_word():
    marks = (*BANDS, *TILES, SILENCE)
    assert (len(BANDS), len(TILES)) == (MAX_BANDS, MAX_COLOURS)
    assert len({mark.word for mark in marks}) == len(marks)
    assert len({replace(mark, word="", colour=None) for mark in marks}) == len(marks)
