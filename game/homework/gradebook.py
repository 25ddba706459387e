"""Marks on their way out: rows, the class's CSV, and Gradescope's results.json."""

import csv
import json
import shutil
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path
from typing import IO, Any

from filters.diagnostics import total_variation
from game.errors import UserError
from game.homework.marks import STAGES, Report
from game.homework.submissions import Submission
from game.measure.experiment import Row
from game.measure.output import as_text
from game.world.saves.storage import numbered

OTHER_TABLES = (".xlsx", ".xls", ".ods", ".tsv", ".txt", ".json")


def row(submission: Submission, report: Report | None, why_not: str, stage: int | None) -> Row:
    """With no report the points are left blank, which a gradebook can't take for a zero."""
    marked = report is not None
    report = report or Report(submission.is_class, stage)
    wrong = {name: report.marks[name] for name in report.worth if marked}
    wrong = {name: mark for name, mark in wrong.items() if mark.mistake}
    # A file that won't load has one mistake, not one for each function.
    one = report.is_class or (len(wrong) > 1 and len({m.advice for m in wrong.values()}) == 1)
    told = {"" if one else f"{name}: ": mark for name, mark in wrong.items()}
    stages = {n: report.points(each.points) for n, each in report.stages.items() if marked}
    walk = report.walk
    return {
        "student": submission.student,
        "points": sum(stages.values()) if marked else None,
        "out_of": sum(report.worth.values()),
        "result": ("fail" if wrong else "pass") if marked else "unmarked",
        "student_id": submission.student_id,
        "late": submission.late,
        "latest": submission.latest,
        **{f"stage_{number}": stages.get(number) for number in STAGES},
        "file": submission.file,
        "tv_error": walk and round(total_variation(walk.yours, walk.right), 4),
        "mistake": "; ".join(name + mark.mistake for name, mark in told.items()),
        "advice": "\n".join(name + mark.advice for name, mark in told.items()) or why_not,
        "not_checked": " ".join(report.not_checked),
    }


def sheet_path(out: Path | None) -> Path:
    """The CSV that was asked for, or a new one in the folder: earlier marks may hold comments."""
    if out is not None and out.suffix.lower() == ".csv":
        return out
    if out is not None and out.suffix.lower() in OTHER_TABLES and not out.is_dir():
        raise UserError(f"--out takes a .csv file or a folder, not {out}")
    names = (numbered((out or Path()) / "check.csv", number) for number in count(1))
    return next(path for path in names if not path.exists())


def check_writable(path: Path) -> None:
    """Without changing it."""
    existed = path.exists()
    if file := next((above for above in path.parents if above.is_file()), None):
        raise UserError(f"cannot write {path}: {file} is a file, not a folder")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.open("ab").close()
    except OSError as error:
        hint = ". If it is open in Excel, close it" * (existed and type(error) is PermissionError)
        raise UserError(f"cannot write {path}: {error.strerror}{hint}") from None
    if not existed:
        path.unlink()


class Sheet:
    """A CSV that stays open, so that Excel can't take it half-way, and holds each row at once."""

    def __init__(self, path: Path, columns: Iterable[str]) -> None:
        if path.is_file() and path.stat().st_size:
            shutil.copyfile(path, f"{path}.bak")
        # Without the byte-order mark, Excel reads UTF-8 in the local code page.
        self._file: IO[str] = path.open("w", encoding="utf-8-sig", errors="replace", newline="")
        self._writer = csv.DictWriter(self._file, list(columns))
        self._writer.writeheader()

    def add(self, row: Row) -> None:
        self._writer.writerow({column: as_text(value) for column, value in row.items()})
        self._file.flush()

    def finish(self, rows: Iterable[Row]) -> None:
        """Write it again, in the class's order. It holds all that it did, so it only grows."""
        self._file.seek(0)
        self._writer.writeheader()
        self._writer.writerows({key: as_text(cell) for key, cell in row.items()} for row in rows)
        self._file.truncate()
        self._file.close()


def write_gradescope(path: Path, report: Report | None, why_not: str = "") -> None:
    results: dict[str, Any] = {"score": 0, "output": why_not, "output_format": "text"}
    if report:
        results["score"] = report.points(report.worth)
        results["output"] = "\n".join(report.not_checked)
        results["tests"] = list(_tests(report))
    path.write_text(json.dumps(results, indent=1) + "\n", "ascii")


def _tests(report: Report) -> Iterator[dict[str, Any]]:
    for number, stage in report.stages.items():
        for part, (name, worth) in enumerate(stage.points.items(), 1):
            mark = report.marks[name]
            yield {
                "name": f"{stage.title}: {name}",
                "number": f"{number}.{part}",
                "score": report.points([name]),
                "max_score": worth,
                "status": "failed" if mark.mistake else "passed",
                "output": mark.mistake and f"{mark.mistake}\n{mark.advice}",
                "output_format": "text",
                "visibility": "visible",
            }
