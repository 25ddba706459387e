"""Looking back over a round: what was shown, what was true, and what could have been known."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

import filters
from filters import Evidence
from filters.arrays import Floats, States
from game.world.rounds.tracker import Factory, Forecast, Tracker, catch_odds
from game.world.saves.replay import Replay

MAX_EXACT_CELLS = 256 * 256
_MAX_SMOOTHED = 80_000_000  # States × beats: a roomba for 300 beats in the largest room.
_MAX_REMEMBERED = 20_000_000  # Probabilities, over all the forecasts kept for one bot.


@dataclass(frozen=True)
class Throw:
    beat: int
    """It was thrown on forecast(beat - 1), and landed on this beat."""
    target: int
    caught: bool
    shown: float | None
    exact: float | None


class Debrief:
    """Everything is worked out when first asked for, so ask from a worker thread."""

    def __init__(self, replay: Replay, create: Factory | None = None) -> None:
        """Without `create` only built-in filters run, so that opening a replay runs no file."""
        self.replay = replay
        known = create is not None or replay.filter in filters.NAMES
        self.filter = replay.filter if known else filters.DEFAULT
        self._create = create or filters.create
        self._trackers: dict[int, Tracker] = {}
        self._forecasts: list[dict[int, Forecast]] = [{} for _ in replay.paths]
        self._smoothed: dict[int, NDArray[np.float32]] = {}

    @property
    def has_exact(self) -> bool:
        """Whether the round is small enough for hindsight and exact odds."""
        briefing = self.replay.briefing
        work = max(model.bot.modes for model in briefing.models) * len(self.replay.beats)
        return briefing.room.size <= MAX_EXACT_CELLS and work * briefing.room.size <= _MAX_SMOOTHED

    def forecast(self, t: int, bot: int = 0) -> Forecast:
        """The glow after t beats, which is a prediction for beat t + 1."""
        replay, kept = self.replay, self._forecasts[bot]
        if t not in kept and (bot not in self._trackers or self._trackers[bot].beat > t):
            self._trackers[bot] = Tracker(
                replay.briefing, bot, self.filter, replay.particles, replay.seed, self._create
            )
        while t not in kept:
            tracker = self._trackers[bot]
            kept[tracker.beat] = tracker.forecast()
            while len(kept) > 1 and sum(map(_footprint, kept.values())) > _MAX_REMEMBERED:
                del kept[max(kept, key=lambda beat: abs(beat - t))]
            if tracker.beat < t:
                tracker.follow(replay.beats[tracker.beat])
        return replace(kept[t])  # A copy, so that the grid it builds is not kept too.

    def hindsight(self, t: int, bot: int = 0) -> NDArray[np.float32] | None:
        """Where the bot was after t beats, given the whole round: rows × cols, if `has_exact`."""
        if not self.has_exact:
            return None
        if bot not in self._smoothed:
            self._smoothed[bot] = self._smooth(bot)
        grids = self._smoothed[bot]
        return np.asarray(grids[min(t, len(grids) - 1)])

    @cached_property
    def throws(self) -> list[Throw]:
        replay = self.replay
        bots = replay.briefing.opening.loose if self.has_exact else ()
        trackers = [Tracker(replay.briefing, bot, "exact") for bot in bots]
        throws = []
        for t, beat in enumerate(replay.beats):
            if beat.net:
                for tracker in trackers:
                    tracker.catch_up(replay.beats[:t])
                loose = (trackers[bot].forecast() for bot in replay.situations[t].loose)
                exact = catch_odds(loose, beat.net) if trackers else None
                throws.append(Throw(t + 1, beat.net[0], bool(beat.caught), beat.action.odds, exact))
        return throws

    def _smooth(self, bot: int) -> NDArray[np.float32]:
        model = self.replay.briefing.models[bot]
        beats = self.replay.beats[: len(self.replay.paths[bot]) - 1]
        evidence: list[Evidence | tuple[Evidence, ...] | None] = [None]
        for beat in beats:
            caught = bot in beat.caught
            evidence.append(
                _Netted(model.states(beat.net)) if caught else model.beat_evidence(beat, bot)
            )
        patches = [*(model.patch(beat.footstep) for beat in beats), None]
        beliefs = filters.smooth(model.hmm, evidence, patches=patches)
        return np.array([model.grid(belief).astype(np.float32) for belief in beliefs])


@dataclass(frozen=True)
class _Netted:
    """Evidence of a catch."""

    inside: States

    def likelihood(self, states: States) -> Floats:
        return np.isin(states, self.inside).astype(np.float64)


def _footprint(forecast: Forecast) -> int:
    particles = forecast.particles
    return len(forecast.cells) + (0 if particles is None else len(particles.states))
