"""Fonts, line breaking, and a cache of rendered lines."""

from bisect import bisect
from functools import cache, lru_cache
from importlib.resources import files

import pygame

from game.ui.theme import Colour

LEADING = 1.3


@cache
def font(pixels: int, bold: bool = False) -> pygame.Font:
    pygame.font.init()
    name = "DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"
    return pygame.Font(str(files("assets") / "fonts" / name), pixels)


@lru_cache(maxsize=1024)
def render(line: str, pixels: int, bold: bool, colour: Colour) -> pygame.Surface:
    return font(pixels, bold).render(line, True, colour)


@lru_cache(maxsize=1024)
def wrap(text: str, pixels: int, bold: bool, width: int) -> tuple[str, ...]:
    """Break at spaces and line ends. A word wider than `width` is left whole."""
    measure = font(pixels, bold).size
    lines = []
    for paragraph in text.split("\n"):
        line, *words = paragraph.split(" ")
        for word in words:
            if measure(f"{line} {word}")[0] <= width:
                line = f"{line} {word}"
            else:
                lines.append(line)
                line = word
        lines.append(line)
    return tuple(lines)


@lru_cache(maxsize=256)
def shorten(text: str, pixels: int, bold: bool, width: int, rows: int) -> tuple[str, ...]:
    """At most `rows` lines that fit `width`. A long word is broken, and a cut gets an ellipsis."""
    measure = font(pixels, bold).size
    rest = "".join(c if c.isprintable() else " " for c in text[:1000]).strip()
    lines: list[str] = []
    while measure(rest)[0] > width and len(rest) > 1:
        tail = "…" if len(lines) == rows - 1 else ""
        fits = bisect(range(1, len(rest)), width, key=lambda n: measure(rest[:n] + tail)[0])
        if tail:
            return (*lines, rest[:fits] + tail)
        space = rest.rfind(" ", 0, fits + 1)
        end = space if space > 0 else max(fits, 1)
        lines.append(rest[:end])
        rest = rest[end:].lstrip()
    return (*lines, rest)
