import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from game.measure import intervals


@given(st.lists(st.integers(-50, 50), min_size=2, max_size=30, unique=True))
def test_a_mean_has_students_interval(values):
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert intervals.mean(values)[1:] == pytest.approx(tuple(expected), abs=1e-6)


@given(st.lists(st.integers(-50, 50), min_size=6, max_size=40, unique=True))
def test_a_median_lies_between_order_statistics(values):
    expected = stats.quantile_test(values).confidence_interval()
    assert intervals.median(values)[1:] == (expected.low, expected.high)


def test_too_few_values_give_no_interval():
    assert intervals.mean([2]) == intervals.median([1, 2, 3]) == (2, None, None)
    assert intervals.mean([]) == intervals.rate([]) == intervals.median([]) == (None, None, None)


@pytest.mark.parametrize(
    ("wins", "count", "low", "high"),
    [(81, 263, 0.2553, 0.3662), (0, 20, 0, 0.1611), (1, 29, 0.0061, 0.1718)],
)
def test_a_rate_has_wilsons_interval_as_newcombe_1998_gives_it(wins, count, low, high):
    rate = intervals.rate([True] * wins + [False] * (count - wins))
    assert rate == pytest.approx((wins / count, low, high), abs=5e-5)


def test_a_difference_of_paired_rates_covers_the_truth_95_times_in_100():
    draws = np.random.default_rng(0).choice([-1, 0, 1], (2000, 30), p=[0.05, 0.8, 0.15])
    estimates = [intervals.rate_difference(each.tolist()) for each in draws]
    assert 0.94 < np.mean([each.low <= 0.1 <= each.high for each in estimates]) < 0.985
    assert intervals.rate_difference([1, 1]).low < 0
