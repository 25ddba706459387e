import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import filters
from game.measure import robust
from game.measure.methods import Contender
from game.measure.remedies import Jumping
from game.measure.tracking import Scenario

SCENARIO = Scenario(12, "wanderer", 1.0, "unknown", 10)


def ring(rng, size=6):
    transition = 0.6 * np.eye(size) + 0.4 * np.roll(np.eye(size), 1, 1)
    return rng.dirichlet(np.ones(size)), transition, rng.dirichlet(np.full(3, 0.3), size)


@settings(max_examples=20, deadline=None)
@given(st.integers(0, 10**6), st.floats(1e-4, 0.6))
def test_jumping_is_the_forward_algorithm_on_the_matrix_with_jumps(seed, chance):
    rng = np.random.default_rng(seed)
    (start, transition, emission), xs = ring(rng), rng.integers(3, size=15)
    ours = Jumping("exact", filters.HMM(start, transition, emission), chance=chance).run(xs)
    belief, evidence = start, 0
    for t, x in enumerate(xs):
        assert ours.predicted[t] == pytest.approx(belief)
        evidence += np.log(belief @ emission[:, x])
        weighed = belief * emission[:, x]
        belief = weighed / weighed.sum() @ ((1 - chance) * transition + chance * start)
    assert ours.log_evidence == pytest.approx(evidence)


def test_a_cloud_with_jumps_survives_a_reading_that_no_particle_explains():
    hmm = filters.HMM(np.full(4, 0.25), np.eye(4), np.eye(4))
    cloud = Jumping("bootstrap", hmm, 200, 0)
    assert cloud.run([0, 0, 0, 3]).filtered[-1] == pytest.approx([0, 0, 0, 1])
    assert set(cloud.particles().states) == {3}


def test_a_kidnap_changes_only_what_comes_after_it():
    before = SCENARIO.episode(1)
    after = robust.kidnapped(before, 5, seed=1)
    assert (after.states[:5], after.readings[:5]) == (before.states[:5], before.readings[:5])
    assert len(after.states) == len(after.readings) == 11
    assert after.states[5] not in before.hmm.moves.successors(after.states[4])[0]


def test_a_restart_is_a_new_filter_on_the_readings_since_the_kidnap():
    episode = robust.true_episode(SCENARIO, "kidnap", 2)
    run = filters.run("dense", episode.hmm, episode.evidence[robust.LEAD_IN :])
    odds = run.predicted[np.arange(1, 11), episode.cells[-10:]]
    expected = np.log(0.999 * odds + 0.001 / episode.model.room.free.sum())
    (scores,) = robust.measure(SCENARIO, "kidnap", "restart", [Contender("exact")], 2)
    assert scores["by_step"]["log_score"] == pytest.approx(expected)
