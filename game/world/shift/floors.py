"""The ten floors, the bots that may be on them, and what lies behind a door."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

import numpy as np
from msgspec import Meta, Struct

from game.world.rounds.items import Item
from game.world.rounds.rules import MAX_BOTS

FLOORS = 10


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
PACKS = {"wanderer": 4, "shy": 4, "sleeper": 3}
PACK_ADVICE = "They keep together, and you cannot tell whose reading is whose. Net them all."
_PRIZES = {"particles": 0.52, "nets": 0.08, "item": 0.4}
STOCKED = 5
"""How many of the items are in the building on one night, so that no kit can be counted on."""
_GUARDED = {"compass": 3, "lens": 3, "tripwire": 2, "rewind": 2, "line-net": 2}
"""The risk that each calls for."""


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


def noise(floor: int) -> float:
    """The first floors are quiet, to give a small cloud a chance. The last has the usual noise."""
    return (30 + 7 * floor) / 100


def par(floor: int) -> int:
    return 80 if floor == FLOORS else 18 + 3 * floor


def clock(floor: int) -> int:
    return 2 * par(floor) + 10


def offer(floor: int, stock: Sequence[Item], rng: np.random.Generator) -> list[Door]:
    """Two doors, with different bots and, while the stock of items lasts, kinds of prize."""
    if floor == FLOORS:
        return [Door(bot, PACKS[bot]) for bot in rng.choice([*PACKS], 2, replace=False).tolist()]
    present = [bot for bot, quarry in QUARRY.items() if quarry.first_floor <= floor]
    bots = rng.choice(present, 2, replace=False).tolist()
    prizes = rng.choice([*_PRIZES], 2, replace=False, p=[*_PRIZES.values()])
    if "nets" in prizes:  # A net is the safe prize, so it goes with the riskier bot.
        bots.sort(key=lambda bot: QUARRY[bot].risk, reverse=bool(prizes[0] == "nets"))
    items = [stock[index] for index in rng.permutation(len(stock))]

    def door(bot: str, prize: str) -> Door:
        risk = QUARRY[bot].risk
        fitting = [item for item in items if _GUARDED.get(item, 1) <= risk]
        if prize == "item" and fitting:
            return Door(bot, item=fitting[0])
        return Door(bot, nets=1) if prize == "nets" else Door(bot, particles=5 * (floor + 4 * risk))

    return [door(*each) for each in zip(bots, prizes, strict=True)]
