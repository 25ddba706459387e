"""Colours, the type scale and easing: one of each for the whole product."""

from dataclasses import dataclass
from enum import IntEnum

Colour = tuple[int, int, int]


class Size(IntEnum):
    """The type scale, in layout units. From LEAD up, text is 30 px or more at 1080p."""

    SMALL = 14
    BODY = 16
    LEAD = 20
    HEADING = 28
    TITLE = 40
    HERO = 88


MARGIN = 16
"""The gap between panels, and around them, in layout units."""


@dataclass(frozen=True)
class Theme:
    """Text, muted, accent, good and bad all reach 4.5:1 on background, panel and raised."""

    name: str
    background: Colour
    panel: Colour
    raised: Colour
    line: Colour
    text: Colour
    muted: Colour
    accent: Colour
    good: Colour
    bad: Colour
    wall: Colour
    mote: Colour
    glow: tuple[Colour, ...]
    """Evenly spaced stops of the belief's scale, monotone in lightness. The first is the floor."""
    series: tuple[Colour, ...]
    """For telling several bots or filters apart."""

    @property
    def is_dark(self) -> bool:
        return sum(self.background) < sum(self.text)


DARK = Theme(
    name="dark",
    background=(7, 10, 18),
    panel=(15, 21, 34),
    raised=(27, 36, 56),
    line=(46, 58, 84),
    text=(232, 238, 248),
    muted=(146, 160, 186),
    accent=(255, 176, 59),
    good=(104, 226, 176),
    bad=(255, 120, 128),
    wall=(54, 63, 92),
    mote=(255, 255, 255),
    glow=(
        (11, 15, 27),
        (20, 36, 78),
        (20, 80, 130),
        (16, 134, 156),
        (52, 192, 168),
        (178, 244, 190),
    ),
    series=((255, 140, 200), (255, 236, 130), (160, 176, 255), (255, 255, 255)),
)

LIGHT = Theme(
    name="light",
    background=(250, 250, 247),
    panel=(239, 241, 243),
    raised=(226, 230, 236),
    line=(188, 196, 208),
    text=(18, 24, 38),
    muted=(78, 90, 112),
    accent=(160, 72, 0),
    good=(0, 108, 76),
    bad=(182, 28, 48),
    wall=(132, 140, 160),
    mote=(24, 20, 44),
    glow=(
        (253, 253, 248),
        (214, 240, 208),
        (140, 212, 192),
        (66, 172, 196),
        (36, 120, 184),
        (36, 64, 152),
    ),
    series=((176, 24, 120), (124, 92, 0), (56, 72, 200), (18, 24, 38)),
)

THEMES = {theme.name: theme for theme in (DARK, LIGHT)}


def mix(a: Colour, b: Colour, amount: float) -> Colour:
    """`a` at 0 and `b` at 1."""
    red, green, blue = (round(x + (y - x) * amount) for x, y in zip(a, b, strict=True))
    return red, green, blue


def ease(progress: float) -> float:
    """Quick at first and gentle at the end, held within 0 to 1."""
    return 1 - (1 - min(max(progress, 0.0), 1.0)) ** 3
