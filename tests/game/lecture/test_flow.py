from dataclasses import replace

import numpy as np
import pygame
import pytest

from game.lecture.drawing import slide
from game.lecture.drawing.stage import Stage, Switches
from game.lecture.scenes import flow, flow_plane
from game.lecture.story.setup import Setup
from game.measure.flow.scores import GRID
from game.ui.canvas import Canvas


def test_the_fewest_particles_give_the_same_steps_and_they_fit():
    steps = list(flow.steps(replace(Setup(), doublings=-4)))
    assert len(steps) == len(list(flow.steps(Setup())))
    for step in steps:
        for progress, switches in [(0, Switches()), (0.37, Switches(truth=False, belief=False))]:
            stage = Stage(Canvas(pygame.Surface((1024, 768))), switches, progress)
            slide.draw(stage, "", step, 0, 1)
            assert stage.canvas.overflows() == []


def test_the_three_dynamics_start_from_the_same_particles_and_end_near_the_posterior():
    *_, together = flow._motion(256)
    films, exact = together.picture.args[0], flow._trial().posteriors[flow.EARLY]
    even = np.full(256, 1 / 256)
    assert len(films) == 3
    for film in films:
        assert np.array_equal(film.points[0], films[0].points[0])
        assert exact.mmd2(film.points[-1], even) < exact.mmd2(film.points[0], even) / 3


def test_a_dot_is_drawn_where_its_density_glows():
    point = np.array([1.5, -2.5])
    levels = flow_plane.light(np.exp(-((GRID - point) ** 2).sum(-1)))
    brightest = np.argwhere(levels == levels.max()).mean(0) / (len(levels) - 1)
    assert (flow_plane._places(point) + 0.5) / flow_plane.CELLS == pytest.approx(brightest)
