"""What pointing shows: the glow that a step would cause, and where the rest of a pack would be."""

from dataclasses import dataclass

import numpy as np

from game.play.beliefs.picture import BeliefPicture
from game.ui.jobs import Latest
from game.world.rounds.round import Briefing
from game.world.rounds.rules import Action, Situation


@dataclass(frozen=True, eq=False)
class Others:
    given: int
    likeliest: list[int]
    """The fewest cells that would hold half of the others, were one bot in the `given` cell."""


class Glances:
    """Each is worked out in the background, and is None until it is ready."""

    def __init__(self, briefing: Briefing) -> None:
        reactions = {model.bot.reaction.to for model in briefing.models if model.bot.reaction}
        self._stirring = {"step", "pebble"} if "footstep" in reactions else set()
        self._stirring |= {"listen"} if "listener" in reactions else set()
        self._previews, self._others = Latest[BeliefPicture](), Latest[Others | None]()

    def preview(
        self, picture: BeliefPicture, now: Situation, action: Action | None
    ) -> BeliefPicture | None:
        if action is None or action.kind not in self._stirring:
            return None
        return self._previews.answer(
            (picture, action), lambda: BeliefPicture.of(picture.forecast.preview(now, action), now)
        )

    def others(self, picture: BeliefPicture, now: Situation, cell: int | None) -> Others | None:
        if cell is None or not now.rules.pack or len(now.loose) < 2:
            return None

        def work() -> Others | None:
            grid = picture.forecast.others(cell)
            if grid is None or not grid.any():
                return None
            order = np.argsort(-grid.ravel())
            held = grid.take(order).cumsum()
            return Others(cell, order[: held.searchsorted(held[-1] / 2) + 1].tolist())

        return self._others.answer((picture, cell), work)
