import csv
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from game.cli import main
from game.homework import marker


def sheet(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_file_that_hangs_or_dies_fails_alone(student_file, capfd):
    student_file(source="while True: pass", name="a_hangs.py")
    student_file(source="import os; os._exit(3)", name="b_dies.py")
    student_file(source="input()", name="c_asks.py")
    student_file(edits=[("import numpy", "print('hello'); import numpy")], name="d_right.py")
    assert main(["check", "a_*.py", "--time-limit", "0.2", "--json"]) == 1
    assert json.loads(capfd.readouterr().out)[0]["mistake"] == "timed out"
    Path("a_hangs.py").unlink()
    assert main(["check", ".", "--json"]) == 1
    rows = json.loads(capfd.readouterr().out)
    verdicts = [("fail", "crashed"), ("fail", "won't load"), ("pass", "")]
    assert [(row["result"], row["mistake"]) for row in rows] == verdicts
    assert (rows[2]["points"], rows[2]["out_of"]) == (5, 5) and 0 < rows[2]["tv_error"] < 0.15
    assert "only its belief" in rows[2]["not_checked"]
    assert [(row["result"], row["mistake"]) for row in sheet("check-2.csv")] == verdicts
    assert sheet("check.csv")[0]["student"] == "a_hangs"


def test_a_function_that_ends_the_process_costs_once_on_gradescope(project):
    project("upload/project.py", "\ndef move(*_): __import__('os')._exit(1)")
    Path("upload/report.pdf").touch()
    assert main(["check", "upload", "--gradescope", "results/results.json"]) == 1
    results = json.loads(Path("results/results.json").read_text())
    assert results["score"] == sum(test["score"] for test in results["tests"]) == 28
    assert sum(test["max_score"] for test in results["tests"]) == 30
    assert [t["name"] for t in results["tests"] if t["status"] == "failed"] == ["rejection: move"]


def test_a_file_that_cannot_be_opened_gets_a_reason_and_no_zero(project, capsys):
    path = project("class/wide.py")
    path.write_bytes(path.read_text().encode("utf-16"))
    Path("class/cut.ipynb").write_text('{"cells": [')
    assert main(["check", "class", "--stage", "1"]) == 1
    cut, wide = sheet("check.csv")
    assert {(row["points"], row["out_of"]) for row in (cut, wide)} == {("", "4")}
    assert "not a whole notebook" in cut["advice"] and "UTF-16" in wide["advice"]
    assert main(["bench", "--filter", str(path)]) == 2 and "UTF-16" in capsys.readouterr().err


def test_gradescope_is_told_why_there_is_no_mark():
    Path("upload").mkdir()
    assert main(["check", "upload", "--gradescope", "results.json"]) == 2
    assert "holds no .py" in json.loads(Path("results.json").read_text())["output"]


def test_waiting_is_not_charged_until_the_backstop(project, monkeypatch, capsys):
    project(extra="\nimport time; time.sleep(0.6)")
    assert main(["check", "project.py", "--stage", "1", "--time-limit", "0.5"]) == 0
    monkeypatch.setattr(marker, "STARTUP", 0)
    project(extra="\nimport time; time.sleep(600)")
    assert main(["check", "project.py", "--time-limit", "0.05"]) == 1
    assert "by the clock" in capsys.readouterr().out


def test_names_reach_excel_as_text_and_old_marks_are_kept(student_file):
    student_file(name="=Zoë.py")
    Path("week.csv").write_text("comments")
    assert main(["check", "=Zoë.py", "--out", "week.csv"]) == 0
    assert Path("week.csv").read_bytes().startswith(b"\xef\xbb\xbfstudent,points,out_of,")
    assert [(row["student"], row["points"]) for row in sheet("week.csv")] == [("'=Zoë", "5")]
    assert Path("week.csv.bak").read_text() == "comments"


@pytest.mark.parametrize(
    ("out", "told"),
    [
        ("marks.csv", "cannot write marks.csv"),
        ("marks.xlsx", "a .csv file or a folder"),
        ("student.py/marks.csv", "student.py is a file"),
    ],
)
def test_the_output_is_checked_before_any_marking(student_file, tmp_path, capsys, out, told):
    student_file(source=f"open({str(tmp_path / 'ran')!r}, 'w')")
    Path("marks.csv").mkdir()
    assert main(["check", "student.py", "--out", out]) == 2
    assert told in capsys.readouterr().err and not Path("ran").exists()


@pytest.mark.skipif(os.name == "nt", reason="needs process groups")
def test_ctrl_c_loses_no_mark_and_invents_none(project):
    project("class/a.py")
    project("class/b.py", "\nimport time; time.sleep(600)")
    script = (
        "import signal, sys; from game.cli import main\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler); sys.exit(main())"
    )
    command = [sys.executable, "-c", script, "check", "class", "--stage", "1"]
    with subprocess.Popen(command, start_new_session=True) as process:
        while process.poll() is None and not (Path("check.csv").exists() and sheet("check.csv")):
            time.sleep(0.05)
        os.killpg(process.pid, signal.SIGINT)
    assert process.returncode == 130
    marks = [(row["points"], row["result"]) for row in sheet("check.csv")]
    assert marks == [("4", "pass"), ("", "unmarked")]


def test_a_notebook_is_marked_on_what_it_defines(project, capsys):
    cells = ["!pip install x\nimport absent", "oops(", project().read_text(), "while True: pass"]
    notebook = {"cells": [{"cell_type": "code", "source": source} for source in cells]}
    Path("mine.ipynb").write_text(json.dumps(notebook))
    assert main(["check", "mine.ipynb", "--stage", "1"]) == 0
    assert "Code cell 2 failed: SyntaxError" in capsys.readouterr().out


def test_the_picture_ignores_the_users_matplotlib_settings(project, monkeypatch):
    import matplotlib

    monkeypatch.setitem(matplotlib.rcParams, "text.usetex", True)
    monkeypatch.setenv("MPLBACKEND", "module://absent")
    project(extra="\ndel particle_belief")
    assert main(["check", "project.py", "--stage", "5", "--draw", "mine.svg"]) == 1
    picture = Path("mine.svg").read_text("utf-8")
    assert "particle_update: 4 of 4" in picture and "not defined" in picture


def test_the_exam_starts_without_numba():
    script = "import sys, game.homework.exam.__main__; assert 'numba' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], check=True)
