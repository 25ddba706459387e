"""The homework's commands."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators

from game.arguments import Index


def check(
    files: list[Path],
    /,
    *,
    out: Path | None = None,
    time_limit: Annotated[float, Parameter(validator=validators.Number(gt=0, lte=86_400))] = 30,
    seed: Index = 0,
    json: bool = False,
) -> int:
    """Mark students' filters against the exact one. Exits with 1 unless all pass.

    Args:
        files: Python files that define Filter(start, n, rng), or folders of them. No sandbox.
        out: The CSV file for the class. By default a new check.csv, check-2.csv, ...
        time_limit: Seconds for each file.
        seed: The same seed gives the same episodes.
        json: Print the rows as JSON, and nothing else.
    """
    from game.homework.app import run

    return 0 if run(files, out=out, time_limit=time_limit, seed=seed or 0, as_json=json) else 1
