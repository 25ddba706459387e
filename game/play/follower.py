"""The filter, following the round from another thread so that the window never waits for it."""

import threading
from collections.abc import Sequence

from game.errors import UserError
from game.measure import methods
from game.play.outlook import BLANK, Outlook
from game.world.round import Stage
from game.world.rules import Beat
from game.world.tracker import Tracker


class Follower:
    """Reads `beats` as the round appends to it, and publishes `outlook` when it has caught up."""

    def __init__(
        self, stage: Stage, beats: Sequence[Beat], name: str, n: int | None, seed: int
    ) -> None:
        self.name, self.n = name, n
        self.outlook = BLANK
        self.problem: Exception | None = None
        """Why it gave up: a room too large for it, say, or a fault in a student's file."""
        self._stage, self._beats, self._seed = stage, beats, seed
        self._news = threading.Condition()
        self._stopped = False
        threading.Thread(target=self._work, daemon=True).start()

    @property
    def ready(self) -> bool:
        """Whether the outlook has taken in every beat so far."""
        return self.outlook is not BLANK and self.outlook.beat == len(self._beats)

    @property
    def behind(self) -> int:
        return len(self._beats) - self.outlook.beat

    def nudge(self) -> None:
        """Tell it of a new beat."""
        with self._news:
            self._news.notify_all()

    def wait(self, seconds: float | None = None) -> None:
        """Until it has caught up or given up."""
        with self._news:
            self._news.wait_for(lambda: self.ready or self.problem or self._stopped, seconds)

    def stop(self) -> None:
        self._stopped = True
        self.nudge()

    def _work(self) -> None:
        try:
            self._follow()
        except MemoryError:
            self.problem = UserError(f"{self.name} ran out of memory")
        except Exception as error:  # The drawing thread shows it, or raises it.
            self.problem = error
        self.nudge()

    def _follow(self) -> None:
        loose = self._stage.opening.loose
        trackers = [
            Tracker(self._stage, bot, self.name, self.n, self._seed, methods.create)
            for bot in loose
        ]
        done, goal = 0, len(self._beats)
        while not self._stopped:
            if done < goal:
                beat = self._beats[done]
                for tracker in trackers:
                    tracker.follow(beat)
                loose = tuple(bot for bot in loose if bot not in beat.caught)
                done += 1
                continue
            self.outlook = Outlook.of(done, [tracker.forecast() for tracker in trackers], loose)
            with self._news:
                self._news.notify_all()
                self._news.wait_for(lambda: self._stopped or not self.ready)
            goal = len(self._beats)
