import math

import numpy as np
import pygame
import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.ui.canvas import Canvas
from game.ui.charts import Axis, Chart, Series, ink


def painted(chart, **options):
    """The columns and rows of the pixels that have the series' colour."""
    canvas = Canvas(pygame.Surface((1100, 720)))
    chart.draw(canvas, canvas.rect, **options)
    assert canvas.overflows() == []
    pixels = pygame.surfarray.array3d(canvas.surface)
    return np.nonzero((pixels == ink(canvas.theme, "orange")).all(axis=2))


@given(st.lists(st.floats(1e-6, 1e12), min_size=1, max_size=5), st.booleans())
def test_a_few_ticks_span_the_values(values, log):
    ticks = Axis.over("", [*values, math.nan], log=log).ticks
    assert 2 <= len(ticks) <= 7
    assert ticks[0] <= min(values) * (1 + 1e-6)
    assert ticks[-1] >= max(values) * (1 - 1e-6)


def test_a_power_law_is_straight_on_log_axes():
    xs = [1, 3, 10, 100]
    series = Series("", xs, [x**2 for x in xs])
    columns, rows = painted(Chart(Axis("", [1, 100], True), Axis("", [1, 1e4], True), [series]))
    assert np.corrcoef(columns, rows)[0, 1] < -0.999


def test_a_line_is_drawn_as_far_as_asked():
    chart = Chart(Axis("", [0, 4]), Axis("", [0, 2]), [Series("", [0, 4], [1, 1])])
    half, whole = (np.ptp(painted(chart, until=until)[0]) for until in (2, 4))
    assert half / whole == pytest.approx(0.5, abs=0.02)


def test_a_missing_value_leaves_a_gap():
    series = Series("", range(5), [1, 1, math.nan, 1, 1])
    columns, _ = painted(Chart(Axis("", [0, 4]), Axis("", [0, 2]), [series]))
    assert np.diff(np.unique(columns)).max() > 400
