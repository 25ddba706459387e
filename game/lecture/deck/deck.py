"""A deck, once it has been read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from game.errors import UserError
from game.lecture.deck.words import Words
from game.lecture.story.setup import Setup, WhatIf
from game.world.levels.level_file import suggest

Place = tuple[int, int]
"""A scene and one of its steps, each counted from 0."""


@dataclass(frozen=True)
class StepText:
    """All that a deck says of one step."""

    source: str
    """The scene's step that gives it its figures and its picture. Empty if there is none."""
    sentence: str
    otherwise: str
    """Said in place of the sentence, when the run has made that untrue."""
    equation: str
    terms: str
    notes: str
    answer: str
    """For a question, the step that answers it."""
    what_if: WhatIf | None
    points: Sequence[str]
    table: Sequence[Sequence[str]]
    image: Path | None


@dataclass(frozen=True, eq=False)
class Chapter:
    """A scene, as a deck has it."""

    name: str
    title: str
    minutes: float
    steps: Sequence[str]
    """In the order in which they are shown."""
    texts: Mapping[str, StepText]
    words: Words


@dataclass(frozen=True, eq=False)
class Deck:
    title: str
    language: str
    chapters: Sequence[Chapter]
    what_ifs: Sequence[WhatIf]
    setup: Setup

    @property
    def places(self) -> list[Place]:
        counts = (len(chapter.steps) for chapter in self.chapters)
        return [(scene, index) for scene, count in enumerate(counts) for index in range(count)]

    def heading(self, scene: int) -> str:
        return f"{scene + 1}  {self.chapters[scene].title}"

    def find(self, wanted: str) -> Place:
        """`particle`, `5`, `particle.resample` or `5.3`."""
        scene, _, step = wanted.strip().lower().partition(".")
        at = _find("scene", scene, [chapter.name for chapter in self.chapters])
        return at, _find("step", step or "1", self.chapters[at].steps)


def _find(kind: str, wanted: str, names: Sequence[str]) -> int:
    for index, name in enumerate(names):
        if wanted in (name, str(index + 1)):
            return index
    advice = f"they run from 1 to {len(names)}" if wanted.isdigit() else suggest(wanted, names)
    raise UserError(f"unknown {kind} {wanted!r}: {advice}")
