import csv
import json
import re
from pathlib import Path

import pytest

import filters
from game.bench.options import Options
from game.bench.results import Results
from game.bench.suites.tracking import suite as tracking
from game.cli import main
from game.world.levels.campaign import find_level
from game.world.players.scripted import PLAYERS, Autoplay
from game.world.saves import storage

SMALL = "--size 8 --episodes 2 --steps 5"


def test_a_narrowed_run_gives_just_its_rows(bench):
    exact, particle = bench("--filter exact,particle --size 16 --particles 100")
    assert (exact["filter"], exact["size"], exact["particles"]) == ("exact", 16, None)
    assert (particle["filter"], particle["size"], particle["particles"]) == ("particle", 16, 100)
    assert (exact["tv_error"], exact["lost_rate"]) == (0, 0)
    assert 0 < particle["tv_error_low"] < particle["tv_error"] < particle["tv_error_high"] < 0.1
    assert 0 < particle["step_us"] <= particle["step_p99_us"]


def test_lists_are_crossed(bench):
    rows = bench(f"{SMALL} --filter exact --bot still,roomba --noise 0,2 --start known,unknown")
    assert len({(row["bot"], row["noise"], row["start"]) for row in rows}) == len(rows) == 8
    scores = {(row["bot"], row["noise"], row["start"]): row["log_score"] for row in rows}
    assert scores["still", 2, "known"] == pytest.approx(0, abs=0.002)
    assert scores["still", 0, "unknown"] > scores["still", 2, "unknown"]


def test_a_row_does_not_depend_on_its_neighbours(bench):
    (alone,) = bench(f"{SMALL} --filter bootstrap --particles 50")
    *_, last = bench(f"{SMALL} --filter particle,bootstrap --particles 10,50")
    (reseeded,) = bench(f"{SMALL} --filter bootstrap --particles 50 --seed 1")
    assert alone["tv_error"] == last["tv_error"] != reseeded["tv_error"]


def test_the_default_sweeps_everything():
    cases = tracking.plan(Options()).cases
    assert {method.filter for case in cases for method in case.runners} == set(filters.NAMES)
    for label in ("size", "bot", "noise", "start"):
        assert len({case.labels[label] for case in cases}) > 1


def test_every_filter_runs(bench):
    rows = bench(f"{SMALL} --particles 20")
    assert [row["filter"] for row in rows] == list(filters.NAMES)
    assert all(row["skipped"] is None and 0 <= row["tv_error"] <= 1 for row in rows)


def test_a_case_that_cannot_run_says_why(bench):
    dense, exact = bench("--filter dense,exact --size 700 --episodes 1 --steps 1")
    assert "GiB" in dense["skipped"] and dense["tv_error"] is None
    assert list(dense) == list(exact) and exact["tv_error"] == 0


@pytest.mark.parametrize("words", ["--bot roomba", "robust", "rounds --level roomba"])
def test_a_room_that_cannot_fit_is_refused_before_any_work(capfd, monkeypatch, words):
    monkeypatch.setattr("filters.model.checks.spare_memory", lambda: 2 * 2**30)
    monkeypatch.setattr("game.measure.sweep.run", pytest.fail)
    assert main(["bench", *words.split(), "--size", "8,4096"]) == 2
    assert " states needs" in capfd.readouterr().err


def test_a_map_need_not_be_square(bench):
    Path("hall.txt").write_text(".....#.\n.#...#.\n")
    (row,) = bench("--map hall.txt --filter particle --particles auto --episodes 3")
    assert (row["map"], row["size"]) == ("hall.txt", 7) and row["tv_error"] < 0.01
    (row,) = bench("rounds --map hall.txt --player planner --episodes 3")
    assert (row["map"], row["size"], row["level"]) == ("hall.txt", 7, "sandbox")


@pytest.mark.parametrize("jobs", [1, 2])
def test_students_may_print_or_crash(bench, student_file, jobs):
    student_file(edits=[("        self.resample()", "        print(1); self.resample()")])
    student_file("1 / 0", name="crash.py")
    right, crash = bench(f"{SMALL} --filter student.py,crash.py --particles 2000 --jobs {jobs}")
    assert right["tv_error"] < 0.15
    assert re.search(r"crash.py, line \d+: ZeroDivisionError", crash["skipped"])


def test_rounds_are_the_worlds_own(bench):
    chaser, planner = bench("rounds --level shy --player chaser,planner --episodes 8")
    for row in (chaser, planner):
        games = [Autoplay(find_level("shy"), row["player"], seed, "particle") for seed in range(8)]
        assert row["win_rate"] == sum(game.finish().now.won for game in games) / 8
        assert (row["level"], row["filter"], row["episodes"]) == ("shy", "particle", 8)


PLAYER = """
from game.world.players.scripted import PLAYERS
class Player(PLAYERS["chaser"]):
    def act(self, now, forecast):
        return {}
"""


