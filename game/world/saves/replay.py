"""A round as it happened, room and all. Opening one draws no random numbers."""

import os
import re
import zlib
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import accumulate, count
from pathlib import Path
from typing import Annotated

import numpy as np
from msgspec import Meta, Struct
from msgspec.structs import replace

from game.errors import UserError
from game.world.levels.level import Bots, Count, Level
from game.world.model.sensors import Signals
from game.world.rooms.room import MAX_COLOURS, Room, check_size
from game.world.rounds.round import Briefing, Round
from game.world.rounds.rules import Beat, Rules, Situation
from game.world.saves import storage

_WALL = 0x80


@dataclass(frozen=True, eq=False)
class Replay:
    title: str
    briefing: Briefing
    beats: tuple[Beat, ...]
    paths: tuple[tuple[int, ...], ...]
    """paths[bot][t] is its state after t beats, until it is caught."""
    filter: str
    particles: int | None
    seed: int

    @classmethod
    def of(cls, level: Level, played: Round, filter: str, particles: int | None) -> "Replay":
        """`filter` and `particles` are those on the screen when the round ended."""
        beats, paths = tuple(played.beats), tuple(map(tuple, played.paths))
        return cls(level.title, played.briefing, beats, paths, filter, particles, played.seed)

    @cached_property
    def situations(self) -> list[Situation]:
        """situations[t] is the round after t beats."""
        return list(accumulate(self.beats, Situation.after, initial=self.briefing.opening))

    @cached_property
    def trails(self) -> list[list[int]]:
        """trails[bot][t] is its cell after t beats, until it is caught."""
        paths = zip(self.briefing.models, self.paths, strict=True)
        return [model.cells(path).tolist() for model, path in paths]

    def save(self, path: Path | None = None) -> Path:
        path = path or self.fresh_path(".json")
        briefing = self.briefing
        document = _ReplayFile(
            title=self.title,
            room=_StoredRoom.of(briefing.room),
            rules=briefing.rules,
            bots=briefing.bots,
            hunter=briefing.hunter,
            beats=self.beats,
            paths=self.paths,
            filter=self.filter,
            particles=self.particles,
            seed=self.seed,
        )
        storage.save(path, document)
        return path

    def fresh_path(self, suffix: str) -> Path:
        """An unused name in the replays folder, which may not exist yet."""
        words = re.findall(r"[a-z0-9]+", self.title.lower())
        stem = "-".join([f"{datetime.now():%Y%m%d-%H%M%S}", *words])[:60]
        first = storage.data_folder() / "replays" / f"{stem}{suffix}"
        paths = (storage.numbered(first, number) for number in count(1))
        return next(path for path in paths if not os.path.exists(path))  # noqa: PTH110


def read_replay(path: Path) -> Replay:
    file = storage.load(path, _ReplayFile)
    try:
        briefing = Briefing(file.room.unpack(), file.rules, file.bots, file.hunter)
        replay = Replay(
            file.title, briefing, file.beats, file.paths, file.filter, file.particles, file.seed
        )
        _check(replay)
    except (ValueError, zlib.error) as error:
        raise UserError(f"{path} is damaged: {error}") from error
    return replay


class _StoredRoom(Struct):
    rows: int
    cols: int
    tiled: bool
    cells: bytes
    """Deflated, a byte a cell: the floor's colour, plus 128 for a wall."""
    vents: tuple[tuple[int, int], ...]

    @classmethod
    def of(cls, room: Room) -> "_StoredRoom":
        cells = ~room.free * np.uint8(_WALL) | (0 if room.tiles is None else room.tiles)
        packed = zlib.compress(cells.tobytes(), level=1)
        return cls(room.rows, room.cols, room.tiles is not None, packed, room.vents)

    def unpack(self) -> Room:
        check_size(self.rows, self.cols)
        data = zlib.decompressobj().decompress(self.cells, self.rows * self.cols + 1)
        _require(len(data) == self.rows * self.cols, "the room does not match its size")
        cells = np.frombuffer(data, np.uint8).reshape(self.rows, self.cols)
        return Room(cells < _WALL, cells % _WALL if self.tiled else None, self.vents)


class _ReplayFile(storage.Document, frozen=True, kw_only=True, tag="catch-the-bot replay"):
    title: str
    room: _StoredRoom
    rules: Rules
    bots: Bots
    hunter: int
    beats: tuple[Beat, ...]
    paths: tuple[tuple[int, ...], ...]
    filter: str
    particles: Count | None
    seed: Annotated[int, Meta(ge=0)]


def _check(replay: Replay) -> None:
    """Hold the record to the rules, since kernels trust the cells that they are given."""
    briefing, room = replay.briefing, replay.briefing.room

    def on_floor(cell: int) -> bool:
        return room.is_free(*room.position(cell))

    def in_range(reading: Signals) -> bool:
        bands = (None, *range(len(briefing.rules.bands) + 1))
        heard = reading.band in bands and reading.microphone in bands
        return heard and reading.colour in (None, *range(room.colours))

    _require(room.colours <= MAX_COLOURS, "the floor has too many colours")
    ends = [cell for vent in room.vents for cell in vent]
    _require(all(map(on_floor, ends)) and len(set(ends)) == len(ends), "a vent is misplaced")
    _require(on_floor(briefing.hunter), "the hunter starts in a wall")
    now = briefing.opening
    for t, beat in enumerate(replay.beats, 1):
        silenced = [bot for bot, reading in enumerate(beat.readings) if reading is None]
        _require(now.allows(beat.action), f"beat {t} breaks the rules")
        follows = now.begin(beat.action) == replace(beat, readings=(), caught=())
        now = now.after(beat)
        _require(follows, f"beat {t} does not follow from its action")
        _require(
            len(beat.readings) == len(briefing.bots)
            and silenced == [bot for bot in briefing.opening.loose if bot not in now.loose]
            and all(in_range(reading) for reading in beat.readings if reading is not None),
            f"beat {t} has wrong readings",
        )
    _require(len(replay.paths) == len(briefing.bots), "there must be one path for each bot")
    for bot, path in enumerate(replay.paths):
        moves = sum(bot in before.loose for before in replay.situations[:-1])
        fits = all(0 <= state < briefing.models[bot].size for state in path)
        _require(fits and len(path) == moves + 1, f"bot {bot + 1}'s path does not fit the round")
    for bot, trail in enumerate(replay.trails):
        _require(all(map(on_floor, trail)), f"bot {bot + 1}'s path enters a wall")
        for cell, beat in zip(trail[1:], replay.beats, strict=False):
            _require(
                (cell in beat.net) == (bot in beat.caught), f"bot {bot + 1}'s path belies a net"
            )


def _require(condition: bool, problem: str) -> None:
    if not condition:
        raise ValueError(problem)
