"""What `--out` keeps, and that nothing in it is ever lost."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import filters
from game.bench.display import style
from game.cli import main
from game.measure.tracking import Scenario

QUICK = "rounds --level still --player chaser --episodes 4 --out run"


def contents():
    return {path.name: path.read_bytes() for path in Path("run").iterdir()}


@pytest.mark.parametrize("journal", [None, b"", b"\xff[[[", "kept"])
def test_a_finished_run_loses_nothing_when_run_again(bench, monkeypatch, journal):
    first = bench(QUICK)
    for name in ("results.csv", "report.html", "scores.csv"):
        Path("run", name).write_text("edited")
    if journal is None:
        Path("run/episodes.jsonl").unlink()
    elif journal != "kept":
        Path("run/episodes.jsonl").write_bytes(journal)
    before = contents()
    monkeypatch.setattr("game.measure.sweep.run", pytest.fail)
    assert bench(QUICK) == first and contents() == before


def test_a_deleted_file_is_made_again(bench):
    bench(QUICK)
    before = contents()
    for name in ("results.csv", "report.html", "scores.csv"):
        Path("run", name).unlink()
    bench(QUICK)
    assert contents() == before


@pytest.mark.parametrize(
    "damage",
    [
        lambda line: line[:20],
        lambda line: line.replace(b'"beats":', b'"beats":1'),
        lambda line: line.replace(b'"won"', b'"w\xffn"'),
        lambda line: json.dumps([json.loads(line)[0], 7, "machine"]).encode(),
        lambda line: b'["a",' + b"[" * 100_000,
        lambda line: b"\0" * 50,
    ],
)
def test_a_damaged_line_of_the_journal_is_measured_again(bench, capfd, monkeypatch, damage):
    monkeypatch.setattr("game.bench.report.write_report", lambda path, results: path.touch())
    first = bench(QUICK)
    stored, journal = Path("run/results.json"), Path("run/episodes.jsonl")
    stored.write_text(json.dumps(json.loads(stored.read_text()) | {"finished": False, "rows": []}))
    lines = journal.read_bytes().splitlines()
    journal.write_bytes(b"\n".join([lines[0], damage(lines[1]), *lines[2:]]))
    assert main(["bench", *QUICK.split(), "--json"]) == 0
    out, err = capfd.readouterr()
    assert json.loads(out) == first and "1 damaged line" in err and "3 of 4" in err


def test_rows_edited_into_nonsense_get_one_line(bench, capfd):
    bench(QUICK)
    stored = Path("run/results.json")
    stored.write_text(stored.read_text().replace('"filter":', '"flter":'))
    assert main(["bench", "--show", "run"]) == 2
    assert "damaged" in capfd.readouterr().err


@pytest.mark.parametrize("sample", ["results-v1.json", "tracking-v1.json"])
def test_results_of_version_1_are_shown_and_drawn(bench, sample):
    Path("run").mkdir()
    stored = shutil.copy(Path(__file__).with_name(sample), "run/results.json")
    assert bench("--show run") == json.loads(Path(stored).read_text("utf-8"))["rows"]
    assert "<img" in Path("run/report.html").read_text("utf-8")


def test_pandas_reads_the_exports_and_they_agree_with_the_rows(bench):
    pd = pytest.importorskip("pandas")
    words = "--filter exact,bootstrap --particles 50 --size 8 --bot sleeper --noise 1,2"
    rows = bench(f"{words} --episodes 2 --steps 9 --out run")
    steps, scores, episodes, rooms = (
        pd.read_csv(f"run/{name}.csv") for name in ("steps", "scores", "episodes", "rooms")
    )
    assert (len(steps), len(scores), len(episodes), len(rooms)) == (72, 8, 40, 16)
    for table in (steps, scores):
        means = table.groupby(["filter", "noise"]).tv_error.mean()
        for row in rows:
            assert means[row["filter"], row["noise"]] == pytest.approx(row["tv_error"], abs=1e-5)

    drawn = np.array([list(cells) for cells in rooms.query("seed == 1").cells])
    truth, walk = Scenario(8, "sleeper", 1, "unknown", 9).episode(1), episodes.query("seed == 1")
    walk = walk.query("noise == 1")
    assert np.array_equal(drawn != "#", truth.model.room.free)
    assert [None if band != band else band for band in walk.band] == [
        r.band for r in truth.readings
    ]
    predicted = (
        filters.run("dense", truth.hmm, truth.evidence).predicted.reshape(10, 2, 8, 8).sum(1)
    )
    joined = walk.merge(steps.query("filter == 'exact'"), on=["seed", "noise", "step"])
    odds = predicted[joined.step, joined.row, joined.col]
    assert np.exp(joined.log_score.to_numpy()) == pytest.approx(odds, abs=0.002)


def test_the_report_ignores_the_users_matplotlib_settings_and_warns_of_no_glyph():
    Path("matplotlibrc").write_text("text.usetex: True\nfont.family: No Such Font\n")
    Path("倉庫の地図\U00010900.txt").write_text("....\n.#..\n....\n")
    words = "bench --filter exact --episodes 1 --steps 2 --out run --map 倉庫の地図\U00010900.txt"
    done = subprocess.run(
        [sys.executable, "-c", "from game.cli import main; exit(main())", *words.split()],
        env=os.environ | {"MPLBACKEND": "module://matplotlib_inline.backend_inline"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert "arning" not in done.stderr and "findfont" not in done.stderr
    assert "倉庫の地図" in Path("run/report.html").read_text("utf-8")


def test_a_system_font_draws_what_the_usual_one_lacks():
    from matplotlib.font_manager import fontManager

    if not any("CJK" in font.name for font in fontManager.ttflist):
        pytest.skip("no Chinese or Japanese font is installed")
    with style.drawing("倉庫の地図"):
        figure, (panel,) = style.panels(1)
        panel.set_title("倉庫の地図")
        figure.savefig("title.svg")
    glyphs = re.findall('<path id="([^"]*-[^"]*)"', Path("title.svg").read_text("utf-8"))
    assert sum(not glyph.startswith(("DejaVu", "LastResort")) for glyph in glyphs) == 5
