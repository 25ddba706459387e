import numpy as np
import pytest

import filters
from game.measure import tracking
from game.measure.methods import Contender
from game.measure.tracking import Scenario, summarise, track
from game.world.seeds import stream

ROOMBA = Scenario(10, "roomba", 1.0, "unknown", 8)


@pytest.mark.parametrize("method", [Contender("particle", 15), Contender("bootstrap", 500)])
def test_scores_match_the_definitions_on_whole_beliefs(method):
    episode = ROOMBA.episode(3)
    seed = int(stream(3, "filter").integers(2**31))
    ours = filters.run(method.filter, episode.hmm, episode.evidence, method.particles, seed)
    exact = filters.run("dense", episode.hmm, episode.evidence)
    odds = [
        episode.model.grid(b).flat[c] for b, c in zip(ours.predicted, episode.cells, strict=True)
    ]
    floored = 0.999 * np.array(odds[1:]) + 0.001 / episode.model.room.free.sum()
    (scores,) = track(ROOMBA, [method], 3)
    assert scores["tv_error"] == pytest.approx(abs(ours.predicted - exact.predicted)[1:].sum() / 16)
    assert scores["log_score"] == pytest.approx(np.log(floored).mean())


def test_the_reference_is_the_same_when_it_is_too_large_to_keep(monkeypatch):
    contenders = [Contender("bootstrap", 100), Contender("weighting", 100)]
    kept = [scores["tv_error"] for scores in track(ROOMBA, contenders, 0)]
    monkeypatch.setattr(tracking, "_REFERENCE_BYTES", 0)
    assert [scores["tv_error"] for scores in track(ROOMBA, contenders, 0)] == kept


def test_a_lost_run_counts_against_its_filter():
    scenario = Scenario(16, "wanderer", 1.0, "unknown", 40)
    row = summarise([track(scenario, [Contender("rejection", 5)], seed)[0] for seed in range(4)])
    assert row["lost_rate"] == 1 and row["tv_error"] > 0.95 and row["log_score"] < -11


def test_a_filter_that_is_sure_and_wrong_is_lost_too():
    scenario = Scenario(32, "still", 1.0, "unknown", 5)
    assert track(scenario, [Contender("bootstrap", 2)], 0)[0]["lost"]


def test_memory_and_ess():
    contenders = [Contender("dense"), Contender("bootstrap", 1000), Contender("weighting", 1000)]
    dense, bootstrap, weighting = track(ROOMBA, contenders, 0)
    assert dense["memory_bytes"] == pytest.approx(8 * 400**2, rel=0.01) and dense["ess"] is None
    assert 8 * 1000 <= bootstrap["memory_bytes"] <= 32 * 1000
    assert 1 <= weighting["ess"] < bootstrap["ess"] < 1000
