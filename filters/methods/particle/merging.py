"""`particle` with no n: the exact filter's answer, for the cost of the states that matter.

While the cloud is crowded it is a vector, and exact. Once it is small it is a list of particles,
and those of negligible weight are dropped. If the readings then surprise it, the truth may be
among what it dropped, so it replays its history as a vector.
"""

from math import log
from typing import NamedTuple, Self

import numpy as np

from filters.arrays import STATE, Floats, States
from filters.kernels.thinning import weigh_and_prune
from filters.methods.base import Filter, Particles
from filters.methods.particle.capped import Capped
from filters.methods.particle.crowded import NEGLIGIBLE, Crowded
from filters.methods.particle.history import History
from filters.model.evidence import Labelled, LogLikelihood, Reading
from filters.model.hmm import HMM, check_is_hmm
from filters.model.moves import Patch

# A particle's move costs as much as this many in a vector, and a call to the list as many states.
MOVE_COST, CALL_COST = 3, 8192
# Up to this many states a step as a vector takes some 30 µs, so nothing is ever dropped.
NEVER_THINNED = 2**16
LOOK_EVERY = 16  # Readings between looks at whether a vector has become sparse.
FEW = 512  # So small a cloud is cheap, and keeps its runners-up far longer.
SCOUTS = 256
# A dropped state has 27 nats to make up before it matters, and gains at most about twice what
# `Lead.shortfall` does.
ALARM = 12.0
WARY_FOR = 128  # Readings as a vector after a rebuild, while the truth may still be catching up.
LEAST_GUESS = 0.02  # So a run of very unlikely readings is a surprise, whatever the scouts say.


class Lead(NamedTuple):
    """How much better the cloud explains readings than a blind guess does, in nats."""

    total: float = 0.0
    readings: int = 0
    shortfall: float = 0.0  # Page's cumulative sum, of how far it is below half its usual lead.

    def after(self, lead: float) -> "Lead":
        usual = max(self.total, 0) / (self.readings + 4)
        return Lead(self.total + lead, self.readings + 1, max(self.shortfall + usual / 2 - lead, 0))


def particle(hmm: HMM, n: int | None = None, seed: int | None = None) -> Filter:
    """The cheapest filter that keeps `particle`'s promises for this model and n."""
    check_is_hmm(hmm)
    if n is not None:
        capped = Capped(hmm, n, seed)
        if n < hmm.size:
            return capped
    is_small = hmm.size <= NEVER_THINNED and _cost(hmm, hmm.start_count) > hmm.size
    return (
        Crowded(hmm, n, seed)
        if is_small or hmm.moves.rows.least < 1e-200
        else Merging(hmm, n, seed)
    )


