"""Reading a level from TOML, with errors that give the line and the likely cure."""

import re
import tomllib
from collections.abc import Collection
from difflib import get_close_matches
from pathlib import Path
from typing import Any, get_args

import msgspec

import filters
from game.errors import UserError
from game.world.architect import Walls
from game.world.levels.drawing import read_drawing
from game.world.levels.level import Design, Level, as_unicode
from game.world.levels.prompts import Cue, Prompt
from game.world.model.bots import BOTS
from game.world.rooms.maps import read_map
from game.world.rooms.paths import walking_map
from game.world.rooms.room import MIN_SIDE, Room, check_size
from game.world.rounds.items import ITEMS
from game.world.rounds.rules import check_bands

_KEYS = (*Design.__struct_fields__, "room", "map", "wall")
_CHOICES = {
    "bots": tuple(BOTS),
    "walls": get_args(Walls),
    "when": get_args(Cue),
    "unless": get_args(Cue),
    "items": tuple(ITEMS),
    # Built-in names only: opening a level must never run code.
    "filter": tuple(filters.METHODS | filters.PACK_METHODS),
}


def read_level(path: Path, name: str | None = None) -> Level:
    try:
        return _LevelFile(path).level(name or as_unicode(path.name))
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise UserError(f"{path}: not UTF-8 text; save it with that encoding") from error
    except RecursionError:
        raise UserError(f"{path}: its brackets are nested too deeply for a level") from None
    except (tomllib.TOMLDecodeError, UserError) as error:
        raise UserError(f"{path}: {error}") from error


def suggest(word: str, choices: Collection[str]) -> str:
    nearest = get_close_matches(word, choices, n=1)
    return f"did you mean `{nearest[0]}`?" if nearest else f"choose from {', '.join(choices)}"


