"""What each action promises against one bot, over all that the ear may hear on the next beats."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from filters.arrays import Floats, Ints
from game.world.model.bot_model import BotModel
from game.world.model.sensors import Signals, Vantage
from game.world.players.search import Rows, best_catches, branch
from game.world.rooms.paths import distances, walking_map
from game.world.rooms.room import DIRECTIONS
from game.world.rounds.rules import REACH, Action, Situation, nets_at

WHOLE_ROOM = 32 * 32
"""The most cells in a room that is searched whole."""
_RADIUS, _LEEWAY = 20, 6  # In a larger room it sees this far from a spot that it stays near.
_DEPTH = 2  # A third beat costs five times as much, and won no more rounds.
_DISCOUNT = 0.8  # What odds are worth for each step that they lie out of reach.
_BLUR = 0.2
_PACE = 3.0  # The beats that a thief, herded, takes for each step to its exit.
_CHASE = 2.0  # The beats that it takes to make up each step of a thief's lead.


def better(throwing: ArrayLike, waiting: ArrayLike, chance: ArrayLike = 1.0) -> Floats:
    """The larger of two odds, blurred: a sharper glow has worth, even if it is not yet thrown at.

    Both may be scaled by the chance of meeting them, and then so is the answer.
    """
    blur = _BLUR * np.asarray(chance) + 1e-300
    return np.asarray(blur * np.logaddexp(throwing / blur, waiting / blur))


class Lookahead:
    """Tables over the cells near the hunter, numbered afresh and filled as they are needed."""

    def __init__(self, model: BotModel, now: Situation) -> None:
        room = now.room
        self.model, self._anchor, self._speaker = model, now.hunter, now.speaker
        if room.size <= WHOLE_ROOM:
            self._cells = np.flatnonzero(walking_map(room, now.hunter) >= 0)
        else:
            self._cells = distances(room, now.hunter).within(_RADIUS).astype(np.intp)
        self._states = model.states(self._cells)
        count, size = len(self._cells), len(self._states)
        self._ways = _places(self._cells, room.around(self._cells, ((0, 0), *DIRECTIONS)))
        targets, chances = model.motion.rows(self._states)
        self._targets = _places(self._states, targets)
        self._readings = [Signals(band) for band in range(len(model.bands) + 1)]
        self._readings += [Signals()] * any(model.bot.silence)
        # The last table of moves is for a bot that nothing has stirred.
        self._moves = np.empty((count + 1, *chances.shape))
        self._moves[-1] = chances * (self._targets >= 0)
        self._hearing = np.empty((2 * count, len(self._readings), size))
        self._catches = self._catches_by_state(now)
        self._nearness = np.empty((count, count * len(now.shapes)))
        self._time, self._worth = np.empty((count, size)), np.empty((count, size))
        self._known = np.zeros(count, bool)
        self._stirred = np.arange(count + 1) == count
        exits = room.exits if model.bot.goal == "exit" else ()
        self._to_exits = [walking_map(room, exit).take(self._cells) for exit in exits]
        self._time_to_escape = _PACE * np.ravel(self._to_exits or np.inf)

    def serves(self, now: Situation) -> bool:
        if now.speaker != self._speaker:
            return False
        near = distances(now.room, self._anchor).within(_LEEWAY)
        return now.room.size <= WHOLE_ROOM or now.hunter in near

    def weigh(
        self,
        now: Situation,
        support: tuple[Ints, Floats],
        actions: Sequence[Action],
        spare: float,
        patience: Callable[[Floats], Floats],
    ) -> tuple[float, Floats]:
        """The odds that are worth waiting for, and the worth of each action on the same scale.

        `patience` gives the odds to be hoped for with so many beats to spare.
        """
        places = _places(self._states, support[0])
        states, weights = places[places >= 0], support[1][places >= 0]
        beliefs = Rows(np.array([0, len(states)]), states, weights / weights.sum())
        beats = [now.begin(action) for action in actions]
        stirs = [self.model.stir(beat.footstep, beat.listener) for beat in beats]
        places = _places(self._cells, [now.hunter, *(beat.hunter for beat in beats)])
        hunters = places[None, 1:]
        stirred = _places(self._cells, [[-1 if stir is None else stir for stir in stirs]])
        listening = np.array([[beat.listening for beat in beats]])
        near = places
        for _ in range(_DEPTH - 1):
            near = np.union1d(near, self._ways[near])
            near = near[near >= 0]
        self._prepare(near)
        left = np.minimum(spare, self._time_to_escape) - self._time[near]
        self._worth[near] = patience(left.clip(0))
        waiting = float(self._worth[places[0], states] @ beliefs.weights)
        return waiting, self._search(beliefs, hunters, stirred, listening, _DEPTH)[0]

    def _search(
        self, beliefs: Rows, hunters: Ints, stirs: Ints, listening: ArrayLike, depth: int
    ) -> Floats:
        """Beliefs × actions: the expected worth, if the best is done after each reading."""
        self._prepare_moves(stirs)
        ears = np.where(hunters < 0, -1, 2 * hunters + np.asarray(listening))
        tables = self._targets, self._moves, self._hearing, self._worth
        rows, (chance, kept, waiting) = branch(beliefs, stirs, ears, *tables)
        outcomes, at = Rows(*rows), hunters.ravel().repeat(len(self._readings))
        catch = best_catches(outcomes, at, self._catches, self._nearness)
        worth = better(catch, waiting, chance)
        if depth > 1:
            onward = np.where(at[:, None] < 0, -1, self._ways[at])
            still = np.arange(onward.shape[1]) == 0
            reaction = self.model.bot.reaction
            stirring = reaction is not None and still == (reaction.to == "listener")
            later = self._search(outcomes, onward, np.where(stirring, onward, -1), still, depth - 1)
            gain = later.max(1) * chance / (kept + 1e-300)
            # An unlikely reading leaves too little of the belief to search on.
            worth = np.where(kept > 0.5 * chance, np.maximum(gain, catch), worth)
        return np.asarray(worth.reshape(*hunters.shape, -1).sum(2))

    def _prepare(self, hunters: Ints) -> None:
        model = self.model
        for place in hunters[~self._known[hunters]].tolist():
            ear = int(self._cells[place])
            for listening in (False, True):
                vantage = Vantage(ear, listening, speaker=self._speaker)
                self._hearing[2 * place + listening] = [
                    model.likelihood(reading, vantage, self._states) for reading in self._readings
                ]
            walk = (distances(model.room, ear).on_foot(self._cells) - REACH).clip(0)
            self._nearness[place].reshape(-1, len(walk))[:] = _DISCOUNT**walk
            time = self._time[place].reshape(-1, len(walk))
            time[:] = walk
            for row, steps in zip(time, self._to_exits, strict=False):
                row += _CHASE * (steps[place] - steps).clip(0)  # It is ahead, and moving off.
            self._known[place] = True

    def _prepare_moves(self, stirs: Ints) -> None:
        for place in set(stirs[~self._stirred[stirs]].tolist()):
            chances = self.model.motion.rows(self._states, int(self._cells[place]))[1]
            self._moves[place], self._stirred[place] = chances * (self._targets >= 0), True

    def _catches_by_state(self, now: Situation) -> Rows:
        """P(a net catches a bot that is now in a state), states down the rows."""

        def matrix(columns: Ints, values: Floats, width: int) -> csr_array:
            rows, entries = np.nonzero((columns >= 0) & (values > 0))
            places = rows, columns[rows, entries]
            return csr_array((values[rows, entries], places), shape=(len(columns), width))

        count = len(self._cells)
        nets = np.concatenate([nets_at(now.room, self._cells, shape) for shape in now.shapes])
        lands = _places(self._cells, self.model.cells(self._states))[self._targets]
        covers = matrix(_places(self._cells, nets), np.ones(nets.shape), count)
        catches = matrix(lands, self._moves[-1], count) @ covers.T
        return Rows(catches.indptr.astype(np.intp), catches.indices.astype(np.intp), catches.data)


def _places(known: Ints, wanted: ArrayLike) -> Ints:
    """The index of each in a sorted array, or −1."""
    places = known.searchsorted(np.asarray(wanted))
    return np.where(known.take(places, mode="clip") == wanted, places, -1)
