"""All that a lecturer can change about what is computed, as one immutable value."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from game.world.rooms.maps import parse_grid, read_map
from game.world.rooms.paths import main_floor, middle
from game.world.rooms.room import Room

ROOM = Room(
    parse_grid(
        """\
....#.....
....#.....
..........
....#..#..
##..#..#..
..........
..........
.....###..
..........
..........
"""
    )
)
EAR = ROOM.cell(6, 2)

WIDEST = 256
"""Of a larger map the lecture takes the middle, since no hall could see more cells than this."""

METHODS = ("exact", "weighting", "bootstrap", "particle")
DOUBLINGS = range(-4, 7)
NOISES = (0.0, 0.5, 1.0, 1.5, 2.0)


@dataclass(frozen=True)
class Setup:
    room: Room = ROOM
    ear: int = EAR
    noise: float = 1.0
    doublings: int = 0
    """Each scene has a number of samples that suits its picture. This doubles or halves them."""
    readings: tuple[tuple[int, int], ...] = ()
    """(beat, band) for each reading that the lecturer has set. Beats count from 0."""
    teleports: tuple[tuple[int, int], ...] = ()
    """(beat, cell) for each time that the lecturer has moved the bot."""
    methods: tuple[str, ...] = METHODS
    """Those that are run side by side."""

    def n(self, usual: int) -> int:
        return max(1, round(usual * 2.0**self.doublings))

    def with_reading(self, beat: int, band: int) -> "Setup":
        return replace(self, readings=tuple(sorted((dict(self.readings) | {beat: band}).items())))

    def with_teleport(self, beat: int, cell: int) -> "Setup":
        return replace(self, teleports=tuple(sorted((dict(self.teleports) | {beat: cell}).items())))

    def reset(self) -> "Setup":
        return Setup(self.room, self.ear, methods=self.methods)

    def with_map(self, path: Path) -> tuple["Setup", str]:
        """In the room of a map file, less its empty margins; and a line on how it was taken."""
        whole = read_map(path)
        floor = main_floor(whole)
        spans = [np.flatnonzero(floor.any(axis)) for axis in (1, 0)]
        cut = any(len(span) > WIDEST for span in spans)
        window = []
        for span, centre in zip(spans, whole.position(middle(floor)), strict=True):
            if len(span) > WIDEST:
                first = min(max(centre - WIDEST // 2, span[0]), span[-1] + 1 - WIDEST)
                window.append(slice(first, first + WIDEST))
            else:
                window.append(slice(max(span[0] - 1, 0), span[-1] + 2))
        room = Room(whole.free[tuple(window)])
        part = "the middle " if cut else ""
        note = f"Teaching in {part}{room.rows}×{room.cols} cells of {path.name}"
        return replace(
            self, room=room, ear=middle(main_floor(room)), readings=(), teleports=()
        ), note
