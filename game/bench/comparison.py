"""Paired comparisons. Rivals meet the same episodes, so an episode's luck cancels."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import NamedTuple

from game.measure import intervals
from game.measure.experiment import Measured, Row
from game.measure.intervals import Estimate

NEAR_TIE = 1.1
"""Times within this ratio can swap places between runs, however tight one run's interval."""


class Pair(NamedTuple):
    """Without a rival, or where either could not run, every estimate is empty."""

    mine: Measured
    rival: Measured | None

    def _values(self, score: str) -> list[tuple[float, float]]:
        if self.rival is None or self.rival is self.mine:
            return []
        both = zip(self.mine.episodes, self.rival.episodes, strict=False)
        values = ((mine[score], theirs[score]) for mine, theirs in both)
        # A filter that is lost at once has no time.
        return [pair for pair in values if None not in pair]

    def difference(self, score: str) -> Estimate:
        return intervals.mean([mine - theirs for mine, theirs in self._values(score)])

    def rate_difference(self, score: str) -> Estimate:
        return intervals.rate_difference([mine - theirs for mine, theirs in self._values(score)])

    def ratio(self, score: str) -> Estimate:
        """The median, since a busy machine spoils a few episodes' times badly."""
        return intervals.median([a / b for a, b in self._values(score) if b > 0])

    def name(self, write: Callable[[Row], str]) -> str | None:
        paired = self.rival is not None and self.rival is not self.mine and self.mine.episodes
        return write(self.rival.row) if self.rival is not None and paired else None


def pairs(
    everyone: Sequence[Measured],
    scene: Callable[[Row], Hashable],
    rival: Callable[[Row, Sequence[Row]], Row | None],
) -> Iterator[Pair]:
    """Each row with its rival, which is chosen from the rows that ran in the same scene."""
    scenes: dict[Hashable, list[Row]] = {}
    for each in everyone:
        scenes.setdefault(scene(each.row), []).extend([each.row] * bool(each.episodes))
    by_row = {id(each.row): each for each in everyone}
    for each in everyone:
        rows = scenes[scene(each.row)]
        yield Pair(each, by_row.get(id(rival(each.row, rows))) if rows else None)


def side(row: Row, column: str, below: float = 0, above: float = 0) -> int:
    """−1 or 1 if a column's whole interval is below or above a mark, and 0 if that is not clear."""
    low, high = row.get(f"{column}_low"), row.get(f"{column}_high")
    return 0 if low is None or high is None else int(low > above) - int(high < below)


def time_side(row: Row, column: str) -> int:
    return side(row, column, 1 / NEAR_TIE, NEAR_TIE)
