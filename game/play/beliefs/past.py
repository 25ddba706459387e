"""A past round's beliefs, worked out in another thread as the screen asks for them."""

from game.play.beliefs.picture import BeliefPicture
from game.ui.jobs import Latest
from game.world.saves.debrief import Debrief


class PastBeliefs:
    def __init__(self, debrief: Debrief) -> None:
        self.debrief = debrief
        self._latest = Latest[BeliefPicture]()

    def picture(self, t: int, hindsight: bool = False) -> BeliefPicture | None:
        """The belief after t beats, or None until it is ready. Ask again next frame."""
        work = self._hindsight if hindsight else self._forecast
        return self._latest.answer((t, hindsight), lambda: work(t))

    def _forecast(self, t: int) -> BeliefPicture:
        situations = self.debrief.replay.situations
        t -= situations[t].won  # The winning throw keeps the glow that it was aimed by.
        return BeliefPicture.of(self.debrief.forecast(t), situations[t])

    def _hindsight(self, t: int) -> BeliefPicture:
        before = self.debrief.replay.situations[max(t - 1, 0)]
        grids = {bot: self.debrief.hindsight(t, bot) for bot in before.loose}
        known = {bot: grid for bot, grid in grids.items() if grid is not None}
        return BeliefPicture.of_grids(t, known, before)
