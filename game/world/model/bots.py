"""The kinds of bot. To add one, write its rule, list it in `BOTS`, and give it a picture.

A bot's hidden state is a cell and a mode, such as a heading or being asleep.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from filters.arrays import Floats
from game.errors import UserError

Outcome = tuple[int, int | None, float]
"""The next mode, the direction of the step (None to stay), and the probability."""

AWAKE, ASLEEP = 0, 1


@dataclass(frozen=True)
class Reaction:
    """How a bot's move changes when it hears a footstep."""

    radius: int
    reweigh: Callable[[Floats, Floats], Floats]
    """New weights for its moves, from their probabilities and the steps that each gains."""


@dataclass(frozen=True)
class Bot:
    name: str
    habit: str
    outcomes: Callable[[int, list[int]], list[Outcome]]
    """What it may do next, given its mode and the directions that are open."""
    silence: tuple[float, ...] = (0.0,)
    """For each mode, the chance of giving no reading."""
    reaction: Reaction | None = None

    @property
    def modes(self) -> int:
        return len(self.silence)


def _stand(mode: int, ways: list[int]) -> list[Outcome]:
    return [(mode, None, 1.0)]


def _wander(mode: int, ways: list[int]) -> list[Outcome]:
    if not ways:
        return _stand(mode, ways)
    return [(mode, None, 0.4), *((mode, way, 0.6 / len(ways)) for way in ways)]


def _roll(heading: int, ways: list[int]) -> list[Outcome]:
    if not ways:
        return _stand(heading, ways)
    turns = [way for way in ways if way != heading]
    keep = 0.0 if heading not in ways else 0.8 if turns else 1.0
    return [(way, way, keep if way == heading else (1 - keep) / len(turns)) for way in ways]


def _doze(mode: int, ways: list[int]) -> list[Outcome]:
    if mode == ASLEEP:
        return [(ASLEEP, None, 0.8), (AWAKE, None, 0.2)]
    return [(ASLEEP, None, 0.15), *((AWAKE, way, 0.85 * p) for _, way, p in _wander(mode, ways))]


FLEES = Reaction(4, lambda chances, gain: chances * np.exp(2 * gain))

BOTS = {
    bot.name: bot
    for bot in (
        Bot("still", "never moves", _stand),
        Bot("wanderer", "rests, or steps at random", _wander),
        Bot("shy", "wanders, and flees from footsteps nearby", _wander, reaction=FLEES),
        Bot("roomba", "rolls straight on, and seldom turns", _roll, silence=(0.0,) * 4),
        Bot("sleeper", "wanders, and naps in silence", _doze, silence=(0.01, 0.99)),
    )
}


def find_bot(name: str) -> Bot:
    if name not in BOTS:
        raise UserError(f"unknown bot {name!r}: choose from {', '.join(BOTS)}")
    return BOTS[name]
