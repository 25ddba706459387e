"""The five rooms that everyone gets on a day."""

from datetime import date
from zlib import crc32

from msgspec.structs import replace

from game.world.levels.level import Level
from game.world.model.bots import find_bot

DAILY = "daily"
PEEKS = 3

_SHORT = Level(name=DAILY, size=10, nets=2, beats=40, par=16, noise=0.7, microphone=True)
_CHOICES = (
    (
        replace(_SHORT, title="Wanderer", walls="columns"),
        replace(_SHORT, title="Roomba", bots=("roomba",), colours=3, tile=2, par=12),
        replace(_SHORT, title="Vents", vents=1, colours=3, tile=3, par=12),
    ),
    (
        replace(_SHORT, title="Shy", bots=("shy",), par=20),
        replace(_SHORT, title="Sleeper", bots=("sleeper",), par=20),
    ),
    (
        replace(_SHORT, title="Thief", bots=("thief",), size=13),
        replace(_SHORT, title="Stalker", bots=("stalker",), par=14),
    ),
    (
        replace(_SHORT, title="Ventriloquist", bots=("ventriloquist",), par=20),
        replace(_SHORT, title="A Pair", bots=("shy",), pack=2, nets=3, beats=60, par=24),
    ),
    (
        replace(
            _SHORT,
            title="Blackout",
            idea="No glow, but this bot never moves. Listen from three sides, then throw.",
            bots=("still",),
            microphone=False,
            par=20,
        ),
    ),
)
ROOMS = len(_CHOICES)


def daily_rooms(day: date) -> tuple[Level, ...]:
    """A checksum picks each room and its seed, since it is the same on every machine."""
    rooms = []
    for number, choices in enumerate(_CHOICES):
        seed = crc32(f"{day} {number}".encode())
        level = choices[(seed >> 16) % len(choices)]
        idea = (
            level.idea
            or f"This bot {find_bot(level.bots[0]).habit}. Throw at good odds, within par."
        )
        rooms.append(replace(level, idea=idea, seed=seed))
    return tuple(rooms)
