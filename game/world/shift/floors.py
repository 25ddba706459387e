"""The ten floors, the bots that may be on them, and what lies behind a door."""

from collections.abc import Collection
from typing import Annotated, NamedTuple

import numpy as np
from msgspec import Meta, Struct

from game.world.rounds.items import ITEMS, Item
from game.world.rounds.rules import MAX_BOTS

FLOORS = 10
NOISE = 0.5
"""Readings are wrong half as often as in the campaign, so that a small cloud has a chance."""


class Quarry(NamedTuple):
    first_floor: int
    risk: int
    """From 1 to 3, by the nets that it costs the planner. More risk earns a larger prize."""
    advice: str


QUARRY = {
    "wanderer": Quarry(1, 1, "It ignores you. Get close, and listen until the glow is tight."),
    "shy": Quarry(1, 1, "It flees your footsteps, so walk it into a corner."),
    "sleeper": Quarry(2, 3, "Silence means that it is asleep, and keeping still."),
    "roomba": Quarry(3, 3, "Each particle must guess its heading too, so a small cloud suffers."),
    "stalker": Quarry(2, 2, "Listening draws it in. Net it before it reaches you and takes a net."),
    "thief": Quarry(3, 2, "Get between it and its exit. If it leaves, you lose a net."),
    "ventriloquist": Quarry(4, 2, "A third of its readings come from the speaker. Step on that."),
}
PACKS = ("wanderer", "shy", "sleeper")
PACK = 3
PACK_ADVICE = "They keep together, and you cannot tell whose reading is whose. Net them all."
_PRIZES = {"particles": 0.45, "nets": 0.15, "item": 0.4}
_GUARDED = ("lens", "compass", "tripwire")  # The best items are never behind an easy door.


class Door(Struct, frozen=True, omit_defaults=True):
    """A bot, and the prize for catching it: particles, nets or an item. The pack has none."""

    bot: str
    count: Annotated[int, Meta(ge=1, le=MAX_BOTS)] = 1
    particles: Annotated[int, Meta(ge=0, le=10_000)] = 0
    nets: Annotated[int, Meta(ge=0, le=9)] = 0
    item: Item | None = None

    def __post_init__(self) -> None:
        if self.bot not in QUARRY:
            raise ValueError(f"no {self.bot!r} works the night shift")


def side(floor: int) -> int:
    """Floors are numbered from 1."""
    return 8 + 2 * floor


def par(floor: int) -> int:
    return 70 if floor == FLOORS else 18 + 3 * floor


def clock(floor: int) -> int:
    return 2 * par(floor) + 10


def offer(floor: int, held: Collection[Item], rng: np.random.Generator) -> list[Door]:
    """Two doors, with different bots and different kinds of prize."""
    if floor == FLOORS:
        return [Door(str(bot), PACK) for bot in rng.choice(PACKS, 2, replace=False)]
    present = [bot for bot, quarry in QUARRY.items() if quarry.first_floor <= floor]
    bots = rng.choice(present, 2, replace=False).tolist()
    prizes = rng.choice([*_PRIZES], 2, replace=False, p=[*_PRIZES.values()])
    items = [item for item in rng.permutation([*ITEMS]).tolist() if item not in held]

    def door(bot: str, prize: str) -> Door:
        risk = QUARRY[bot].risk
        if prize == "particles":
            return Door(bot, particles=5 * (floor + 4 * risk))
        if prize == "nets":
            return Door(bot, nets=1)
        return Door(bot, item=next(item for item in items if risk > 1 or item not in _GUARDED))

    return [door(*each) for each in zip(bots, prizes, strict=True)]
