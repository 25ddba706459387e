import numpy as np
import pytest

from game.bench.suites.tracking import advice, plots
from game.bench.suites.tracking.suite import sheets
from game.measure import intervals
from game.measure.experiment import Measured

LUCK = np.array([1, 9, 2, 30, 4, 1, 15, 6])  # Episodes differ far more than filters do.
JITTER = np.array([1.02, 0.97, 1.01, 0.99, 1.03, 0.98, 1, 1.01])


def rows_of(*filters):
    """Each is a name, a room's size, and its error and time in each episode."""
    everyone = []
    for name, size, errors, times in filters:
        errors = np.broadcast_to(errors, len(times)).tolist()
        row = {"filter": name, "particles": None, "size": size, "map": None, "bot": "wanderer"}
        row |= {"noise": 1, "start": "unknown", "steps": 30, "episodes": len(times), "ess": None}
        row |= {"lost_rate": 0, "skipped": None, **intervals.mean(errors).columns("tv_error")}
        row |= intervals.median(list(times)).columns("mean_step_us")
        pairs = zip(errors, times, strict=True)
        episodes = [{"tv_error": e, "log_score": -e, "mean_step_us": t} for e, t in pairs]
        everyone.append(Measured(row, episodes))
    columns = advice.compare(filters[0][0], everyone)
    return [each.row | more for each, more in zip(everyone, columns, strict=True)]


def said(*filters):
    ((setting, (sentence,)),) = advice.answer(rows_of(*filters)).findings.items()
    assert "30 steps" in setting
    return sentence


def test_pairing_finds_a_difference_that_overlapping_intervals_hide():
    sentence = said(("exact", 8, 0, 2 * LUCK * JITTER), ("particle", 8, 0.01, LUCK))
    assert sentence.startswith("8×8: particle") and "exact takes 2.0 times as long" in sentence


@pytest.mark.parametrize("times", [LUCK * JITTER, LUCK * 1.05, LUCK * JITTER**20])
def test_a_small_or_unsteady_lead_is_no_clear_difference(times):
    sentence = said(("particle", 8, 0.01, LUCK), ("exact", 8, 0, times))
    assert sentence.startswith("8×8: no clear difference in time between exact")


def test_a_busy_machine_is_owned_up_to():
    (row,) = rows_of(("exact", 8, 0, LUCK))
    assert "busy" in advice.answer([row | {"time_waiting": 0.5}]).rule
    assert "busy" not in advice.answer([row | {"time_waiting": 0.01}]).rule


def test_too_few_episodes_decide_nothing():
    assert "no clear difference" in said(("exact", 8, 0, [9, 9]), ("particle", 8, 0.01, [1, 1]))


def test_a_filter_whose_error_straddles_the_mark_is_not_advised():
    sentence = said(("exact", 8, 0, 9 * LUCK), ("bootstrap", 8, 0.005 * LUCK, LUCK))
    assert sentence.startswith("8×8: exact") and "bootstrap is quicker, but" in sentence
    assert "none is clearly good enough" in said(("bootstrap", 8, 0.5, LUCK))


def test_the_table_compares_with_the_first_filter_named():
    rows = rows_of(
        ("bootstrap", 8, 0.02 * LUCK, LUCK),
        ("mine.py", 8, 0.02 * LUCK - 0.01 * JITTER, 3 * LUCK),
        ("twin.py", 8, 0.02 * LUCK * JITTER, LUCK),
    )
    _, paired = sheets(rows, False)
    assert [cells[-1] for cells in paired.cells] == ["more accurate, slower", "no clear difference"]


def test_the_plot_rings_just_what_the_answer_names():
    rows = rows_of(
        *[("exact", m, 0, m**2 * LUCK) for m in (4, 16, 64)],
        *[("particle", m, 0.01, 256 * LUCK * JITTER) for m in (4, 16, 64)],
        *[("bootstrap", m, 0.9, LUCK) for m in (4, 16, 64)],
    )
    (small, middle, large) = next(iter(advice.answer(rows).findings.values()))
    assert ": exact" in small and "no clear difference" in middle and ": particle" in large
    panel = plots._time_against_size([rows], lambda row: {}).figure.axes[0]
    rings = panel.collections[-1].get_offsets()
    assert rings[:, 0].tolist() == [4, 16, 16, 64]
    assert rings[:, 1].tolist() == pytest.approx([80, 1280, 1280, 1280], rel=0.05)
