"""The homework's commands."""

from importlib.resources import files as package_files
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators

from game.arguments import Count, Index, Whole
from game.errors import UserError


def handout(file: Path = Path("project.py"), /) -> None:
    """Write the homework for students to fill in: one file, with its instructions.

    Args:
        file: The .py file to write, or a folder for project.py. It replaces nothing.
    """
    path = file if file.suffix.lower() == ".py" else file / "project.py"
    if path.exists():
        raise UserError(f"{path} is there already, and may hold work: name another file")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes((package_files("assets") / "project.py.txt").read_bytes())
    print(f"Wrote {path}. Mark it with: catch-the-bot check {path}")


def check(
    files: list[Path],
    /,
    *,
    out: Path | None = None,
    gradescope: Path | None = None,
    stage: Annotated[Whole, Parameter(validator=validators.Number(gte=1, lte=7))] = None,
    draw: Path | None = None,
    time_limit: Annotated[float, Parameter(validator=validators.Number(gt=0, lte=86_400))] = 20,
    jobs: Count = None,
    seed: Index = 0,
    json: bool = False,
) -> int:
    """Mark the homework, your own or a class's. Exits with 1 unless all get full marks.

    Args:
        files: Python files, notebooks, folders, or a zip from Canvas or Moodle. No sandbox.
        out: The CSV file for the class. By default a new check.csv, check-2.csv, ...
        gradescope: Also write one student's marks to this results.json.
        stage: Mark only this stage, from 1 to 7.
        draw: Draw one student's answers beside the right ones, in this .png, .svg or .pdf.
        time_limit: Seconds of CPU time for each function, or for a Filter class.
        jobs: How many to mark at once. By default one for each core.
        seed: The same seed gives students the same random numbers.
        json: Print the rows as JSON, and nothing else.
    """
    from game.homework.app import run

    passed = run(
        files,
        out=out,
        gradescope=gradescope,
        picture=draw,
        stage=stage,
        time_limit=time_limit,
        jobs=jobs,
        seed=seed or 0,
        as_json=json,
    )
    return 0 if passed else 1
