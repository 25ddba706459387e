import numpy as np
import pytest

import filters
from benchmarks.homework import ANSWERS
from game.errors import UserError
from game.measure import methods, students
from game.world.levels.campaign import find_level
from game.world.players.scripted import Autoplay

SOURCE = (ANSWERS / "vectorised.py").read_text("utf-8")
UNWRITTEN = "\ndef {}(*_): raise NotImplementedError"


@pytest.mark.parametrize(("extra", "error"), [("", 0.06), (UNWRITTEN.format("move"), 1e-12)])
def test_a_project_filters_with_the_best_stage_that_it_has(student_file, extra, error):
    rng, size = np.random.default_rng(0), 150  # Several blocks.
    moves = sum(np.roll(np.diag(rng.random(size)), step, 1) for step in (0, 1, 40))
    start, emission = rng.dirichlet(np.ones(size)), rng.dirichlet(np.ones(3), size)
    hmm = filters.HMM(start, moves / moves.sum(1, keepdims=True), emission)
    ours = methods.create(str(student_file(source=SOURCE + extra)), hmm, 40_000, 0).run([0, 2, 1])
    exact = filters.run("exact", hmm, [0, 2, 1])
    gap = np.abs(ours.predicted - exact.predicted).sum(1).max() / 2
    assert error / 100 < gap + 1e-13 and gap < error


def test_a_project_can_play_a_round(student_file):
    path = str(student_file(source=SOURCE))
    assert Autoplay(find_level("shy"), "planner", 0, path, 500, methods.create).finish().now.over


def test_a_blank_project_says_what_to_write(student_file):
    with pytest.raises(UserError, match="stage 1 or 5"):
        students.load(student_file(source=UNWRITTEN.format("predict")))


def test_each_student_gets_the_helper_beside_their_own_file(tmp_path):
    for name in "ab":
        (tmp_path / name).mkdir()
        (tmp_path / name / "util.py").write_text(f"NAME = {name!r}")
        (tmp_path / name / "mine.py").write_text("from util import NAME\nclass Filter: name = NAME")
    assert [students.load(tmp_path / name / "mine.py").name for name in "ab"] == ["a", "b"]
