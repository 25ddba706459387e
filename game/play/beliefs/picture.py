"""What the filter believes after a beat, made ready to draw."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray
from pygame import Rect

from game.ui.board.glow import Glow
from game.ui.board.motes import MOST, Motes
from game.world.rounds.forecast import Belief, Forecast
from game.world.rounds.rules import Action, Situation, nets_at

BRIGHT = 0.7
"""The cells that a camera must not crop have this share of the top level, or half its odds."""
PACK_MOTES = 300
"""A pack's glow is wide, and more would bury it."""


@dataclass(frozen=True, eq=False)
class BeliefPicture:
    """Everything here costs a pass over the room or the particles, so a worker makes it."""

    forecast: Forecast
    glow: Glow | None = None
    """The loose bots together: how many to expect in each cell."""
    own_glows: dict[int, Glow] = field(default_factory=dict)
    peaks: dict[int, int] = field(default_factory=dict)
    """Each bot's likeliest cell."""
    bright: Rect | None = None
    motes: dict[int, Motes] = field(default_factory=dict)
    throws: tuple[Action, ...] = ()
    """Every throw in reach with its odds, the best first."""
    seconds: float = 0.0
    """What a step of the filter costs."""

    @property
    def beat(self) -> int:
        return self.forecast.beat

    @classmethod
    def of(cls, forecast: Forecast, now: Situation) -> "BeliefPicture":
        beliefs = {bot: belief for bot, belief in forecast.beliefs.items() if not belief.lost}
        grids = {bot: belief.grid for bot, belief in beliefs.items()}
        kept = forecast.without_grids()
        _ = kept.live  # Each frame asks, and counting is a pass over the room.
        return replace(
            cls.of_grids(forecast.beat, grids, now),
            forecast=kept,
            motes={bot: cloud for bot, belief in beliefs.items() if (cloud := _motes(belief, now))},
            throws=_throws(forecast, now) if beliefs else (),
            seconds=forecast.seconds if forecast.beat else 0.0,
        )

    @classmethod
    def of_grids(
        cls, beat: int, grids: Mapping[int, NDArray[np.floating]], now: Situation
    ) -> "BeliefPicture":
        """From each bot's rows × cols probabilities alone."""
        if not grids:
            return cls(Forecast(beat, {}))
        own = {bot: Glow.of(grid) for bot, grid in grids.items()}
        if now.rules.pack or (len(grids) == 1 and len(now.loose) <= 1 and not _was_crowd(now)):
            [glow] = own.values()
        else:
            own = {
                bot: replace(glow, owners=np.broadcast_to(np.uint8(bot), glow.levels.shape))
                for bot, glow in own.items()
            }
            owners = _likeliest(grids)
            total = np.zeros(owners.shape, np.float32)
            for grid in grids.values():
                total += grid
            glow = replace(Glow.of(total), owners=owners)
        peaks = {bot: int(each.levels.argmax()) for bot, each in own.items()}
        lit = glow.levels >= BRIGHT * glow.levels.max()
        rows, cols = (np.flatnonzero(lit.any(axis)) for axis in (1, 0))
        bright = Rect(cols[0], rows[0], cols[-1] - cols[0] + 1, rows[-1] - rows[0] + 1)
        return cls(Forecast(beat, {}), glow, own, peaks, bright)


BLANK = BeliefPicture(Forecast(0, {}))


def _likeliest(grids: Mapping[int, NDArray[np.floating]]) -> NDArray[np.uint8]:
    (first, top), *others = grids.items()
    owners, top = np.full(top.shape, first, np.uint8), top.copy()
    for bot, grid in others:
        owners[grid > top] = bot
        np.maximum(top, grid, out=top)
    return owners


def _was_crowd(now: Situation) -> bool:
    """The last bot of several keeps its own colour."""
    return now.last is not None and len(now.last.readings) > 1


def _throws(forecast: Forecast, now: Situation) -> tuple[Action, ...]:
    targets = now.targets
    throws = (
        Action("throw", target, float(odds), shape)
        for shape in now.shapes
        for target, odds in zip(
            targets, forecast.odds_of(nets_at(now.room, targets, shape)), strict=True
        )
    )
    return tuple(sorted(throws, key=lambda throw: -(throw.odds or 0)))


def _motes(belief: Belief, now: Situation) -> Motes | None:
    cloud = belief.particles
    if cloud is None or not len(cloud.states):
        return None
    came_from = cloud.parents if cloud.origins is None else cloud.origins
    return Motes.of(
        belief.room.cols,
        cloud.states,
        cloud.weights,
        came_from,
        PACK_MOTES if now.rules.pack else MOST,
    )
