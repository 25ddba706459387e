"""The five rooms that everyone gets on a day."""

from datetime import date
from zlib import crc32

from msgspec.structs import replace

from game.world.levels.level import Level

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
    (replace(_SHORT, title="Blackout", bots=("still",), microphone=False, par=20),),
)
_IDEAS = {
    "Wanderer": "Listen until the glow gathers. Throw at good odds, within par.",
    "Roomba": "It rolls straight on, and flashes the colour of its floor. Cut it off.",
    "Vents": "It flashes the colour of its floor, and may slip from one vent to the other.",
    "Shy": "It flees your footsteps, so walk it into a corner.",
    "Sleeper": "Silence means that it is asleep, and then it stays put. Close in.",
    "Thief": "If it reaches a red exit, you lose. Get between it and the way out.",
    "Stalker": "When you listen, it creeps towards you. If it reaches you, it takes a net.",
    "Ventriloquist": "Some readings come from the speaker. Step on that to silence it.",
    "A Pair": "Two bots that keep together, and sound alike. A net that catches is kept.",
    "Blackout": "No glow, but this bot never moves. Listen from three sides, then throw.",
}
"""A daily may be someone's first round, so each room says what is special about it."""
ROOMS = len(_CHOICES)


def daily_rooms(day: date) -> tuple[Level, ...]:
    """A checksum picks each room and its seed, since it is the same on every machine."""
    rooms = []
    for number, choices in enumerate(_CHOICES):
        seed = crc32(f"{day} {number}".encode())
        level = choices[(seed >> 16) % len(choices)]
        rooms.append(replace(level, idea=_IDEAS[level.title], seed=seed))
    return tuple(rooms)
