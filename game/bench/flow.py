"""`bench flow-mixture` and `bench flow-efficiency`."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING

import numpy as np

from filters.flow.continuous import least_particles
from game.errors import UserError
from game.measure import intervals, output
from game.measure.experiment import Row
from game.measure.flow import Trial, efficiency, mixture

if TYPE_CHECKING:
    from game.bench.style import Plot

MIXTURE = "flow-mixture"
MOST_PARTICLES = 32_768  # The score compares every pair of particles.


def run(suite: str, *, particles: list[int] | None, episodes: int | None, seed: int) -> list[Row]:
    """The mixture has a row for each scored reading; the linear system's rows average over them."""
    if suite == MIXTURE:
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
                for group in [[each] for each in snapshots] if suite == MIXTURE else [snapshots]:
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


def plots(suite: str, rows: list[Row], seed: int) -> list[Plot]:
    from game.bench import flow_plots

    return flow_plots.of_mixture(rows, seed) if suite == MIXTURE else flow_plots.of_efficiency(rows)
