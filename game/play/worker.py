"""The filter, following the round from another thread so that the window never waits for it."""

import threading
from collections import deque
from dataclasses import replace
from statistics import median_low

from game.errors import UserError
from game.measure import methods
from game.play.belief_picture import BLANK, BeliefPicture
from game.world.rounds.round import Round
from game.world.rounds.tracker import Tracker


class Worker:
    """Reads the round's beats as they come, and publishes `outlook` each time it catches up.

    Its thread lives only while there is work, so a round that is left behind is simply freed.
    """

    def __init__(self, played: Round, name: str, n: int | None) -> None:
        self.name, self.n = name, n
        self.outlook = BLANK
        self.problem: Exception | None = None
        """Why it gave up: a room too large for it, say, or a fault in a student's file."""
        self._stage, self._beats, self._seed = played.briefing, played.beats, played.seed
        self._loose = played.briefing.opening.loose
        self._trackers: list[Tracker] = []
        self._costs: deque[float] = deque(maxlen=5)
        self._change = threading.Condition()
        self._working = self._stopped = False
        self.nudge()

    @property
    def ready(self) -> bool:
        """Whether the outlook has taken in every beat so far."""
        return self.outlook is not BLANK and self.behind == 0

    @property
    def behind(self) -> int:
        return len(self._beats) - self.outlook.beat

    def nudge(self) -> None:
        """Tell it of a new beat."""
        with self._change:
            if not self._working:
                self._working = True
                threading.Thread(target=self._work, daemon=True).start()

    def wait(self, seconds: float | None = None) -> None:
        """Until it has caught up or given up."""
        with self._change:
            self._change.wait_for(lambda: not self._working, seconds)

    def stop(self) -> None:
        self._stopped = True

    def _work(self) -> None:
        while True:
            with self._change:
                if self.ready or self.problem or self._stopped:
                    self._working = False
                    self._change.notify_all()
                    return
            try:
                self._catch_up(len(self._beats))
            except MemoryError:
                self.problem = UserError(f"{self.name} ran out of memory")
            except Exception as error:  # The drawing thread shows it, or raises it.
                self.problem = error

    def _catch_up(self, goal: int) -> None:
        self._trackers = self._trackers or [
            Tracker(self._stage, bot, self.name, self.n, self._seed, methods.create)
            for bot in self._loose
        ]
        for beat in self._beats[self.outlook.beat : goal]:
            if self._stopped:
                return
            for tracker in self._trackers:
                tracker.follow(beat)
            self._loose = tuple(bot for bot in self._loose if bot not in beat.caught)
        outlook = BeliefPicture.of(
            goal, [tracker.forecast() for tracker in self._trackers], self._loose
        )
        # One step's time may include loading a kernel, or waiting for a frame to be drawn.
        if outlook.seconds:
            self._costs.append(outlook.seconds)
        self.outlook = replace(outlook, seconds=median_low(self._costs or [0.0]))
