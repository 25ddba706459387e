"""What the terminal shows: results on standard output, and everything else on standard error."""

import json
import sys
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from rich import box
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TimeElapsedColumn
from rich.table import Table
from rich.text import Text

from game.bench.advice import Answer
from game.bench.tables import Sheet
from game.measure.experiment import Row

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


def print_sheets(sheets: Iterable[Sheet]) -> None:
    console = Console(highlight=False)
    for sheet in sheets:
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, padding=0)
        for index, heading in enumerate(sheet.headings):
            table.add_column(heading, justify="left" if index in sheet.words else "right")
        for cells in sheet.cells:
            table.add_row(*map(Text, cells))
        # A narrow terminal may wrap the lines, but no digit is ever cut from them.
        needed = console.measure(table, options=console.options.update_width(10_000))
        console.print(Text(sheet.title, "bold"), soft_wrap=True)
        Console(width=needed.maximum).print(table)
        for line in sheet.notes:
            console.print(Text(line, "dim"), soft_wrap=True)
        console.print()


def print_answer(answer: Answer | None) -> None:
    if answer is None:
        return
    console = Console(highlight=False, markup=False, emoji=False)
    console.print(answer.question, style="bold")
    console.print(answer.rule, style="dim")
    for setting, sentences in answer.findings.items():
        console.print(f"\n{setting.capitalize()}")
        for sentence in sentences:
            print(
                textwrap.fill(
                    sentence, console.width, initial_indent="  ", subsequent_indent="    "
                )
            )
