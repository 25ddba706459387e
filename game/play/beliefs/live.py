"""The filter that the player sees by: which it is, how far behind, and the odds that it gives."""

from pathlib import Path

import filters
from filters.methods.sampler import DEFAULT_SAMPLES
from game.errors import UserError
from game.measure.methods import has_particles
from game.play.beliefs.worker import Worker
from game.world.rounds.round import Round

COUNTS = (None, 10, 30, 100, 300, 1000, 3000, 10**4, 10**5, 10**6, filters.MAX_PARTICLES)
"""The steps of n. With None the filter chooses."""
NEWS = 2.0
"""Seconds for which a swap is announced."""


class LiveFilter:
    def __init__(self, played: Round, name: str, n: int | None) -> None:
        self.worker = Worker(played, name, n)
        self.swapped = False
        self.lag = 0.0
        """Seconds since it was last up to date."""
        self.news = ""
        self._round, self._news_left = played, 0.0
        self._names = tuple(dict.fromkeys((*filters.METHODS, name)))

    def update(self, seconds: float) -> None:
        self.worker.poll()
        self.lag = 0.0 if self.worker.ready else self.lag + seconds
        self._news_left -= seconds
        self.news = self.news if self._news_left > 0 else ""

    def next_method(self, step: int) -> None:
        at = self._names.index(self.worker.name) + step
        self._swap(self._names[at % len(self._names)], self.worker.n)

    def next_count(self, step: int) -> None:
        name, n = self.worker.name, self.worker.n
        if not has_particles(name):
            raise UserError(f"{name} has no particles. Press F for a filter that has.")
        live = max((forecast.live for forecast in self.worker.picture.loose), default=0)
        n = n or (live if name == filters.DEFAULT else DEFAULT_SAMPLES)
        beyond = [count for count in COUNTS[::step] if count and (count - n) * step > 0]
        if beyond or step < 0:
            self._swap(name, beyond[0] if beyond else None)

    def _swap(self, name: str, n: int | None) -> None:
        if self._round.now.over:
            return
        self.worker.stop()
        self.worker, self.swapped = Worker(self._round, name, n), True
        count = f", n = {n:,}" if n else ", which chooses its own n"
        self.news = f"Now on {Path(name).name}{count if has_particles(name) else ''}."
        self._news_left = NEWS

    def best_target(self) -> int:
        """The best odds in reach, or with no belief to go by, the hunter's own feet."""
        self.worker.wait(0.005)
        now = self._round.now
        best = self.worker.picture.forecast.best_throw(now) if self.worker.ready else None
        return best.cell if best and best.odds and best.cell is not None else now.hunter

    def odds(self, target: int | None) -> float | None:
        picture = self.worker.picture
        if target is None or not self.worker.ready or all(f.lost for f in picture.loose):
            return None
        return picture.forecast.odds(self._round.now.net(target))
