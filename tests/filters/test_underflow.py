"""No state is lost for good, however far behind it falls. The reference works in logarithms."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.sparse import block_diag, diags_array

import filters
from filters.methods.exact.stepwise import Stepwise
from tests.filters import models
from tests.filters.models import seeds

SHAPES = ["sparse", "one-way", "rare switches", "still", "parts", "dense", "ring"]


def hard_transition(rng, shape, size):
    table = models.random_rows(rng, size, size, 1.0 if shape == "dense" else min(0.5, 2 / size))
    if shape == "one-way":
        table = np.triu(table) * 10.0 ** -rng.integers(8) + np.eye(size)
    elif shape == "rare switches":
        table = table * 10.0 ** -rng.integers(3, 250) + np.eye(size)
    elif shape == "still":
        table = np.eye(size)
    elif shape == "parts":
        part = rng.integers(3, size=size)
        table = table * (part[:, None] == part) + 0.1 * np.eye(size)
    elif shape == "ring":
        table = np.eye(size) + np.roll(np.eye(size), 1, axis=1)
    return table / table.sum(axis=1, keepdims=True)


def hard_case(seed, shape, size, sharpness):
    """The readings jump among the states with no regard for the transition."""
    rng = np.random.default_rng(seed)
    start, transition = models.random_rows(rng, 1, size, 0.5)[0], hard_transition(rng, shape, size)
    emission = np.exp(-sharpness * rng.random((size, 4)))
    emission /= emission.sum(axis=1, keepdims=True)
    visits = rng.integers(size, size=4).repeat(rng.integers(1, 150, size=4))
    xs = (emission[visits].cumsum(axis=1) < rng.random((len(visits), 1))).sum(axis=1)
    return (start, transition, emission), xs, np.log(emission.T[xs])


def stepped(name, hmm, xs):
    f, beliefs = filters.create(name, hmm), []
    for t, x in enumerate(xs):
        if t:
            f.predict()
        f.update(x)
        beliefs.append(f.belief())
        f = f.copy() if t % 50 == 7 else f
    return np.array(beliefs), f.log_evidence


@pytest.mark.parametrize("shape", SHAPES)
@settings(max_examples=12)
@given(seeds, st.sampled_from([2, 3, 11, 40]), st.sampled_from([3, 30, 600]))
def test_every_exact_answer_matches_logarithms(shape, seed, size, sharpness):
    model, xs, logs = hard_case(seed, shape, size, sharpness)
    predicted, filtered, smoothed, log_evidence, best = models.in_logs(*model[:2], logs)
    hmm, evidence = filters.HMM(*model), pytest.approx(log_evidence, rel=1e-10, abs=1e-9)
    for readings in (xs, np.exp(logs), filters.LogLikelihood(logs)):
        result = filters.run("particle", hmm, readings)
        assert_allclose([result.predicted, result.filtered], [predicted, filtered], atol=1e-9)
        assert_allclose(filters.smooth(hmm, readings), smoothed, atol=1e-9)
        assert result.log_evidence == evidence and filters.log_evidence(hmm, readings) == evidence
        assert filters.viterbi(hmm, readings)[1] == pytest.approx(best, rel=1e-10, abs=1e-9)
    for name, readings in [("exact", xs), ("dense", xs), ("particle", np.exp(logs))]:
        beliefs, total = stepped(name, hmm, readings)
        assert_allclose(beliefs, filtered, atol=1e-9)
        assert total == evidence


@pytest.mark.parametrize("shape", SHAPES)
@settings(max_examples=6)
@given(seeds, st.sampled_from([3, 40]), st.sampled_from([10, 200]), st.sampled_from([1, 8]))
def test_with_patches_and_readings_beyond_float64(shape, seed, size, sharpness, power):
    (start, transition, _), xs, logs = hard_case(seed, shape, size, sharpness)
    rng, logs = np.random.default_rng(seed), power * logs + 900
    moves = [
        models.random_patch(rng, transition, 1) if rng.random() < 0.02 else (None, transition)
        for _ in xs[1:]
    ]
    _, filtered, smoothed, log_evidence, best = models.in_logs(
        start, transition, logs, [matrix for _, matrix in moves]
    )
    hmm, xs = filters.HMM(start, transition), filters.LogLikelihood(logs)
    patches = [patch for patch, _ in moves]
    for name in ("exact", "dense"):
        result = filters.run(name, hmm, xs, patches=patches)
        assert_allclose(result.filtered, filtered, atol=1e-8)
        assert result.log_evidence == pytest.approx(log_evidence, rel=1e-10)
    assert_allclose(filters.smooth(hmm, xs, patches), smoothed, atol=1e-8)
    assert filters.viterbi(hmm, xs, patches)[1] == pytest.approx(best, rel=1e-10)


@pytest.mark.parametrize("name", ["exact", "dense", "particle"])
def test_a_part_far_behind_takes_over_when_the_rest_is_ruled_out(name):
    hmm = filters.HMM([0.5, 0.5], np.eye(2), [[0.9, 0.1, 0], [0.1, 0.4, 0.5]])
    xs = [0] * 900 + [2, 1]
    for beliefs, total in (
        stepped(name, hmm, xs),
        (filters.smooth(hmm, xs), filters.log_evidence(hmm, xs)),
    ):
        assert_allclose(beliefs[-2:], [[0, 1]] * 2, atol=1e-25)
        assert total == pytest.approx(900 * np.log(0.1) + np.log(0.5 * 0.5 * 0.4))


def test_a_product_of_evidence_may_be_beyond_float64():
    hmm, faint = filters.HMM([0.5, 0.5], np.eye(2)), filters.Labelled([0, 1], [1e-200, 1e-100])
    f = filters.create("exact", hmm)
    f.update([faint] * 4)
    f.update(filters.Excluded([1]))
    assert f.log_evidence == pytest.approx(np.log(0.5) - 800 * np.log(10))


def corridor_and_pocket(length):
    """A walk along a corridor whose far half looks different, and one sealed cell."""
    stays = np.r_[0.75, np.full(length - 2, 0.5), 0.75]
    steps = np.full(length - 1, 0.25)
    transition = block_diag([diags_array([steps, stays, steps], offsets=[-1, 0, 1]), [[1.0]]])
    labels = np.r_[np.arange(length) >= length // 2, 2].astype(int)
    return filters.HMM(
        np.full(length + 1, 1 / (length + 1)), transition, 0.05 + 0.85 * np.eye(3), labels
    )


def test_a_large_room_needs_no_logarithms_for_its_own_readings(monkeypatch):
    hmm, xs = (
        corridor_and_pocket(5000),
        np.random.default_rng(0).choice(3, 1500, p=[0.9, 0.05, 0.05]),
    )
    monkeypatch.delattr(Stepwise, "_recover_the_lost")
    monkeypatch.delattr(Stepwise, "_in_logs")
    beliefs, total = stepped("exact", hmm, xs)
    assert beliefs[-1, :2500].sum() == pytest.approx(1) and beliefs[-1, -2] == 0
    assert filters.log_evidence(hmm, xs) == pytest.approx(total)


def test_a_large_room_keeps_its_pocket():
    hmm, xs = corridor_and_pocket(5000), [0] * 600 + [2] * 700
    alone = 600 * np.log(0.05) + 700 * np.log(0.9) - np.log(5001)
    beliefs, total = stepped("exact", hmm, xs)
    assert beliefs[-1, -1] == pytest.approx(1) and beliefs[1100, -1] < 1e-25
    assert total == pytest.approx(alone) and filters.log_evidence(hmm, xs) == pytest.approx(alone)
    assert_allclose(filters.smooth(hmm, xs)[:, -1], 1)


def test_sharp_readings_lose_nothing_of_a_large_room():
    hmm = corridor_and_pocket(5000)
    near, far = (
        filters.Labelled(hmm.labels, weights) for weights in ([1, 1e-90, 0], [1e-90, 1, 0])
    )
    f = filters.create("exact", hmm)
    for x in [near] * 10 + [far] * 10 + [filters.Excluded(np.arange(10, 4990))]:
        f.update(x)
        f.predict()
    assert f.belief()[:2500].sum() == pytest.approx(0.5)


LABELS = np.arange(5000) // 500
ENDINGS = {
    "a kidnap": [5] * 230,
    "only the lost are left": [filters.Excluded(LABELS != 5)],
    "one reading for the lost": [filters.LogLikelihood(-2000.0 * (LABELS != 5))],
}


@pytest.mark.parametrize("before", [104, 200])
@pytest.mark.parametrize("ending", ENDINGS)
def test_readings_against_a_large_room_bring_back_what_underflowed(ending, before):
    ring = filters.Moves(np.arange(5000) == 4999, [[0, 1], [0, -4999]], [[0.5, 0.5]] * 2)
    hmm = filters.HMM(np.full(5000, 1 / 5000), ring, 0.001 + 0.99 * np.eye(10), LABELS)
    xs, logs, filtered = [0] * before + ENDINGS[ending], np.log(hmm.start), []
    for x in xs:
        filtered.append(logs := logs + hmm.log_likelihood(x))
        logs = np.logaddexp(logs, np.roll(logs, 1)) - np.log(2)
    totals = np.logaddexp.reduce(filtered, axis=1, keepdims=True)
    result = filters.run("exact", hmm, xs)
    for beliefs, total in (stepped("particle", hmm, xs), (result.filtered, result.log_evidence)):
        assert abs(beliefs - np.exp(filtered - totals)).max() < 1e-9
        assert total == pytest.approx(totals[-1, 0])
    smoothed = filters.smooth(hmm, xs)
    assert_allclose(smoothed.sum(axis=1), 1)
    assert smoothed[0, 2000:3000].sum() == pytest.approx(1)
