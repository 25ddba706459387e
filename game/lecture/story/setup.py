"""All that a lecturer can change about what is computed, as one immutable value."""

from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from game.lecture.story import names
from game.lecture.story.toy import Toy
from game.world.model.sensors import bands_for
from game.world.rooms.maps import parse_grid, read_map
from game.world.rooms.paths import main_floor, middle, walking_map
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

BEATS = 20
FAR = -1
"""In place of a cell: as far from the bot as the room allows."""
METHODS = ("exact", "weighting", "bootstrap", "particle")
DOUBLINGS = range(-4, 7)
NOISES = (0.0, 0.5, 1.0, 1.5, 2.0)


@dataclass(frozen=True)
class Setup:
    toy: Toy
    """The deck's HMM."""
    particles_on: str = "room"
    """Where the particle filter is worked by hand: in the 3×3 `room`, or on the deck's `hmm`."""
    room: Room = ROOM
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

    def in_room(self, room: Room) -> "Setup":
        return replace(self, room=room, readings=(), teleports=())

    def reset(self) -> "Setup":
        return replace(self.in_room(self.room), noise=1.0, doublings=0)


@dataclass(frozen=True)
class WhatIf:
    """Changes that a deck has saved. Cells go by name, since the room may change under them."""

    title: str
    noise: float
    doublings: int
    readings: tuple[tuple[int, int], ...]
    jumps: tuple[tuple[int, str], ...]

    def under(self, setup: Setup) -> Setup:
        """With these changes, wherever the lecturer has made no other."""
        last = len(ear_and_bands(setup.room)[1])
        doublings = min(max(setup.doublings + self.doublings, DOUBLINGS[0]), DOUBLINGS[-1])
        noise = self.noise if setup.noise == 1 else setup.noise
        setup = replace(setup, noise=noise, doublings=doublings)
        for beat, band in self.readings:
            setup = setup.with_reading(beat, dict(setup.readings).get(beat, min(band, last)))
        for beat, name in self.jumps:
            cell = names.find_cell(setup.room, name)
            cell = FAR if cell is None else cell
            setup = setup.with_teleport(beat, dict(setup.teleports).get(beat, cell))
        return setup


@lru_cache(maxsize=8)
def ear_and_bands(room: Room) -> tuple[int, tuple[int, ...]]:
    """In a room so small that the game's bands would all be near, each band is one step wide."""
    ear = EAR if room is ROOM else middle(main_floor(room))
    bands, farthest = bands_for(room), int(walking_map(room, ear).max())
    return ear, bands if farthest >= bands[1] else tuple(range(1, max(min(farthest, 3), 1) + 1))


def read_room(path: Path, wall: str | None = None) -> tuple[Room, str]:
    """The room of a map file, less its empty margins; and a line on how it was taken."""
    whole = read_map(path, wall)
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
    return room, f"Teaching in {part}{room.rows}×{room.cols} cells of {path.name}"
