"""What the project is worth, and what marking one file finds."""

import re
from collections.abc import Collection

import msgspec


class Stage(msgspec.Struct, frozen=True):
    title: str
    points: dict[str, int]
    """For each of its functions."""


STAGES = {
    1: Stage("forward step", {"predict": 2, "update": 2}),
    2: Stage("rejection", {"move": 2, "rejection": 3}),
    3: Stage("likelihood weighting", {"weighting": 3}),
    4: Stage("resampling", {"resample": 3}),
    5: Stage("particle filter", {"particle_update": 4, "particle_belief": 1}),
    6: Stage("Gibbs step", {"gibbs_conditional": 3, "gibbs_sweep": 2}),
    7: Stage("pair of bots", {"pair_move": 2, "pair_likelihood": 2, "chance_of_any": 1}),
}
FUNCTIONS = [name for stage in STAGES.values() for name in stage.points]

CLASS = "Filter"
CLASS_STAGES = {5: Stage(STAGES[5].title, {CLASS: sum(STAGES[5].points.values())})}
"""A file with a `Filter` class answers one stage, and is marked out of that stage's points."""

NOT_LOADED, NOT_WRITTEN = "won't load", "not written"


def names_in(source: str) -> set[str]:
    """Which of the project's names a file defines, found without running or even parsing it."""
    found = re.findall(r"^(?:(?:def|class) +(\w+)|(\w+) *=)", source, re.MULTILINE)
    return {defined or assigned for defined, assigned in found} & {*FUNCTIONS, CLASS}


def is_project(names: Collection[str]) -> bool:
    """A `Filter` class may well have a helper called `resample`, so it takes most of the names."""
    return sum(name in names for name in FUNCTIONS) > len(FUNCTIONS) / 2


class Bars(msgspec.Struct, frozen=True):
    """One answer beside the right one."""

    title: str
    labels: list[str]
    yours: list[float]
    right: list[float]


class Mark(msgspec.Struct, frozen=True):
    """Of one function. It has all of its points unless there is a mistake."""

    mistake: str = ""
    advice: str = ""
    bars: Bars | None = None


class Walk(msgspec.Struct, frozen=True):
    """A whole filter's beliefs after each call, beside the exact ones."""

    yours: list[list[float]]
    right: list[list[float]]


class Report(msgspec.Struct):
    is_class: bool
    only: int | None = None
    """The one stage that was asked for."""
    marks: dict[str, Mark] = {}
    not_checked: list[str] = []
    walk: Walk | None = None
    busy: str | None = ""
    """The function being marked: "" while the file loads, and None once all is done."""

    @property
    def stages(self) -> dict[int, Stage]:
        if self.is_class:
            return CLASS_STAGES
        return STAGES if self.only is None else {self.only: STAGES[self.only]}

    @property
    def worth(self) -> dict[str, int]:
        return {name: p for stage in self.stages.values() for name, p in stage.points.items()}

    def points(self, names: Collection[str]) -> int:
        return sum(self.worth[name] for name in names if not self.marks[name].mistake)

    def fail_the_rest(self, mark: Mark) -> None:
        self.marks, self.busy = dict.fromkeys(self.worth, mark) | self.marks, None
