"""`bench flow-mixture` and `bench flow-efficiency`."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from filters.flow.continuous import least_particles
from game.bench.display.style import Plot
from game.bench.display.tables import Column, Sheet, Style, number, sheet
from game.bench.options import Options
from game.bench.suite import Suite
from game.errors import UserError
from game.measure import intervals, output
from game.measure.experiment import Row, Single
from game.measure.flow.experiments import Trial, efficiency, mixture

MOST_PARTICLES = 32_768  # The score compares every pair of particles.


def run(suite: str, *, particles: list[int] | None, episodes: int | None, seed: int) -> list[Row]:
    """The mixture has a row for each scored reading; the linear system's rows average over them."""
    if suite == "flow-mixture":
        experiment, counts, episodes = mixture(), particles or [256], episodes or 50
    else:
        doubling = [64 << i for i in range(8)]
        experiment, counts, episodes = efficiency(), particles or doubling, episodes or 20
    least = least_particles(experiment.model)
    for n in counts:
        if not least <= n <= MOST_PARTICLES:
            raise UserError(f"{suite} takes {least} to {MOST_PARTICLES:,} particles, not {n:,}")

    warm_up = Trial(experiment, seed, stops=[10])
    for name in experiment.names:
        list(warm_up.follow(name, least))
    results: dict[tuple[str, int, int], list[dict[str, float]]] = defaultdict(list)
    for episode in output.progress(range(episodes), episodes, suite):
        trial = Trial(experiment, seed, episode)
        for n in dict.fromkeys(counts):
            for name in experiment.names:
                snapshots = list(trial.follow(name, n))
                for group in (
                    [[each] for each in snapshots] if suite == "flow-mixture" else [snapshots]
                ):
                    cost = {"step_us": group[-1].seconds * 1e6}
                    results[name, n, group[-1].heard].append(trial.scores(group) | cost)
    return [_row(*key, outcomes) for key, outcomes in results.items()]


def _row(method: str, n: int, heard: int, outcomes: list[dict[str, float]]) -> Row:
    row: Row = {"method": method, "particles": n, "observations": heard, "episodes": len(outcomes)}
    for score in outcomes[0]:
        values = [outcome[score] for outcome in outcomes]
        if score == "step_us":
            row[score] = float(np.median(values))
        else:
            row |= intervals.mean(values, low=0).columns(score)
    return row


def _plan(suite: str, options: Options) -> Single:
    counts = [n for n in options.particles or () if n is not None]
    if len(counts) < len(options.particles or ()):
        raise UserError(f"the {suite} suite needs numbers for --particles, not auto")
    task = partial(run, suite, particles=counts, episodes=options.episodes, seed=options.seed)
    return Single(suite, task)


def _sheets(suite: str, rows: Sequence[Row], wide: bool) -> Iterator[Sheet]:
    keys = dict.fromkeys(key for row in rows for key in row if not key.endswith(("_low", "_high")))
    # Methods' cross-entropies differ only in the decimals.
    styles: dict[str, Style] = {"method": str, "cross_entropy": "{:.2f}".format}
    columns = [Column(key, key, styles.get(key, number), f"{key}_low" in rows[0]) for key in keys]
    yield sheet(suite, columns, rows)


def _plots(suite: str, rows: Sequence[Row], settings: Mapping[str, Any]) -> list[Plot]:
    from game.bench.suites.flow import plots

    if suite == "flow-mixture":
        return plots.of_mixture(list(rows), settings["seed"])
    return plots.of_efficiency(list(rows))


MIXTURE, EFFICIENCY = (
    Suite(("particles",), partial(_plan, name), partial(_sheets, name), partial(_plots, name))
    for name in ("flow-mixture", "flow-efficiency")
)
