"""Fonts, line breaking, and a cache of rendered lines."""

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
    """At most `rows` lines that fit `width`, with an ellipsis wherever something was cut."""
    measure = font(pixels, bold).size
    printable = "".join(c if c.isprintable() else " " for c in text[:1000])
    lines = list(wrap(printable, pixels, bold, width))
    lines[rows - 1 :] = [" ".join(lines[rows - 1 :])] if len(lines) >= rows else []
    for index, line in enumerate(lines):
        while len(line) > 1 and measure(line)[0] > width:
            line = line[:-2] + "…"
        lines[index] = line
    return tuple(lines)
