import time
from pathlib import Path

import numpy as np
import pytest

import filters
from game.errors import UserError
from game.measure import methods, students
from game.measure.methods import Contender
from game.measure.tracking import Scenario, track
from game.world.levels.campaign import find_level
from game.world.players.scripted import Autoplay

AUXILIARY = Path(__file__).parents[3] / "docs" / "auxiliary_filter.py"
SCENARIO = Scenario(8, "wanderer", 1.0, "unknown", 6)
IDLE = """
import time
steps = []
class Filter:
    def __init__(self, start, n, rng): self.start = start
    def update(self, likelihood): pass
    def predict(self, transition):
        time.sleep(0 if steps else 0.3)  # As if it compiled.
        steps.append(1)
    def belief(self): return self.start
"""


def test_neither_our_work_nor_its_first_call_is_timed(student_file, monkeypatch):
    real = students.as_transition
    monkeypatch.setattr(
        students, "as_transition", lambda m, copy: time.sleep(0.03) or real(m, copy)
    )
    (scores,) = track(SCENARIO, [Contender(str(student_file(source=IDLE)), 10)], 0)
    assert scores["mean_step_us"] < 15_000
    assert scores["memory_bytes"] == 8 * 64


def test_a_subclass_brings_its_own_evidence_and_ess():
    (scores,) = track(SCENARIO, [Contender(str(AUXILIARY), 20_000)], 0)
    assert scores["tv_error"] < 0.01 and 0 < abs(scores["evidence_error"]) < 0.02
    episode = SCENARIO.episode(0)
    first = episode.hmm.start * episode.hmm.likelihood(episode.evidence[0])
    assert scores["by_step"]["ess"][0] == pytest.approx(first.sum() ** 2 / (first @ first), abs=0.1)


def test_a_subclass_can_play_a_round():
    game = Autoplay(find_level("shy"), "chaser", 0, str(AUXILIARY), 500, methods.create)
    assert game.forecast.grid.sum() == pytest.approx(1) and game.finish().now.over


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("self.total += np", "self.totl += np", r"line \d+: AttributeError.*totl"),
        ("self.weights, self.hmm.size)", "self.weights)[:3]", "must return 64 numbers"),
        ("Particles(self.states,", "Particles(self.states + 99,", "particles' states"),
        ("def belief", "def believe", "abstract"),
    ],
)
def test_a_broken_subclass_is_skipped_with_the_reason(student_file, old, new, message):
    path = student_file(source=AUXILIARY.read_text("utf-8"), edits=[(old, new)])
    (scores,) = track(SCENARIO, [Contender(str(path), 50)], 0)
    with pytest.raises(UserError, match=message):
        raise UserError(scores["skipped"])


def test_a_subclass_that_nothing_survives_is_lost():
    plugin = methods.create(str(AUXILIARY), filters.HMM([1, 0], np.eye(2), np.eye(2)), 10, 0)
    plugin.update(1)
    plugin.predict()
    assert plugin.lost and plugin.live == 0
