"""Rooms and episodes as lines of a table, for people who analyse them elsewhere."""

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np

from game.measure.experiment import Block
from game.world.episode import Episode
from game.world.rooms.room import Room


def _room(labels: Mapping[str, object], make: Callable[[int], Room], seed: int) -> Block:
    """A line for each row of cells: # is a wall, and a letter from `a` is a floor colour."""
    room = make(seed)
    floor = ord("a") + (0 if room.tiles is None else room.tiles)
    drawn = np.where(room.free, floor, ord("#")).astype(np.uint8)
    lines = {"row": list(range(room.rows)), "cells": [row.tobytes().decode() for row in drawn]}
    return {"size": labels["size"], "map": labels["map"], "seed": seed, **lines}


def _episode(labels: Mapping[str, object], make: Callable[[int], Episode], seed: int) -> Block:
    """A line for each step: the bot's true state, and the reading that came from it."""
    episode = make(seed)
    room = episode.model.room
    (rows, cols), (ear_row, ear_col) = (
        np.divmod(episode.cells, room.cols),
        room.position(episode.ear),
    )
    return {
        **labels,
        "seed": seed,
        "step": list(range(len(episode.states))),
        "state": episode.states,
        "row": rows.tolist(),
        "col": cols.tolist(),
        "band": [reading.band for reading in episode.readings],
        "colour": [reading.colour for reading in episode.readings],
        "ear_row": ear_row,
        "ear_col": ear_col,
        "arrived": [int(reading.escaped or reading.robbed) for reading in episode.readings],
        "speaker": room.speaker,
        "exits": " ".join(map(str, room.exits)),
    }


def of_case(
    labels: Mapping[str, object], room: Callable[[int], Room], episode: Callable[[int], Episode]
) -> dict[str, Callable[[int], Block]]:
    return {"rooms": partial(_room, labels, room), "episodes": partial(_episode, labels, episode)}
