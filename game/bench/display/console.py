"""The benchmark's tables and its answer, in the terminal."""

import textwrap
from collections.abc import Iterable

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from game.bench.display.tables import Answer, Sheet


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
