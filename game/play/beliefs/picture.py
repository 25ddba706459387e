"""What the filter believes after a beat, made ready to draw."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from game.ui.board.glow import Glow
from game.ui.board.motes import Motes
from game.world.rounds.forecast import Belief, Forecast


@dataclass(frozen=True, eq=False)
class BeliefPicture:
    """Everything here costs a pass over the room or the particles, so a worker makes it."""

    beat: int
    forecast: Forecast
    loose: Sequence[Belief]
    glow: Glow | None
    """The loose bots together: how many to expect in each cell."""
    own_glows: dict[int, Glow]
    motes: dict[int, Motes]
    peaks: dict[int, int]
    """Each bot's likeliest cell."""
    seconds: float = 0.0
    """What a step of the filter costs."""

    @classmethod
    def of(cls, forecast: Forecast) -> "BeliefPicture":
        beliefs = forecast.beliefs
        motes = {bot: cloud for bot, belief in beliefs.items() if (cloud := _motes(belief))}
        seen = cls.of_grids(forecast.beat, {b: e.grid for b, e in beliefs.items() if not e.lost})
        seconds = forecast.seconds if forecast.beat else 0.0
        loose = list(beliefs.values())
        return replace(seen, forecast=forecast, loose=loose, motes=motes, seconds=seconds)

    @classmethod
    def of_grids(cls, beat: int, grids: Mapping[int, NDArray[np.floating]]) -> "BeliefPicture":
        """From each bot's rows × cols probabilities alone."""
        own = {bot: Glow.of(grid) for bot, grid in grids.items()}
        together = Glow.of(np.sum(list(grids.values()), 0)) if len(own) > 1 else None
        peaks = {bot: int(glow.levels.argmax()) for bot, glow in own.items()}
        return cls(
            beat, Forecast(beat, {}), (), together or next(iter(own.values()), None), own, {}, peaks
        )


BLANK = BeliefPicture.of_grids(0, {})


def _motes(belief: Belief) -> Motes | None:
    cloud, room = belief.particles, belief.room
    if cloud is None or not len(cloud.states):
        return None
    came_from = cloud.parents if cloud.origins is None else cloud.origins
    return Motes.of(room.cols, cloud.states, cloud.weights, came_from)
