"""How closely filters follow a bot that nobody hunts, all on the same readings."""

import gc
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from math import isfinite
from time import perf_counter, process_time
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np

import filters
from filters.arrays import Floats, States
from filters.diagnostics import effective_sample_size, total_variation
from game.errors import UserError
from game.measure import intervals, methods
from game.measure.experiment import BY_STEP, Scores
from game.measure.methods import Contender
from game.measure.plugins import Plugin
from game.world.architect import build_room, furnish
from game.world.episode import Episode, simulate
from game.world.rooms.room import MAX_COLOURS, Room
from game.world.rounds.memory import check_any
from game.world.seeds import stream

LOST_BELOW = 0.01
"""A filter has lost the bot if it ends with less than this share of exact's odds on its cell."""
FLAT_SHARE = 0.001
"""The share of a flat belief that is mixed into the log score, which keeps it finite."""
_WARM_UP_STEPS = 2
_REFERENCE_BYTES = 2**27  # Past this, exact's beliefs are worked out again for each filter.


@dataclass(frozen=True)
class Scenario:
    size: int
    bot: str
    noise: float
    start: str
    steps: int
    room: Room | None = None
    """A map. Without one, each seed builds its own room."""

    def check_memory(self, contenders: Sequence[Contender], models: int = 1) -> int:
        """The bytes of an episode, with `exact` as the reference. Refuses if no contender fits."""
        cells = self.room.size if self.room else self.size**2
        return check_any(cells, [self.bot] * models, contenders, beside=[("exact", None)])

    def furnished(self, seed: int) -> Room:
        room = self.room or build_room(self.size, seed=seed)
        return furnish(room, room.free, seed=seed, colours=MAX_COLOURS, tile=1, vents=0)

    def episode(self, seed: int) -> Episode:
        room, known = self.furnished(seed), self.start == "known"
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
    kept = list(_exact_steps(episode)) if fits else None
    own_seed = int(stream(seed, "filter").integers(2**31))
    scores = []
    for method in contenders:
        try:
            scenario.check_memory([method])
            _warm_up(method, own_seed, episode)
            scores.append(_follow(method, own_seed, episode, kept or _exact_steps(episode)))
        except (filters.TooLarge, UserError, MemoryError) as reason:
            scores.append({"skipped": str(reason) or "out of memory"})
    return scores


def summarise(episodes: Sequence[Scores]) -> Scores:
    """One method's figures over many episodes, with 95% intervals. Over none, all are None."""

    def each(name: str) -> list[Any]:
        return [scores[name] for scores in episodes if scores[name] is not None]

    steps = [us for series in each(BY_STEP) for us in series["step_us"]]
    return {
        **intervals.mean(each("tv_error"), 0, 1).columns("tv_error"),
        **intervals.mean(each("log_score"), high=0).columns("log_score"),
        **intervals.rate(each("lost")).columns("lost_rate"),
        **intervals.mean(each("evidence_error")).columns("evidence_error"),
        **intervals.mean(each("ess"), low=0).columns("ess"),
        "live": intervals.mean(each("live")).value,
        **intervals.median(each("step_us")).columns("step_us"),
        "step_p99_us": float(np.percentile(steps, 99)) if steps else None,
        **intervals.median(each("mean_step_us")).columns("mean_step_us"),
        "belief_us": intervals.median(each("belief_us")).value,
        "time_waiting": time_waiting(episodes),
        "memory_bytes": max(each("memory_bytes"), default=None),
    }


def time_waiting(episodes: Sequence[Scores]) -> float | None:
    """The share of their time in which the process was not running."""
    wall, working = (sum(each[key] for each in episodes) for key in ("wall_time_s", "cpu_time_s"))
    return max(1 - working / wall, 0) if wall else None


class _Exact(NamedTuple):
    prediction: Floats
    log_evidence: float


def _exact_steps(episode: Episode) -> Iterator[_Exact]:
    exact = filters.create("exact", episode.hmm)
    for x in episode.evidence[:-1]:
        exact.update(x)
        exact.predict()
        yield _Exact(exact.belief(), exact.log_evidence or 0.0)


@cache
def _compile(name: str) -> None:
    """Run each kernel once in this process, so that no step is timed with its compiling."""
    if not methods.is_file(name):
        episode = Scenario(12, "sleeper", 1.0, "unknown", 4).episode(0)
        for n in (None, 20):
            _follow(Contender(name, n), 0, episode, _exact_steps(episode))


def _warm_up(method: Contender, seed: int, episode: Episode) -> None:
    """Untimed steps on this very model. Otherwise the first filter to need one of its tables would
    pay to build it for all the rest, and a plug-in would be timed as it compiles or imports."""
    _compile(method.filter)
    tracker = methods.create(method.filter, episode.hmm, method.particles, seed)
    for x in episode.evidence[:_WARM_UP_STEPS]:
        if not _step(tracker, x):
            break


