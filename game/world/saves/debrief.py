"""Looking back over a round: what was shown, what was true, and what could have been known."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

import filters
from filters import Evidence
from filters.arrays import Floats, States
from game.world.rounds.forecast import Forecast
from game.world.rounds.tracker import Factory, Tracker, beat_evidence
from game.world.saves.replay import Replay

MAX_EXACT_CELLS = 256 * 256
_MAX_SMOOTHED = 80_000_000  # States × beats: a roomba for 300 beats in the largest room.
_MAX_REMEMBERED = 20_000_000  # Probabilities, over all the forecasts kept.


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
        self._tracker: Tracker | None = None
        self._forecasts: dict[int, Forecast] = {}
        self._smoothed: dict[int, NDArray[np.float32]] = {}

    @property
    def has_exact(self) -> bool:
        """Whether the round is small enough for hindsight and exact odds."""
        briefing = self.replay.briefing
        work = max(model.bot.modes for model in briefing.models) * len(self.replay.beats)
        return briefing.room.size <= MAX_EXACT_CELLS and work * briefing.room.size <= _MAX_SMOOTHED

    def forecast(self, t: int) -> Forecast:
        """The glow after t beats, which is a prediction for beat t + 1."""
        replay, kept, tracker = self.replay, self._forecasts, self._tracker
        if tracker is None or (t not in kept and tracker.beat > t):
            tracker = self._tracker = Tracker(
                replay.briefing, self.filter, replay.particles, replay.seed, self._create
            )
        while t not in kept:
            kept[tracker.beat] = tracker.forecast()
            while len(kept) > 1 and sum(map(_footprint, kept.values())) > _MAX_REMEMBERED:
                del kept[max(kept, key=lambda beat: abs(beat - t))]
            if tracker.beat < t:
                tracker.follow(replay.beats[tracker.beat])
        # A copy, so that the grids it builds are not kept too.
        return replace(kept[t], beliefs={b: replace(each) for b, each in kept[t].beliefs.items()})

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
        tracker = Tracker(replay.briefing, "exact") if self.has_exact else None
        throws = []
        for t, beat in enumerate(replay.beats):
            if beat.net:
                if tracker:
                    tracker.catch_up(replay.beats[:t])
                exact = tracker.forecast().odds(beat.net) if tracker else None
                throws.append(Throw(t + 1, beat.net[0], bool(beat.caught), beat.action.odds, exact))
        return throws

    def _smooth(self, bot: int) -> NDArray[np.float32]:
        model = self.replay.briefing.models[bot]
        beats = self.replay.beats[: len(self.replay.paths[bot]) - 1]
        evidence: list[Evidence | tuple[Evidence, ...] | None] = [None]
        for beat in beats:
            caught = bot in beat.caught
            evidence.append(
                _Netted(model.states(beat.net)) if caught else beat_evidence(model, beat, bot)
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
    return sum(len(belief.cells) + belief.live for belief in forecast.beliefs.values())
