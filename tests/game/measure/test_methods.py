import numpy as np
import pytest

import filters
from game.errors import UserError
from game.measure import methods
from game.world.levels.campaign import find_level
from game.world.players.scripted import Autoplay

HMM = filters.HMM(
    [0.7, 0.3, 0], [[0.2, 0.8, 0], [0, 0.3, 0.7], [0.6, 0, 0.4]], np.eye(3) * 0.7 + 0.1
)


def test_a_students_filter_follows_exact_through_patches(student_file):
    patch = filters.Patch([1], [[0]], [[1.0]])
    xs, patches = [0, None, 2, 1], [None, patch, None, None]
    ours = methods.create(str(student_file()), HMM, 20_000, 0).run(xs, patches)
    exact = filters.run("exact", HMM, xs, patches=patches)
    assert np.allclose(ours.predicted, exact.predicted, atol=0.02)


def test_a_copy_carries_on_alike_and_apart(student_file):
    first = methods.create(str(student_file()), HMM, 50, 0)
    twin, before = first.copy(), first.belief()
    twin.predict()
    assert np.array_equal(first.belief(), before)
    first.predict()
    assert np.array_equal(first.belief(), twin.belief())


def test_a_student_cannot_spoil_the_model(student_file):
    path = student_file(edits=[("        # Each row", "        transition.data[:] = 0\n        #")])
    methods.create(str(path), HMM, 10, 0).predict()
    assert HMM.moves.matrix().sum() == pytest.approx(3)


@pytest.mark.parametrize("resample", [{}, {"resample": "pass"}])
def test_with_no_survivor_it_is_lost_and_not_broken(student_file, resample):
    student = methods.create(str(student_file(**resample)), HMM, 10, 0)
    student.update(filters.Excluded([0, 1]))
    student.predict()
    assert student.lost and student.live == 0
    with pytest.raises(filters.LostTrack):
        student.belief()


def test_a_crash_names_the_line(student_file):
    student = methods.create(str(student_file("self.oops")), HMM, 10, 0)
    with pytest.raises(UserError, match=r"student.py, line \d+: AttributeError.*oops"):
        student.update(0)


def test_a_student_can_play_a_round(student_file):
    game = Autoplay(find_level("shy"), "planner", 0, str(student_file()), 500, methods.create)
    game.step()
    assert game.forecast.grid.sum() == pytest.approx(1) and game.finish().now.over