class Merging(Capped):
    doubt = NEGLIGIBLE

    def __init__(self, hmm: HMM, n: int | None = None, seed: int | None = None) -> None:
        super().__init__(hmm, n, seed)
        self._vector: Crowded | None = None
        if self._is_crowded(hmm.start_count):
            self._cloud, self._vector = (np.empty(0, STATE), np.empty(0)), Crowded(hmm)
        self._may_drop, self._readings = hmm.size > NEVER_THINNED, 0
        # States from all over the model, spaced by the golden ratio so as to miss no pattern.
        self._scouts = (np.arange(SCOUTS) * 0.6180339887 % 1 * hmm.size).astype(STATE)
        # Over a guess that the state is anywhere in the cloud, and one that it is anywhere at all.
        self._leads = Lead(), Lead()

    def update(self, x: Reading) -> None:
        if self._may_drop and self.hmm.symbol(x) is None:
            x = self.hmm.evidence(x)
            # K likelihoods cost a pass already, and would fill the history.
            self._may_drop = not any(_is_vector(piece, self.hmm.size) for piece in x)
        if self._vector is None:
            had_dropped = self._history is not None
            super().update(x)
            self.recovered &= had_dropped
            return
        self._vector.update(x)
        self.recovered, self._readings = False, self._readings + 1
        if self._may_drop and self._readings > 0 and self._readings % LOOK_EVERY == 0:
            self._become_list(self._vector)

    def predict(self, patch: Patch | None = None) -> None:
        if self._vector is None:
            if patch is not None:
                patch.check(self.hmm.size)
            # With no reading since the last move, the cloud has to be pruned here.
            is_sound = self._last_move is None or self._weigh_and_thin(None)
            if is_sound and not self._is_crowded(len(self._cloud[0])):
                self._last_move = None
                return super().predict(patch)
            self._become_vector(*self._past().replay())
        assert self._vector
        return self._vector.predict(patch)

    def belief(self) -> Floats:
        return self._vector.belief() if self._vector else super().belief()

    def support(self) -> tuple[States, Floats]:
        return self._vector.support() if self._vector else super().support()

    def particles(self) -> Particles:
        return self._vector.particles() if self._vector else super().particles()

    @property
    def live(self) -> int:
        return self._vector.live if self._vector else super().live

    @property
    def log_evidence(self) -> float:
        return self._log_evidence + (self._vector.log_evidence if self._vector else 0)

    def copy(self) -> Self:
        twin = super().copy()
        twin._vector = self._vector and self._vector.copy()
        return twin

    def _weigh_and_thin(self, x: Reading) -> bool:
        """False, with nothing changed, if the cloud can't be trusted with this reading."""
        (states, priors), hmm = self._cloud, self.hmm
        weights, survivors = np.empty(len(states)), np.empty(len(states), STATE)
        likelihoods, log_scale = hmm.weigh(x, states, weights)
        threshold = NEGLIGIBLE if self._may_drop and len(states) > FEW else 1e-100
        count, dropped, chance = weigh_and_prune(states, priors, weights, threshold, survivors)
        if chance < 1e-100 or (not self._may_drop and (dropped or self._history)):
            return False
        log_chance = log(chance) + log_scale
        if x is not None and (dropped or self._history):
            scouted, scouts_scale = hmm.weigh(x, self._scouts, np.empty(SCOUTS))
            nearby = log(likelihoods / len(states)) + log_scale
            anywhere = max(log(scouted / SCOUTS or 5e-324) + scouts_scale, log(LEAST_GUESS))
            leads = (
                self._leads[0].after(log_chance - nearby),
                self._leads[1].after(log_chance - anywhere),
            )
            if leads[0].shortfall > ALARM or leads[1].shortfall > ALARM:
                return False
            self._leads = leads
        self._take(survivors[:count], weights[:count], log_chance, dropped)
        return True

    def _rebuild(self, x: Reading) -> None:
        rebuilt, before = self._past().replay()
        rebuilt.update(x)
        self._become_vector(rebuilt, before)

    def _become_vector(self, vector: Crowded, log_evidence_before: float) -> None:
        self._vector, self._log_evidence = vector, log_evidence_before
        self._history, self._readings = None, -WARY_FOR
        self._leads = self._leads[0]._replace(shortfall=0), self._leads[1]._replace(shortfall=0)

    def _become_list(self, vector: Crowded) -> None:
        if not self._is_crowded(2 * vector.live):
            self._history = History(vector.copy().copy, self._log_evidence, self.doubt)
            self._cloud, self._log_evidence = vector.support(), self.log_evidence
            self._vector = self._last_move = None

    def _is_crowded(self, particles: int) -> bool:
        return _cost(self.hmm, particles) > self.hmm.size


def _cost(hmm: HMM, particles: int) -> float:
    """Of a step as a list, counted in states of a vector."""
    return CALL_COST + MOVE_COST * hmm.moves.mean_width * particles


def _is_vector(piece: object, size: int) -> bool:
    return isinstance(piece, LogLikelihood) or (
        isinstance(piece, Labelled) and len(piece.weights) >= size
    )
