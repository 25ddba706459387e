"""The kinds of bot. To add one, write its rule, list it in `BOTS`, and give it a picture.

A bot's hidden state is a cell and a mode, such as a heading or being asleep.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from filters.arrays import Floats
from game.errors import UserError
from game.world.rooms.paths import EARSHOT

Outcome = tuple[int, int | None, float]
"""The next mode, the direction of the step (None to stay), and the probability."""

AWAKE, ASLEEP = 0, 1


class Ways(NamedTuple):
    """The directions out of a cell."""

    open: list[int]
    homeward: list[int]
    """Those that lead nearer to the bot's exit, if it has one."""


@dataclass(frozen=True)
class Reaction:
    """How a bot's move changes near a footstep, or near a hunter who listens."""

    to: Literal["footstep", "listener"]
    radius: int
    reweigh: Callable[[Floats, Floats], Floats]
    """New weights for rows of moves, from their probabilities and the steps that each gains."""


@dataclass(frozen=True)
class Bot:
    name: str
    habit: str
    outcomes: Callable[[int, Ways], list[Outcome]]
    """What it may do next, given its mode and the ways out of its cell."""
    silence: tuple[float, ...] = (0.0,)
    """For each mode, the chance of giving no reading."""
    reaction: Reaction | None = None
    goal: Literal["exit", "hunter"] | None = None
    """At the exit that its mode names, it escapes. At the hunter, it takes a net."""
    thrown_voice: float = 0.0
    """The share of its readings that come from the room's speaker, while that works."""

    @property
    def modes(self) -> int:
        return len(self.silence)


def _stand(mode: int, ways: Ways) -> list[Outcome]:
    return [(mode, None, 1.0)]


def _wander(mode: int, ways: Ways) -> list[Outcome]:
    if not ways.open:
        return _stand(mode, ways)
    return [(mode, None, 0.4), *((mode, way, 0.6 / len(ways.open)) for way in ways.open)]


def _roll(heading: int, ways: Ways) -> list[Outcome]:
    if not ways.open:
        return _stand(heading, ways)
    turns = [way for way in ways.open if way != heading]
    keep = 0.0 if heading not in ways.open else 0.8 if turns else 1.0
    return [(way, way, keep if way == heading else (1 - keep) / len(turns)) for way in ways.open]


def _doze(mode: int, ways: Ways) -> list[Outcome]:
    if mode == ASLEEP:
        return [(ASLEEP, None, 0.8), (AWAKE, None, 0.2)]
    return [(ASLEEP, None, 0.15), *((AWAKE, way, 0.85 * p) for _, way, p in _wander(mode, ways))]


def _sneak(exit: int, ways: Ways) -> list[Outcome]:
    share = 0.6 if ways.homeward else 0.0
    return [
        (exit, way, (1 - share) * p + (share / len(ways.homeward) if way in ways.homeward else 0))
        for _, way, p in _wander(exit, ways)
    ]


def _flee(chances: Floats, gain: Floats) -> Floats:
    return chances * np.exp(2 * gain)


def _close_in(chances: Floats, gain: Floats) -> Floats:
    gain = np.where(chances > 0, gain, np.inf)
    nearest = chances * (gain == gain.min(1, keepdims=True))
    return np.asarray(0.7 * nearest / nearest.sum(1, keepdims=True) + 0.3 * chances)


FLEES = Reaction("footstep", 4, _flee)
STALKS = Reaction("listener", EARSHOT, _close_in)

BOTS = {
    bot.name: bot
    for bot in (
        Bot("still", "never moves", _stand),
        Bot("wanderer", "rests, or steps at random", _wander),
        Bot("shy", "wanders, and flees from footsteps nearby", _wander, reaction=FLEES),
        Bot("roomba", "rolls straight on, and seldom turns", _roll, silence=(0.0,) * 4),
        Bot("sleeper", "wanders, and naps in silence", _doze, silence=(0.01, 0.99)),
        Bot("thief", "makes for an exit, and flees footsteps", _sneak, (0.0, 0.0), FLEES, "exit"),
        Bot("stalker", "comes for a net when you listen", _wander, reaction=STALKS, goal="hunter"),
        Bot("ventriloquist", "throws its voice to a speaker", _wander, thrown_voice=0.35),
    )
}


def find_bot(name: str) -> Bot:
    if name not in BOTS:
        raise UserError(f"unknown bot {name!r}: choose from {', '.join(BOTS)}")
    return BOTS[name]
