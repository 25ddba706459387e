"""Every method of an experiment on the same sequences, and each one's difference from the flow."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product

import numpy as np

from game.measure import intervals
from game.measure.experiment import Row
from game.measure.flow.experiments import Experiment, Trial

LABELS = ("truth", "method", "particles", "observations")


@dataclass(frozen=True)
class FlowPlan:
    """A task for each sequence."""

    name: str
    experiments: Mapping[str, Experiment]
    """By where their truths come from."""
    counts: Sequence[int]
    episodes: int
    seed: int
    seeds: range = range(0)

    def tasks(self) -> dict[str, Callable[[], list[Row]]]:
        return {self._key(index): partial(self._measure, index) for index in range(self.episodes)}

    def rows(self, results: Mapping[str, list[Row]]) -> Iterator[Row]:
        groups: dict[tuple[object, ...], list[Row]] = defaultdict(list)
        for index in range(self.episodes):
            for outcome in results[self._key(index)]:
                groups[tuple(outcome[label] for label in LABELS)].append(outcome)
        for (truth, method, *rest), outcomes in groups.items():
            row: Row = dict(zip(LABELS, (truth, method, *rest), strict=True))
            row["episodes"] = len(outcomes)
            for score in ("cross_entropy", "mmd2"):
                if score in outcomes[0]:
                    row |= intervals.mean([each[score] for each in outcomes], low=0).columns(score)
            pairs = zip(outcomes, groups[(truth, "flow", *rest)], strict=True)
            gaps = [own["mmd2"] - flow["mmd2"] for own, flow in pairs if method != "flow"]
            row |= intervals.mean(gaps).columns("mmd2_minus_flow")
            yield row | {"step_us": float(np.median([each["step_us"] for each in outcomes]))}

    def _measure(self, index: int) -> list[Row]:
        """A fixed state has an outcome for each scored reading, and a moving one their mean."""
        outcomes = []
        for truth, experiment in self.experiments.items():
            trial = Trial(experiment, self.seed, index)
            for n, method in product(self.counts, experiment.names):
                snapshots = list(trial.follow(method, n))
                for group in [snapshots] if experiment.model.moves else zip(snapshots):
                    labels = dict(zip(LABELS, (truth, method, n, group[-1].heard), strict=True))
                    cost = {"step_us": group[-1].seconds * 1e6}
                    outcomes.append(labels | trial.scores(group) | cost)
        return outcomes

    def _key(self, index: int) -> str:
        return f"{self.name}/{index}"
