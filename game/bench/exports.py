"""An experiment's raw material as long-form CSV files, each one `pandas.read_csv` away."""

from collections.abc import Iterator, Mapping
from typing import Any

from game.measure.experiment import BY_STEP, Block, Experiment

NAMES = ("scores", "steps", "episodes", "rooms")


def tables(experiment: Experiment, results: Mapping[str, Any]) -> dict[str, Iterator[Block]]:
    """Each file's name, and its lines, which are made only as they are read."""
    found = {
        "scores": _scores(experiment, results),
        "steps": _steps(experiment, results),
    }
    described = {name for case in experiment.cases for name in case.describe}
    return found | {name: _described(experiment, name) for name in described}


def _runs(experiment: Experiment, results: Mapping[str, Any]) -> Iterator[tuple[Block, Block]]:
    for number, case in enumerate(experiment.cases):
        for seed in experiment.seeds:
            episode = results[experiment.key(number, seed)]
            for method, scores in zip(case.runners, episode, strict=True):
                if "skipped" not in scores:
                    yield {**method._asdict(), **case.labels, "seed": seed}, scores


def _scores(experiment: Experiment, results: Mapping[str, Any]) -> Iterator[Block]:
    for labels, scores in _runs(experiment, results):
        yield labels | {k: v for k, v in scores.items() if not isinstance(v, list | dict)}


def _steps(experiment: Experiment, results: Mapping[str, Any]) -> Iterator[Block]:
    for labels, scores in _runs(experiment, results):
        if series := scores.get(BY_STEP):
            count = len(next(iter(series.values())))
            yield labels | {"step": list(range(1, count + 1))} | series


def _described(experiment: Experiment, name: str) -> Iterator[Block]:
    seen = set()
    for case in experiment.cases:
        for seed in experiment.seeds:
            block = case.describe[name](seed)
            labels = tuple(value for value in block.values() if not isinstance(value, list))
            if labels not in seen:  # Several cases may share a room.
                seen.add(labels)
                yield block
