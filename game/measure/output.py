"""Rows on their way out: results on standard output or in a CSV, all else on standard error."""

import csv
import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import TypeVar

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TimeElapsedColumn

from game.measure.experiment import Block, Row

T = TypeVar("T")


def note(message: str) -> None:
    print(message, file=sys.stderr)


def progress(items: Iterable[T], total: int, label: str, done: int = 0) -> Iterator[T]:
    """The items, behind a progress bar. A log file gets a line for each tenth."""
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns()[:2], MofNCompleteColumn(), TimeElapsedColumn())
    hidden = not console.is_terminal or total == 1  # A lone task may show a bar of its own.
    # Drawn only between items: a thread that redrew it would interrupt the steps being timed.
    bar = Progress(*columns, console=console, transient=True, disable=hidden, auto_refresh=False)
    with bar:
        task = bar.add_task(label, total=total, completed=done)
        for count, item in enumerate(items, done + 1):
            yield item
            bar.update(task, advance=1, refresh=True)
            if hidden and total > 20 and count * 10 // total > (count - 1) * 10 // total:
                note(f"{label}: {count}/{total}")


def print_json(rows: Sequence[Row]) -> None:
    print(json.dumps(list(rows), indent=1, allow_nan=False))


def write_csv(path: Path, rows: Sequence[Row]) -> None:
    columns = dict.fromkeys(key for row in rows for key in row)
    write_blocks(path, ({key: row.get(key) for key in columns} for row in rows))


def write_blocks(path: Path, blocks: Iterable[Block]) -> None:
    """One block at a time, however many. The first gives the columns."""
    with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
        writer, header = csv.writer(file), list[str]()
        for block in blocks:
            if not header:
                writer.writerow(header := list(block))
            cells = [block.get(name) for name in header]
            count = max((len(cell) for cell in cells if isinstance(cell, list)), default=1)
            columns = (
                cell if isinstance(cell, list) else [as_text(cell)] * count for cell in cells
            )
            writer.writerows(zip_longest(*columns))


def as_text(value: object) -> object:
    """A spreadsheet would run a cell that begins like a formula."""
    return f"'{value}" if isinstance(value, str) and value.startswith((*"=+-@\t\r",)) else value
