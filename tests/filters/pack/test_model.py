"""What a pack is, what it refuses, and its edges."""

from collections import Counter
from itertools import product
from math import log, prod
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import eye_array

import filters
from tests.filters.pack.brute_force import Story

COIN = filters.HMM([0.5, 0.5], [[0.7, 0.3], [0.3, 0.7]], [[0.9, 0.1], [0.2, 0.8]])
PAIR = filters.Pack(COIN, 2)


def test_the_truth_moves_by_the_rule():
    story, rng, pack = Story(4), np.random.default_rng(0), (0, 2, 2)
    counts = Counter(tuple(story.pack.move(pack, rng)) for _ in range(4000))
    rows = list(story.rows(pack, story.transition))
    for ends in product(range(4), repeat=3):
        chance = prod(row[end] for row, end in zip(rows, ends, strict=True))
        assert counts[ends] / 4000 == pytest.approx(chance, abs=0.025 * (chance > 0))


@pytest.mark.parametrize("scale", [1e-300, 1e300])
def test_only_the_ratios_of_a_coupling_count(scale):
    """State 2 can't be reached, so its huge pull leaves the other two to underflow."""
    hmm = filters.HMM([1, 0, 0], [[0.5, 0.5, 0], [0.5, 0.5, 0], [0, 0, 1]], np.ones((3, 1)))
    coupling = np.repeat([[scale], [2 * scale], [1]], 3, axis=1)
    f = filters.create("exact", filters.Pack(hmm, 4, coupling))
    f.predict()
    assert_allclose(f.belief(), [1 / 9, 8 / 9, 0])


@pytest.mark.parametrize("name", ["exact", "particle", "bootstrap", "weighting", "rejection"])
def test_faint_readings_do_not_underflow_together(name):
    f = filters.create(name, filters.Pack(COIN, 8), n=2000, seed=0)
    f.update([filters.Labelled([0, 1], [1e-100, 1e-100])] * 8)
    assert f.log_evidence == pytest.approx(8 * log(1e-100))


@pytest.mark.parametrize("name", filters.PACK_NAMES)
def test_a_reading_is_scaled_where_the_members_can_be(name):
    hmm = filters.HMM([0.5, 0.5, 0], np.eye(3))
    f = filters.create(name, filters.Pack(hmm, 2), n=20_000, seed=0)
    f.update([filters.LogLikelihood([-5000, -5000 + log(3), 0])] * 2)
    assert_allclose(f.belief(), [0.25, 0.75, 0], atol=0.02)
    assert f.log_evidence is None or f.log_evidence == pytest.approx(2 * log(2) - 10_000, abs=0.05)


TABLE = COIN.emission.T[[1, 0]]


@pytest.mark.parametrize(
    "x",
    [
        (0, 1),
        np.array([1.0, 0.0]),
        TABLE,
        TABLE.tolist(),
        [TABLE[0], 0],
        filters.LogLikelihood(np.log(TABLE)),
        [filters.LogLikelihood(row) for row in np.log(TABLE)],
    ],
)
def test_readings_come_in_every_form_that_one_member_takes(x):
    run = filters.run("exact", PAIR, [x])
    assert run.log_evidence == pytest.approx(log(0.55 * 0.45))
    assert run.filtered[0, 0] == pytest.approx((0.9 / 1.1 + 0.1 / 0.9) / 2)


def test_readings_may_come_from_pandas():
    pd = pytest.importorskip("pandas")
    for x in (pd.Series([1, 0], index=[7, 8]), pd.DataFrame(TABLE, columns=[0, 0])):
        test_readings_come_in_every_form_that_one_member_takes(x)
    table = np.array([[1, 1], [0, np.nan], [1, 0]])
    assert_allclose(*(filters.run("exact", PAIR, x).filtered for x in (table, pd.DataFrame(table))))


def test_a_sequence_may_be_a_table_with_gaps():
    plain = filters.run("exact", PAIR, [[1, 1], [0, None], [1, 0]])
    table = np.array([[1, 1], [0, np.nan], [1, 0]])
    for xs in (table, np.ma.masked_invalid(table)):
        assert_allclose(filters.run("exact", PAIR, xs).filtered, plain.filtered)


