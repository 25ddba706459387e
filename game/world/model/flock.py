"""A pack of one kind of bot: its members keep together, but not on top of one another."""

from collections.abc import Iterable

import numpy as np
from msgspec.structs import astuple

from filters import Pack
from game.errors import UserError
from game.world.model.bot_model import BotModel
from game.world.model.bots import find_bot
from game.world.model.sensors import Signals
from game.world.rooms.paths import Distances

MAX_PACK = 6
MAX_PACK_STATES = 64 * 64
_SIGHT = 10  # Members further apart than this many steps do not draw one another.
_CROWDING = 0.3  # The weight of a cell that is another member's, or next to it.


def check_pack(count: int, bot: str, cells: int) -> None:
    if not 2 <= count <= MAX_PACK:
        raise UserError(f"a pack has from 2 to {MAX_PACK} bots, not {count}")
    if cells > (most := MAX_PACK_STATES // find_bot(bot).modes):
        raise UserError(f"a {bot} pack fits a room of up to {most:,} cells, not {cells:,}")


def flock(model: BotModel, count: int) -> Pack:
    """Each move is weighed by exp(−the mean walk to the others)."""
    room, steps = model.room, np.arange(_SIGHT + 1)
    check_pack(count, model.bot.name, room.size)
    pull = np.exp(-steps / (count - 1)) * np.where(steps < 2, _CROWDING, 1)
    cells = model.cells(np.arange(model.size))
    by_cell = np.ones((room.size, model.size))
    for cell in np.flatnonzero(room.free).tolist():
        by_cell[cell] = Distances(room, cell).look_up(pull, cells)
    return Pack(model.hmm, count, by_cell[cells])


def in_order(readings: Iterable[Signals]) -> list[Signals]:
    """Nearest first, so that a reading's place says nothing of whose it is."""
    return sorted(readings, key=lambda each: [np.inf if x is None else x for x in astuple(each)])
