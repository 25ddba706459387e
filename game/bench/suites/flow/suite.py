"""`bench flow-mixture` and `bench flow-efficiency`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from filters.flow import shipped
from filters.flow.continuous import least_particles
from game.bench.display.style import Plot
from game.bench.display.tables import Column, Sheet, grouped, number, sheet
from game.bench.options import Options
from game.bench.suite import Suite
from game.bench.suites.flow import plots
from game.bench.suites.flow.answer import answer, thousandths, truth_of
from game.errors import UserError
from game.measure.experiment import Row
from game.measure.flow.experiments import LABELS, Experiment, efficiency, mixture
from game.measure.flow.plan import FlowPlan

MOST_PARTICLES = 32_768  # The score compares every pair of particles.
GLOSSARY = {
    "MMD² ×1000": "The squared maximum mean discrepancy from the exact posterior. Lower is better.",
    "minus the flow's": "The difference in that, sequence by sequence. Below 0, the flow loses.",
    "Exact draws": "Independent draws from the exact posterior. Even spacing can beat them.",
    "µs": "The median time for one reading.",
}


def plan_mixture(options: Options) -> FlowPlan:
    stops, scope = tuple(sorted(options.steps or mixture().scored_after)), shipped("mixture").scope
    if scope and (length := stops[-1]) > scope.length:
        raise UserError(
            f"the shipped flow was trained for at most {scope.length:,} readings, not {length:,}; "
            f"for use from Python, make one with catch-the-bot train mixture --readings {length}"
        )
    experiments = {"prior": mixture(truth=None), "fixed": mixture()}
    scored = {truth: replace(each, scored_after=stops) for truth, each in experiments.items()}
    return _plan("flow-mixture", scored, options, counts=[256], episodes=50)


def plan_efficiency(options: Options) -> FlowPlan:
    doubling = [64 << i for i in range(8)]
    return _plan("flow-efficiency", {"prior": efficiency()}, options, doubling, episodes=20)


def _plan(
    name: str,
    experiments: dict[str, Experiment],
    options: Options,
    counts: list[int],
    episodes: int,
) -> FlowPlan:
    least, chosen = least_particles(experiments["prior"].model), []
    for n in dict.fromkeys(options.particles or counts):
        if n is None:
            raise UserError(f"the {name} suite needs numbers for --particles, not auto")
        if not least <= n <= MOST_PARTICLES:
            raise UserError(f"{name} takes {least} to {MOST_PARTICLES:,} particles, not {n:,}")
        chosen.append(n)
    return FlowPlan(name, experiments, chosen, options.episodes or episodes, options.seed)


def sheets(rows: Sequence[Row], wide: bool) -> Iterator[Sheet]:
    columns = [
        Column("method", "method", LABELS.__getitem__),
        Column("readings", "observations", number),
        Column("particles", "particles", number),
        # Methods' cross-entropies differ only in the decimals.
        Column("cross-entropy", "cross_entropy", "{:.2f}".format, wide),
        Column("MMD² ×1000", "mmd2", thousandths, True),
        *[Column("minus the flow's", "mmd2_minus_flow", thousandths, True)] * wide,
        Column("µs", "step_us", number),
    ]
    for truth, part in grouped(rows, truth_of).items():
        part.sort(key=lambda row: (-row["observations"], row["particles"], row["mmd2"]))
        title = f"{truth}, {part[0]['episodes']:,} sequences a row"
        yield sheet(title, [column for column in columns if column.key in part[0]], part)


def _mixture_plots(rows: Sequence[Row], settings: Mapping[str, Any]) -> list[Plot]:
    return plots.of_mixture(list(rows), settings["seed"])


def _efficiency_plots(rows: Sequence[Row], settings: Mapping[str, Any]) -> list[Plot]:
    return plots.of_efficiency(list(rows))


TAKES = ("particles", "jobs")
MIXTURE = Suite((*TAKES, "steps"), plan_mixture, sheets, _mixture_plots, answer, GLOSSARY)
EFFICIENCY = Suite(TAKES, plan_efficiency, sheets, _efficiency_plots, answer, GLOSSARY)
