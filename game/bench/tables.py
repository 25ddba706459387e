"""Rows as tables of text, for the terminal and the report alike."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from game.measure.experiment import Row
from game.measure.methods import WITHOUT_PARTICLES

Style = Callable[[Any], str]

GLOSSARY = {
    "error": "Total-variation distance from the exact prediction, averaged over the steps.",
    "lost": "Episodes that end with no sample, or under 1% of exact's odds on the bot's cell.",
    "log score": "The mean log of the odds given to the bot's true cell. Higher is better.",
    "ESS": "The effective sample size after weighing and before resampling, averaged.",
    "step, p99": "The median and 99th percentile of one update and predict, compiling apart.",
    "mean": "The mean step, with the time to set the filter up spread over the episode.",
    "memory": "The arrays that the filter keeps between steps, the model apart.",
}


class Sheet(NamedTuple):
    title: str
    headings: list[str]
    cells: list[list[str]]
    words: set[int]
    """The columns that hold words, and so line up on the left."""
    notes: list[str]


class Column(NamedTuple):
    heading: str
    key: str
    style: Style = str
    interval: bool = False


def number(value: float) -> str:
    """Three significant figures, and all of the digits before the point."""
    return f"{value:,.0f}" if abs(value) >= 99.95 or value == int(value) else f"{value:.3g}"


def size_in_bytes(value: float) -> str:
    power = min((len(str(int(value))) - 1) // 3, 3)
    return f"{value / 1000**power:.0f} {('B', 'kB', 'MB', 'GB')[power]}"


def method_name(row: Row) -> str:
    return f"{row['filter']}, n={row['particles']:,}" if row["particles"] else str(row["filter"])


def room_name(row: Row) -> str:
    return str(row["map"] or f"{row['size']}×{row['size']}")


def setting_name(row: Row) -> str:
    return f"{row['bot']}, noise {row['noise']:g}, start {row['start']}"


def grouped(rows: Iterable[Row], name: Callable[[Row], str]) -> dict[str, list[Row]]:
    groups: dict[str, list[Row]] = {}
    for row in rows:
        groups.setdefault(name(row), []).append(row)
    return groups


def sheets(suite: str, rows: Sequence[Row], wide: bool = False) -> list[Sheet]:
    """`wide` adds the intervals and columns that a terminal has no room for."""
    if suite == "tracking":
        return list(_tracking(rows, wide))
    if suite == "rounds":
        return [_rounds(rows)]
    keys = dict.fromkeys(key for row in rows for key in row)
    styles: dict[str, Style] = {"cross_entropy": "{:.2f}".format}  # Methods differ in the decimals.
    columns = [
        Column(key, key, styles.get(key, _any_value), f"{key}_low" in keys)
        for key in keys
        if key != "skipped" and not key.endswith(("_low", "_high"))
    ]
    return [sheet(suite, columns, rows)]


def sheet(title: str, columns: Sequence[Column], rows: Sequence[Row]) -> Sheet:
    """A row that could not run is marked, and the reason goes under the table."""
    reasons = list(dict.fromkeys(row["skipped"] for row in rows if row.get("skipped")))
    cells = [[_cell(column, row) for column in columns] for row in rows]
    for row, texts in zip(rows, cells, strict=True):
        if row.get("skipped"):
            first_figure = next((i for i, column in enumerate(columns) if column.interval), -1)
            texts[first_figure] = f"not run [{reasons.index(row['skipped']) + 1}]"
    words = {i for i, column in enumerate(columns) if isinstance(rows[0].get(column.key), str)}
    words -= {i for i, column in enumerate(columns) if column.key == "n"}
    notes = [f"[{count}] {reason}" for count, reason in enumerate(reasons, 1)]
    return Sheet(title, [column.heading for column in columns], cells, words, notes)


def _tracking(rows: Sequence[Row], wide: bool) -> Iterator[Sheet]:
    columns = [
        Column("filter", "filter"),
        Column("n", "n"),
        Column("error", "tv_error", "{:.3f}".format, True),
        Column("lost", "lost_rate", "{:.0%}".format, wide),
        Column("log score" if wide else "log p", "log_score", "{:.1f}".format, wide),
        Column("ESS", "ess", "{:,.0f}".format, wide),
        Column("step µs", "step_us", number, wide),
        Column("p99 µs", "step_p99_us", number),
        *[Column("mean µs", "mean_step_us", number)] * wide,
        Column("memory", "memory_bytes", size_in_bytes),
    ]
    for title, group in grouped(rows, lambda row: f"{room_name(row)}, {setting_name(row)}").items():
        table = sheet(title, columns, [_with_n(row) for row in group])
        if group[0]["bot"] == "shy":
            table.notes.append("Nobody walks in this suite, so a shy bot moves as a wanderer does.")
        yield table


def _rounds(rows: Sequence[Row]) -> Sheet:
    columns = [
        Column("level", "level"),
        Column("m", "size", number),
        Column("player", "player"),
        Column("filter", "filter"),
        Column("n", "n"),
        Column("wins", "win_rate", "{:.0%}".format, True),
        Column("beats to win", "beats_to_win", "{:.0f}".format),
    ]
    title = f"Scripted players, {max(row['episodes'] for row in rows):,} rounds a row"
    title += f", in {rows[0]['map']}" if rows[0]["map"] else ""
    return sheet(title, columns, [_with_n(row) for row in rows])


def _with_n(row: Row) -> Row:
    unset = "" if row["filter"] in WITHOUT_PARTICLES else "auto"
    return row | {"n": f"{row['particles']:,}" if row["particles"] else unset}


def _any_value(value: object) -> str:
    return number(value) if isinstance(value, int | float) else str(value)


def _cell(column: Column, row: Row) -> str:
    if row.get(column.key) is None:
        return ""
    text = column.style(row[column.key])
    ends = row.get(f"{column.key}_low"), row.get(f"{column.key}_high")
    if not column.interval or None in ends:
        return text
    low, high = map(column.style, ends)
    if text.startswith("-") or low.startswith("-"):
        return f"{text} ({low} to {high})"
    return f"{text} ({low.removesuffix('%')}–{high.removesuffix('%')})"
