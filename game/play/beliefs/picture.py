"""What the filter believes after a beat, made ready to draw."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from game.ui.board.glow import Glow
from game.ui.board.motes import Motes
from game.world.rounds.tracker import Forecast


@dataclass(frozen=True, eq=False)
class BeliefPicture:
    """Everything here costs a pass over the room or the particles, so a worker makes it."""

    beat: int
    forecasts: Sequence[Forecast]
    """One for each bot, caught or not."""
    loose: Sequence[Forecast]
    glow: Glow | None
    """The loose bots together: how many to expect in each cell."""
    own_glows: dict[int, Glow]
    motes: dict[int, Motes]
    peaks: dict[int, int]
    """Each bot's likeliest cell."""
    seconds: float = 0.0
    """What a step of the filter costs."""

    @classmethod
    def of(cls, beat: int, forecasts: Sequence[Forecast], loose: Sequence[int]) -> "BeliefPicture":
        grids = {bot: forecasts[bot].grid for bot in loose}
        motes = {bot: cloud for bot in loose if (cloud := _motes(forecasts[bot]))}
        seen = cls.of_grids(beat, {b: grid for b, grid in grids.items() if not forecasts[b].lost})
        live = [forecasts[bot] for bot in loose]
        seconds = sum(forecast.seconds for forecast in live) if beat else 0.0
        return replace(seen, forecasts=forecasts, loose=live, motes=motes, seconds=seconds)

    @classmethod
    def of_grids(cls, beat: int, grids: Mapping[int, NDArray[np.floating]]) -> "BeliefPicture":
        """From each bot's rows × cols probabilities alone."""
        own = {bot: Glow.of(grid) for bot, grid in grids.items()}
        together = Glow.of(np.sum(list(grids.values()), 0)) if len(own) > 1 else None
        peaks = {bot: int(glow.levels.argmax()) for bot, glow in own.items()}
        return cls(beat, (), (), together or next(iter(own.values()), None), own, {}, peaks)


BLANK = BeliefPicture.of_grids(0, {})


def _motes(forecast: Forecast) -> Motes | None:
    cloud, room = forecast.particles, forecast.room
    if cloud is None or not len(cloud.states):
        return None
    came_from = cloud.parents if cloud.origins is None else cloud.origins
    parents = None if came_from is None else came_from % room.size
    return Motes.of(room.cols, cloud.states % room.size, cloud.weights, parents)
