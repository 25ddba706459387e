"""Line and bar charts that can be read from the back of a hall, and drawn as their data arrives."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pygame import Rect, Vector2

from game.ui.canvas import Canvas, Point
from game.ui.theme import Colour, Size, Theme, mix

Tone = Literal["orange", "green", "pink", "blue", "red", "plain", "grey"]
"""A colour by name, since a chart is described before the theme is known."""

Numbers = Sequence[float] | NDArray[Any]

LINE = 27
"""The height of a line of text, in layout units."""


def ink(theme: Theme, tone: Tone) -> Colour:
    return {
        "orange": theme.accent,
        "green": theme.good,
        "pink": theme.series[0],
        "blue": theme.series[2],
        "red": theme.bad,
        "plain": theme.text,
        "grey": theme.muted,
    }[tone]


def number(value: float) -> str:
    """A tick's label: 0.01, 2.5, 10,000."""
    return (f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}").replace("-", "−")


def hundredths(share: float) -> str:
    """A tick's label as a percentage."""
    return f"{number(100 * share)}%"


@dataclass(frozen=True)
class Axis:
    """It runs from its first tick to its last."""

    label: str
    ticks: Sequence[float]
    log: bool = False
    write: Callable[[float], str] = number
    pad: float = 0.0
    """How far a linear axis runs on past its ticks, to make room for bars."""

    @classmethod
    def over(
        cls,
        label: str,
        values: ArrayLike,
        *,
        log: bool = False,
        write: Callable[[float], str] = number,
    ) -> "Axis":
        """With a few round ticks that span the values."""
        data = np.asarray(values, np.float64).ravel()
        data = data[np.isfinite(data) & ((data > 0) | (not log))]
        low, high = (data.min(), data.max()) if len(data) else (1.0, 1.0)
        if log:
            first = math.floor(math.log10(low) + 1e-9)
            decades = max(math.ceil(math.log10(high) - 1e-9) - first, 1)
            stride = math.ceil(decades / 5)
            powers = range(first, first + decades + stride, stride)
            return cls(label, [10.0**power for power in powers], True, write)
        span = high - low if high - low > 1e-9 else 1.0
        unit = 10.0 ** math.floor(math.log10(span / 5))
        gap = next(unit * k for k in (1, 2, 5, 10) if span / (unit * k) <= 5)
        first = math.floor(low / gap + 1e-9)
        last = max(math.ceil(high / gap - 1e-9), first + 1)
        return cls(label, [gap * k for k in range(first, last + 1)], False, write)

    def share(self, value: float) -> float:
        """From 0 at the first tick to 1 at the last. Values beyond them stay at the edge."""
        low, high = self.ticks[0] - self.pad, self.ticks[-1] + self.pad
        value = min(max(value, low), high)
        if self.log:
            return math.log(value / low) / math.log(high / low)
        return (value - low) / (high - low)


@dataclass(frozen=True)
class Series:
    """A y of NaN leaves a gap. A series with no label is left out of the key."""

    label: str
    xs: Numbers
    ys: Numbers
    tone: Tone = "orange"
    style: Literal["line", "dots", "dashed", "bars"] = "line"


