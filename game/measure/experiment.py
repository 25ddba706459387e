"""Cases, the tasks that measure them, and the rows that sum those up."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import repeat
from typing import Any, NamedTuple, Protocol

from game.measure.methods import Contender

Scores = dict[str, Any]
Row = dict[str, Any]
Block = dict[str, Any]
"""Lines of a table: each list is a column, and any other value is the same on every line."""

BY_STEP = "by_step"
"""The key under which an episode's scores may hold a list for each thing measured at each step."""
SEED_STRIDE = 1_000_000
"""Episode e of seed s plays on the world's seed s × this + e, so two seeds share no episode."""


class Measured(NamedTuple):
    row: Row
    episodes: Sequence[Scores]
    """In the order of the seeds. There are none if it could not run."""


class Plan(Protocol):
    """Independent tasks, which may run anywhere, and the rows that their results make."""

    @property
    def name(self) -> str: ...
    @property
    def seeds(self) -> range: ...
    def tasks(self) -> Mapping[str, Callable[[], Any]]: ...
    def rows(self, results: Mapping[str, Any]) -> Iterable[Row]: ...


@dataclass(frozen=True)
class Case:
    """One setting, in which all of the contenders meet the same episodes."""

    labels: Mapping[str, object]
    contenders: Sequence[Contender]
    measure: Callable[[Sequence[Contender], int], list[Scores]]
    """From methods and a seed to each method's scores, or {"skipped": why}."""
    left_out: Mapping[str, str] = field(default_factory=dict)
    """Filters that get a row which says why they were not run."""
    describe: Mapping[str, Callable[[int], Block]] = field(default_factory=dict)
    """For export: from a seed to its `episodes` or `rooms`."""
    memory: int = 0
    """The bytes that one of its tasks takes, where that may limit how many run at once."""

    @property
    def runners(self) -> list[Contender]:
        return [method for method in self.contenders if method.filter not in self.left_out]


@dataclass(frozen=True)
class Experiment:
    """The usual plan: a task for each case and seed, and a row for each case and contender."""

    name: str
    cases: Sequence[Case]
    summarise: Callable[[Sequence[Scores]], Scores]
    episodes: int
    seed: int
    compare: Callable[[Sequence[Measured]], Iterable[Scores]] | None = None
    """More columns for each row, which set it beside the others."""

    @property
    def seeds(self) -> range:
        return range(self.seed * SEED_STRIDE, self.seed * SEED_STRIDE + self.episodes)

    @property
    def memory(self) -> int:
        return max((case.memory for case in self.cases), default=0)

    def tasks(self) -> dict[str, Callable[[], list[Scores]]]:
        """Seed by seed, so that a spell of load on the machine falls on all cases alike."""
        runners = [[method.portable() for method in case.runners] for case in self.cases]
        return {
            self.key(number, seed): partial(case.measure, runners[number], seed)
            for seed in self.seeds
            for number, case in enumerate(self.cases)
        }

    def rows(self, results: Mapping[str, list[Scores]]) -> list[Row]:
        measured = [each for case in range(len(self.cases)) for each in self._rows(case, results)]
        paired = self.compare(measured) if self.compare else repeat({})
        return [each.row | columns for each, columns in zip(measured, paired, strict=False)]

    def _rows(self, number: int, results: Mapping[str, list[Scores]]) -> Iterator[Measured]:
        case = self.cases[number]
        episodes = [results[self.key(number, seed)] for seed in self.seeds]
        by_method = dict(zip(case.runners, zip(*episodes, strict=True), strict=True))
        for method in case.contenders:
            scores = by_method.get(method, ())
            reasons = (episode["skipped"] for episode in scores if "skipped" in episode)
            skipped = next(reasons, case.left_out.get(method.filter))
            scores = () if skipped else scores
            row = {**method._asdict(), **case.labels, "episodes": len(scores)}
            row |= self.summarise(scores) | {"skipped": skipped}
            # Steps are many, so only one case's are ever held.
            yield Measured(row, [episode | {BY_STEP: None} for episode in scores])

    def key(self, case: int, seed: int) -> str:
        return f"{self.name}/{case}/{seed}"
