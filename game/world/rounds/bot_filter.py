"""One filter of a tracker: how beats reach it, and what the hunter may do to its particles."""

from collections.abc import Sequence
from functools import cached_property
from math import exp, prod
from time import perf_counter
from typing import Any

import numpy as np

import filters
from filters import Evidence, Excluded, Filter, Net
from filters.arrays import Ints, States
from filters.methods.resampling import systematic
from game.world.model.bot_model import BotModel
from game.world.rounds.forecast import Belief, PackBelief
from game.world.rounds.round import Briefing
from game.world.rounds.rules import Beat

_HUNCH_SHARE = 0.25
_SLIP = 0.02  # The chance on each beat that a cloud loses its bot, or finds it again.
_YARDSTICK = 500  # How many states stand for "anywhere".


def beat_evidence(model: BotModel, beat: Beat, bot: int) -> tuple[Evidence, ...]:
    """All that a beat tells of a bot that is still loose after it."""
    reading = beat.readings[bot]
    assert reading is not None
    factors = model.evidence(reading, beat.vantage)
    return (*factors, Excluded(model.states(beat.net))) if beat.net else factors


class BotFilter:
    """A forecast shares the filter, so each beat works on a copy."""

    belief = Belief

    def __init__(
        self, briefing: Briefing, bot: int, filter: Filter, rng: np.random.Generator, watched: bool
    ) -> None:
        self.briefing, self.bot, self.model = briefing, bot, briefing.models[bot]
        self.seconds, self.recovered = 0.0, False
        self.surprise = _SLIP if watched and filter.particles() is not None else None
        self._filter: Any = filter
        self._rng = rng
        self._belief: Belief | None = None

    @property
    def particles(self) -> int:
        """How many particles can be moved by hand. Most filters have none of that sort."""
        return int(self._filter.live) if hasattr(self._filter, "place") else 0

    def look_ahead(self) -> Belief:
        began = perf_counter()
        self._belief = self.belief.predicted(self.model, self._filter)
        self.seconds += perf_counter() - began
        return self._belief

    def follow(self, beat: Beat) -> None:
        shared, self._belief = self._belief, None
        if (filter := self._filter) is None:
            return
        patch = self.model.patch(beat.footstep, beat.listener)
        if shared and shared.ahead and patch is None:
            filter = self._filter = shared.ahead.copy()  # It has made this very move already.
        else:
            filter = self._filter = filter.copy() if shared else filter
            filter.predict(patch)
        n, before = self.particles, filter.log_evidence
        news, evidence = self._news(beat)
        began = perf_counter()
        try:
            filter.update(news)
        except filters.ImpossibleEvidence:
            self._filter = None
        self.seconds, self.recovered = perf_counter() - began, filter.recovered
        has_evidence = before is not None and before > -np.inf
        if self.surprise is not None and has_evidence and not beat.caught:
            self._take_stock(exp(filter.log_evidence - before), evidence)
        if filter.lost and n and self.briefing.rules.budget:
            self._start_afresh(n, evidence)

    def _news(self, beat: Beat) -> tuple[Any, list[tuple[Evidence, ...]]]:
        """A beat as the filter takes it, and as evidence on each of its bots that is loose."""
        evidence = beat_evidence(self.model, beat, self.bot)
        return evidence, [evidence]

    def move_some(self, cells: Sequence[int]) -> None:
        """A hunch: the hunter is the proposal distribution."""
        states = self._even(self.particles)
        chosen = self._rng.permutation(states.size)[: max(round(_HUNCH_SHARE * states.size), 1)]
        states.flat[chosen] = self._rng.choice(self.model.states(cells), len(chosen))
        self._place(states)

    def thin(self, n: int) -> None:
        if n < self.particles:
            self._place(self._even(n))

    def _even(self, n: int) -> Ints:
        cloud = self._filter.particles()
        return np.asarray(cloud.states[systematic(cloud.weights, n, self._rng.random)])

    def _place(self, states: Ints) -> None:
        self._filter, self._belief = self._filter.copy(), None
        self._filter.place(states)

    def _take_stock(self, chance: float, evidence: Sequence[tuple[Evidence, ...]]) -> None:
        """Bayes' rule between two accounts of a reading: the cloud, and a bot anywhere at all."""
        assert self.surprise is not None
        anywhere = self._anywhere[:: -(-len(self._anywhere) // _YARDSTICK) | 1]
        by_luck = prod(float(self.model.hmm.likelihood(x, anywhere).mean()) for x in evidence)
        astray = _SLIP + (1 - 2 * _SLIP) * self.surprise
        total = astray * by_luck + (1 - astray) * chance
        self.surprise = astray * by_luck / total if total else 1.0

    def _start_afresh(self, n: int, evidence: Sequence[tuple[Evidence, ...]]) -> None:
        """A run must outlive its cloud: scatter a new one by this beat's evidence alone."""
        fits = (self.model.hmm.likelihood(x, self._anywhere) for x in evidence)
        picks = [self._rng.permutation(systematic(fit, n, self._rng.random)) for fit in fits]
        self._place(self._anywhere[np.stack(picks, 1) if self.briefing.pack else picks[0]])
        self.recovered, self.surprise = True, _SLIP

    @cached_property
    def _anywhere(self) -> States:
        return self.model.states(np.flatnonzero(self.briefing.floor))


class WholePackFilter(BotFilter):
    """A catch tells of the rest as an empty net does, since they keep together."""

    belief = PackBelief

    def _news(self, beat: Beat) -> tuple[Any, list[tuple[Evidence, ...]]]:
        loose = (bot for bot, reading in enumerate(beat.readings) if reading is not None)
        evidence = [beat_evidence(self.model, beat, bot) for bot in loose]
        netted = self.model.states(beat.net)
        return Net(netted, len(beat.caught), evidence) if beat.net else evidence, evidence
