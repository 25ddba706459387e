"""What keeps a large model small: shared vectors, a packed start and searches with no matrix."""

import copy

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import eye_array
from scipy.sparse.csgraph import connected_components, dijkstra

import filters
from filters.kernels.search import mark_reachable, number_cores, number_parts
from filters.model import checks
from filters.model.hmm import LARGE
from tests.filters import models
from tests.filters.models import seeds


def together(labels):
    return np.equal.outer(labels, labels)


@given(seeds, st.integers(1, 30), st.integers(0, 4))
def test_the_graph_searches_match_scipy(seed, size, most_alone):
    rng = np.random.default_rng(seed)
    matrix = models.random_rows(rng, size, size, rng.random() / size)
    table = filters.Moves.from_matrix(matrix).table
    count, weak = connected_components(matrix > 0, connection="weak")
    parts = np.empty(size, np.int32)
    assert number_parts(table, parts) == count
    assert_array_equal(parts, weak)
    strong = connected_components(matrix > 0, connection="strong")[1]
    groups = np.where(np.bincount(strong)[strong] > most_alone, strong, size + np.arange(size))
    cores = number_cores(table, most_alone)
    assert_array_equal(together(cores), together(groups))
    assert set(cores) == set(range(cores.max() + 1))
    marked = np.arange(size) == 0
    mark_reachable(table, marked, np.empty(size, np.int32))
    assert_array_equal(marked, np.isfinite(dijkstra(matrix > 0, indices=0)))


@given(seeds, st.sampled_from(["exact", "particle"]))
def test_twins_that_share_vectors_never_write_on_each_other(seed, name):
    rng = np.random.default_rng(seed)
    hmm = filters.HMM(*models.room(6, rng))
    patch = filters.Patch([1], [[2, 30]], [[0.5, 0.5]])
    harsh = filters.LogLikelihood(-400 * rng.random(hmm.size))
    calls = [("update", x) for x in (0, 1, None, harsh)]
    calls += [("predict", None), ("predict", patch), ("run", [0, 1, 2, 3])]
    pairs = [(filters.create(name, hmm), filters.create(name, hmm))]
    for _ in range(30):
        shared, apart = pairs[rng.integers(len(pairs))]
        if rng.random() < 0.3:
            pairs.append((shared.copy(), copy.deepcopy(apart, {id(hmm): hmm})))
        else:
            method, argument = calls[rng.integers(len(calls))]
            for each in (shared, apart):
                getattr(each, method)(argument)
    for shared, apart in pairs:
        assert_array_equal(shared.belief(), apart.belief())
        if name == "particle":
            assert_array_equal(shared.particles().parents, apart.particles().parents)


def test_a_large_start_comes_back_whole_whether_or_not_it_is_even():
    size = 2 * LARGE
    for weights in (np.arange(size) % 4 > 0, np.arange(size) % 4):
        hmm = filters.HMM(start := weights / weights.sum(), eye_array(size))
        assert_allclose(hmm.start, start, rtol=1e-9)
        states, chances = hmm.start_cloud
        assert_array_equal(states, np.flatnonzero(start))
        assert_allclose(chances, start[states], rtol=1e-9)


def test_a_container_is_limited_by_its_own_group_and_those_above(tmp_path):
    files = {
        "proc/self/cgroup": "4:memory:/old\n0::/jobs/one\n",
        "sys/fs/cgroup/memory/old/memory.limit_in_bytes": "3000\n",
        "sys/fs/cgroup/jobs/one/memory.max": "max\n",
        "sys/fs/cgroup/jobs/memory.max": "2000\n",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert checks._container_limits(tmp_path) == [3000, 2000]
    assert checks._container_limits(tmp_path / "absent") == []
