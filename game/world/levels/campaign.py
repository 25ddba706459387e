"""The levels that ship with the game, and finding one by name."""

from datetime import date
from functools import cache
from pathlib import Path

from msgspec.structs import replace

import assets
from game.errors import UserError
from game.world.levels.daily import DAILY, daily_rooms
from game.world.levels.level import SANDBOX, Level, sandbox
from game.world.levels.level_file import read_level, suggest

SHIFT = "shift"


@cache
def campaign() -> tuple[Level, ...]:
    """In order of play. A file such as 05-shy.toml is the level `shy`."""
    files = sorted((Path(assets.__file__).parent / "levels").glob("*.toml"))
    return tuple(read_level(file, file.stem.partition("-")[2]) for file in files)


def find_level(name_or_file: str) -> Level:
    """A campaign level by name or number, `daily`, `sandbox`, or a level file."""
    name, path = name_or_file.strip().lower(), Path(name_or_file)
    for number, level in enumerate(campaign(), 1):
        if name in (level.name, str(number)):
            return level
    if name in (DAILY, SANDBOX):
        # Without its seed, today's first room is practice that gives nothing away.
        return replace(daily_rooms(date.today())[0], seed=None) if name == DAILY else sandbox()
    if name == SHIFT:
        raise UserError("shift is a run of ten rounds: use `play --level shift` or `bench shift`")
    if path.suffix or path.name != name_or_file or path.is_file():
        return read_level(path)
    names = [*(level.name for level in campaign()), DAILY, SHIFT, SANDBOX]
    raise UserError(f"unknown level {name_or_file!r}: {suggest(name, names)}")
