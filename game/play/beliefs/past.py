"""A past round's beliefs, worked out in another thread as the screen asks for them."""

from concurrent.futures import Future

from game.play.beliefs.picture import BeliefPicture
from game.ui.jobs import in_background
from game.world.saves.debrief import Debrief


class PastBeliefs:
    def __init__(self, debrief: Debrief) -> None:
        self.debrief = debrief
        self._asked: tuple[int, bool] | None = None
        self._answer: Future[BeliefPicture] | None = None

    def picture(self, t: int, hindsight: bool = False) -> BeliefPicture | None:
        """The belief after t beats, or None until it is ready. Ask again next frame."""
        if self._answer and not self._answer.done():
            return None
        if self._answer and self._asked == (t, hindsight):
            return self._answer.result()
        work = self._hindsight if hindsight else self._forecast
        self._asked, self._answer = (t, hindsight), in_background(lambda: work(t))
        return None

    def _forecast(self, t: int) -> BeliefPicture:
        replay = self.debrief.replay
        t -= replay.situations[t].won  # The winning throw keeps the glow that it was aimed by.
        return BeliefPicture.of(self.debrief.forecast(t))

    def _hindsight(self, t: int) -> BeliefPicture:
        loose = self.debrief.replay.situations[max(t - 1, 0)].loose
        grids = {bot: self.debrief.hindsight(t, bot) for bot in loose}
        return BeliefPicture.of_grids(
            t, {bot: grid for bot, grid in grids.items() if grid is not None}
        )
