"""A student's Jupyter notebook, read for what it defines."""

import ast
import re
from collections.abc import Iterator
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

    def skip(where: str, error: Exception) -> None:
        names[SKIPPED].append(f"{where} failed: {type(error).__name__}: {error}."[:200])

    for cell_name, cell in _cells(path, data):
        try:
            statements = ast.parse(cell, path.name).body
        except (SyntaxError, ValueError) as error:
            skip(cell_name, error)
            continue
        for statement in statements:
            try:
                if not isinstance(statement, EXPERIMENTS):
                    exec(compile(ast.Module([statement], []), path, "exec"), names)
            except Exception as error:
                skip(cell_name, error)


def _cells(path: Path, data: bytes) -> Iterator[tuple[str, str]]:
    """A plain file can be read in the same way, with a cell for each function."""
    if is_notebook(path):
        yield from ((f"Code cell {n}", cell) for n, cell in enumerate(code_cells(data), 1))
        return
    line, text = 1, data.decode("utf-8-sig", "replace").replace("\r\n", "\n")
    for cell in re.split(r"(?<=\n\n)(?=def |@)", text):
        yield f"The code from line {line}", "\n" * (line - 1) + cell
        line += cell.count("\n")
