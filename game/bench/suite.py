"""What a suite must say of itself. Running, resuming, saving and the report come with it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:  # These are slow to import, and `--help` lists the suites.
    from game.bench.display.style import Plot
    from game.bench.display.tables import Answer, Sheet
    from game.bench.options import Options
    from game.measure.experiment import Plan, Row


@dataclass(frozen=True)
class Suite:
    takes: tuple[str, ...]
    """The options that it uses, besides --episodes, --seed, --out and --json."""
    plan: Callable[[Options], Plan]
    sheets: Callable[[Sequence[Row], bool], Iterable[Sheet]]
    """The rows as tables. With True, as wide as a report allows; otherwise, for a terminal."""
    plots: Callable[[Sequence[Row], Mapping[str, Any]], Iterable[Plot]] = lambda rows, settings: ()
    answer: Callable[[Sequence[Row]], Answer | None] = lambda rows: None
    glossary: Mapping[str, str] = field(default_factory=dict)
    """What the tables' headings mean."""
    in_play: Callable[[Options], Plan] | None = None
    """Rounds to play for the report, which show what the same filters are worth in the game."""
