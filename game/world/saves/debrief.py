"""Looking back over a round: what was shown, what was true, and what could have been known."""

from collections import OrderedDict
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

import filters
from filters import Evidence
from filters.arrays import Floats, States
from game.world.rounds.bot_filter import beat_evidence
from game.world.rounds.forecast import Forecast
from game.world.rounds.referee import MAX_EXACT_CELLS, Referee, Throw
from game.world.rounds.tracker import Factory, Tracker
from game.world.saves.replay import Replay

_MAX_SMOOTHED = 80_000_000  # States × beats: a roomba for 300 beats in the largest room.
_MAX_REMEMBERED = 40_000_000  # Numbers, over all the forecasts kept.
_LEAD_IN = 1000  # The beats before the one asked for that are kept too, for stepping back.


class Debrief:
    """Everything is worked out when first asked for, so ask from a worker thread."""

    def __init__(self, replay: Replay, create: Factory | None = None) -> None:
        """Without `create` only built-in filters run, so that opening a replay runs no file."""
        self.replay = replay
        known = create is not None or replay.filter in (*filters.NAMES, *filters.PACK_NAMES)
        self.filter = replay.filter if known else filters.DEFAULT
        self._create = create or filters.create
        self._tracker: Tracker | None = None
        self._forecasts: OrderedDict[int, Forecast] = OrderedDict()
        self._held = 0
        self._smoothed: dict[int, NDArray[np.float32]] = {}

    @property
    def has_exact(self) -> bool:
        """Whether the round has hindsight, which a pack or a very large round does not."""
        if (briefing := self.replay.briefing).rules.pack:
            return False
        work = max(model.bot.modes for model in briefing.models) * len(self.replay.beats)
        return briefing.room.size <= MAX_EXACT_CELLS and work * briefing.room.size <= _MAX_SMOOTHED

    def forecast(self, t: int) -> Forecast:
        """The glow after t beats, which is a prediction for beat t + 1."""
        replay, kept, tracker = self.replay, self._forecasts, self._tracker
        if tracker is None or (t not in kept and tracker.beat > t):
            tracker = self._tracker = Tracker(
                replay.briefing, self.filter, replay.particles, replay.seed, self._create
            )
            kept.clear()
            self._held = 0
        while t not in kept:
            if t - tracker.beat <= _LEAD_IN and tracker.beat not in kept:
                self._keep(tracker.forecast())
            if tracker.beat < t:
                tracker.follow(replay.beats[tracker.beat])
        return kept[t].without_grids()

    def _keep(self, forecast: Forecast) -> None:
        self._forecasts[forecast.beat] = forecast
        self._held += _footprint(forecast)
        while len(self._forecasts) > 1 and self._held > _MAX_REMEMBERED:
            self._held -= _footprint(self._forecasts.popitem(last=False)[1])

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
        return Referee(self.replay.briefing).judge(self.replay.beats)

    def _smooth(self, bot: int) -> NDArray[np.float32]:
        model = self.replay.briefing.models[bot]
        beats = self.replay.beats[: len(self.replay.paths[bot]) - 1]
        evidence: list[Evidence | tuple[Evidence, ...] | None] = [None]
        for beat in beats:
            caught = bot in beat.caught
            evidence.append(
                _Netted(model.states(beat.net)) if caught else beat_evidence(model, beat, bot)
            )
        patches = [*(model.patch(beat.footstep, beat.listener) for beat in beats), None]
        beliefs = filters.smooth(model.hmm, evidence, patches=patches)
        return np.array([model.grid(belief).astype(np.float32) for belief in beliefs])


@dataclass(frozen=True)
class _Netted:
    """Evidence of a catch."""

    inside: States

    def likelihood(self, states: States) -> Floats:
        return np.isin(states, self.inside).astype(np.float64)


def _footprint(forecast: Forecast) -> int:
    """Each belief holds two filters, of a few numbers for each live state or sample."""
    each = 4 if forecast.joint_states is None else 50
    return sum(1000 + each * belief.live for belief in forecast.beliefs.values())
