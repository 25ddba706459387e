import csv
import json
from pathlib import Path

from game.cli import main


def test_a_file_that_hangs_or_dies_fails_alone(student_file, capfd):
    student_file(source="while True: pass", name="a_hangs.py")
    student_file(source="import os; os._exit(3)", name="b_dies.py")
    student_file(source="input()", name="c_asks.py")
    student_file(edits=[("import numpy", "print('hello'); import numpy")], name="d_right.py")
    assert main(["check", "a_hangs.py", "b_dies.py", "--time-limit", "1", "--json"]) == 1
    hangs, _ = json.loads(capfd.readouterr().out)
    assert hangs["mistake"] == "timed out"
    Path("a_hangs.py").unlink()
    assert main(["check", ".", "--json"]) == 1
    rows = json.loads(capfd.readouterr().out)
    verdicts = [("fail", "crashed"), ("fail", "crashed"), ("pass", "")]
    assert [(row["result"], row["mistake"]) for row in rows] == verdicts
    with Path("check-2.csv").open(encoding="utf-8") as file:
        assert [(row["result"], row["mistake"]) for row in csv.DictReader(file)] == verdicts
    assert "a_hangs.py" in Path("check.csv").read_text("utf-8")


def test_a_right_file_exits_with_0_and_its_name_is_no_formula(student_file, capsys):
    student_file(name="=1+1.py")
    assert main(["check", "=1+1.py", "--out", "marks/week.csv"]) == 0
    assert "1 of 1 passed" in capsys.readouterr().out
    assert Path("marks/week.csv").read_text("utf-8").splitlines()[1].startswith("'=1+1.py,pass")
