"""The levels that ship with the game, and finding one by name."""

from datetime import date
from functools import cache
from pathlib import Path

from msgspec.structs import replace

import assets
from game.errors import UserError
from game.world.levels.level import SANDBOX, Level, sandbox
from game.world.levels.level_file import read_level, suggest

DAILY = "daily"
_LESSONS = 2  # The first levels teach the controls, and make a dull daily round.


@cache
def campaign() -> tuple[Level, ...]:
    """In order of play. A file such as 05-shy.toml is the level `shy`."""
    files = sorted((Path(assets.__file__).parent / "levels").glob("*.toml"))
    return tuple(read_level(file, file.stem.partition("-")[2]) for file in files)


def daily(day: date | None = None) -> Level:
    """One of the campaign's levels, in turn, on a seed that everyone shares that day."""
    day = day or date.today()
    levels = campaign()[_LESSONS:]
    level = levels[day.toordinal() % len(levels)]
    seed = int(day.strftime("%Y%m%d"))
    return replace(level, name=f"{DAILY}-{day}", title=f"Daily: {level.title}", seed=seed)


def find_level(name_or_file: str) -> Level:
    """A campaign level by name or number, `daily`, `sandbox`, or a level file."""
    name, path = name_or_file.strip().lower(), Path(name_or_file)
    for number, level in enumerate(campaign(), 1):
        if name in (level.name, str(number)):
            return level
    if name in (DAILY, SANDBOX):
        return daily() if name == DAILY else sandbox()
    if path.suffix or path.name != name_or_file or path.is_file():
        return read_level(path)
    names = [*(level.name for level in campaign()), DAILY, SANDBOX]
    raise UserError(f"unknown level {name_or_file!r}: {suggest(name, names)}")
