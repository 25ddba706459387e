"""How closely filters follow a pack that nobody hunts, all on the same readings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from time import perf_counter, process_time
from typing import Any, NamedTuple

import numpy as np

import filters
from filters.arrays import Floats, Ints
from filters.diagnostics import total_variation
from game.measure import intervals
from game.measure.experiment import BY_STEP, Scores
from game.measure.methods import Contender
from game.measure.tracking import FLAT_SHARE, time_waiting
from game.world.architect import build_room
from game.world.model.bot_model import BotModel
from game.world.model.flock import flock, in_order
from game.world.model.sensors import Signals, Vantage, bands_for
from game.world.rooms.paths import distances, main_floor
from game.world.rooms.room import Room
from game.world.seeds import stream

EAR_STEPS = 3
"""How many of a wanderer's moves the ear makes in a beat. From one spot it could tell little."""


@dataclass(frozen=True, eq=False)
class PackWalk:
    """heard[t] came from cells[t], to an ear at ears[t]. Those two go on for one more beat."""

    model: BotModel
    pack: filters.Pack
    ears: list[int]
    cells: list[Ints]
    heard: list[list[Signals]]

    @classmethod
    def of(cls, room: Room, bots: int, steps: int, seed: int, noise: float = 1.0) -> "PackWalk":
        model = BotModel(room, "wanderer", main_floor(room), bands_for(room), noise)
        pack = filters.Pack(model.hmm, 1) if bots == 1 else flock(model, bots)
        walk, hiss = stream(seed, "walk"), stream(seed, "noise")
        ears, cells, heard = [model.appear(hiss)], [pack.appear(walk)], []
        for _ in range(steps):
            vantage = Vantage(ear := ears[-1])
            heard.append(in_order(model.sense(int(cell), hiss, vantage) for cell in cells[-1]))
            for _ in range(EAR_STEPS):
                ear = model.move(ear, hiss)
            ears.append(ear)
            cells.append(pack.move(cells[-1], walk))
        return cls(model, pack, ears, cells, heard)

    @cached_property
    def readings(self) -> list[list[tuple[filters.Evidence, ...]]]:
        """What was heard, as `xs` for `filters.run`."""
        return [
            [self.model.evidence(signals, Vantage(ear)) for signals in beat]
            for ear, beat in zip(self.ears, self.heard, strict=False)
        ]


class Prediction(NamedTuple):
    """What a filter says of the next beat, and what saying it cost."""

    glow: Floats
    odds: Floats
    """Of a net over each member's true cell."""
    others: Floats
    """Where the others are, given one in the first of those nets."""
    seconds: float
    cpu_seconds: float
    live: int


def predictions(walk: PackWalk, method: Contender, seed: int) -> Iterator[Prediction]:
    """One after each reading, until the filter is lost."""
    _compile(method.filter)
    f = filters.create(method.filter, walk.pack, method.particles, seed)
    for readings, cells in zip(walk.readings, walk.cells[1:], strict=True):
        working, began = process_time(), perf_counter()
        try:
            f.update(readings)
            f.predict()
            glow = f.belief()
        except (filters.LostTrack, filters.ImpossibleEvidence):
            return
        times = perf_counter() - began, process_time() - working
        nets = [distances(walk.model.room, int(cell)).within(1) for cell in cells]
        yield Prediction(glow, f.chances_of_any(nets), f.others_given(nets[0]), *times, f.live)


@cache
def _compile(name: str) -> None:
    """Run each kernel once in this process, so that no step is timed with its compiling."""
    walk = PackWalk.of(build_room(6, seed=0), 2, 2, 0)
    filters.run(name, walk.pack, walk.readings, n=1000, seed=0)


@dataclass(frozen=True)
class Scenario:
    bots: int
    size: int
    noise: float
    steps: int
    reference: Contender
    """The filter whose answers count as right."""
    room: Room | None = None


def track(scenario: Scenario, contenders: Sequence[Contender], seed: int) -> list[Scores]:
    """Each method's scores on one episode. One that can't run has only `skipped`, saying why."""
    room = scenario.room or build_room(scenario.size, seed=seed)
    walk = PackWalk.of(room, scenario.bots, scenario.steps, seed, scenario.noise)
    own_seed, other_seed = map(int, stream(seed, "filter").integers(2**31, size=2))
    try:
        right = list(predictions(walk, scenario.reference, other_seed))
    except filters.TooLarge as reason:
        return [{"skipped": f"no reference: {reason}"}] * len(contenders)
    scores = []
    for method in contenders:
        try:
            is_exact = method == scenario.reference == Contender("exact")
            said = right if is_exact else list(predictions(walk, method, own_seed))
            scores.append(score(walk, said, right))
        except filters.TooLarge as reason:
            scores.append({"skipped": str(reason)})
    return scores


def score(walk: PackWalk, said: Sequence[Prediction], right: Sequence[Prediction]) -> Scores:
    """Once lost, a filter gives every cell 0."""
    steps = len(walk.readings)
    errors, others, on_bots = np.ones(steps), np.ones(steps), np.zeros((steps, walk.pack.count))
    odds = np.array([best.odds.mean() for best in right])
    for t, (mine, best) in enumerate(zip(said, right, strict=False)):
        errors[t], on_bots[t] = total_variation(mine.glow, best.glow), mine.glow[walk.cells[t + 1]]
        odds[t] = abs(mine.odds - best.odds).mean()
        others[t] = total_variation(mine.others, best.others) if mine.others.any() else 1
    floor = FLAT_SHARE / np.count_nonzero(walk.model.room.free)
    step_us = [1e6 * each.seconds for each in said]
    return {
        "tv_error": round(float(errors.mean()), 12),
        "odds_error": round(float(odds.mean()), 12),
        "others_error": round(float(others.mean()), 12),
        "log_score": round(float(np.log((1 - FLAT_SHARE) * on_bots + floor).mean()), 12),
        "lost": len(said) < steps,
        "live": float(np.mean([each.live for each in said])) if said else None,
        "step_us": float(np.mean(step_us)) if said else None,
        "wall_time_s": sum(each.seconds for each in said),
        "cpu_time_s": sum(each.cpu_seconds for each in said),
        BY_STEP: {"tv_error": errors.tolist(), "step_us": step_us + [None] * (steps - len(said))},
    }


def summarise(episodes: Sequence[Scores]) -> Scores:
    def each(name: str) -> list[Any]:
        return [scores[name] for scores in episodes if scores[name] is not None]

    return {
        **intervals.mean(each("tv_error"), 0, 1).columns("tv_error"),
        **intervals.mean(each("odds_error"), 0, 1).columns("odds_error"),
        **intervals.mean(each("others_error"), 0, 1).columns("others_error"),
        **intervals.mean(each("log_score"), high=0).columns("log_score"),
        **intervals.rate(each("lost")).columns("lost_rate"),
        "live": intervals.mean(each("live")).value,
        **intervals.median(each("step_us")).columns("step_us"),
        "time_waiting": time_waiting(episodes),
    }