class _LevelFile:
    def __init__(self, path: Path) -> None:
        self.path, self.text = path, path.read_text(encoding="utf-8-sig")

    def level(self, name: str) -> Level:
        table = self._tidy(tomllib.loads(self.text), _KEYS)
        if not table:
            raise UserError('the level is empty: it needs at least one key, such as bots = ["shy"]')
        table |= {key: [table[key]] for key in ("bots", "items") if isinstance(table.get(key), str)}
        if isinstance(prompts := table.get("prompts"), list):
            table["prompts"] = [
                self._tidy(prompt, Prompt.__struct_fields__, i)
                if isinstance(prompt, dict)
                else prompt
                for i, prompt in enumerate(prompts)
            ]
        room = self._take_room(table)
        if "pack" in table:
            table.setdefault("bots", ["shy"])
        try:
            design = msgspec.convert({"title": as_unicode(self.path.stem)} | table, Design)
        except msgspec.ValidationError as error:
            problem, _, place = str(error).partition(" - at `$.")
            place = place.rstrip("`")
            # In prompts[1].text, the key to look for is the second `text`.
            prompt = re.fullmatch(r"prompts\[(\d+)\]\.?(\w*)", place)
            key = (prompt[2] or "prompts") if prompt else place.partition("[")[0]
            nth = int(prompt[1]) if prompt else 0
            raise self._mistake(key, f"`{place}`: {problem}", nth) from error
        level = Level(name=name, room=room, **msgspec.structs.asdict(design))
        self._check(level)
        return level

    def _tidy(self, table: dict[str, Any], keys: Collection[str], nth: int = 0) -> dict[str, Any]:
        """Keys and the words that are choices go to lower case, and each must be known."""
        tidy: dict[str, Any] = {}
        for written, value in table.items():
            key = written.lower()
            if key not in keys:
                if key in _KEYS:
                    raise self._mistake(key, f"`{key}` must come before the first [[prompts]]", -1)
                raise self._mistake(key, f"unknown key `{written}`: {suggest(key, keys)}")
            if key in tidy:
                raise self._mistake(key, f"`{key}` is given twice", 1)
            tidy[key] = self._choice(key, value, nth) if key in _CHOICES else value
        return tidy

    def _choice(self, key: str, value: Any, nth: int) -> Any:
        if isinstance(value, list):
            return [self._choice(key, item, nth) for item in value]
        word = str(value).strip().lower()
        if word not in _CHOICES[key]:
            advice = suggest(word, _CHOICES[key])
            raise self._mistake(key, f"`{key}` cannot be {value!r}: {advice}", nth)
        return word

    def _take_room(self, table: dict[str, Any]) -> Room | None:
        given = [key for key in ("room", "map") if key in table]
        wall = table.pop("wall", None)
        if wall is not None and not (isinstance(wall, str) and "map" in given):
            problem = "`wall` names the wall symbols of a `map`, in quotes: did you mean `walls`?"
            raise self._mistake("wall", problem)
        if not given:
            return None
        key, *others = given + [key for key in ("size", "walls") if key in table]
        if others:
            raise self._mistake(others[0], f"`{others[0]}` cannot be used with `{key}`")
        value = table.pop(key)
        if not isinstance(value, str):
            raise self._mistake(key, f"`{key}` must be text in quotes")
        if key == "room":
            # TOML drops a line break that comes straight after the opening quotes.
            line = self._line(key) or 1
            opens_alone = self.text.split("\n")[line - 1].endswith(('"""', "'''"))
            room, hunter = read_drawing(value, line + opens_alone)
            drawn = {"start": hunter is not None, "vents": room.vents, "colours": room.colours}
            if twice := [key for key in drawn if drawn[key] and key in table]:
                raise self._mistake(twice[0], f"`{twice[0]}` is already given by the drawing")
            if hunter is not None:
                table["start"] = [1 + index for index in room.position(hunter)]
            return room
        try:
            return read_map(self.path.parent / value.replace("\\", "/"), wall)
        except UserError as error:
            raise self._mistake(key, str(error)) from error

    def _check(self, level: Level) -> None:
        key = "size"
        try:
            check_size(*level.shape, MIN_SIDE if level.room is None else 1)
            key = "pack"
            level.check_pack()
            key = "bands"
            check_bands(level.bands or ())
        except ValueError as error:
            raise self._mistake(key, str(error)) from error
        if level.start is not None:
            if level.room is None:
                raise self._mistake("start", "`start` needs a `room` or a `map`")
            if not level.room.is_free(level.start[0] - 1, level.start[1] - 1):
                problem = "is in a wall or outside the room (it is [row, column], from 1)"
                raise self._mistake("start", f"`start` {problem}")
        if level.burn and not (level.particles and level.par):
            raise self._mistake("burn", "`burn` needs `particles` and `par`")
        for key, used in (
            ("burn", level.burn),
            ("hunches", level.hunches),
            ("items", "rewind" in level.items),
        ):
            if used and level.filter != "bootstrap":
                raise self._mistake(key, f'`{key}` moves particles: it needs filter = "bootstrap"')
        if level.filter not in (filters.PACK_NAMES if level.pack else filters.NAMES):
            problem = "cannot follow a pack" if level.pack else "needs a `pack`"
            raise self._mistake("filter", f"`{level.filter}` {problem}")
        if level.pack and len(level.bots) > 1:
            raise self._mistake("bots", "a pack's bots are alike: name one kind in `bots`")
        room = level.room
        if room and room.marks and walking_map(room, level.hunter(room)).take(room.marks).min() < 0:
            raise self._mistake("room", "the hunter cannot walk to every mark in the drawing")

    def _line(self, key: str, nth: int = 0) -> int | None:
        """tomllib keeps no positions, so look for the key in the text."""
        pattern = rf"""(?:^|[{{,])[ \t\[]*["']?{re.escape(key)}["']?[ \t]*[=\].]"""
        found = list(re.finditer(pattern, self.text, re.IGNORECASE | re.MULTILINE))
        return (
            self.text.count("\n", 0, found[min(nth, len(found) - 1)].end()) + 1 if found else None
        )

    def _mistake(self, key: str, problem: str, nth: int = 0) -> UserError:
        line = self._line(key, nth)
        return UserError(problem if line is None else f"line {line}: {problem}")