def test_the_example_in_the_manual_runs():
    manual = (Path(__file__).parents[3] / "docs" / "pack.md").read_text(encoding="utf-8")
    names = {}
    exec(manual.split("```python")[1].split("```")[0], names)
    assert names["f"].count == 2 and 0.5 < names["odds"] < 1


@pytest.mark.parametrize("name", filters.PACK_NAMES)
def test_a_pack_can_be_caught_to_the_last(name):
    f = filters.create(name, PAIR, seed=0)
    assert f.joint_states == 4
    f.update(filters.Net([0], caught=1, readings=[1]))
    assert (f.count, f.joint_states, f.chance_of_any([1])) == (1, 2, pytest.approx(1))
    assert not f.others_given([1]).any()
    f.predict()
    f.update(filters.Net([0], caught=[[0]]))
    f.predict()
    f.update([])
    assert f.count == f.chance_of_any([0, 1]) == f.belief().sum() == 0


@pytest.mark.parametrize("states", [[1], (1, 1), {1}, range(1, 2), 1, np.array([False, True])])
def test_states_come_in_any_collection(states):
    assert filters.create("exact", PAIR).chance_of_any(states) == pytest.approx(0.75)


def test_more_nets_than_are_weighed_at_once(monkeypatch):
    monkeypatch.setattr("filters.methods.pack.base.COVERS_AT_ONCE", 100)
    odds = filters.create("exact", PAIR).chances_of_any([[0], [], [0, 1]] * 400)
    assert_allclose(odds, [0.75, 0, 1] * 400)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((COIN, 0), "count must be a whole number from 1 to 8"),
        ((COIN, 9), "count must be a whole number from 1 to 8"),
        ((PAIR, 2), "must be a filters.HMM, not a Pack"),
        ((COIN, 2, np.ones((3, 3))), "coupling must be 2×2"),
        ((COIN, 2, [[1, 1], [1, -1]]), "coupling row 1 holds -1"),
        ((COIN, 2, [[1, np.nan], [1, 1]]), "coupling row 0 holds nan"),
        ((COIN, 2, [[1, np.inf], [1, 1]]), "coupling row 0 holds inf"),
    ],
)
def test_a_bad_pack_is_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        filters.Pack(*arguments)


@pytest.mark.parametrize("name", filters.PACK_NAMES)
@pytest.mark.parametrize(
    ("x", "message"),
    [
        (0, "a reading for each member"),
        ([0], "x has 1 readings, but the pack has 2 loose"),
        ([0, 2], "symbol"),
        (filters.Net([2]), r"net states\[0\] is 2"),
        (filters.Net([0], 3), "caught must be a whole number from 0 to 2"),
        (filters.Net([0], [[0]] * 3), "the net caught 3"),
        (filters.Net([0], 1, [0, 0]), "x has 2 readings, but the pack has 1 loose"),
    ],
)
def test_a_bad_reading_is_refused_and_changes_nothing(name, x, message):
    f = filters.create(name, PAIR, n=100, seed=0)
    before = f.belief()
    with pytest.raises(ValueError, match=message):
        f.update(x)
    assert f.count == 2
    assert_allclose(f.belief(), before)


@pytest.mark.parametrize("name", sorted(set(filters.NAMES) - set(filters.PACK_NAMES)))
def test_methods_that_cannot_run_on_a_pack_say_so(name):
    with pytest.raises(ValueError, match=f"{name} can't run on a pack: choose from particle"):
        filters.create(name, PAIR)


def test_separate_beliefs_need_a_pack():
    with pytest.raises(ValueError, match="separate needs a pack"):
        filters.create("separate", COIN)


@pytest.mark.parametrize(
    "function", [filters.smooth, filters.viterbi, filters.log_evidence, filters.fit]
)
def test_whole_sequence_methods_refuse_a_pack(function):
    with pytest.raises(ValueError, match="not a Pack"):
        function(PAIR, [[0, 1]])


def test_what_is_too_large_is_refused_with_its_size():
    def still(size):
        return filters.HMM(np.full(size, 1 / size), eye_array(size), [[1.0]], np.zeros(size, int))

    with pytest.raises(filters.TooLarge, match="4,096,000,000,000,000 joint states"):
        filters.create("exact", filters.Pack(still(400), 6))
    with pytest.raises(filters.TooLarge, match="16,384 states, not 20,000"):
        filters.Pack(still(20_000), 2, np.broadcast_to(1.0, (20_000, 20_000)))
