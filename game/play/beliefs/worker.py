"""The filter, following the round from another thread so that the window never waits for it."""

from collections import deque
from concurrent.futures import Future, wait
from dataclasses import replace
from statistics import median_low

from game.errors import UserError
from game.measure import methods
from game.play.beliefs.picture import BLANK, BeliefPicture
from game.ui.jobs import in_background
from game.world.rounds.round import Round
from game.world.rounds.tracker import Tracker


class Worker:
    """Reads the round's beats as they come, and publishes `picture` each time it catches up."""

    def __init__(self, played: Round, name: str, n: int | None) -> None:
        self.name, self.n = name, n
        self.picture = BLANK
        self.problem: UserError | None = None
        """Why it gave up: a room too large for it, say, or a fault in a student's file."""
        self._briefing, self._beats, self._seed = played.briefing, played.beats, played.seed
        self._tracker: Tracker | None = None
        self._now = played.briefing.opening
        self._costs: deque[float] = deque(maxlen=5)
        self._stopped = False
        self._job: Future[None] = in_background(self._work)

    @property
    def ready(self) -> bool:
        """Whether the picture has taken in every beat so far."""
        return self.picture is not BLANK and self.behind == 0

    @property
    def behind(self) -> int:
        return len(self._beats) - self.picture.beat

    @property
    def _idle(self) -> bool:
        return self.ready or bool(self.problem) or self._stopped

    def poll(self) -> None:
        """Set it to work on any new beats. Call it each frame."""
        if self._job.done():
            self._job.result()  # A fault of our own is raised here.
            if not self._idle:
                self._job = in_background(self._work)

    def wait(self, seconds: float | None = None) -> None:
        """Until it has caught up or given up."""
        self.poll()
        while not self._idle and wait([self._job], seconds).done:
            self.poll()

    def stop(self) -> None:
        self._stopped = True

    def _work(self) -> None:
        try:
            self._catch_up(len(self._beats))
        except MemoryError:
            self.problem = UserError(f"{self.name} ran out of memory")
        except UserError as error:
            self.problem = error

    def _catch_up(self, goal: int) -> None:
        self._tracker = self._tracker or Tracker(
            self._briefing, self.name, self.n, self._seed, methods.create
        )
        for beat in self._beats[self.picture.beat : goal]:
            if self._stopped:
                return
            self._tracker.follow(beat)
            self._now = self._now.after(beat)
        picture = BeliefPicture.of(self._tracker.forecast(), self._now)
        # One step's time may include loading a kernel, or waiting for a frame to be drawn.
        if picture.seconds:
            self._costs.append(picture.seconds)
        self.picture = replace(picture, seconds=median_low(self._costs or [0.0]))
