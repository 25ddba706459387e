"""The plots of the tracking suite."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from game.bench.display import style
from game.bench.display.style import Look, Plot, plain
from game.bench.display.tables import grouped, room_name, setting_name
from game.bench.suites.tracking import advice
from game.measure.experiment import Row
from game.measure.methods import has_particles

if TYPE_CHECKING:
    from matplotlib.axes import Axes

ERROR_FLOOR = 1e-4  # A logarithmic axis has no zero.
MAX_PANELS = 24


def tracking_plots(all_rows: Sequence[Row], settings: object) -> Iterator[Plot]:
    rows = [row for row in all_rows if not row["skipped"]]
    if not rows:
        return
    look = style.looks(rows)
    scenes = grouped(rows, lambda row: f"{room_name(row)}\n{setting_name(row)}")
    # The scenes in which the most was tried: the others are there to change one thing.
    most = max(map(len, scenes.values()))
    full = dict([item for item in scenes.items() if 2 * len(item[1]) > most][:MAX_PANELS])
    if any(_has_count(row) for row in rows):
        yield _error_against_n(full, look)
    yield _error_against_time(full, look)
    settings = grouped(rows, setting_name).values()
    swept = [
        part for part in settings if len(grouped(part, room_name)) > 1 and advice.quickest(part)
    ]
    if swept:
        yield _time_against_size(swept[:MAX_PANELS], look)


def _has_count(row: Row) -> bool:
    return has_particles(row["filter"])


def _error_against_n(scenes: dict[str, list[Row]], look: Look) -> Plot:
    figure, axes = style.panels(len(scenes))
    for panel, (title, rows) in zip(axes, scenes.items(), strict=True):
        for name, series in grouped(rows, lambda row: row["filter"]).items():
            counted = list(filter(_has_count, series))
            draw_errors(
                panel, counted, lambda row: row["particles"] or max(row["live"], 1), name, look
            )
        _frame_errors(panel, title, "particles, n")
    style.legend(figure)
    return Plot(
        "Error against n",
        "Total-variation distance from the exact prediction, with 95% intervals. A hollow mark "
        "is a filter that chose its own n, drawn at its mean count. The dotted line is the error "
        f"that counts as good enough. Errors under {ERROR_FLOOR:g} are drawn there.",
        figure,
    )


def _error_against_time(scenes: dict[str, list[Row]], look: Look) -> Plot:
    figure, axes = style.panels(len(scenes))
    for panel, (title, rows) in zip(axes, scenes.items(), strict=True):
        for name, series in grouped(rows, lambda row: row["filter"]).items():
            draw_errors(panel, series, lambda row: row["mean_step_us"], name, look)
        _frame_errors(panel, title, "µs a step, setting up included")
    style.legend(figure)
    return Plot(
        "Error against time",
        "Lower and further left is better. A line joins one filter's particle counts. "
        "The filters on the bottom edge have no error to speak of.",
        figure,
    )


def draw_errors(
    panel: Axes, series: list[Row], across: Callable[[Row], float], name: str, look: Look
) -> None:
    chosen = [row for row in series if row["particles"] is None and _has_count(row)]
    fixed = sorted((row for row in series if row not in chosen), key=lambda row: row["particles"])
    for rows, label, face in ((fixed, name, None), (chosen, f"{name}, its own n", "white")):
        if rows:
            value, low, high = np.maximum(style.interval(rows, "tv_error"), ERROR_FLOOR)
            keywords: dict[str, Any] = look(rows[0]) | {"label": plain(label), "mfc": face}
            x = [across(row) for row in rows]
            panel.errorbar(x, value, [value - low, high - value], elinewidth=1, **keywords)


def _frame_errors(panel: Axes, title: str, across: str) -> None:
    style.log_axes(panel)
    panel.axhline(advice.GOOD_ERROR, color=style.INK, linestyle=":", linewidth=1)
    panel.set(xlabel=across, ylim=(0.7 * ERROR_FLOOR, 1.4))
    style.title(panel, title)
    panel.set_ylabel("error")
    style.label_first_column(panel)


def _time_against_size(settings: Sequence[list[Row]], look: Look) -> Plot:
    figure, axes = style.panels(len(settings))
    for panel, part in zip(axes, settings, strict=True):
        part.sort(key=lambda row: row["size"])
        verdicts = [advice.verdict(rivals) for rivals in grouped(part, room_name).values()]
        good = [row for picks, slower in verdicts for row in (*picks, *slower)]
        for name, line in grouped(good, lambda row: row["filter"]).items():
            value, low, high = style.interval(line, "mean_step_us")
            keywords: dict[str, Any] = look(line[0]) | {"label": plain(name)}
            sizes = [row["size"] for row in line]
            panel.errorbar(sizes, value, [value - low, high - value], elinewidth=1, **keywords)
        picked = [(row["size"], row["mean_step_us"]) for picks, _ in verdicts for row in picks]
        ring: dict[str, Any] = {
            "s": 220,
            "facecolors": "none",
            "edgecolors": style.INK,
            "label": "the answer",
        }
        panel.scatter(*zip(*picked, strict=True), **ring)
        style.log_axes(panel)
        panel.set(xlabel="room size, m", ylabel="µs a step, setting up included")
        panel.set_xticks(sorted({row["size"] for rows in settings for row in rows}))
        panel.set_xticks([], minor=True)
        panel.margins(0.08)
        style.title(panel, setting_name(part[0]))
        style.label_first_column(panel)
    style.legend(figure)
    return Plot(
        "Time against m",
        "Only filters that are good enough, each at its best count. The rings are the "
        "answers above: two in one room mean no clear difference in time. Nothing was measured "
        "between the marked sizes.",
        figure,
    )
