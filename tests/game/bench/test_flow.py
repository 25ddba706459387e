import io
import sys
from itertools import product

import numpy as np
import pytest

from filters.flow import LearnedFlow
from filters.flow.learned import SHIPPED, load_arrays
from game.bench import training
from game.bench.options import Options
from game.bench.suites.flow.suite import EFFICIENCY, MIXTURE
from game.errors import UserError


def run(suite, **options):
    plan = suite.plan(Options(**options))
    return list(plan.rows({key: task() for key, task in plan.tasks().items()}))


def test_the_mixture_has_a_row_for_each_truth_method_and_scored_reading():
    rows = run(MIXTURE, particles=(16,), episodes=1, steps=(12, 10))
    methods = ["flow", "smc", "svi", "sgld", "gibbs", "gibbs-swap", "smc-fold", "iid"]
    wanted = list(product(["prior", "fixed"], methods, [10, 12]))
    assert [(row["truth"], row["method"], row["observations"]) for row in rows] == wanted
    assert all(row["mmd2"] > 0 and row["step_us"] > 0 for row in rows)
    assert [sheet.title[:10] for sheet in MIXTURE.sheets(rows, True)] == [
        "Truths fro",
        "The truth ",
    ]
    for _, verdict in MIXTURE.answer(rows).findings.values():  # One sequence settles nothing.
        assert verdict.startswith("No clear difference")


def test_the_linear_system_is_repeatable_paired_and_drawn():
    rows, again = (run(EFFICIENCY, particles=(32, 16, 32), episodes=2, seed=3) for _ in range(2))
    assert [row["method"] for row in rows] == ["flow", "smc", "asmc", "enkf", "apf", "iid"] * 2
    assert [row["cross_entropy"] for row in rows] == [row["cross_entropy"] for row in again]
    assert rows[1]["mmd2_minus_flow"] == pytest.approx(rows[1]["mmd2"] - rows[0]["mmd2"])
    by_count, by_time = EFFICIENCY.plots(rows, {})
    drawn = by_count.figure.axes[1].lines[0].get_ydata()
    assert drawn == pytest.approx([1000 * rows[6]["mmd2"], 1000 * rows[0]["mmd2"]])
    by_time.figure.savefig(io.BytesIO())


def test_the_answer_puts_losses_first_and_calls_only_clear_differences():
    def row(method, mmd2, low, high, particles=256, step_us=100):
        labels = {"truth": "prior", "method": method, "observations": 100, "episodes": 9}
        gap = {
            "mmd2_minus_flow": mmd2 - 0.003,
            "mmd2_minus_flow_low": low,
            "mmd2_minus_flow_high": high,
        }
        return labels | gap | {"mmd2": mmd2, "particles": particles, "step_us": step_us}

    rows = [
        row("flow", 0.003, None, None, step_us=500),
        row("smc", 0.1, 0.05, 0.15),
        row("gibbs", 0.002, -0.003, 0.001),
        row("gibbs-swap", 0.001, -0.003, -0.001),
        row("smc-fold", 0.0005, -0.004, -0.002, particles=4096),
        row("smc-fold", 0.0001, -0.004, -0.002, particles=32_768, step_us=900),
    ]
    (sentences,) = MIXTURE.answer(rows).findings.values()
    assert [sentence.split(" (")[0] for sentence in sentences[1:]] == [
        "The best of the others in no more time than that: Folded SMC",
        "Lower error than the flow: Gibbs with a swap",
        "No clear difference: Gibbs",
        "Higher error than the flow: SMC",
    ]
    assert sentences[1].endswith("with 4,096 particles.")


@pytest.mark.parametrize(
    ("suite", "scores", "title"),
    [(MIXTURE, ["mmd2"], "The truth at"), (EFFICIENCY, ["mmd2", "cross_entropy"], "Truths from")],
)
def test_stored_rows_with_no_truth_or_differences_still_show(suite, scores, title):
    row = {"particles": 16, "observations": 25, "episodes": 2, "step_us": 90.0}
    row |= {score + end: 0.5 for score in scores for end in ("", "_low", "_high")}
    rows = [row | {"method": method} for method in ("flow", "smc", "iid")]
    (sheet,) = suite.sheets(rows, True)
    assert sheet.title.startswith(title) and len(sheet.cells) == 3
    assert list(suite.answer(rows).findings.values()) == [["The flow's error is 500, at 90 µs."]]


@pytest.mark.parametrize(
    ("options", "why"),
    [
        ({"particles": (1,)}, "8 to 32,768 particles"),
        ({"particles": (10**6,)}, "8 to 32,768 particles"),
        ({"particles": (None,)}, "not auto"),
        ({"steps": (10, 1001)}, "at most 1,000 readings.*--readings 1001"),
    ],
)
def test_what_is_beyond_the_limits_is_refused(options, why):
    with pytest.raises(UserError, match=why):
        MIXTURE.plan(Options(**options))


@pytest.fixture
def quick(monkeypatch, tmp_path):
    """A short recipe, and a data folder of its own to write into."""
    recipes = pytest.importorskip("filters.flow.recipes")
    assert tuple(recipes.RECIPES) == training.MODELS
    recipe, schedule = recipes.RECIPES["asmc"]
    monkeypatch.setitem(recipes.RECIPES, "asmc", (recipe, schedule._replace(steps=50)))
    monkeypatch.setenv("CATCH_THE_BOT_DATA", str(tmp_path / "data"))


def test_training_replaces_no_file_unless_told_to(quick, tmp_path, capfd):
    before = (SHIPPED / "asmc.npz").read_bytes()
    for _ in range(2):
        training.train("asmc", 0, None)
    assert "asmc: 50/50" in capfd.readouterr().err
    made, second = (tmp_path / "data/weights" / name for name in ("asmc.npz", "asmc-2.npz"))
    assert made.read_bytes() == second.read_bytes()
    assert (SHIPPED / "asmc.npz").read_bytes() == before
    assert load_arrays(made).keys() == load_arrays(SHIPPED / "asmc.npz").keys()
    assert np.any(load_arrays(made)["skip"])
    with pytest.raises(UserError, match="cannot write to"):
        training.train("asmc", 0, made / "own.npz")  # Even root cannot write beneath a file.


def test_training_for_more_readings_records_them(monkeypatch, tmp_path):
    steps = []

    def skip_the_work(loss, weights, next_batch, schedule, progress):
        steps.append(schedule.steps)
        return weights

    monkeypatch.setattr(pytest.importorskip("filters.flow.training"), "minimise", skip_the_work)
    training.train("linear", 0, tmp_path, readings=100)
    assert LearnedFlow.load(tmp_path / "linear.npz").scope.length == 100 and steps == [20_000]
    for model, readings, why in [("grid", 5, "is for mixture"), ("mixture", 10**6, "1 to 10,000")]:
        with pytest.raises(UserError, match=why):
            training.train(model, 0, tmp_path, readings)


def test_training_names_the_models_and_the_extra(monkeypatch):
    with pytest.raises(UserError, match="choose from mixture, linear"):
        training.train("gpt", 0, None)
    for module in ("filters.flow.recipes", "filters.flow.training"):
        monkeypatch.delitem(sys.modules, module, raising=False)
    monkeypatch.setitem(sys.modules, "jax", None)
    with pytest.raises(UserError, match="--extra train"):
        training.train("mixture", 0, None)
