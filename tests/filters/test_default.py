"""With no n, `particle` gives the exact filter's answer, in models large enough to be thinned."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import filters
from filters.diagnostics import total_variation
from filters.methods.particle import history
from tests.filters import models
from tests.filters.models import seeds

SIZE = 70_000


def ring(rng, size=SIZE, moves=(0.2, 0.3, 0.5), colours=30, known_start=False):
    """A walk round a ring, whose cells' colours are read right nine times in ten."""
    kinds = np.r_[1, np.zeros(size - 2, int), 2]
    offsets = [[-1, 0, 1], [size - 1, 0, 1], [-1, 0, 1 - size]]
    start = np.arange(size) == 100 if known_start else np.full(size, 1 / size)
    emission = 0.9 * np.eye(colours) + 0.1 / colours
    labels = rng.integers(colours, size=size)
    return filters.HMM(start, filters.Moves(kinds, offsets, [moves] * 3), emission, labels)


def walk(hmm, state, steps, rng):
    xs = []
    for _ in range(steps):
        xs.append(int(rng.choice(hmm.symbols, p=hmm.emission[hmm.labels[state]])))
        targets, chances = hmm.moves.successors(state)
        state = rng.choice(targets, p=chances)
    return xs


def follow(hmm, xs, patches=()):
    """The worst error, and the steps on which it rebuilt. It is a list of particles by the end."""
    ours, exact, worst, rebuilds = (
        filters.create("particle", hmm),
        filters.create("exact", hmm),
        0,
        [],
    )
    for t, x in enumerate(xs):
        for f in (ours, exact):
            f.update(x)
            f.predict(dict(patches).get(t))
        worst = max(worst, total_variation(ours.belief(), exact.belief()))
        rebuilds += [t] * ours.recovered
    assert ours.log_evidence == pytest.approx(exact.log_evidence, abs=1e-3)
    return worst, rebuilds, ours


@settings(max_examples=10)
@given(
    seeds,
    st.sampled_from([(0.2, 0.3, 0.5), (0, 1, 0), (0, 0.5, 0.5)]),
    st.sampled_from([6, 30, 300]),
)
def test_a_kidnap_is_followed_as_soon_as_the_exact_filter_follows_it(seed, moves, colours):
    hmm = ring(rng := np.random.default_rng(seed), moves=moves, colours=colours)
    xs = walk(hmm, 100, 70, rng) + walk(hmm, 40_000, 200, rng)
    assert follow(hmm, xs)[0] < 1e-3


@pytest.mark.parametrize("known_start", [False, True])
def test_on_the_models_own_readings_it_stays_small_and_right(known_start, monkeypatch):
    monkeypatch.setattr(history, "CALLS", 64)
    hmm = ring(rng := np.random.default_rng(0), known_start=known_start)
    patch = filters.Patch([5, 110], [[6], [111]], [[1.0], [1.0]])
    xs = [None if t % 9 == 8 else x for t, x in enumerate(walk(hmm, 100, 300, rng))]
    worst, rebuilds, f = follow(hmm, xs, {3: patch, 200: patch})
    assert worst < 1e-9 and not rebuilds and f.live < 600
    twin = f.copy()
    for x in walk(hmm, 40_000, 150, rng):  # The start has left the history, but the bot is found.
        for each in (f, twin):
            each.update(x)
            each.predict()
    assert f.belief()[39_950:40_150].sum() > 0.99
    assert_array_equal(f.belief(), twin.belief())


@pytest.mark.parametrize("size", [20_000, SIZE])
def test_from_a_known_start_nothing_is_lost_to_sharp_readings(size):
    hmm = ring(np.random.default_rng(0), size, known_start=True)
    left, right = (
        filters.Labelled((np.arange(size) > 100) * 1, w) for w in ([1, 1e-60], [1e-60, 1])
    )
    only_far = filters.Excluded(np.arange(112))
    assert follow(hmm, [None, None, *[left] * 12, only_far, right])[0] < 1e-9


def test_likelihood_vectors_and_a_long_silence_are_exact_too():
    hmm = ring(rng := np.random.default_rng(0), known_start=True)
    xs = [*walk(hmm, 100, 30, rng), filters.LogLikelihood(9.0 * np.arange(SIZE)), 1, 2]
    assert follow(hmm, xs)[0] < 1e-9
    model = models.random_rows(rng, 1, 12)[0]
    offsets = [np.arange(12) ** 3, [0] * 12]
    moves = filters.Moves(np.arange(SIZE) > SIZE - 2000, offsets, [model, model])
    worst, _, f = follow(filters.HMM(hmm.start, moves), [None] * 12)
    assert worst < 1e-9 and f.live > 5000


def test_a_small_cloud_keeps_a_look_alike_that_no_surprise_would_bring_back():
    labels = np.full(SIZE, 2)
    labels[:50], labels[40_000:40_050] = 0, 1
    emission = [[0.6, 0.39, 0.01], [0.39, 0.6, 0.01], [0.01, 0.01, 0.98]]
    still = filters.Moves(np.zeros(SIZE, int), [[0]], [[1.0]])
    worst, _, f = follow(
        filters.HMM(np.full(SIZE, 1 / SIZE), still, emission, labels), [0] * 100 + [1] * 150
    )
    assert worst < 1e-9 and f.live == 100
