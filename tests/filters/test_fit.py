import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import filters
from tests.filters import models
from tests.filters.models import UMBRELLA, seeds


def assert_matches_hmmlearn(model, sequences, iterations):
    hmmlearn = pytest.importorskip("hmmlearn.hmm", reason="hmmlearn has no wheel for this Python")
    other = hmmlearn.CategoricalHMM(
        len(model[0]), n_features=len(model[2][0]), n_iter=iterations, tol=-np.inf, init_params=""
    )
    other.startprob_, other.transmat_, other.emissionprob_ = map(np.array, model)
    other.fit(np.concatenate(sequences)[:, None], [len(xs) for xs in sequences])
    fit = filters.fit(filters.HMM(*model), sequences, iterations, tolerance=-np.inf)
    assert_allclose(fit.log_evidences, other.monitor_.history, rtol=1e-9)
    assert_allclose(fit.hmm.start, other.startprob_, atol=1e-8)
    assert_allclose(fit.hmm.moves.dense(), other.transmat_, atol=1e-8)
    assert_allclose(fit.hmm.emission, other.emissionprob_, atol=1e-8)
    assert not fit.hmm.moves.dense()[np.array(model[1]) == 0].any()


@settings(max_examples=15)
@given(seeds, st.sampled_from([2, 3, 11, 40]), st.sampled_from([0.03, 1.0]), st.integers(1, 4))
def test_it_matches_hmmlearn_iteration_by_iteration(seed, size, fill, iterations):
    rng = np.random.default_rng(seed)
    transition = models.random_rows(rng, size, size, fill)
    model = np.full(size, 1 / size), transition, models.random_rows(rng, size, 3)
    sequences = [rng.integers(3, size=steps) for steps in (600, 1, 30)]
    assert_matches_hmmlearn(model, sequences, iterations)


def test_and_where_it_needs_logarithms():
    model = [1, 0], [[0.999, 0.001], [0, 1]], [[0.9, 0.1], [0.1, 0.9]]
    assert_matches_hmmlearn(model, [[0] + [1] * 400 + [0] * 800, [0] * 50 + [1] * 50], 3)


def test_it_stops_once_converged_and_never_loses_ground():
    xs = models.simulate(UMBRELLA, 300, np.random.default_rng(0))
    xs[::7] = [None] * len(xs[::7])
    fit = filters.fit(filters.HMM(*UMBRELLA), [xs], 100_000)
    assert 2 < len(fit.log_evidences) < 100_000 and np.diff(fit.log_evidences).min() > -1e-9
    assert filters.log_evidence(fit.hmm, xs) == pytest.approx(fit.log_evidences[-1], abs=1e-5)


@given(seeds, st.booleans())
def test_tied_rows_share_their_counts_and_a_patched_state_teaches_nothing(seed, patched):
    rng, kinds = np.random.default_rng(seed), np.array([0, 0, 1, 1])
    moves = filters.Moves(kinds, [[0, 1, 2], [0, -1, -2]], models.random_rows(rng, 2, 3))
    model = np.full(4, 0.25), moves.dense(), models.random_rows(rng, 4, 3)
    patch, matrix = models.random_patch(rng, model[1], 1) if patched else (None, model[1])
    xs = rng.integers(3, size=3)
    joint = models.path_chances(model, xs, [matrix, model[1]])
    used = joint.sum(2) * (np.arange(4) != (patch.states[0] if patch else -1))[:, None] + joint.sum(
        0
    )
    forwards, backwards = used[0, :3] + used[1, 1:], used[2, :3] + used[3, 1:]
    hmm = filters.HMM(model[0], moves)
    fit = filters.fit(hmm, [model[2].T[xs]], 1, tied=True, learn="transition", patches=[{0: patch}])
    assert_allclose(fit.hmm.moves.dense()[1, 1:], forwards / forwards.sum())
    assert_allclose(fit.hmm.moves.dense()[2, :3], backwards / backwards.sum())
    assert_allclose(fit.hmm.start, model[0])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"sequences": [0, 1, 0]}, r"pass \[xs\]"),
        ({"sequences": np.zeros((3, 1), int)}, r"pass \[xs\]"),
        ({"sequences": []}, "empty"),
        ({"sequences": [[0], [0, 5]]}, r"sequences\[1\]: xs\[1\]"),
        ({"sequences": [[0], np.ones((2, 2))]}, "all be symbols"),
        ({"learn": ["moves"]}, "not 'moves'"),
        ({"iterations": -1}, "iterations"),
        ({"hmm": "umbrella"}, "must be a filters.HMM"),
    ],
)
def test_mistakes_are_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        filters.fit(**{"hmm": filters.HMM(*UMBRELLA), "sequences": [[0, 1]]} | arguments)
