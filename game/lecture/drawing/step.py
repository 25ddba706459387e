"""What a scene is made of."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

from pygame import Rect

from game.lecture.deck.words import Words
from game.lecture.drawing.stage import Stage
from game.lecture.story.setup import Setup

Picture = Callable[[Stage, Rect], None]


@dataclass(frozen=True, eq=False)
class Step:
    """What is worked out for one press of the clicker. The deck has its words, under `name`."""

    name: str
    picture: Picture
    """Draws into a box. It runs no filter and keeps no state, so it is the same every time."""
    figures: Mapping[str, object] = field(default_factory=dict)
    """For the sentence and the equation, from the run that the picture shows."""
    seconds: float = 0.0
    """How long the picture moves for."""
    heard: int | None = None
    """How many of the story's readings are in by now, so that the lecturer can set the next."""
    otherwise: bool = False
    """Whether the run has made the usual sentence untrue, so that the deck's other one is said."""


Steps = Callable[[Setup, Words], Iterator[Step]]
"""A scene. It runs off the window's thread, and yields the same names for every setup."""