@dataclass(frozen=True)
class Chart:
    """The y axis's label is the chart's heading."""

    x: Axis
    y: Axis
    series: Sequence[Series]

    def draw(self, canvas: Canvas, box: Rect, until: float = math.inf) -> None:
        """Draw each series as far as x = `until`. Dashed ones are references, and always whole."""
        box, muted = box.copy(), canvas.theme.muted
        row = canvas.cut(box, "top", LINE, gap=2)
        heading = canvas.text(self.y.label, row, Size.LEAD, bold=True)
        labels = [series.label for series in self.series if series.label]
        width = sum(canvas.text_width(label, Size.LEAD) + canvas.px(59) for label in labels)
        beside = Rect(row.right - width, row.y, width, row.h)
        legend(canvas, beside if beside.x > heading.right + canvas.px(24) else box, self.series)
        canvas.cut(box, "top", LINE * 0.7)
        under = canvas.cut(box, "bottom", LINE)
        canvas.cut(box, "bottom", LINE + 11)
        widest = max(canvas.text_width(self.y.write(tick), Size.LEAD) for tick in self.y.ticks)
        canvas.cut(box, "left", widest / canvas.scale + 14)
        box.w -= canvas.text_width(self.x.write(self.x.ticks[-1]), Size.LEAD) // 2 + canvas.px(4)
        canvas.text(self.x.label, under.clip(box.x, under.y, box.w, under.h), Size.LEAD, muted,
                    align="centre")  # fmt: skip
        self._grid(canvas, box, widest)
        for series in self.series:
            self._plot(canvas, box, series, math.inf if series.style == "dashed" else until)

    def _point(self, plot: Rect, x: float, y: float) -> Point:
        return plot.x + plot.w * self.x.share(x), plot.bottom - plot.h * self.y.share(y)

    def _grid(self, canvas: Canvas, plot: Rect, widest: int) -> None:
        theme, line = canvas.theme, canvas.px(LINE)
        for tick in _spaced(self.y.ticks, plot.h, line):
            y = round(self._point(plot, self.x.ticks[0], tick)[1])
            canvas.surface.fill(theme.line, (plot.x, y, plot.w, canvas.px(1)))
            spot = Rect(plot.x - widest - canvas.px(12), y - line // 2, widest, line)
            canvas.text(self.y.write(tick), spot, Size.LEAD, theme.muted, align="right")
        canvas.surface.fill(theme.muted, (plot.x, plot.bottom, plot.w, canvas.px(1.5)))
        widths = {tick: canvas.text_width(self.x.write(tick), Size.LEAD) for tick in self.x.ticks}
        for tick in _spaced(self.x.ticks, plot.w, max(widths.values()) + canvas.px(10)):
            x = round(self._point(plot, tick, self.y.ticks[0])[0])
            canvas.surface.fill(theme.muted, (x, plot.bottom, canvas.px(1.5), canvas.px(6)))
            spot = Rect(x - widths[tick] // 2, plot.bottom + canvas.px(11), widths[tick], line)
            canvas.text(self.x.write(tick), spot, Size.LEAD, theme.muted)

    def _plot(self, canvas: Canvas, plot: Rect, series: Series, until: float) -> None:
        colour = ink(canvas.theme, series.tone)
        data = list(zip(series.xs, series.ys, strict=True))
        points = [self._point(plot, x, y) for x, y in data if x <= until and not math.isnan(y)]
        if series.style == "bars":
            group = [other for other in self.series if other.style == "bars"]
            pitch = (points[-1][0] - points[0][0]) / (len(points) - 1) if points[1:] else plot.w / 8
            width = 0.8 * pitch / len(group) if pitch > canvas.px(8) else math.ceil(pitch) + 1
            shift = (next(i for i, s in enumerate(group) if s is series) - len(group) / 2) * width
            for x, y in points:
                bar = Rect(x + shift, round(y), width, plot.bottom - round(y))
                canvas.surface.fill(colour, bar.clip(plot))
            return
        tip = points[-1:]
        for (x0, y0), (x1, y1) in pairwise(data):
            if x0 < until and not math.isnan(y0 + y1):
                start, end = Vector2(self._point(plot, x0, y0)), Vector2(self._point(plot, x1, y1))
                end = start.lerp(end, 1 if until >= x1 else (until - x0) / (x1 - x0))
                stroke(canvas, start, end, colour, dashed=series.style == "dashed")
                tip = [(end.x, end.y)] if until < x1 else tip
        for point in {"line": tip, "dots": points, "dashed": []}[series.style]:
            canvas.circle(point, canvas.px(6.5), colour)


def _spaced(ticks: Sequence[float], length: int, need: int) -> Sequence[float]:
    """As many of the ticks as have room for their labels."""
    return ticks[:: max(1, math.ceil(need * (len(ticks) - 1) / max(length, 1)))]


def stroke(
    canvas: Canvas, start: Vector2, end: Vector2, colour: Colour, *, dashed: bool = False
) -> None:
    pieces = max(1, round(start.distance_to(end) / canvas.px(16))) if dashed else 1
    for piece in range(pieces):
        ends = (start.lerp(end, (piece + part) / pieces) for part in (0, 0.55 if dashed else 1))
        canvas.lines([(p.x, p.y) for p in ends], colour, canvas.px(2.5 if dashed else 4))


def legend(canvas: Canvas, box: Rect, entries: Sequence[Series]) -> None:
    """A key, on as many rows as it needs off the top of `box`."""
    row = Rect(0, 0, 0, 0)
    for series in (series for series in entries if series.label):
        width = min(canvas.text_width(series.label, Size.LEAD), box.w - canvas.px(40))
        if row.w < width + canvas.px(38):
            row = canvas.cut(box, "top", LINE)
        colour, sample = ink(canvas.theme, series.tone), canvas.cut(row, "left", 28, gap=8)
        if series.style == "bars":
            canvas.surface.fill(colour, canvas.inset(sample, 4, 5))
        else:
            ends = Vector2(sample.midleft), Vector2(sample.midright)
            stroke(canvas, *ends, colour, dashed=series.style == "dashed")
        words = canvas.cut(row, "left", width / canvas.scale + 1, gap=20)
        canvas.text(series.label, words, Size.LEAD, colour, elide=True)


def meter(canvas: Canvas, box: Rect, share: float, tone: Tone) -> None:
    """One horizontal bar on a faint track."""
    theme = canvas.theme
    canvas.surface.fill(mix(theme.background, theme.line, 0.5), box)
    filled = Rect(box.topleft, (math.ceil(box.w * min(max(share, 0), 1)), box.h))
    canvas.surface.fill(ink(theme, tone), filled)
