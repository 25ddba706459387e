"""Data as people hold it."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import csr_array
from scipy.stats import norm

import filters
from tests.filters import models
from tests.filters.models import FINITE, UMBRELLA

HMM = filters.HMM(*UMBRELLA)
GAP = [0, None, 1]
TABLE = np.array([[0.9, 0.2], [np.nan, np.nan], [0.1, 0.8]])
WITH_A_GAP = [
    GAP,
    [0.0, np.nan, 1.0],
    np.float32([0, np.nan, 1]),
    np.array([[0], [np.nan], [1]]),
    [[0], [None], [1]],
    np.array(GAP),
    np.ma.array([0, 7, 1], mask=[0, 1, 0]),
    np.ma.array([[0], [7], [1]], mask=[[0], [1], [0]]),
    TABLE,
    TABLE.tolist(),
    np.asfortranarray(TABLE),
    np.ma.masked_invalid(TABLE),
    list(np.ma.array(np.nan_to_num(TABLE, nan=7) + np.isnan(TABLE) * [1, 0], mask=np.isnan(TABLE))),
    [TABLE[0], None, 1],
]


def answers(xs, hmm=HMM):
    path, log_probability = filters.viterbi(hmm, xs)
    ends = [filters.run(name, hmm, xs).filtered[-1, 0] for name in ("exact", "dense", "particle")]
    return [
        *ends,
        *filters.smooth(hmm, xs)[:, 0],
        filters.log_evidence(hmm, xs),
        *path,
        log_probability,
    ]


def by_enumeration(xs):
    joint = models.path_chances(UMBRELLA, xs)
    smoothed = [models.marginal(joint, t)[0] for t in range(len(xs))]
    path = np.unravel_index(joint.argmax(), joint.shape)
    return [*smoothed[-1:] * 3, *smoothed, np.log(joint.sum()), *path, np.log(joint.max())]


@pytest.mark.parametrize("xs", [*WITH_A_GAP, filters.LogLikelihood(np.log(TABLE))])
def test_any_form_of_a_sequence_reads_alike(xs):
    assert_allclose(answers(xs), by_enumeration(GAP))


@pytest.mark.parametrize("xs", WITH_A_GAP)
@pytest.mark.parametrize("name", FINITE)
def test_and_so_do_its_items_one_by_one(name, xs):
    plain, other = (filters.create(name, HMM, n=20_000, seed=0) for _ in range(2))
    for f, readings in ((plain, GAP), (other, xs)):
        for x in readings:
            f.update(x)
            f.predict()
    assert_allclose(other.belief(), plain.belief(), atol=0.02 if other.particles() else 1e-6)


def test_pandas_columns_and_frames():
    pd = pytest.importorskip("pandas")
    columns = [pd.Series(GAP, index=[7, 3, 5], dtype=kind) for kind in (float, "Int64", object)]
    columns += [pd.Series([0, pd.NA, 1]), pd.Series(GAP, dtype="category")]
    for xs in [
        *columns,
        *(column.to_frame() for column in columns),
        pd.DataFrame(TABLE),
        pd.DataFrame(TABLE, dtype="Float64"),
    ]:
        assert_allclose(answers(xs), by_enumeration(GAP))


@pytest.mark.parametrize(
    ("xs", "message"),
    [
        ({0: 1, 1: 0}, "not a dict"),
        ({0, 1}, "not a set"),
        ("01", "not a str"),
        (0, "not a int"),
        (["0", "1"], r"xs\[0\]"),
        ([0.0, 1.0, 0.5], r"xs\[2\] is 0.5"),
        ([0, np.nan, np.inf], r"xs\[2\] is inf"),
        ([1.0, None, 2], r"xs\[2\]"),
        ([[0, 1, 1]], r"shape \(1, 3\)"),
        ([[0.5, 0.5], [-3.0, -1.0]], r"xs\[1\]\[0\] is -3.0.*LogLikelihood"),
        ([[0.5, 0.5], [1, np.nan]], r"xs\[1\]\[1\] is nan"),
        ([[0.5, 0.5], [1, 1, 1]], r"xs\[1\]"),
        (filters.LogLikelihood([0.0, 1.0]), r"shape \(2,\)"),
    ],
)
@pytest.mark.parametrize("call", [filters.smooth, filters.viterbi, filters.log_evidence])
def test_a_real_mistake_is_refused_and_the_right_entry_blamed(call, xs, message):
    with pytest.raises(ValueError, match=message):
        call(HMM, xs)


@pytest.mark.parametrize("xs", [[0, 1], [0.3, 0.6]])
def test_a_model_with_no_emission_asks_for_likelihoods(xs):
    with pytest.raises(ValueError, match=r"xs\[0\].*no emission takes 2 likelihoods"):
        filters.smooth(filters.HMM(*UMBRELLA[:2]), xs)


@pytest.mark.parametrize("name", FINITE)
@pytest.mark.parametrize("form", ["densities", "logs"])
def test_densities_over_one_and_outliers_in_logs(name, form):
    logs = norm.logpdf([[0.02], [0.07], [0.04]], [0, 0.1], 0.05) - 1200 * (form == "logs")
    xs = filters.LogLikelihood(logs) if form == "logs" else np.exp(logs)
    _, filtered, _, log_evidence, _ = models.in_logs(*UMBRELLA[:2], logs)
    result = filters.run(name, filters.HMM(*UMBRELLA[:2]), xs, n=100_000, seed=0)
    assert_allclose(result.filtered, filtered, atol=0.1 if name == "meanfield" else 0.01)
    assert result.log_evidence in (None, pytest.approx(log_evidence, abs=0.02))


@pytest.mark.parametrize("style", ["%.2f", "%.3f", "%.6f", "%.3g", "%.2e"])
@pytest.mark.parametrize("size", [3, 4, 30])
def test_printed_tables_are_rescaled(style, size):
    table = np.random.default_rng(size).dirichlet(np.ones(size), size)
    printed = np.char.mod("%.3f" if size == 30 and style == "%.2f" else style, table).astype(float)
    rescaled = printed / printed.sum(axis=1, keepdims=True)
    for form in (np.array, np.float32, csr_array):
        hmm = filters.HMM(printed[0], form(printed), printed)
        assert_allclose([hmm.moves.dense(), hmm.emission], [rescaled] * 2, atol=1e-7)


@pytest.mark.parametrize(
    "row",
    [[0.3] * 3, [0.7, 0.29], [0.5, 0.499], [0.2] * 4 + [0.1], [0.333, 0.333, 0.33], [0.09] * 10],
)
def test_a_row_that_rounding_cannot_explain_is_refused(row):
    with pytest.raises(ValueError, match="emission row 0 sums to"):
        filters.HMM([1], [[1]], [row])


def test_a_generator_is_a_seed():
    def cloud(seed):
        return filters.run("bootstrap", HMM, [0], n=1e3, seed=seed).filtered[0, 0]

    rng = np.random.default_rng(1)
    assert cloud(rng) == cloud(np.random.default_rng(1)) != cloud(rng)


def test_a_reading_that_the_caller_changes_later_was_heard_as_it_stood():
    f = filters.create("particle", filters.HMM([0.999, 0.001], np.eye(2)), n=1, seed=0)
    f.update(reused := np.array([1.0, 0.5]))
    reused[:] = 0, 1
    f.update(reused)
    assert f.recovered and f.log_evidence == pytest.approx(np.log(0.0005))


def test_excluded_takes_a_mask():
    f = filters.create("exact", filters.HMM([0.25] * 4, np.eye(4)))
    f.update(filters.Excluded(np.arange(4) == 3))
    assert_allclose(f.belief(), [1 / 3] * 3 + [0])


@pytest.mark.parametrize("key", [-1, "0", None])
def test_a_patch_for_no_move_is_refused(key):
    patch = filters.Patch([0], [[1]], [[1.0]])
    with pytest.raises(ValueError, match="patches must be"):
        filters.smooth(HMM, [0, 1], patch if key is None else {key: patch})
