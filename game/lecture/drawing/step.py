"""What a scene is made of."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from pygame import Rect

from game.lecture.drawing.stage import Stage
from game.lecture.story.setup import Setup

Picture = Callable[[Stage, Rect], None]


@dataclass(frozen=True, eq=False)
class Step:
    """One press of the clicker."""

    sentence: str
    """At most about 140 characters. Its figures come from the run that the picture shows."""
    equation: str
    """LaTeX, as far as matplotlib's mathtext knows it, without dollar signs."""
    picture: Picture
    """Draws into a box. It runs no filter and keeps no state, so it is the same every time."""
    seconds: float = 0.0
    """How long the picture moves for."""
    heard: int | None = None
    """How many of the story's readings are in by now, so that the lecturer can set the next."""


@dataclass(frozen=True)
class Chapter:
    """A scene of the lecture."""

    name: str
    title: str
    steps: Callable[[Setup], Iterator[Step]]
    """Runs off the window's thread. It yields the same number of steps for every setup."""