def _follow(method: Contender, seed: int, episode: Episode, exact: Iterable[_Exact]) -> Scores:
    """Score each prediction P(S_{t+1} | x_1..x_t). Once lost, a filter gives every cell 0."""
    count, model, cells = len(episode.states) - 1, episode.model, episode.cells
    errors, odds, live = np.ones(count), np.zeros(count), np.zeros(count, int)
    working = process_time()
    began = started = perf_counter()
    tracker = methods.create(method.filter, episode.hmm, method.particles, seed)
    creation = tracker.seconds if isinstance(tracker, Plugin) else perf_counter() - began
    clock = partial(getattr, tracker, "seconds") if isinstance(tracker, Plugin) else perf_counter
    seconds, reads, ess = list[float](), list[float](), list[float | None]()
    memory, lost, evidence_error = 0, True, None
    for t, (x, best) in enumerate(zip(episode.evidence, exact, strict=False)):
        weighed = _ess_after(x, tracker)
        began = clock()
        survived = _step(tracker, x)
        seconds.append(clock() - began)
        ess.append(_finite(tracker.ess if isinstance(tracker, Plugin) else None, weighed))
        if t in (0, count - 1):
            memory = max(memory, _bytes_held(tracker))
        if not survived:
            break
        cell, live[t] = model.states([cells[t + 1]]), tracker.live
        errors[t], odds[t], took = _compare(tracker, best.prediction, cell)
        reads.append(tracker.belief_seconds if isinstance(tracker, Plugin) else took)
    else:
        lost = bool(odds[-1] < LOST_BELOW * best.prediction[cell].sum())
        if (evidence := _finite(tracker.log_evidence)) is not None:
            evidence_error = round(evidence - best.log_evidence, 9)
    logs = log_scores(odds, model.room)
    return {
        "tv_error": round(float(errors.mean()), 12),
        "log_score": round(float(logs.mean()), 12),
        "lost": lost,
        "evidence_error": evidence_error,
        "ess": None if ess[0] is None else sum(filter(None, ess)) / count,
        "live": float(live.mean()),
        "step_us": 1e6 * float(np.median(seconds)),
        "mean_step_us": 1e6 * (creation + sum(seconds)) / len(seconds),
        "belief_us": 1e6 * float(np.median(reads)) if reads else None,
        "wall_time_s": perf_counter() - started,
        "cpu_time_s": process_time() - working,
        "memory_bytes": memory,
        BY_STEP: {
            "tv_error": errors.round(6).tolist(),
            "log_score": logs.round(4).tolist(),
            "ess": [value and round(value, 1) for value in ess],
            "live": live.tolist(),
            "step_us": [round(1e6 * took, 2) for took in seconds],
        },
    }


def log_scores(odds: Floats, room: Room) -> Floats:
    return np.log((1 - FLAT_SHARE) * odds + FLAT_SHARE / np.count_nonzero(room.free))


def _finite(*values: float | None) -> float | None:
    return next((value for value in values if value is not None and isfinite(value)), None)


def _step(tracker: filters.Filter, x: filters.Reading) -> bool:
    """One update and predict. Says whether the filter still has a belief."""
    try:
        tracker.update(x)
        tracker.predict()
    except filters.ImpossibleEvidence:
        return False
    return not tracker.lost


def _compare(tracker: filters.Filter, exact: Floats, cell: States) -> tuple[float, float, float]:
    """The total-variation error, the odds on the true cell, and the seconds that it took to read
    the belief. O(n) where the method allows."""
    crowded, began = 4 * tracker.live > len(exact), perf_counter()
    if crowded:
        belief, took = tracker.belief(), perf_counter() - began
        return total_variation(belief, exact), min(float(belief[cell].sum()), 1.0), took
    (states, probabilities), took = tracker.support(), perf_counter() - began
    odds = sum(probabilities[states == state].sum() for state in cell)
    covered = exact[states]  # All other states count as one, to which the filter gives nothing.
    error = total_variation(np.append(probabilities, 0), np.append(covered, 1 - covered.sum()))
    return error, min(float(odds), 1.0), took


def _ess_after(x: filters.Reading, tracker: filters.Filter) -> float | None:
    """The effective sample size once a reading is weighed in, before any resampling hides it."""
    if (cloud := tracker.particles()) is None:
        return None
    return effective_sample_size(cloud.weights * tracker.hmm.likelihood(x, cloud.states))


def _bytes_held(tracker: filters.Filter) -> int:
    """The size of the arrays that a filter keeps between steps, the model and readings apart."""
    seen = {id(tracker.hmm), *map(id, vars(tracker.hmm).values())}
    waiting: list[object] = [tracker.own if isinstance(tracker, Plugin) else tracker]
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
