"""The benchmark's answer in words: which filter, with how many particles, for which room?"""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import log
from typing import NamedTuple

from game.bench.display.tables import Answer, grouped, method_name, number, room_name, setting_name
from game.measure.experiment import Row

GOOD_ERROR = 0.05
GOOD_LOST_RATE = 0.1
_NEAR_TIE = 1.5  # Smaller ratios of times are within what a busy machine does.


def answer(rows: Sequence[Row]) -> Answer:
    return Answer(
        "Which filter, with how many particles, for which room?",
        f"The quickest of those tried that is within {GOOD_ERROR} of exact and loses the bot in at "
        f"most {GOOD_LOST_RATE:.0%} of {max(row['episodes'] for row in rows):,} episodes. "
        "Between near ties, the more accurate. Times include setting up.",
        {
            setting: [
                f"{room}: {_advise(rivals)}" for room, rivals in grouped(part, room_name).items()
            ]
            for setting, part in grouped(rows, setting_name).items()
        },
    )


def best_of(rows: Iterable[Row]) -> Row | None:
    """Of the rows that are good enough, the most accurate among the quickest."""
    good = list(filter(_is_good, rows))
    quickest = min((row["mean_step_us"] for row in good), default=0)
    near = [row for row in good if row["mean_step_us"] <= _NEAR_TIE * quickest]
    near.sort(key=lambda row: (row["tv_error"], row["filter"] != "exact", row["mean_step_us"]))
    return near[0] if near else None


class Race(NamedTuple):
    """Exact against the particle filter that is best in the largest room where any is good."""

    rival: str
    leads: list[tuple[int, float]]
    """For each size at which the rival is good enough, exact's time over the rival's."""

    @property
    def crossover(self) -> float | None:
        """The size past which the rival stays ahead, read off the log–log line."""
        for (small, behind), (large, ahead) in reversed(list(pairwise(self.leads))):
            if ahead <= 1:
                break
            if behind <= 1:
                return float(small * (large / small) ** (log(behind) / log(behind / ahead)))
        return None


def race(rows: Sequence[Row]) -> Race | None:
    exact = {row["size"]: row for row in rows if row["filter"] == "exact" and _is_good(row)}
    rivals = [r for r in rows if r["size"] in exact and r["ess"] is not None and _is_good(r)]
    largest = max((row["size"] for row in rivals), default=None)
    if (best := best_of(row for row in rivals if row["size"] == largest)) is None:
        return None
    line = grouped(rivals, method_name)[method_name(best)]
    leads = [(r["size"], exact[r["size"]]["mean_step_us"] / r["mean_step_us"]) for r in line]
    return Race(method_name(best), sorted(leads))


def _is_good(row: Row) -> bool:
    return not row["skipped"] and bool(
        row["tv_error"] <= GOOD_ERROR and row["lost_rate"] <= GOOD_LOST_RATE
    )


def _advise(rivals: Sequence[Row]) -> str:
    best = best_of(rivals)
    if best is None:
        ran = [row for row in rivals if not row["skipped"]]
        if not ran:
            return "none of these filters could run."
        nearest = min(ran, key=lambda row: row["tv_error"])
        error = f"error {nearest['tv_error']:.3f}, lost {nearest['lost_rate']:.0%}"
        return f"none of these is good enough. The nearest is {method_name(nearest)} ({error})."
    name = method_name(best)
    if best["particles"] is None and best["ess"] is not None:
        name += f", choosing its own n (about {float(format(best['live'], '.2g')):,.0f})"
    text = f"{name}; error {best['tv_error']:.3f}, {number(best['mean_step_us'])} µs a step"
    exact = best_of(row for row in rivals if row["filter"] == "exact")
    if exact is None or exact is best:
        return f"{text}."
    lead = exact["mean_step_us"] / best["mean_step_us"]
    if lead < _NEAR_TIE:
        return f"{text}; exact is about as quick."
    return f"{text}, {number(round(lead, 1))} times as fast as exact."
