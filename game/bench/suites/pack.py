"""`bench pack`: where the joint state outgrows the exact filter, and what to use then."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from typing import Any

import filters
from filters.methods.pack.exact import MAX_JOINT_STATES
from filters.methods.pack.particle import default_size
from game.bench.display import style
from game.bench.display.style import Plot
from game.bench.display.tables import (
    Answer,
    Column,
    Sheet,
    grouped,
    method_name,
    number,
    room_name,
    sheet,
    with_n,
)
from game.bench.options import ON_GRIDS, Options
from game.bench.suite import Suite
from game.bench.suites.tracking import advice
from game.bench.suites.tracking.plots import draw_errors
from game.bench.suites.tracking.suite import differences
from game.errors import UserError
from game.measure import pack
from game.measure.experiment import Case, Experiment, Row
from game.measure.methods import Contender, has_particles
from game.ui.figures import about, count
from game.world.model.flock import check_pack

PACKS = ((2, 12), (3, 12), (4, 12), (6, 12), (2, 20), (6, 20))
"""The bots and size of each case, unless either is given."""
BOTS, SIZE, STEPS, EPISODES = (2, 3, 4, 6), 12, 20, 6
COUNTS: dict[str, tuple[int | None, ...]] = {
    "particle": (None, 300, 1000, 3000, 10_000),
    "bootstrap": (1000, 10_000, 30_000, 100_000),
}
OTHER_COUNTS = (10_000,)
LEAST_REFERENCE, REFERENCE_TIMES = 500_000, 5
ERROR_FLOOR = 0.003

GLOSSARY = {
    "against": "The reference: exact wherever it can run, and otherwise particle with at least "
    f"{REFERENCE_TIMES} times as many particles as any filter that it judges.",
    "error": "Total-variation distance from the reference's glow, averaged over the steps.",
    "odds": "How far the odds of a net over a bot are from the reference's, on average.",
    "others": "The error in where the other bots are, given that one is in such a net.",
    "log score": "The mean log of the glow on the bots' true cells. Higher is better.",
    "step": "The mean time to update, predict and read the glow; the median over episodes.",
}


def plan(options: Options) -> Experiment:
    room = options.room
    sizes = options.size if room is None else (max(room.shape),)
    packs = product(options.bots or BOTS, sizes or [SIZE]) if options.bots or sizes else PACKS
    for name in options.filter or ():
        if name not in filters.PACK_NAMES:
            raise UserError(f"{name} can't run on a pack: choose {', '.join(filters.PACK_NAMES)}")
    contenders = [
        method
        for name in options.filter or filters.PACK_NAMES
        for method in options.contenders(name, COUNTS.get(name, OTHER_COUNTS))
    ]
    cases = []
    settings = product(packs, options.noise or [1.0], options.steps or [STEPS])
    for (bots, size), noise, steps in settings:
        cells = size**2 if room is None else room.size
        check_pack(bots, "wanderer", cells)
        reference = _reference(bots, cells, contenders)
        labels: Row = {"bots": bots, "size": size, "map": options.map and options.map.name}
        labels |= {"noise": noise, "steps": steps, "joint_states": float(cells**bots)}
        labels |= {"reference": reference.filter, "reference_particles": reference.particles}
        scenario = pack.Scenario(bots, size, noise, steps, reference, room)
        cases.append(Case(labels, contenders, partial(pack.track, scenario)))
    against = partial(advice.compare, (options.filter or ["exact"])[0], scene=_setting)
    episodes = options.episodes or EPISODES
    return Experiment("pack", cases, pack.summarise, episodes, options.seed, against)


def _reference(bots: int, cells: int, contenders: Sequence[Contender]) -> Contender:
    if cells**bots <= MAX_JOINT_STATES:
        return Contender("exact")
    largest = max(method.particles or default_size(bots, cells, 0) for method in contenders)
    if REFERENCE_TIMES * largest > filters.MAX_PARTICLES:
        raise UserError(
            f"{bots} bots are judged by a cloud {REFERENCE_TIMES} times as large, so --particles "
            f"must be at most {filters.MAX_PARTICLES // REFERENCE_TIMES:,}"
        )
    return Contender("particle", max(LEAST_REFERENCE, REFERENCE_TIMES * largest))


def _pack_name(row: Row) -> str:
    return f"{row['bots']} bots, {room_name(row)}"


def _setting(row: Row) -> str:
    unusual = f", noise {row['noise']:g}" * (row["noise"] != 1)
    unusual += f", {row['steps']:,} steps" * (row["steps"] != STEPS)
    return f"{_pack_name(row)}{unusual}"


def _title(row: Row) -> str:
    judge = method_name({"filter": row["reference"], "particles": row["reference_particles"]})
    return f"{_setting(row)}: {about(row['joint_states'])} joint states, against {judge}"


def sheets(rows: Sequence[Row], wide: bool) -> Iterator[Sheet]:
    columns = [
        Column("filter", "filter"),
        Column("n", "n"),
        Column("error", "tv_error", "{:.3f}".format, True),
        Column("odds", "odds_error", "{:.3f}".format, wide),
        Column("others", "others_error", "{:.3f}".format, wide),
        Column("lost", "lost_rate", "{:.0%}".format),
        Column("log score", "log_score", "{:.2f}".format, wide),
        Column("step µs", "step_us", number, wide),
    ]
    for title, group in grouped(rows, _title).items():
        yield sheet(title, columns, [with_n(row) for row in group])
        yield from differences(group, wide)


def answer(rows: Sequence[Row]) -> Answer:
    def findings(rivals: list[Row]) -> Iterator[str]:
        words = " ".join(advice.advise(rivals))
        yield words
        for row in rivals:
            if row["filter"] == "exact" and row["skipped"]:
                yield "Exact can't run."
            if row["filter"] == "separate" and not row["skipped"] and "separate" not in words:
                yield f"Separate beliefs have an error of {advice.error(row)}."

    def lengths(row: Row) -> str:
        return f"noise {row['noise']:g}, {count(row['steps'], 'step')}"

    return Answer(
        "Which filter, for which pack?",
        advice.rule(rows, "Times include the first steps, when the cloud is widest."),
        {
            setting: [
                f"{name}: {' '.join(findings(rivals))}"
                for name, rivals in grouped(part, _pack_name).items()
            ]
            for setting, part in grouped(rows, lengths).items()
        },
    )


def plots(all_rows: Sequence[Row], settings: object) -> Iterator[Plot]:
    rows = [row for row in all_rows if row["step_us"] is not None]
    if not rows:
        return
    note = f" Errors under {ERROR_FLOOR:g} are drawn there, and the dotted line is good enough."
    yield Plot(
        "Error against time",
        "Lower and further left is better. A line joins one filter's particle counts, and a "
        "hollow mark is a filter that chose its own." + note,
        _errors(rows, lambda row: row["step_us"], "µs a step"),
    )
    if sampled := [row for row in rows if has_particles(row["filter"])]:
        yield Plot(
            "Error against n",
            "With 95% intervals. A filter that chose its own n is at its mean count." + note,
            _errors(sampled, lambda row: row["particles"] or row["live"], "particles, n"),
        )


def _errors(rows: Sequence[Row], across: Callable[[Row], float], label: str) -> Any:
    look, scenes = style.looks(rows), grouped(rows, _title)
    figure, axes = style.panels(len(scenes))
    for panel, (title, scene) in zip(axes, scenes.items(), strict=True):
        for name, series in grouped(scene, lambda row: row["filter"]).items():
            draw_errors(panel, list(map(_floored, series)), across, name, look)
        style.log_axes(panel)
        panel.axhline(advice.GOOD_ERROR, color=style.INK, linestyle=":", linewidth=1)
        panel.set(xlabel=label, ylabel="error", ylim=(0.8 * ERROR_FLOOR, 1.2))
        style.title(panel, title.replace(", against", "\nagainst"))
    style.legend(figure)
    return figure


def _floored(row: Row) -> Row:
    ends = ("tv_error", "tv_error_low", "tv_error_high")
    return row | {key: max(row[key], ERROR_FLOOR) for key in ends if row[key] is not None}


SUITE = Suite((*ON_GRIDS, "bots", "noise", "steps"), plan, sheets, plots, answer, GLOSSARY)
