"""From the options to the rows that will be measured."""

from collections.abc import Iterator
from functools import partial
from itertools import product

import filters
from game.bench.options import Options
from game.measure import rounds, tracking
from game.measure.experiment import Case, Experiment, Row
from game.measure.methods import Contender
from game.measure.tracking import Scenario
from game.world.levels.campaign import campaign, find_level
from game.world.players.scripted import PLAYERS
from game.world.rooms.maps import read_map

SIZES, STEPS, EPISODES, ROUNDS = (16, 64, 256), 30, 16, 50
COUNTS: dict[str, tuple[int | None, ...]] = {
    "particle": (None, 100, 1000, 10_000),
    "bootstrap": (100, 1000, 10_000, 100_000),
    "rejection": (1000, 10_000),
    "weighting": (1000, 10_000),
    "gibbs": (100,),
    "flow": (256,),
}
STUDENTS_COUNTS = (100, 1000)
SLOW_PAST = {"dense": 64, "gibbs": 64, "meanfield": 64}
"""In rooms with more cells than this a side, these filters run only when asked for by name."""
SHORTLIST = (Contender("exact"), Contender("particle"), Contender("bootstrap", 10_000))
"""The default sweep changes one thing at a time, and runs only these on each change."""


def plan_tracking(options: Options) -> Experiment:
    """Every combination of what was given, with the standard value for what was not."""
    room = None if options.map is None else read_map(options.map)
    sizes = (options.size or SIZES) if room is None else (max(room.shape),)
    contenders = [
        method
        for name in options.filter or filters.NAMES
        for method in options.contenders(name, COUNTS.get(name, STUDENTS_COUNTS))
    ]

    def case(contenders: list[Contender], bot: str, noise: float, start: str, size: int) -> Case:
        scenario = Scenario(size, bot, noise, start, options.steps or STEPS, room)
        labels: Row = {"size": size, "map": options.map and options.map.name, "bot": bot}
        labels |= {"noise": noise, "start": start, "steps": scenario.steps}
        cells = size**2 if room is None else room.size
        left_out = {
            name: "slow in a room this large, so left out unless named in --filter"
            for name, side in SLOW_PAST.items()
            if options.filter is None and cells > side**2
        }
        return Case(labels, contenders, partial(tracking.track, scenario), left_out)

    sweep = product(
        options.bot or ["wanderer"], options.noise or [1.0], options.start or ["unknown"], sizes
    )
    cases = [case(contenders, *values) for values in sweep]
    if options.given.keys() <= {"episodes", "steps", "seed"}:
        cases.insert(0, case(list(SHORTLIST), "wanderer", 1.0, "unknown", 8))
        cases += [case(list(SHORTLIST), *values) for values in _changes()]
    episodes = options.episodes or EPISODES
    return Experiment("tracking", cases, tracking.summarise, episodes, options.seed)


def _changes() -> Iterator[tuple[str, float, str, int]]:
    yield from (("wanderer", 1.0, "known", size) for size in (8, *SIZES))
    yield from ((bot, 1.0, "unknown", 64) for bot in ("roomba", "sleeper"))
    yield from (("wanderer", noise, "unknown", 64) for noise in (0.5, 2.0))


def plan_rounds(options: Options) -> Experiment:
    contenders = [
        method
        for name in options.filter or (filters.DEFAULT,)
        for method in options.contenders(name, (None,))
    ]
    return _rounds(options, contenders)


def plan_rounds_for_report(options: Options) -> Experiment:
    """What a tracking report's filters are worth in play: the planner on `shy`."""
    contenders = [
        method
        for name in options.filter or filters.NAMES
        for method in options.contenders(name, COUNTS.get(name, STUDENTS_COUNTS)[:2])
    ]
    shy = Options(level=("shy",), player=("planner",), episodes=options.episodes, seed=options.seed)
    return _rounds(shy, contenders)


def _rounds(options: Options, contenders: list[Contender]) -> Experiment:
    room = None if options.map is None else read_map(options.map)
    if options.level is not None:
        levels = tuple(map(find_level, options.level))
    else:
        levels = campaign() if room is None and options.size is None else (find_level("sandbox"),)
    cases = []
    for level, size, player in product(levels, options.size or [None], options.player or PLAYERS):
        moved = level.moved(size, room)
        labels = {"level": level.name, "size": max(moved.shape), "player": player}
        labels |= {"map": options.map and options.map.name}
        cases.append(Case(labels, contenders, partial(rounds.play, moved, player)))
    return Experiment("rounds", cases, rounds.summarise, options.episodes or ROUNDS, options.seed)
