import numpy as np
import pytest

from game.lecture.scenes.flow import plane
from game.lecture.scenes.flow import scene as flow
from game.measure.flow.scores import GRID


def test_the_fewest_particles_give_the_same_steps_and_they_fit(scene, show, shipped):
    slides = scene("flow", doublings=-4)
    assert slides.keys() == shipped.chapters[shipped.find("flow")[0]].texts.keys()
    for slide in slides.values():
        assert show(slide, 0).canvas.overflows() == []
        assert show(slide, 0.37, truth=False, belief=False).canvas.overflows() == []


def test_the_three_dynamics_start_from_the_same_particles_and_end_near_the_posterior(scene):
    slides = scene("flow", "network", "open_loop")
    films, exact = slides["network"].picture.args[0], flow._trial().posteriors[flow.EARLY]
    even = np.full(256, 1 / 256)
    assert len(films) == 3
    for film in films:
        assert np.array_equal(film.points[0], films[0].points[0])
        assert exact.mmd2(film.points[-1], even) < exact.mmd2(film.points[0], even) / 3
    closed, replayed = slides["open_loop"].picture.args[0]
    assert replayed.points == pytest.approx(closed.points, abs=1e-6)


def test_a_dot_is_drawn_where_its_density_glows():
    point = np.array([1.5, -2.5])
    levels = plane.light(np.exp(-((GRID - point) ** 2).sum(-1)))
    brightest = np.argwhere(levels == levels.max()).mean(0) / (len(levels) - 1)
    assert (plane._places(point) + 0.5) / plane.CELLS == pytest.approx(brightest)
