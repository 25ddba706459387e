"""The filter that the player sees by: which it is, how far behind, and how to get another."""

from pathlib import Path

import filters
from filters.methods.sampler import DEFAULT_SAMPLES
from game.errors import UserError
from game.measure.methods import has_particles
from game.play.beliefs.picture import BLANK
from game.play.beliefs.worker import Worker
from game.ui import figures
from game.world.rounds.memory import check_memory
from game.world.rounds.round import Briefing, Round
from game.world.rounds.rules import Action

COUNTS = (None, 10, 30, 100, 300, 1000, 3000, 10**4, 10**5, 10**6, filters.MAX_PARTICLES)
"""The steps of n. With None the filter chooses."""
FIRST, LAST = (filters.DEFAULT, "exact", "bootstrap"), ("weighting", "rejection")
"""F comes to the sound filters first, and last to those that soon lose the bot."""
MOST_JOINT_STATES = 4_000_000
"""Past this, a step of the exact filter on a pack takes over a tenth of a second."""


TRUSTED = 1000
"""The odds from fewer particles than this are called an estimate."""


def is_estimate(n: int | None, briefing: Briefing) -> bool:
    return briefing.rules.budget is not None or (n or TRUSTED) < TRUSTED


def why_not(name: str, briefing: Briefing) -> str:
    """What keeps a filter from following this round at the pace of play, if anything."""
    states = sum(model.size for model in briefing.models)
    if briefing.rules.pack:
        joint = briefing.models[0].size ** len(briefing.bots)
        slow = name == "exact" and joint > MOST_JOINT_STATES
        return f"{figures.about(joint)} joint states are too many" if slow else ""
    if name in filters.METHODS and states > filters.METHODS[name].slow_past:
        return f"too slow for {states:,} states"
    return ""


class LiveFilter:
    def __init__(self, played: Round, name: str, n: int | None) -> None:
        self.worker = Worker(played, name, n)
        self.lag = 0.0
        """Seconds since it was last up to date."""
        self._round, self._own = played, (name, n)
        offered = filters.PACK_NAMES if played.briefing.rules.pack else filters.NAMES
        ranked = sorted(offered, key=lambda m: FIRST.index(m) - 9 if m in FIRST else m in LAST)
        self._names = tuple(dict.fromkeys((name, *ranked)))
        self._count: int | None = None
        self._step = 0
        self._skipped: dict[str, list[str]] = {}

    def update(self, seconds: float) -> str:
        """Returns news, if a filter that F chose turned out not to fit."""
        worker = self.worker
        worker.poll()
        self.lag = 0.0 if worker.ready else self.lag + seconds
        if worker.problem and worker.picture is BLANK and self._step:
            self._skipped.setdefault(str(worker.problem), []).append(worker.name)
            return self._pass_on()
        return ""

    def next_method(self, step: int) -> str:
        """Returns what to tell the player, as does `next_count`."""
        self._step, self._skipped = step, {}
        return self._pass_on()

    def _pass_on(self) -> str:
        name, (own_name, own_n) = self.worker.name, self._own
        while True:
            name = self._names[(self._names.index(name) + self._step) % len(self._names)]
            if name == own_name or not (reason := why_not(name, self._round.briefing)):
                break
            self._skipped.setdefault(reason, []).append(name)
        self._step *= name != own_name
        news = self._swap(name, self._count or (own_n if name == own_name else None))
        skips = (f"Skipped {', '.join(names)}: {why}." for why, names in self._skipped.items())
        return " ".join((news, *skips))

    def next_count(self, step: int) -> str:
        name, n = self.worker.name, self.worker.n
        if not has_particles(name):
            raise UserError(f"{name} has no particles. Press F for a filter that has.")
        n = n or (self.worker.picture.forecast.live if name == filters.DEFAULT else DEFAULT_SAMPLES)
        beyond = [count for count in COUNTS[::step] if count and (count - n) * step > 0]
        if not beyond and step > 0:
            return f"n = {n:,} is the most there can be."
        if beyond and not (briefing := self._round.briefing).rules.pack:
            check_memory(briefing.room.size, briefing.bots, [(name, beyond[0])])
        self._step, self._count = 0, beyond[0] if beyond else None
        return self._swap(name, self._count)

    def _swap(self, name: str, n: int | None) -> str:
        self.worker.stop()
        self.worker = Worker(self._round, name, n)
        count = f", n = {n:,}" if n else ", which chooses its own n"
        return f"Now on {Path(name).name}{count if has_particles(name) else ''}."

    def throws(self) -> tuple[Action, ...]:
        """Those in reach with their odds, the best first. There are none while it lags."""
        return self.worker.picture.throws if self.worker.ready else ()
