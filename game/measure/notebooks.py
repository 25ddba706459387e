"""A student's Jupyter notebook, read for what it defines."""

import ast
import re
from pathlib import Path
from typing import Any

import msgspec

SKIPPED = "__skipped_cells__"
"""Where `run` leaves a line about each statement that failed."""

EXPERIMENTS = (ast.Expr, ast.For, ast.While, ast.With, ast.Assert)


class _Cell(msgspec.Struct):
    cell_type: str
    source: str | list[str] = ""


class _Notebook(msgspec.Struct):
    cells: list[_Cell]


def is_notebook(path: Path) -> bool:
    return path.suffix.lower() == ".ipynb"


def code_cells(data: bytes) -> list[str]:
    """With IPython's `%magic` and `!shell` lines made harmless."""
    cells = msgspec.json.decode(data.decode("utf-8-sig"), type=_Notebook).cells
    code = ("".join(cell.source) for cell in cells if cell.cell_type == "code")
    return [re.sub(r"(?m)^([ \t]*)(%%?|!)[A-Za-z].*", r"\1pass", text) for text in code]


def run(path: Path, data: bytes, names: dict[str, Any]) -> None:
    """Run its definitions in order. As in Jupyter, one that fails does not stop the later ones."""
    names[SKIPPED] = []

    def skip(number: int, error: Exception) -> None:
        names[SKIPPED].append(f"Code cell {number} failed: {type(error).__name__}: {error}."[:200])

    for number, cell in enumerate(code_cells(data), 1):
        try:
            statements = ast.parse(cell, path.name).body
        except SyntaxError as error:
            skip(number, error)
            continue
        for statement in statements:
            try:
                if not isinstance(statement, EXPERIMENTS):
                    exec(compile(ast.Module([statement], []), path, "exec"), names)
            except Exception as error:
                skip(number, error)
