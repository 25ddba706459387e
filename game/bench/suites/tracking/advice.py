"""The benchmark's answer in words: which filter, with how many particles, for which room?"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from statistics import median
from typing import NamedTuple

from game.bench.comparison import NEAR_TIE, pairs, side, time_side
from game.bench.display.tables import Answer, grouped, method_name, number, room_name, setting_name
from game.measure.experiment import Measured, Row, Scores
from game.ui.figures import count

GOOD_ERROR = 0.05
GOOD_LOST_RATE = 0.1
_BUSY = 0.2  # The share of the time spent waiting for a core.
_BEHIND = "time_over_quickest"


def _scene(row: Row) -> tuple[str, str]:
    return room_name(row), setting_name(row)


def compare(
    baseline: str, everyone: Sequence[Measured], scene: Callable[[Row], Hashable] = _scene
) -> Iterator[Scores]:
    """Each row's paired columns: against the baseline, and against the quickest good filter."""

    def like_for_like(row: Row, rows: Sequence[Row]) -> Row | None:
        counts = [other for other in rows if other["filter"] == baseline]
        same = [other for other in counts if other["particles"] == row["particles"]]
        return next(iter(same or counts), None)

    races = pairs(everyone, scene, lambda _, rows: quickest(rows))
    for pair, race in zip(pairs(everyone, scene, like_for_like), races, strict=True):
        clock = _clock(pair.mine.row)
        yield {
            "versus": pair.name(method_name),
            **pair.difference("tv_error").columns("tv_difference"),
            **pair.difference("log_score").columns("log_score_difference"),
            **pair.ratio(clock).columns("time_ratio"),
            **race.ratio(clock).columns(_BEHIND),
        }


def is_good(row: Row) -> bool:
    """With one episode there is no interval, and the mean must do."""
    return _holds_on(row) and bool((row["tv_error_high"] or row["tv_error"]) <= GOOD_ERROR)


def _holds_on(row: Row) -> bool:
    return not row["skipped"] and bool(row["lost_rate"] <= GOOD_LOST_RATE)


def quickest(rows: Sequence[Row]) -> Row | None:
    return min(filter(is_good, rows), key=_time, default=None)


def _time(row: Row) -> float:
    return float(row[_clock(row)])


def _clock(row: Row) -> str:
    """The column of the mean step. A pack's suite times no other."""
    return "mean_step_us" if "mean_step_us" in row else "step_us"


class Verdict(NamedTuple):
    """Of the filters that are good enough in one room. The plot and the words both read this."""

    picks: list[Row]
    """The quickest, then each filter that is not clearly slower."""
    slower: list[Row]


def verdict(rivals: Sequence[Row]) -> Verdict:
    """A filter stands once: at its own n, unless that is clearly slower, or at its quickest."""

    def preference(row: Row) -> tuple[bool, float]:
        return row["particles"] is not None or time_side(row, _BEHIND) > 0, _time(row)

    by_filter = grouped(filter(is_good, rivals), lambda row: row["filter"]).values()
    good = sorted((min(counts, key=preference) for counts in by_filter), key=_time)
    slower = [row for row in good if time_side(row, _BEHIND) > 0]
    return Verdict([row for row in good if row not in slower], slower)


def rule(rows: Sequence[Row], timing: str) -> str:
    """What an answer rests on. `timing` is a sentence on what the times cover."""
    episodes = max(row["episodes"] for row in rows)
    waiting = median([row.get("time_waiting") or 0 for row in rows])
    few = " That takes six episodes, so here no time is clearly less than another."
    busy = " The machine was busy with other work, so run this again before you trust its times."
    return (
        f"The quickest of those tried whose error is clearly under {GOOD_ERROR}, and which is "
        f"lost in at most {GOOD_LOST_RATE:.0%} of {count(episodes, 'episode')}. {timing} Filters "
        "are compared episode by episode, and brackets hold 95% intervals. A difference in time "
        f"is clear if its whole interval is over {NEAR_TIE}."
        + (few if episodes < 6 else "")
        + (busy if waiting > _BUSY else "")
    )


def answer(rows: Sequence[Row]) -> Answer:
    by_size = sorted(rows, key=lambda row: row["size"])
    settings = grouped(rows, setting_name) | grouped(by_size, setting_name)
    timing = "Times include setting up, so an answer holds only for episodes of about its length."
    return Answer(
        "Which filter, with how many particles, for which room?",
        rule(rows, timing),
        {
            setting: [
                f"{room}: {' '.join(advise(rivals))}"
                for room, rivals in grouped(part, room_name).items()
            ]
            for setting, part in settings.items()
        },
    )


def advise(rivals: Sequence[Row]) -> Iterator[str]:
    picks, slower = verdict(rivals)
    ran = [row for row in rivals if not row["skipped"]]
    if not ran:
        yield "none of these filters could run."
    elif not picks:
        nearest = min(ran, key=lambda row: row["tv_error"])
        figures = f"error {error(nearest)}, lost {nearest['lost_rate']:.0%}"
        yield f"none is clearly good enough. The nearest is {method_name(nearest)}: {figures}."
    else:
        picks.sort(key=lambda row: row["tv_error"])
        tie = "no clear difference in time between "
        yield tie * (len(picks) > 1) + _listed(map(_name, picks)) + "."
        errors = _listed(f"{row['tv_error']:.3f}" for row in picks)
        times = _listed(number(float(f"{_time(row):.2g}")) for row in picks)
        yield f"Error {errors}; {times} µs a step."
        for row in slower:
            if row is slower[0] or row["filter"] == "exact":
                ratio, low, high = (row[_BEHIND + end] for end in ("", "_low", "_high"))
                interval = f"({_ratio(low)}–{_ratio(high)})"
                yield f"{method_name(row)} takes {_ratio(ratio)} times as long {interval}."
        doubtful = [
            row
            for row in filter(_holds_on, ran)
            if time_side(row, _BEHIND) < 0 and side(row, "tv_error", above=GOOD_ERROR) == 0
        ]
        if doubtful:
            row = min(doubtful, key=_time)
            yield f"{method_name(row)} is quicker, but its error of {error(row)} may be too large."


def _name(row: Row) -> str:
    if row["particles"] is None and row["filter"] == "particle" and row.get("live"):
        return f"{row['filter']} (its own n, about {float(format(row['live'], '.2g')):,.0f})"
    return method_name(row)


def _listed(words: Iterable[str]) -> str:
    *others, last = words
    return f"{', '.join(others)} and {last}" if others else last


def error(row: Row) -> str:
    low, high = row["tv_error_low"], row["tv_error_high"]
    return f"{row['tv_error']:.3f}" + ("" if low is None else f" ({low:.3f}–{high:.3f})")


def _ratio(value: float) -> str:
    return f"{value:.1f}" if value < 10 else f"{float(f'{value:.2g}'):,.0f}"