def test_someones_own_player_stands_beside_ours(bench):
    Path("Mine.py").write_text(PLAYER.format("super().act(now, forecast)"))
    mine, *ours = bench("rounds --level wanderer --player Mine.py --episodes 6")
    assert [row["player"] for row in ours] == list(PLAYERS) and mine["player"] == "Mine.py"
    chaser = next(row for row in ours if row["player"] == "chaser")
    assert (chaser["versus"], chaser["win_difference"]) == ("Mine.py", 0)
    assert chaser["beats_to_win"] == mine["beats_to_win"]


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ("1 / 0", r"Mine.py, line 5: ZeroDivisionError"),
        ("3", "must return an Action"),
        ("type(forecast.best_throw(now))('throw', -1)", "not allowed"),
    ],
)
def test_a_player_that_breaks_the_rules_is_told_why(bench, answer, reason):
    Path("Mine.py").write_text(PLAYER.format(answer))
    mine, chaser = bench("rounds --level still --player Mine.py,chaser --episodes 2")
    assert re.search(reason, mine["skipped"]) and chaser["skipped"] is None


def test_a_plug_in_from_the_docs_is_compared_with_bootstrap(bench):
    auxiliary = Path(__file__).parents[3] / "docs" / "auxiliary_filter.py"
    theirs, mine = bench("--size 12 --steps 10 --particles 200 --filter", f"bootstrap,{auxiliary}")
    assert mine["versus"] == "bootstrap, n=200" and theirs["versus"] is None
    assert mine["tv_difference"] == pytest.approx(mine["tv_error"] - theirs["tv_error"])
    assert mine["tv_difference_high"] < 0


def test_each_remedy_mends_its_own_trouble(bench):
    rows = bench("robust --size 16 --steps 12 --episodes 8 --filter exact --out run")
    by_name = {(row["scenario"], row["remedy"]): row for row in rows}
    assert by_name["kidnap", "jump"]["gain_low"] > 0 > by_name["kidnap", "none"]["last_gap_high"]
    assert by_name["wrong-motion", "hedge"]["gain_low"] > 0
    assert by_name["wrong-noise", "hedge"]["gain"] > 0
    assert abs(by_name["none", "jump"]["gain"]) < 0.05
    assert "Log score by remedy" in Path("run/report.html").read_text("utf-8")


def test_the_table_ends_with_the_answer(capsys):
    assert main(f"bench {SMALL} --filter exact,rejection --particles 10".split()) == 0
    out = capsys.readouterr().out
    assert "rejection" in out and out.splitlines()[-1].strip().startswith("8×8: exact")


def test_out_holds_csv_json_and_a_report_in_which_names_stay_text(bench, student_file):
    name = student_file(name="=$^{&x$.py").name
    rows = bench("--size 8,12 --episodes 2 --steps 5 --out run --filter", f"exact,particle,{name}")
    results = storage.load(Path("run/results.json"), Results)
    assert list(results.rows) == rows and results.finished and results.hardware
    assert results.seeds["tracking"] == (0, 1) and "numba" in results.settings
    with Path("run/results.csv").open(encoding="utf-8") as file:
        lines = list(csv.DictReader(file))
    assert [float(line["tv_error"]) for line in lines] == [row["tv_error"] for row in rows]
    assert lines[-1]["filter"] == f"'{name}"
    page = Path("run/report.html").read_text("utf-8")
    titles = ["Error against n", "Error against time", "Time against m", "Win rate by filter"]
    assert re.findall(r'<img alt="(.*?)" src="data:', page) == titles
    assert "&amp;x" in page and name not in page and "http" not in page.split("base64")[0]


@pytest.mark.parametrize("suite", ["flow-mixture", "flow-efficiency"])
def test_the_flow_suites_are_printed_and_saved(bench, capfd, suite):
    words = f"{suite} --particles 32 --episodes 2 --out run"
    assert {"flow", "smc", "iid"} <= {row["method"] for row in bench(words)}
    assert "<img" in Path("run/report.html").read_text("utf-8")
    assert main(["bench", *words.split()]) == 0
    assert "mmd2" in capfd.readouterr().out.lower().replace("²", "2")


def test_other_settings_never_touch_earlier_results(bench, student_file, capfd):
    student_file()
    words = "rounds --level still --player chaser --episodes 2 --filter student.py --out run"
    first = bench(words)
    before = {path: path.read_bytes() for path in Path("run").iterdir()}
    assert bench(words) == first
    assert main(["bench", *words.split(), "--seed", "1"]) == 2
    student_file("pass")
    assert main(["bench", *words.split()]) == 2
    reseeded, edited = capfd.readouterr().err.splitlines()
    assert "seed was 0 and is now 1" in reseeded and "file has changed" in edited
    assert {path: path.read_bytes() for path in Path("run").iterdir()} == before


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("results.csv", "mine"),
        ("results.json", "[1, 2]"),
        ("results.json", json.dumps({"format": "catch-the-bot/results", "version": 99})),
    ],
)
def test_a_file_from_elsewhere_is_kept(name, text):
    Path(name).write_text(text)
    assert main(f"bench {SMALL} --out .".split()) == 2
    assert Path(name).read_text() == text


def test_a_refused_run_leaves_its_folder_free():
    assert main(["bench", "flow-mixture", "--particles", "1", "--out", "run"]) == 2
    assert not any(Path("run").glob("*"))


def test_results_of_format_version_1_still_open():
    results = storage.load(Path(__file__).with_name("results-v1.json"), Results)
    assert results.settings["suite"] == "rounds" and results.seeds == {"rounds": (0, 3)}
    assert [(row["level"], row["episodes"]) for row in results.rows] == [("shy", 4)]
