"""What a person can see of a round, as arrays."""

from functools import lru_cache
from operator import attrgetter
from typing import Any

import numpy as np
from gymnasium import spaces
from msgspec.structs import astuple
from numpy.typing import NDArray

from game.world.model.sensors import MAX_BANDS, Signals
from game.world.rooms.room import Room
from game.world.rounds.forecast import Forecast
from game.world.rounds.round import Briefing
from game.world.rounds.rules import MAX_BEATS, Situation

Observation = dict[str, NDArray[Any]]

PLANES = ("floor", "colour", "vent", "exit", "speaker", "microphone", "wire", "hunter")
STATUS = ("nets", "beats_left", "hunches", "rewinds", "reels", "next_step_silent")
SIGNALS = Signals.__struct_fields__
_status = attrgetter(*STATUS)


def space(briefing: Briefing, glow: bool) -> spaces.Dict:
    shape, bots = briefing.room.shape, len(briefing.bots)
    return spaces.Dict(
        {
            "room": spaces.Box(0, 255, (len(PLANES), *shape), np.uint8),
            "hunter": spaces.MultiDiscrete(list(shape)),
            "status": spaces.Box(0, MAX_BEATS, (len(STATUS),), np.float32),
            "loose": spaces.MultiBinary(bots),
            "readings": spaces.Box(-1, MAX_BANDS, (bots, len(SIGNALS)), np.int8),
        }
        | ({"glow": spaces.Box(0, bots, shape, np.float32)} if glow else {})
    )


def observe(now: Situation, bots: int, forecast: Forecast | None) -> Observation:
    planes = _fixtures(now.room).copy()
    marks = [("speaker", now.speaker), ("microphone", now.microphone), ("hunter", now.hunter)]
    for name, cell in marks + [("wire", cell) for cell in now.wire]:
        if cell is not None:
            planes.flat[PLANES.index(name) * now.room.size + cell] = 1
    readings = now.last.readings if now.last else [None] * bots
    seen: Observation = {
        "room": planes,
        "hunter": np.array(now.room.position(now.hunter), np.int64),
        "status": np.array(_status(now), np.float32),
        "loose": np.array([bot in now.loose for bot in range(bots)], np.int8),
        "readings": np.array([_signals(reading) for reading in readings], np.int8),
    }
    if forecast is not None:
        seen["glow"] = forecast.grid.astype(np.float32)
    return seen


def _signals(reading: Signals | None) -> list[int]:
    values = astuple(reading) if reading else [None] * len(SIGNALS)
    return [-1 if value is None else value for value in values]


@lru_cache(maxsize=8)
def _fixtures(room: Room) -> NDArray[np.uint8]:
    """The planes that never change. Colours and pairs of vents count from 1."""
    planes = np.zeros((len(PLANES), *room.shape), np.uint8)
    floor, colour, vent, exit, *_ = planes
    floor[:] = room.free
    if room.tiles is not None:
        colour[:] = (room.tiles + 1) * room.free
    for number, pair in enumerate(room.vents, 1):
        vent.flat[list(pair)] = number
    for cell in room.exits:
        exit.flat[cell] = 1
    return planes
