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
from msgspec.structs import asdict, replace

import filters
from game.errors import UserError
from game.world.levels.level import Level, as_unicode
from game.world.model.flock import MAX_PACK, check_pack
from game.world.rooms.room import MAX_COLOURS, Room, check_size
from game.world.rounds.round import Briefing, Round
from game.world.rounds.rules import MAX_BOTS, Beat, Count, Rules, Situation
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
    par: int | None = None

    @classmethod
    def of(cls, level: Level, played: Round, filter: str, particles: int | None) -> "Replay":
        """`filter` and `particles` are those on the screen. The round need not be over."""
        beats, paths = tuple(played.beats), tuple(map(tuple, played.paths))
        briefing, seed = played.briefing, played.seed
        return cls(level.title, briefing, beats, paths, filter, particles, seed, level.par)

    @property
    def level(self) -> str:
        """The level's name, which a version 1 file does not have."""
        return self.briefing.level

    @cached_property
    def situations(self) -> list[Situation]:
        """situations[t] is the round after t beats."""
        return list(accumulate(self.beats, Situation.after, initial=self.briefing.opening))

    @cached_property
    def trails(self) -> list[list[int]]:
        """trails[bot][t] is its cell after t beats, until it is caught."""
        paths = zip(self.briefing.models, self.paths, strict=True)
        return [model.cells(path).tolist() for model, path in paths]

    def resume(self) -> Round:
        """The round where the record leaves it, ready to go on."""
        played = Round(self.briefing, self.seed)
        played.restore(self.beats, self.paths)
        return played

    def as_level(self) -> Level:
        """The same room, rules and seed, for someone else to try."""
        briefing, rules = self.briefing, asdict(self.briefing.rules)
        budget, pack = rules.pop("budget"), rules.pop("pack")
        row, col = briefing.room.position(briefing.hunter)
        built_in = filters.PACK_NAMES if pack else filters.NAMES
        return Level(
            name="replay",
            title=self.title,
            bots=briefing.bots[:1] if pack else briefing.bots,
            pack=len(briefing.bots) if pack else None,
            filter=self.filter if self.filter in built_in else filters.DEFAULT,
            particles=budget.particles if budget else self.particles,
            burn=budget is not None,
            room=briefing.room,
            start=(row + 1, col + 1),
            par=self.par,
            seed=self.seed,
            **rules,
        )

    def stored(self) -> "StoredReplay":
        briefing = self.briefing
        return StoredReplay(
            title=as_unicode(self.title),
            level=as_unicode(briefing.level),
            par=self.par,
            room=_StoredRoom.of(briefing.room),
            rules=briefing.rules,
            bots=briefing.bots,
            hunter=briefing.hunter,
            beats=self.beats,
            paths=self.paths,
            filter=as_unicode(self.filter),
            particles=self.particles,
            seed=self.seed,
        )

    def save(self, path: Path | None = None) -> Path:
        path = path or self.fresh_path(".json")
        storage.save(path, self.stored())
        return path

    def fresh_path(self, suffix: str) -> Path:
        """An unused name in the replays folder, which may not exist yet."""
        words = re.findall(r"[a-z0-9]+", self.title.lower())
        stem = "-".join([f"{datetime.now():%Y%m%d-%H%M%S}", *words])[:60]
        first = storage.data_folder() / "replays" / f"{stem}{suffix}"
        paths = (storage.numbered(first, number) for number in count(1))
        return next(path for path in paths if not os.path.exists(path))  # noqa: PTH110


def read_replay(path: Path) -> Replay:
    file = storage.load(path, StoredReplay)
    try:
        return open_stored(file)
    except ValueError as error:
        raise UserError(f"{path} is damaged: {error}") from error


def open_stored(file: "StoredReplay") -> Replay:
    """A record that breaks the rules raises ValueError."""
    try:
        room = file.room.unpack()
    except zlib.error as error:
        raise ValueError(f"the room: {error}") from error
    briefing = Briefing(room, file.rules, file.bots, file.hunter, file.level)
    replay = Replay(
        file.title,
        briefing,
        file.beats,
        file.paths,
        file.filter,
        file.particles,
        file.seed,
        file.par,
    )
    _check(replay)
    return replay


class _StoredRoom(Struct, omit_defaults=True):
    rows: int
    cols: int
    tiled: bool
    cells: bytes
    """Deflated, a byte a cell: the floor's colour, plus 128 for a wall."""
    vents: tuple[tuple[int, int], ...]
    exits: tuple[int, ...] = ()
    speaker: int | None = None
    dens: tuple[int, ...] = ()

    @classmethod
    def of(cls, room: Room) -> "_StoredRoom":
        cells = ~room.free * np.uint8(_WALL) | (0 if room.tiles is None else room.tiles)
        packed = zlib.compress(cells.tobytes(), level=1)
        fittings = room.vents, room.exits, room.speaker, room.dens
        return cls(room.rows, room.cols, room.tiles is not None, packed, *fittings)

    def unpack(self) -> Room:
        check_size(self.rows, self.cols)
        data = zlib.decompressobj().decompress(self.cells, self.rows * self.cols + 1)
        _require(len(data) == self.rows * self.cols, "the room does not match its size")
        cells = np.frombuffer(data, np.uint8).reshape(self.rows, self.cols)
        tiles = cells % _WALL if self.tiled else None
        return Room(cells < _WALL, tiles, self.vents, self.exits, self.speaker, self.dens)


class StoredReplay(storage.Document, frozen=True, kw_only=True, tag="catch-the-bot replay"):
    """Version 2 only added fields and values, so version 1 reads as it is."""

    version: int = 2
    title: str
    level: str = ""
    par: Annotated[int, Meta(ge=1)] | None = None
    room: _StoredRoom
    rules: Rules
    bots: Annotated[tuple[str, ...], Meta(min_length=1, max_length=MAX_PACK)]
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

    _require(room.colours <= MAX_COLOURS, "the floor has too many colours")
    ends = [cell for vent in room.vents for cell in vent]
    _require(len(set(ends)) == len(ends), "two vents share a cell")
    _require(all(map(on_floor, room.marks)), "a vent or another mark is in a wall")
    _require(len(room.exits) in (0, 2), "a room has two exits or none")
    _require(on_floor(briefing.hunter), "the hunter starts in a wall")
    if briefing.rules.pack:
        _require(len(set(briefing.bots)) == 1, "a pack's bots must be alike")
        check_pack(len(briefing.bots), briefing.bots[0], room.size)
    else:
        _require(len(briefing.bots) <= MAX_BOTS, f"there are more than {MAX_BOTS} bots")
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
            and all(
                briefing.models[bot].can_give(reading, beat.vantage)
                for bot, reading in enumerate(beat.readings)
                if reading
            ),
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
