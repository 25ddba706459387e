"""How closely filters follow a bot that nobody hunts, all on the same readings."""

import gc
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from time import perf_counter
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

import filters
from filters.arrays import Floats, States
from filters.diagnostics import effective_sample_size, total_variation
from game.errors import UserError
from game.measure import intervals, methods
from game.measure.experiment import Scores
from game.measure.methods import Contender
from game.world.architect import build_room, furnish
from game.world.episode import Episode, simulate
from game.world.rooms.room import MAX_COLOURS, Room
from game.world.seeds import stream

LOST_BELOW = 0.01
"""A filter has lost the bot if it ends with less than this share of exact's odds on its cell."""
FLAT_SHARE = 0.001
"""The share of a flat belief that is mixed into the log score, which keeps it finite."""
_REFERENCE_BYTES = 2**29  # Past this, exact's beliefs are worked out again for each filter.


@dataclass(frozen=True)
class Scenario:
    size: int
    bot: str
    noise: float
    start: str
    steps: int
    room: Room | None = None
    """A map. Without one, each seed builds its own room."""

    def episode(self, seed: int) -> Episode:
        room = self.room or build_room(self.size, seed=seed)
        room = furnish(room, room.free, seed=seed, colours=MAX_COLOURS, tile=1, vents=0)
        known = self.start == "known"
        # One state more than there are readings, for the last prediction to be scored against.
        return simulate(
            room, self.steps + 1, seed=seed, bot=self.bot, noise=self.noise, known_start=known
        )


def track(scenario: Scenario, contenders: Sequence[Contender], seed: int) -> list[Scores]:
    """Each method's scores on one episode. One that can't run has only `skipped`, saying why."""
    # Once it has freed a block this large, glibc stops handing smaller ones back to the system.
    # Otherwise the scoring between steps would cost the filters page faults that they don't cause.
    # The other ways to say so are a C call that only glibc has, or a variable set before start-up.
    np.empty(30 * 2**20, np.uint8)
    episode = scenario.episode(seed)
    fits = 8 * episode.hmm.size * scenario.steps <= _REFERENCE_BYTES
    kept = list(_exact_predictions(episode)) if fits else None
    own_seed = int(stream(seed, "filter").integers(2**31))
    scores = []
    for method in contenders:
        try:
            _compile(method.filter)
            scores.append(_follow(method, own_seed, episode, kept or _exact_predictions(episode)))
        except (filters.TooLarge, UserError, MemoryError) as reason:
            scores.append({"skipped": str(reason) or "out of memory"})
    return scores


def summarise(episodes: Sequence[Scores]) -> Scores:
    """One method's figures over many episodes, with 95% intervals. Over none, all are None."""

    def each(name: str) -> list[Any]:
        return [scores[name] for scores in episodes if scores[name] is not None]

    steps = [us for episode in each("step_us") for us in episode]
    return {
        **intervals.mean(each("tv_error"), 0, 1).columns("tv_error"),
        **intervals.mean(each("log_score"), high=0).columns("log_score"),
        **intervals.rate(each("lost")).columns("lost_rate"),
        **intervals.mean(each("ess"), low=0).columns("ess"),
        "live": intervals.mean(each("live")).value,
        **intervals.median([float(np.median(us)) for us in each("step_us")]).columns("step_us"),
        "step_p99_us": float(np.percentile(steps, 99)) if steps else None,
        **intervals.median(each("mean_step_us")).columns("mean_step_us"),
        "memory_bytes": max(each("memory_bytes"), default=None),
    }


def _exact_predictions(episode: Episode) -> Iterator[Floats]:
    exact = filters.create("exact", episode.hmm)
    for x in episode.evidence[:-1]:
        exact.update(x)
        exact.predict()
        yield exact.belief()


@cache
def _compile(name: str) -> None:
    """Run each kernel once in this process, so that no step is timed with its compiling."""
    if not methods.is_file(name):
        episode = Scenario(12, "sleeper", 1.0, "unknown", 4).episode(0)
        for n in (None, 20):
            _follow(Contender(name, n), 0, episode, _exact_predictions(episode))


