"""The parts of a deck that change what is computed: its own HMM, and its what-ifs."""

from collections.abc import Sequence
from typing import Any

import numpy as np

import filters
from filters.arrays import Floats
from game.lecture.deck.mistakes import Keys, Mistake, Table, choose
from game.lecture.story import names
from game.lecture.story.setup import BEATS, DOUBLINGS, NOISES, WhatIf, ear_and_bands
from game.lecture.story.toy import Toy
from game.world.rooms.room import Room

SIZES = range(2, 6)
"""Of the HMM's states, and of its readings: as many as a slide has room for."""
HEARD = range(3, 6)
ROUNDING = 0.0101
"""A row such as 0.33, 0.33, 0.33 is taken as rounded, and scaled to sum to 1."""


def read_hmm(table: Table, own: Table, shipped: Table) -> Toy:
    """New states start out equally likely, and new readings are heard as the umbrella's were."""
    states, readings = (_names(key, table[key]) for key in ("states", "readings"))
    if "heard" in own:
        heard = [choose(("hmm", "heard"), "reading", word, readings) for word in own["heard"]]
    else:
        heard = [readings[shipped["readings"].index(word)] for word in shipped["heard"]]
    _check_count("heard", heard, HEARD)
    start = own.get("start", [1 / len(states)] * len(states))
    toy = Toy(
        states,
        readings,
        _rows("start", [start], [""], len(states), "state")[0],
        _rows("transition", table["transition"], states, len(states), "state"),
        _rows("emission", table["emission"], states, len(readings), "reading"),
        [readings.index(word) for word in heard],
    )
    try:
        filters.run("exact", toy.hmm, toy.heard)
    except filters.ImpossibleEvidence:
        problem = f"this HMM can never give {', '.join(heard)}: list other readings as `heard`"
        raise Mistake(("hmm", "heard"), problem) from None
    return toy


def _names(key: str, given: Sequence[Any]) -> list[str]:
    words = [" ".join(str(word).replace("\0", " ").split())[:40] for word in given]
    _check_count(key, words, SIZES)
    if len(set(words)) < len(words) or not all(words):
        raise Mistake(("hmm", key), f"each of the `{key}` needs a name of its own")
    return words


def _check_count(key: str, words: Sequence[str], allowed: range) -> None:
    if len(words) not in allowed:
        problem = f"`{key}` must have {allowed[0]} to {allowed[-1]} entries, not {len(words)}"
        raise Mistake(("hmm", key), problem)


def _rows(key: str, rows: Sequence[Any], states: Sequence[str], width: int, each: str) -> Floats:
    keys, numbers = ("hmm", key), []
    if len(rows) != len(states):
        raise Mistake(keys, f"`{key}` needs {len(states)} rows, one a state, not {len(rows)}")
    for state, row in zip(states, rows, strict=True):
        name = f"the row of `{key}` for {state}" if state else f"`{key}`"
        word = str(row).strip("[]")
        if not isinstance(row, list) or len(row) != width:
            raise Mistake(keys, f"{name} needs {width} numbers, one a {each}, such as 0.25", word)
        try:
            numbers.append([*map(_number, row)])
        except (ValueError, ArithmeticError):
            raise Mistake(keys, f'{name} must hold numbers, such as 0.25 or "1/3"', word) from None
        if min(numbers[-1]) < 0:
            raise Mistake(keys, f"{name} has a probability below 0", word)
        if abs((total := sum(numbers[-1])) - 1) > ROUNDING:
            raise Mistake(keys, f"{name} sums to {total:g}, not 1", word)
    return np.asarray(numbers / np.sum(numbers, axis=1, keepdims=True))


def _number(entry: object) -> float:
    above, _, below = str(entry).partition("/")
    if not np.isfinite(value := float(above) / float(below or 1)):
        raise ValueError
    return value


def read_what_if(name: str, table: Table, bands: Sequence[str], room: Room) -> WhatIf:
    keys, bands = ("what_if", name), bands[: len(ear_and_bands(room)[1]) + 1]
    if not NOISES[0] <= table["noise"] <= NOISES[-1]:
        raise Mistake((*keys, "noise"), f"`noise` must be from 0 to {NOISES[-1]:g}; 1 is usual")
    if table["doublings"] not in DOUBLINGS:
        problem = f"`doublings` must be a whole number from {DOUBLINGS[0]} to {DOUBLINGS[-1]}"
        raise Mistake((*keys, "doublings"), problem)
    readings, jumps = [], []
    for beat, word in table["readings"].items():
        here = (*keys, "readings", beat)
        numbers = [str(band + 1) for band in range(len(bands))]
        known = numbers if str(word).isdigit() else bands
        readings.append((_beat(here), known.index(choose(here, "reading", word, known))))
    for beat, word in table["jumps"].items():
        here = (*keys, "jumps", beat)
        if str(word).lower() != "far" and names.find_cell(room, str(word)) is None:
            raise Mistake(here, f'the room has no free cell `{word}`: name one, or say "far"')
        jumps.append((_beat(here), str(word)))
    title, doublings = table["title"] or name, int(table["doublings"])
    return WhatIf(title, float(table["noise"]), doublings, tuple(readings), tuple(jumps))


def _beat(keys: Keys) -> int:
    if keys[-1] not in map(str, range(1, BEATS + 1)):
        raise Mistake(keys, f"`{keys[-1]}` must be a beat, from 1 to {BEATS}")
    return int(keys[-1]) - 1
