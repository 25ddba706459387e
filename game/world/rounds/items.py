"""What a hunter may carry. `Situation` holds the rules for using each."""

from typing import Literal, NamedTuple

from game.world.model.sensors import Compass, Sensor, Tripwire

Item = Literal["lens", "compass", "tripwire", "pebble", "boots", "line-net", "rewind"]

PEBBLE_RANGE = 6
REWIND_FACTOR = 4
REWIND_FADE = 0.85
"""The share of a rewind's extra particles that outlasts each beat."""


class About(NamedTuple):
    title: str
    effect: str
    sensor: type[Sensor] | None = None


ITEMS: dict[Item, About] = {
    "lens": About("Colour lens", "See the colour of the tile under the bot."),
    "compass": About("Compass", "Also hear the bot's quadrant, 75% right.", Compass),
    "tripwire": About("Tripwire", "Lay a wire that watches three cells, 95% right.", Tripwire),
    "pebble": About("Pebble", "Herd a shy bot or a thief with a false footstep, and listen too."),
    "boots": About("Felt boots", "Every other step is silent, and you hear well on it."),
    "line-net": About(
        "Line net", "Throw five cells in a line. Once a floor, an empty line is free."
    ),
    "rewind": About("Rewind", "Once a floor, refilter with four times the particles, which fade."),
}
