"""A mistake in a deck, and the line that it is on."""

import re
import tomllib
from bisect import bisect_left
from collections.abc import Collection
from typing import Any

from game.world.levels.level_file import suggest

Keys = tuple[str, ...]
"""The way to a value, such as ("room", "walk", "sentence")."""
Table = dict[str, Any]

SLIPS = {
    r"^\[.*[^\0-\x7f].*\]$": 'a name with such letters goes in quotes, as in ["übung".plan]',
    r'^[^=]*=\s*".*\\': "an equation goes in 'single quotes'",
    r"^[^=]*=\s*'.*'.*'": "text that has a ' in it goes in '''three single quotes'''",
    r"[=\[,]\s*[“”„‘’«»]": 'use "straight quotes" round text',
    r'^[^=]*=\s*"([^"]*"){2,}$': "text that has a \" in it goes in 'single quotes'",
    r"[=\[,]\s*\.\d": "write 0.5, not .5",
    r"[=\[,]\s*\d+\s*/\s*\d": 'a fraction goes in quotes, such as "1/3"',
    r"^[^=]*=[\s\[]*[^\W\d]": 'text goes in "quotes"',
}
"""What a line that is not TOML most likely means, by what it looks like."""


class Mistake(Exception):
    """`word` picks out the line, in a value that takes several."""

    def __init__(self, keys: Keys, problem: str, word: str = "") -> None:
        super().__init__(problem)
        self.keys, self.word = keys, word

    def line(self, text: str) -> int:
        """tomllib keeps no positions, so find how much of the text it takes to get the key."""
        lines = text.split("\n")

        def parsed(count: int) -> tuple[int, int]:
            """The most lines, up to `count`, that end between values; and how near they get."""
            while True:
                try:
                    table = lowered(tomllib.loads("\n".join(lines[:count])))
                    return count, _depth(table, self.keys)
                except tomllib.TOMLDecodeError:
                    count -= 1
                except Mistake:  # The key that is given twice has come again.
                    return count, len(self.keys) + 1

        nearest = parsed(len(lines))[1]  # The file may leave the key out.
        end = bisect_left(range(len(lines)), nearest, key=lambda count: parsed(count)[1])
        start = parsed(max(end - 1, 0))[0]
        found = (n for n in range(start, end) if self.word.lower() in lines[n].lower())
        return next(found, start) + 1


def not_toml(error: tomllib.TOMLDecodeError, text: str) -> str:
    """tomllib's own reasons, such as "Invalid value", seldom say what to change."""
    place = re.search(r" \(at line (\d+), column \d+\)", str(error))
    lines, reason = text.rstrip().split("\n"), str(error).rpartition(" (at ")[0]
    number = min(int(place[1]), len(lines)) if place else len(lines)
    line = lines[number - 1].strip()
    if reason.startswith("Cannot"):  # Declare a table twice, or overwrite a value.
        return f"line {number}: `{line.partition('=')[0].strip()}` is given twice"
    advice = (advice for looks, advice in SLIPS.items() if re.search(looks, line))
    return f"line {number}: {next(advice, reason)}"


def lowered(table: Table, keys: Keys = ()) -> Table:
    """Keys are read in any case."""
    tidy: Table = {}
    for written, value in table.items():
        key = written.strip().lower()
        if key in tidy:
            raise Mistake((*keys, key), f"`{'.'.join((*keys, key))}` is given twice")
        tidy[key] = lowered(value, (*keys, key)) if isinstance(value, dict) else value
    return tidy


def choose(keys: Keys, kind: str, word: object, choices: Collection[str]) -> str:
    """The choice that a word names, in any case."""
    wanted = str(word).strip()
    for choice in sorted(choices, key=lambda choice: choice != wanted):
        if choice.lower() == wanted.lower():
            return choice
    advice = suggest(wanted, choices) if choices else "there are none here"
    raise Mistake(keys, f"unknown {kind} `{wanted}`: {advice}", wanted)


def _depth(table: Any, keys: Keys) -> int:
    has = keys and isinstance(table, dict) and keys[0] in table
    return 1 + _depth(table[keys[0]], keys[1:]) if has else 0