def _follow(method: Contender, seed: int, episode: Episode, exact: Iterable[Floats]) -> Scores:
    """Score each prediction P(S_{t+1} | x_1..x_t). Once lost, a filter gives every cell 0."""
    count, model, cells = len(episode.states) - 1, episode.model, episode.cells
    errors, odds, ess, live = np.ones(count), np.zeros(count), np.zeros(count), np.zeros(count)
    began = perf_counter()
    tracker = methods.create(method.filter, episode.hmm, method.particles, seed)
    creation = perf_counter() - began
    has_particles = tracker.particles() is not None
    seconds: list[float] = []
    memory, lost = 0, True
    for t, (x, best) in enumerate(zip(episode.evidence, exact, strict=False)):
        if has_particles:
            ess[t] = _ess_after(x, tracker)
        took, survived = _timed_step(tracker, x)
        seconds.append(took)
        if t in (0, count - 1):
            memory = max(memory, _bytes_held(tracker))
        if not survived:
            break
        cell = model.states([cells[t + 1]])
        (errors[t], odds[t]), live[t] = _compare(tracker, best, cell), tracker.live
    else:
        lost = bool(odds[-1] < LOST_BELOW * best[cell].sum())
    floor = FLAT_SHARE / np.count_nonzero(model.room.free)
    return {
        "tv_error": round(float(errors.mean()), 12),
        "log_score": round(float(np.log((1 - FLAT_SHARE) * odds + floor).mean()), 12),
        "lost": lost,
        "ess": float(ess.mean()) if has_particles else None,
        "live": float(live.mean()),
        "step_us": [round(1e6 * took, 2) for took in seconds],
        "mean_step_us": 1e6 * (creation + sum(seconds)) / len(seconds),
        "memory_bytes": memory,
    }


def _timed_step(tracker: filters.Filter, x: filters.Reading) -> tuple[float, bool]:
    """The seconds for one update and predict, and whether the filter still has a belief."""
    began = perf_counter()
    try:
        tracker.update(x)
        tracker.predict()
    except filters.ImpossibleEvidence:
        return perf_counter() - began, False
    return perf_counter() - began, not tracker.lost


def _compare(tracker: filters.Filter, exact: Floats, cell: States) -> tuple[float, float]:
    """The total-variation error, and the odds on the true cell. O(n) where the method allows."""
    if 4 * tracker.live > len(exact):
        belief = tracker.belief()
        return total_variation(belief, exact), min(float(belief[cell].sum()), 1.0)
    states, probabilities = tracker.support()
    odds = sum(probabilities[states == state].sum() for state in cell)
    covered = exact[states]  # All other states count as one, to which the filter gives nothing.
    error = total_variation(np.append(probabilities, 0), np.append(covered, 1 - covered.sum()))
    return error, min(float(odds), 1.0)


def _ess_after(x: filters.Reading, tracker: filters.Filter) -> float:
    """The effective sample size once a reading is weighed in, before any resampling hides it."""
    cloud = tracker.particles()
    assert cloud is not None
    return effective_sample_size(cloud.weights * tracker.hmm.likelihood(x, cloud.states))


def _bytes_held(tracker: filters.Filter) -> int:
    """The size of the arrays that a filter keeps between steps, the model and readings apart."""
    seen = {id(tracker.hmm), *map(id, vars(tracker.hmm).values())}
    waiting: list[object] = [tracker]
    total = 0
    while waiting:
        item = waiting.pop()
        if id(item) in seen or isinstance(item, type | ModuleType | FunctionType):
            continue
        seen.add(id(item))
        if isinstance(item, np.ndarray):
            if isinstance(item.base, np.ndarray):
                waiting.append(item.base)
            else:
                total += item.nbytes
        elif not callable(item) and not callable(getattr(item, "likelihood", None)):
            waiting.extend(gc.get_referents(item))
    return total
