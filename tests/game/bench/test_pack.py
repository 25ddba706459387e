import numpy as np
import pytest

import filters
from game.bench.options import Options
from game.bench.suites import pack as suite
from game.cli import main
from game.measure.experiment import Measured
from game.measure.methods import Contender
from game.measure.pack import PackWalk, predictions, score, summarise
from game.world.architect import build_room

SMALL = "pack --size 8 --episodes 2 --steps 4"


def test_every_filter_is_judged_by_exact_where_it_can_run(bench):
    rows = {row["filter"]: row for row in bench(f"{SMALL} --bots 2 --particles 5000")}
    assert set(rows) == set(filters.PACK_NAMES)
    for row in rows.values():
        assert (row["bots"], row["size"], row["joint_states"]) == (2, 8, 64**2)
        assert row["reference"] == "exact" and row["step_us"] > 0 > row["log_score"]
    errors = [rows[name]["tv_error"] for name in ("exact", "particle", "bootstrap", "weighting")]
    assert errors == sorted(errors) and errors[0] == 0 and errors[1] < 0.02
    assert rows["separate"]["particles"] is None
    assert rows["separate"]["others_error"] > 3 * rows["particle"]["others_error"]


def test_a_far_larger_cloud_judges_where_exact_cannot(bench):
    words = "pack --size 8 --episodes 1 --steps 2 --bots 5 --filter exact,particle"
    exact, particle = bench(words, "--particles", "auto")
    assert "1,073,741,824 joint states" in exact["skipped"] and exact["tv_error"] is None
    assert (particle["reference"], particle["reference_particles"]) == ("particle", 500_000)
    assert 0 < particle["tv_error"] < 0.03
    (case,) = suite.plan(Options(bots=(6,), particles=(300_000,))).cases
    assert case.labels["reference_particles"] == 1_500_000


def test_the_report_says_what_it_judged_by(capfd, tmp_path):
    assert main(["bench", *SMALL.split(), "--bots", "2", "--particles", "50", "--out", "run"]) == 0
    assert "4,100 joint states, against exact" in capfd.readouterr().out
    assert "Error against time" in (tmp_path / "run" / "report.html").read_text("utf-8")


def test_the_answer_rests_on_intervals_and_paired_times():
    def measured(name, n, errors, times):
        usual = dict.fromkeys(("odds_error", "others_error", "log_score", "lost"), 0)
        usual |= {"live": n, "wall_time_s": 1, "cpu_time_s": 0.5}
        scores = [usual | {"tv_error": e, "step_us": t} for e, t in zip(errors, times, strict=True)]
        row = {"filter": name, "particles": n, "bots": 2, "size": 8, "map": None, "noise": 1}
        row |= {"steps": 20, "episodes": 6, "skipped": None}
        return Measured(row | summarise(scores), scores)

    everyone = [
        measured("separate", None, [0.01, 0.08] * 3, [10] * 6),
        measured("particle", 1000, [0.01, 0.02] * 3, [100, 130] * 3),
        measured("bootstrap", 1000, [0.02, 0.03] * 3, [130, 110] * 3),
        measured("exact", None, [0] * 6, [1000, 1300] * 3),
    ]
    paired = suite.plan(Options()).compare(everyone)
    answer = suite.answer([each.row | more for each, more in zip(everyone, paired, strict=True)])
    ((words,),) = answer.findings.values()
    assert "no clear difference in time between particle, n=1,000 and bootstrap, n=1,000" in words
    assert "exact takes 10 times as long" in words
    assert "separate is quicker, but its error of 0.045 (0.005–0.085) may be too large" in words
    assert "of 6 episodes" in answer.rule and "machine was busy" in answer.rule


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--bots 7", "a pack has from 2 to 6 bots, not 7"),
        ("--size 65", "up to 4,096 cells"),
        ("--filter gibbs", "gibbs can't run on a pack"),
        ("--bots 6 --particles 3000000", "at most 2,000,000"),
    ],
)
def test_what_cannot_run_is_refused(capfd, words, message):
    assert main(["bench", "pack", *words.split()]) == 2
    assert message in capfd.readouterr().err


def test_separate_beliefs_are_not_run_on_one_bot(bench):
    (row,) = bench("--size 8 --episodes 1 --steps 2 --filter separate")
    assert row["skipped"] == "separate needs a pack"


def test_the_walk_is_drawn_from_the_model_that_the_filters_are_given():
    """Then the glow on a true cell is, on average, the glow's own Σ p²."""
    surplus = []
    for seed in range(60):
        walk = PackWalk.of(build_room(6, seed=seed), 2, 4, seed)
        *_, last = predictions(walk, Contender("exact"), 0)
        surplus.append(last.glow[walk.cells[-1]].mean() - last.glow @ last.glow)
    assert abs(np.mean(surplus)) < 3 * np.std(surplus) / np.sqrt(60)


def test_a_lost_filter_scores_as_if_it_gave_nothing():
    walk = PackWalk.of(build_room(6, seed=0), 2, 4, 0)
    right = list(predictions(walk, Contender("exact"), 0))
    scores = score(walk, right[:1], right)
    assert scores["lost"] and scores["tv_error"] == 0.75
