"""The Night Shift in progress, saved at every beat, and the best that have ended."""

from concurrent.futures import Future, ThreadPoolExecutor, wait
from datetime import date
from pathlib import Path

from msgspec import Struct

from game.world.saves.profile import Profile
from game.world.saves.replay import Replay, StoredReplay, open_stored
from game.world.saves.storage import Document
from game.world.shift.run import Run

KEPT = 10
_PATIENCE = 0.004  # Seconds of a frame that a save may take. On a slow disk it ends later.


class StoredShift(Document, frozen=True, kw_only=True, tag="catch-the-bot shift"):
    run: Run | None = None
    round: StoredReplay | None = None
    """What has happened behind the run's door."""


class _CheckedShift(StoredShift, frozen=True, kw_only=True):
    """For reading: a round that breaks the rules makes the whole file a damaged one."""

    def __post_init__(self) -> None:
        if self.round:
            if not (self.run and self.run.door and self.round.rules.budget):
                raise ValueError("its round is not part of its run")
            open_stored(self.round)


class Ended(Struct, frozen=True):
    day: date
    run: Run

    @property
    def merit(self) -> tuple[int, int, int]:
        """More floors, then more nets in hand at dawn, then fewer beats."""
        return self.run.cleared, self.run.nets * self.run.won, -self.run.beats


class BestShifts(Document, frozen=True, kw_only=True, tag="catch-the-bot best shifts"):
    runs: tuple[Ended, ...] = ()


class ShiftLog:
    """Saves are written in order by one thread, which the program waits for as it quits."""

    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self._writer = ThreadPoolExecutor(1)
        self._last: list[Future[bool]] = []
        self._path: Path | None = None

    def load(self) -> tuple[Run | None, Replay | None]:
        """The run in progress, and its round if that has begun."""
        wait(self._last)
        self._path, (stored, *_) = self._profile.open("shift.json", _CheckedShift)
        return stored.run, open_stored(stored.round) if stored.round else None

    def save(self, run: Run | None, replay: Replay | None = None) -> None:
        self._path = self._path or self._profile.open("shift.json", _CheckedShift)[0]
        stored = StoredShift(run=run, round=replay.stored() if replay else None)
        self._last = [self._writer.submit(self._profile.save, self._path, stored)]
        wait(self._last, _PATIENCE)

    def best(self) -> list[Ended]:
        stored = self._profile.open("best-shifts.json", BestShifts)[1]
        return _ranked([ended for each in stored for ended in each.runs])

    def end(self, run: Run) -> int | None:
        """Keep a run, finished or given up, if it is among the best. Returns its place."""
        best = _ranked([*self.best(), Ended(date.today(), run)])
        path = self._profile.open("best-shifts.json", BestShifts)[0]
        self._profile.save(path, BestShifts(runs=tuple(best)))
        self.save(None)
        return next((place for place, ended in enumerate(best, 1) if ended.run == run), None)


def _ranked(runs: list[Ended]) -> list[Ended]:
    """Each run once: one that was killed just as it ended will end again."""
    distinct = {ended.run: ended for ended in runs if ended.run.visits}
    return sorted(distinct.values(), key=lambda ended: ended.merit, reverse=True)[:KEPT]
