"""How well a round was played, apart from how it happened to go."""

from collections.abc import Sequence
from typing import NamedTuple

from game.world.rounds.referee import Throw

PEEK_PRICE = 10


class Judgement(NamedTuple):
    score: float
    """100 × the mean exact odds of the throws, times par / beats if over par, less any peeks."""
    luck: float
    """Catches, less the sum of those odds."""


def judge(throws: Sequence[Throw], beats: int, par: int | None, peeks: int = 0) -> Judgement:
    """In a room too large for exact odds, those that were shown stand in."""
    odds = [(throw.shown or 0.0) if throw.exact is None else throw.exact for throw in throws]
    pace = min(par / beats, 1.0) if par and beats else 1.0
    score = max(100 * pace * sum(odds) / max(len(odds), 1) - PEEK_PRICE * peeks, 0.0)
    return Judgement(score, sum(throw.caught for throw in throws) - sum(odds))
