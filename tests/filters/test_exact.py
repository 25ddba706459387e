"""The exact methods, against brute force, hmmlearn and a published answer."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.sparse import coo_array, csc_matrix

import filters
from filters.methods.forward import forward
from tests.filters import models
from tests.filters.models import KING, UMBRELLA, seeds

exact_methods = pytest.mark.parametrize("name", ["exact", "dense"])


def oracle(model):
    hmmlearn = pytest.importorskip("hmmlearn.hmm", reason="hmmlearn has no wheel for this Python")
    other = hmmlearn.CategoricalHMM(len(model[0]), n_features=len(model[2][0]))
    other.startprob_, other.transmat_, other.emissionprob_ = map(np.array, model)
    return other


@exact_methods
def test_umbrella_world_matches_the_book(name):
    hmm = filters.HMM(*UMBRELLA)
    result = filters.run(name, hmm, [0, 0])
    assert_allclose(result.predicted[:, 0], [0.5, 0.627], atol=5e-4)
    assert_allclose(result.filtered[:, 0], [0.818, 0.883], atol=5e-4)
    assert filters.smooth(hmm, [0, 0])[0, 0] == pytest.approx(0.883, abs=5e-4)


@exact_methods
@given(seeds, st.integers(1, 5), st.lists(st.booleans(), min_size=1, max_size=5))
def test_filtering_matches_enumeration(name, seed, size, heard):
    rng = np.random.default_rng(seed)
    model = models.random_model(rng, size)
    xs = [x if h else None for x, h in zip(models.simulate(model, 5, rng), heard, strict=False)]
    result = filters.run(name, filters.HMM(*model), xs)
    for t in range(len(xs)):
        before, after = (models.path_chances(model, [*xs[:t], x]) for x in (None, xs[t]))
        assert_allclose(result.predicted[t], models.marginal(before, t), atol=1e-12)
        assert_allclose(result.filtered[t], models.marginal(after, t), atol=1e-12)
    assert result.log_evidence == pytest.approx(np.log(after.sum()), abs=1e-12)


@given(seeds, st.integers(1, 5), st.integers(1, 5), st.booleans(), st.booleans())
def test_hindsight_matches_enumeration(seed, size, steps, patched, as_evidence):
    rng = np.random.default_rng(seed)
    start, transition, _ = models.random_model(rng, size)
    model = start, transition, models.random_rows(rng, size, 3)
    xs = models.simulate(model, steps, rng)
    moves = [models.random_patch(rng, transition, 1) for _ in xs[1:] if patched]
    joint = models.path_chances(model, xs, [matrix for _, matrix in moves])
    if as_evidence:
        xs = [filters.Labelled(np.arange(size), model[2][:, x]) for x in xs]
    arguments = filters.HMM(*model), xs, [patch for patch, _ in moves] if patched else None
    expected = [models.marginal(joint, t) for t in range(steps)]
    assert_allclose(filters.smooth(*arguments), expected, atol=1e-12)
    path, log_chance = filters.viterbi(*arguments)
    assert joint[tuple(path)] == pytest.approx(joint.max(), rel=1e-12)  # So every move is legal.
    assert log_chance == pytest.approx(np.log(joint.max()), abs=1e-12)


@exact_methods
@pytest.mark.parametrize(("size", "steps"), [(3, 10_000), (70, 200)])
def test_long_runs_match_hmmlearn(name, size, steps):
    rng = np.random.default_rng(size)
    model = models.random_model(rng, size, fill=0.3)
    xs = np.array(models.simulate(model, steps, rng))
    hmm, other = filters.HMM(*model), oracle(model)
    log_evidence, smoothed = other.score_samples(xs[:, None])
    result = filters.run(name, hmm, xs)
    assert result.log_evidence == pytest.approx(log_evidence, rel=1e-11)
    assert_allclose(result.filtered[-1], smoothed[-1], atol=1e-9)
    assert_allclose(filters.smooth(hmm, xs), smoothed, atol=1e-9)
    assert filters.viterbi(hmm, xs)[1] == pytest.approx(other.decode(xs[:, None])[0], rel=1e-11)


@pytest.mark.parametrize(
    "shape",
    [
        {},
        {"steps": KING},
        {"torus": True},
        {"walls": 0.6},
        {"chances": [0.1 * np.pi, 0.1, 0.2, 0.3, 0.4 - 0.1 * np.pi]},
    ],
)
@pytest.mark.parametrize("m", [7, 35])
def test_rooms_match_matrix_products(shape, m):
    rng = np.random.default_rng(m)
    model = start, transition, emission = models.room(m, rng, **shape)
    xs = models.simulate(model, 12, rng)
    colours, labels = np.unique(emission, axis=0, return_inverse=True)
    hmm = filters.HMM(start, transition, colours, labels=labels.ravel())
    assert_allclose(
        filters.run("exact", hmm, xs).filtered, models.forward(model, xs)[0], atol=1e-14
    )
    patches, matrices = zip(*(models.random_patch(rng, transition, 9) for _ in xs), strict=True)
    filtered = filters.run("exact", hmm, xs, patches=patches).filtered
    assert_allclose(filtered, models.forward(model, xs, matrices)[0], atol=1e-14)
    logs = np.log(emission.T[xs])
    for moves, tables in [(None, None), (patches, list(matrices))]:
        _, _, smoothed, log_evidence, best = models.in_logs(start, transition, logs, tables)
        assert_allclose(filters.smooth(hmm, xs, moves), smoothed, atol=1e-12)
        assert filters.log_evidence(hmm, xs, moves) == pytest.approx(log_evidence)
        path, log_chance = filters.viterbi(hmm, xs, moves)
        steps = [(tables or [transition] * 12)[t][path[t], path[t + 1]] for t in range(11)]
        walked = np.log([start[path[0]], *steps]).sum() + logs[np.arange(12), path].sum()
        assert log_chance == pytest.approx(best) == walked


@pytest.mark.parametrize("form", [np.array, coo_array, csc_matrix, np.float32])
def test_any_form_of_transition_reads_alike(form):
    start, transition, emission = UMBRELLA
    result = filters.run("exact", filters.HMM(start, form(transition), emission), [0, 1])
    assert_allclose(result.filtered, models.forward(UMBRELLA, [0, 1])[0], atol=1e-7)


@pytest.mark.parametrize("name", ["exact", "dense", "particle", "bootstrap", "weighting"])
def test_tiny_likelihoods_do_not_underflow(name):
    hmm = filters.HMM(*UMBRELLA[:2], [[1e-250, 1], [3e-250, 1]])
    result = filters.run(name, hmm, [0] * 4, n=50_000, seed=0)
    filtered, log_evidence = models.forward((*UMBRELLA[:2], [[1.0], [3.0]]), [0] * 4)
    assert_allclose(result.filtered, filtered, atol=0.02)
    assert result.log_evidence == pytest.approx(log_evidence + 4 * np.log(1e-250), abs=0.05)


def test_dense_refuses_with_the_size():
    size = 2**20
    moves = filters.Moves(np.zeros(size, int), [[0]], [[1.0]])
    hmm = filters.HMM(np.full(size, 1 / size), moves, [[1.0]], labels=np.zeros(size, int))
    with pytest.raises(filters.TooLarge, match=r"1,048,576×1,048,576 matrix needs 8,192\.0 GiB"):
        filters.create("dense", hmm)
    with pytest.raises(filters.TooLarge, match="100,000 beliefs"):
        filters.run("exact", hmm, [0] * 100_000)


@pytest.mark.parametrize("method", [filters.smooth, filters.viterbi])
def test_hindsight_names_the_impossible_reading(method):
    with pytest.raises(filters.ImpossibleEvidence, match=r"xs\[2\]"):
        method(filters.HMM([0.5, 0.5], np.eye(2), np.eye(2)), [0, 0, 1])


def test_an_empty_sequence_has_empty_answers():
    hmm = filters.HMM(*UMBRELLA)
    assert filters.run("exact", hmm, []).filtered.shape == filters.smooth(hmm, []).shape == (0, 2)
    assert len(filters.viterbi(hmm, [])[0]) == 0


@pytest.mark.parametrize("name", ["exact", "dense", "particle"])
def test_a_tiny_move_after_a_tiny_reading(name):
    f = filters.create(
        name, filters.HMM([1, 0], [[1, 1e-150], [0, 1]], [[1e-200, 1, 0], [0, 0, 1]])
    )
    f.update(0)
    f.predict()
    f.update(2)
    assert f.log_evidence == pytest.approx(-350 * np.log(10))


@pytest.mark.parametrize("count", [40, 256, 257])
def test_labels_and_kinds_at_the_edge_of_a_byte(count):
    rng, size = np.random.default_rng(count), 13_001
    labels, emission = np.arange(size) % count, models.random_rows(rng, count, 3)
    offsets = np.where(np.arange(count)[:, None] > 0, [0, -1], 0)
    moves = filters.Moves(labels, offsets, models.random_rows(rng, count, 2))
    hmm = filters.HMM(np.full(size, 1 / size), moves, emission, labels=labels)
    expected = (hmm.start * emission[labels, 2]) @ moves.matrix()
    for name, n, tolerance in [
        ("exact", 1, 1e-12),
        ("particle", size, 1e-12),
        ("bootstrap", 10**6, 0.02),
    ]:
        f = filters.create(name, hmm, n=n, seed=0)
        f.update(2)
        f.predict()
        assert np.bincount(labels, f.belief()) == pytest.approx(
            np.bincount(labels, expected) / expected.sum(), abs=tolerance / 20
        )


@exact_methods
@given(seeds, st.sampled_from([2, 11, 40]))
def test_the_tuned_filters_are_the_plain_one(name, seed, size):
    model = start, transition, emission = models.random_model(
        rng := np.random.default_rng(seed), size
    )
    xs = models.simulate(model, 8, rng)
    beliefs, chances = zip(*forward(start, transition, emission.T[xs]), strict=True)
    result = filters.run(name, filters.HMM(*model), xs)
    assert_allclose(result.filtered, beliefs, atol=1e-12)
    assert result.log_evidence == pytest.approx(np.log(chances).sum())
