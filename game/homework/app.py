"""`catch-the-bot check`: mark a class's files, and write their CSV."""

from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

from game.errors import UserError
from game.homework.marker import PASS_MARK, mark_apart
from game.measure import output
from game.measure.experiment import Row
from game.measure.methods import is_file
from game.measure.output import write_csv
from game.world.saves.storage import numbered


def run(
    paths: Sequence[Path], *, out: Path | None, time_limit: float, seed: int, as_json: bool
) -> bool:
    """Whether every file passed."""
    files = list(dict.fromkeys(file for path in paths for file in _files_in(path)))
    sheet = _sheet_path(out)
    rows = [_row(file, seed, time_limit) for file in output.progress(files, len(files), "Marking")]
    write_csv(sheet, rows)
    passed = sum(row["result"] == "pass" for row in rows)
    if as_json:
        output.print_json(rows)
    else:
        for row in rows:
            error = "" if row["tv_error"] is None else f", error {row['tv_error']:.3f}"
            why = f": {row['mistake']}\n      {row['advice']}" if row["mistake"] else ""
            print(f"{row['result']}  {row['file']}{error}{why}")
        print(f"{passed} of {len(rows)} passed. The error against exact may be up to {PASS_MARK}.")
    output.note(f"The marks are in {sheet}.")
    return passed == len(rows)


def _files_in(path: Path) -> Iterator[Path]:
    if path.is_dir():
        files = sorted(file for file in path.iterdir() if is_file(file.name))
        if not files:
            raise UserError(f"{path} holds no .py files")
        yield from files
    elif not path.exists():
        raise UserError(f"{path}: no such file")
    elif not is_file(path.name):
        raise UserError(f"{path} is not a .py file")
    else:
        yield path


def _sheet_path(out: Path | None) -> Path:
    """The CSV that was asked for, or a new one in the folder: earlier marks may hold comments."""
    named = out is not None and out.suffix.lower() == ".csv"
    first = out if out and named else (out or Path()) / "check.csv"
    first.parent.mkdir(parents=True, exist_ok=True)
    names = (numbered(first, number) for number in count(1))
    return next(path for path in names if named or not path.exists())


def _row(file: Path, seed: int, time_limit: float) -> Row:
    mark = mark_apart(file, seed, time_limit)
    return {
        "file": str(file),
        "result": "pass" if mark.passed else "fail",
        "tv_error": None if mark.tv_error is None else round(mark.tv_error, 4),
        "mistake": mark.mistake,
        "advice": mark.advice,
    }
