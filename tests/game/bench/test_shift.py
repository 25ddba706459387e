from game.world.shift.autopilot import PASSIVE, work_through
from game.world.shift.run import Run


def test_a_row_sums_up_whole_runs(bench, tmp_path):
    blind, dull = bench("shift --player blind,dull --episodes 2 --out", tmp_path / "out")
    runs = [[*work_through(Run(seed), "dull", PASSIVE)][-1] for seed in range(2)]
    assert (dull["player"], dull["episodes"]) == ("dull", 2)
    assert dull["floors_cleared"] == sum(run.cleared for run in runs) / 2
    assert dull["win_rate"] == dull["cleared_10"] == sum(run.won for run in runs) / 2
    assert blind["floors_cleared"] < dull["floors_cleared"] and blind["win_rate"] == 0
    assert "How far each player gets" in next((tmp_path / "out").glob("*.html")).read_text("utf-8")
