"""Rows as tables of text, for the terminal and the report alike."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from game.measure.experiment import Row
from game.measure.methods import has_particles
from game.ui.figures import count

Style = Callable[[Any], str]


class Sheet(NamedTuple):
    title: str
    headings: list[str]
    cells: list[list[str]]
    words: set[int]
    """The columns that hold words, and so line up on the left."""
    notes: list[str]


class Answer(NamedTuple):
    question: str
    rule: str
    findings: dict[str, list[str]]
    """Sentences, under the setting that they hold for."""


class Column(NamedTuple):
    heading: str
    key: str
    style: Style = str
    interval: bool = False


def number(value: float) -> str:
    """Three significant figures, and all of the digits before the point."""
    return f"{value:,.0f}" if abs(value) >= 99.95 or value == int(value) else f"{value:.3g}"


def method_name(row: Row) -> str:
    return f"{row['filter']}, n={row['particles']:,}" if row["particles"] else str(row["filter"])


def room_name(row: Row) -> str:
    return str(row["map"] or f"{row['size']}×{row['size']}")


def setting_name(row: Row) -> str:
    return (
        f"{row['bot']}, noise {row['noise']:g}, start {row['start']}, {count(row['steps'], 'step')}"
    )


def grouped(rows: Iterable[Row], name: Callable[[Row], str]) -> dict[str, list[Row]]:
    groups: dict[str, list[Row]] = {}
    for row in rows:
        groups.setdefault(name(row), []).append(row)
    return groups


def sheet(title: str, columns: Sequence[Column], rows: Sequence[Row]) -> Sheet:
    """A row that could not run is marked, and the reason goes under the table."""
    reasons = list(dict.fromkeys(row["skipped"] for row in rows if row.get("skipped")))
    cells = [[_cell(column, row) for column in columns] for row in rows]
    for row, texts in zip(rows, cells, strict=True):
        if row.get("skipped"):
            first_figure = next((i for i, column in enumerate(columns) if column.interval), -1)
            texts[first_figure] = f"not run [{reasons.index(row['skipped']) + 1}]"
    texts_in = {key for row in rows for key, value in row.items() if isinstance(value, str)}
    words = {i for i, column in enumerate(columns) if column.key in texts_in}
    words -= {i for i, column in enumerate(columns) if column.key == "n"}
    notes = [f"[{mark}] {reason}" for mark, reason in enumerate(reasons, 1)]
    return Sheet(title, [column.heading for column in columns], cells, words, notes)


def with_n(row: Row) -> Row:
    """The row with a column `n`: its count, auto, or nothing."""
    unset = "auto" if has_particles(row["filter"]) else ""
    return row | {"n": f"{row['particles']:,}" if row["particles"] else unset}


def _cell(column: Column, row: Row) -> str:
    if row.get(column.key) is None:
        return ""
    text = column.style(row[column.key])
    ends = row.get(f"{column.key}_low"), row.get(f"{column.key}_high")
    if not column.interval or None in ends:
        return text
    low, high = map(column.style, ends)
    if low.startswith(("-", "+")):
        return f"{text} ({low} to {high})"
    return f"{text} ({low.removesuffix('%')}–{high.removesuffix('%')})"
