"""The tracking suite: from the options to the cases, and from the rows to tables."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product

import filters
from game.bench import descriptions
from game.bench.comparison import side, time_side
from game.bench.display.tables import (
    Column,
    Sheet,
    grouped,
    method_name,
    number,
    room_name,
    setting_name,
    sheet,
    with_n,
)
from game.bench.options import ON_GRIDS, Options
from game.bench.suite import Suite
from game.bench.suites import rounds
from game.bench.suites.tracking.advice import answer, compare
from game.bench.suites.tracking.plots import tracking_plots
from game.measure import tracking
from game.measure.experiment import Case, Experiment, Row
from game.measure.methods import Contender
from game.measure.tracking import Scenario
from game.ui.figures import memory

SIZES, STEPS, LONG, EPISODES = (16, 64, 256), 30, 300, 16
COUNTS: dict[str, tuple[int | None, ...]] = {
    "particle": (None, 100, 1000, 10_000),
    "bootstrap": (100, 1000, 10_000, 100_000),
    "rejection": (1000, 10_000),
    "weighting": (1000, 10_000),
    "gibbs": (100,),
    "flow": (256,),
}
STUDENTS_COUNTS = (100, 1000)
SHORTLIST = (Contender("exact"), Contender(filters.DEFAULT), Contender("bootstrap", 10_000))
"""The default sweep changes one thing at a time, and runs only these on each change."""

GLOSSARY = {
    "error": "Total-variation distance from the exact prediction, averaged over the steps.",
    "lost": "Episodes that end with no sample, or under 1% of exact's odds on the bot's cell.",
    "log score": "The mean log of the odds given to the bot's true cell. Higher is better.",
    "evidence": "Its estimate of log P(readings), less the exact value. Nearer 0 is better.",
    "ESS": "The effective sample size after weighing and before resampling, averaged.",
    "step, p99": "The median and 99th percentile of one update and predict, after a warm-up.",
    "mean": "The mean step, with the time to set the filter up spread over the episode.",
    "belief": "The median time to read the belief out, which is not counted in a step.",
    "memory": "The arrays that the filter keeps between steps, the model apart.",
}


def plan(options: Options) -> Experiment:
    """Every combination of what was given, with the standard value for what was not."""
    room = options.room
    sizes = (options.size or SIZES) if room is None else (max(room.shape),)
    contenders = [
        method
        for name in options.filter or filters.NAMES
        for method in options.contenders(name, COUNTS.get(name, STUDENTS_COUNTS))
    ]

    def case(
        contenders: list[Contender], bot: str, noise: float, start: str, steps: int, size: int
    ) -> Case:
        scenario = Scenario(size, bot, noise, start, steps, room)
        size_of_task = scenario.check_memory(contenders)
        labels: Row = {"size": size, "map": options.map and options.map.name, "bot": bot}
        labels |= {"noise": noise, "start": start, "steps": scenario.steps}
        cells = size**2 if room is None else room.size
        left_out = {
            name: "slow in a room this large, so left out unless named in --filter"
            for name, method in filters.METHODS.items()
            if options.filter is None and cells > method.slow_past
        }
        describe = descriptions.of_case(labels, scenario.furnished, scenario.episode)
        measure = partial(tracking.track, scenario)
        return Case(labels, contenders, measure, left_out, describe, size_of_task)

    sweep = product(
        options.bot or ["wanderer"],
        options.noise or [1.0],
        options.start or ["unknown"],
        options.steps or [STEPS],
        sizes,
    )
    cases = [case(contenders, *values) for values in sweep]
    if options.given.keys() <= {"episodes", "steps", "seed"}:
        cases += [case(list(SHORTLIST), *values) for values in _changes(options.steps)]
    against = partial(compare, (options.filter or ["exact"])[0])
    episodes = options.episodes or EPISODES
    return Experiment("tracking", cases, tracking.summarise, episodes, options.seed, against)


def _changes(lengths: Sequence[int] | None) -> Iterator[tuple[str, float, str, int, int]]:
    for steps in lengths or [STEPS]:
        yield "wanderer", 1.0, "unknown", steps, 8
        yield from (("wanderer", 1.0, "known", steps, size) for size in (8, *SIZES))
        yield from ((bot, 1.0, "unknown", steps, 64) for bot in ("roomba", "sleeper"))
        yield from (("wanderer", noise, "unknown", steps, 64) for noise in (0.5, 2.0))
    if lengths is None:  # Setting up counts for less in a long episode, and the belief narrows.
        yield from (("wanderer", 1.0, "unknown", LONG, size) for size in SIZES)


def in_play(options: Options) -> Experiment:
    """What a tracking report's filters are worth in play: the planner on `shy`."""
    contenders = [
        method
        for name in options.filter or filters.NAMES
        for method in options.contenders(name, COUNTS.get(name, STUDENTS_COUNTS)[:2])
    ]
    shy = Options(level=("shy",), player=("planner",), episodes=options.episodes, seed=options.seed)
    return rounds.plan_with(shy, contenders)


def sheets(rows: Sequence[Row], wide: bool) -> Iterator[Sheet]:
    columns = [
        Column("filter", "filter"),
        Column("n", "n"),
        Column("error", "tv_error", "{:.3f}".format, True),
        Column("lost", "lost_rate", "{:.0%}".format, wide),
        Column("log score" if wide else "log p", "log_score", "{:.1f}".format, wide),
        *[Column("evidence", "evidence_error", "{:+.2f}".format, True)] * wide,
        Column("ESS", "ess", "{:,.0f}".format),
        Column("step µs", "step_us", number, wide),
        Column("p99 µs", "step_p99_us", number),
        *[Column("mean µs", "mean_step_us", number)] * wide,
        *[Column("belief µs", "belief_us", number)] * wide,
        Column("memory", "memory_bytes", memory),
    ]
    for title, group in grouped(rows, lambda row: f"{room_name(row)}, {setting_name(row)}").items():
        table = sheet(title, columns, [with_n(row) for row in group])
        if group[0]["bot"] == "shy":
            table.notes.append("Nobody walks in this suite, so a shy bot moves as a wanderer does.")
        yield table
        yield from differences(group, wide)


def differences(group: Sequence[Row], wide: bool) -> Iterator[Sheet]:
    """The paired table. There is none against exact, where the error is a difference already."""
    rows = [row for row in group if row.get("versus") not in (None, "exact")]
    if not rows:
        return

    def in_words(row: Row) -> Row:
        accuracy = ("no clear difference in error", "less accurate", "more accurate")
        speed = ("no clear difference in time", "slower", "quicker")
        sides = side(row, "tv_difference"), time_side(row, "time_ratio")
        both = f"{accuracy[sides[0]]}, {speed[sides[1]]}" if any(sides) else "no clear difference"
        return row | {"method": method_name(row), "verdict": both}

    rivals = {row["versus"] for row in rows}
    columns = [
        Column("filter", "method"),
        *[Column("against", "versus")] * (len(rivals) > 1),
        Column("error difference", "tv_difference", "{:+.3f}".format, True),
        *[Column("log score difference", "log_score_difference", "{:+.2f}".format, True)] * wide,
        Column("time ratio", "time_ratio", number, True),
        Column("so it is", "verdict"),
    ]
    title = f"Paired over {rows[0]['episodes']:,} episodes"
    title += f", against {rows[0]['versus']}" if len(rivals) == 1 else ""
    yield sheet(title, columns, [in_words(row) for row in rows])


SUITE = Suite(
    (*ON_GRIDS, "bot", "noise", "start", "steps"),
    plan,
    sheets,
    tracking_plots,
    answer,
    GLOSSARY,
    in_play,
)
