import io
import sys

import numpy as np
import pytest

from filters.flow.learned import SHIPPED, load_arrays
from game.bench import training
from game.bench.suites.flow import suite as flow
from game.errors import UserError


def test_the_mixture_has_a_row_for_each_method_and_scored_reading():
    rows = flow.run("flow-mixture", particles=[16], episodes=1, seed=0)
    methods = ["flow", "smc", "svi", "sgld", "gibbs", "iid"]
    wanted = [(method, 16, heard) for method in methods for heard in (10, 30, 100)]
    assert [(row["method"], row["particles"], row["observations"]) for row in rows] == wanted
    assert all(row["mmd2"] > 0 and row["step_us"] > 0 for row in rows)


def test_the_linear_system_is_repeatable_and_drawn():
    rows, again = (
        flow.run("flow-efficiency", particles=[32, 16, 32], episodes=2, seed=3) for _ in range(2)
    )
    assert len(rows) == 10 and {row["method"] for row in rows} == {
        "flow",
        "smc",
        "asmc",
        "enkf",
        "iid",
    }
    assert [row["cross_entropy"] for row in rows] == [row["cross_entropy"] for row in again]
    by_count, by_time = flow.EFFICIENCY.plots(rows, {})
    assert by_count.figure.axes[1].lines[0].get_ydata().tolist() == [
        rows[5]["mmd2"],
        rows[0]["mmd2"],
    ]
    by_time.figure.savefig(io.BytesIO())


@pytest.mark.parametrize("n", [1, 10**6])
def test_a_count_beyond_the_limits_is_refused(n):
    with pytest.raises(UserError, match="8 to 32,768 particles"):
        flow.run("flow-mixture", particles=[n], episodes=1, seed=0)


@pytest.fixture
def quick(monkeypatch, tmp_path):
    """A short recipe, and an install of its own to write into."""
    recipes = pytest.importorskip("filters.flow.recipes")
    assert tuple(recipes.RECIPES) == training.MODELS
    recipe, schedule = recipes.RECIPES["asmc"]
    monkeypatch.setitem(recipes.RECIPES, "asmc", (recipe, schedule._replace(steps=50)))
    monkeypatch.setattr(training, "SHIPPED", tmp_path / "install")
    monkeypatch.setenv("CATCH_THE_BOT_DATA", str(tmp_path / "data"))


def test_training_remakes_the_file_or_writes_elsewhere_if_it_cannot(quick, tmp_path, capfd):
    training.train("asmc", 0, None)
    assert "asmc: 50/50" in capfd.readouterr().err
    made = (tmp_path / "install/asmc.npz").rename(tmp_path / "made.npz")
    assert load_arrays(made).keys() == load_arrays(SHIPPED / "asmc.npz").keys()
    assert np.any(load_arrays(made)["skip"])

    (tmp_path / "install").rmdir()
    (tmp_path / "install").touch()  # Even root cannot write beneath a file.
    training.train("asmc", 0, None)
    assert "read-only" in capfd.readouterr().err
    assert (tmp_path / "data/weights/asmc.npz").read_bytes() == made.read_bytes()
    with pytest.raises(UserError, match="cannot write to"):
        training.train("asmc", 0, tmp_path / "install/own.npz")


def test_training_names_the_models_and_the_extra(monkeypatch):
    with pytest.raises(UserError, match="choose from mixture, linear"):
        training.train("gpt", 0, None)
    for module in ("filters.flow.recipes", "filters.flow.training"):
        monkeypatch.delitem(sys.modules, module, raising=False)
    monkeypatch.setitem(sys.modules, "jax", None)
    with pytest.raises(UserError, match="--extra train"):
        training.train("mixture", 0, None)
