"""Fonts, line breaking, and a cache of rendered lines."""

import re
from bisect import bisect
from functools import cache, lru_cache, partial
from importlib.resources import files
from itertools import groupby
from pathlib import Path

import pygame
from pygame import freetype

from game.errors import UserError
from game.ui.theme import Colour

LEADING = 1.3

SYSTEM_FONTS = (
    "Noto Sans CJK SC",
    "Source Han Sans SC",
    "WenQuanYi Micro Hei",
    "Droid Sans Fallback",
    "PingFang SC",
    "Hiragino Sans GB",
    "Arial Unicode MS",
    "Microsoft YaHei",
    "Yu Gothic",
    "Malgun Gothic",
)
"""For Chinese, Japanese and Korean, which the built-in font lacks: Linux's, macOS's, Windows's."""

_UNSPACED = "\u2e80-\u9fff\uff00-\uffef"
_WORD = re.compile(f" ?(?:[{_UNSPACED}][、。，：；！？）」』]*|[^ {_UNSPACED}]+)| ")
"""Chinese and Japanese have no spaces, and may break after any character."""

_preferred: list[str] = []


def prefer_font(font: str | Path | None) -> None:
    """Draw with this file or installed font wherever it has the character. None undoes that."""
    path = font and (str(font) if Path(font).is_file() else _installed(str(font), False))
    if font and not path:
        raise UserError(f"the font {str(font)!r} is neither a file nor installed")
    try:
        _preferred[:] = [path] if path and _outlines(path) else []
    except OSError as error:
        raise UserError(f"{font} is not a font that can be read") from error
    for remembered in (font_file, render, wrap, shorten):
        remembered.cache_clear()


@cache
def font_file(character: str, bold: bool = False) -> str:
    """The first font that has a character. The system's are only looked for when needed."""
    for path in (*_preferred, _built_in(bold)):
        if any(_outlines(path).get_metrics(character)):
            return path
    found = filter(None, (_installed(name, bold) for name in SYSTEM_FONTS))
    return next((p for p in found if any(_outlines(p).get_metrics(character))), _built_in(bold))


def runs(line: str, bold: bool = False) -> list[tuple[str, str]]:
    """A line in pieces, each with the file of the font that draws it."""
    if line.isascii() and not _preferred:
        return [(line, _built_in(bold))]
    pieces = groupby(line, lambda character: font_file(character, bold))
    return [("".join(piece), path) for path, piece in pieces] or [("", _built_in(bold))]


@cache
def _built_in(bold: bool) -> str:
    return str(files("assets") / "fonts" / ("DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"))


def _installed(name: str, bold: bool) -> str | None:
    pygame.font.init()
    return pygame.font.match_font(name, bold)


@cache
def _outlines(path: str) -> freetype.Font:
    """Unlike `pygame.Font`, this tells a missing character from a box."""
    freetype.init()
    return freetype.Font(path, 16)


@cache
def _font(path: str, pixels: int) -> pygame.Font:
    pygame.font.init()
    return pygame.Font(path, pixels)


def height(pixels: int, bold: bool = False) -> int:
    return _font(_built_in(bold), pixels).get_height()


def width(line: str, pixels: int, bold: bool = False) -> int:
    return sum(_font(path, pixels).size(piece)[0] for piece, path in runs(line, bold))


@lru_cache(maxsize=1024)
def render(line: str, pixels: int, bold: bool, colour: Colour) -> pygame.Surface:
    """Every font sits on the built-in one's baseline, so that no layout depends on the script."""
    image = pygame.Surface((width(line, pixels, bold), height(pixels, bold)), pygame.SRCALPHA)
    x, baseline = 0, _font(_built_in(bold), pixels).get_ascent()
    for piece, path in runs(line, bold):
        font = _font(path, pixels)
        if advance := font.size(piece)[0]:
            image.blit(font.render(piece, True, colour), (x, baseline - font.get_ascent()))
        x += advance
    return image


@lru_cache(maxsize=1024)
def wrap(text: str, pixels: int, bold: bool, room: int) -> tuple[str, ...]:
    """Break between words and at line ends. A word wider than `room` is left whole."""
    lines = []
    for paragraph in text.split("\n"):
        line, *words = _WORD.findall(paragraph) or [""]
        for word in words:
            if width(line + word, pixels, bold) <= room:
                line += word
            else:
                lines.append(line)
                line = word.lstrip(" ")
        lines.append(line)
    return tuple(lines)


@lru_cache(maxsize=256)
def shorten(text: str, pixels: int, bold: bool, room: int, rows: int) -> tuple[str, ...]:
    """At most `rows` lines that fit `room`. A long word is broken, and a cut gets an ellipsis."""
    measure = partial(width, pixels=pixels, bold=bold)
    rest = "".join(c if c.isprintable() else " " for c in text[:1000]).strip()
    lines: list[str] = []
    while measure(rest) > room and len(rest) > 1:
        tail = "…" if len(lines) == rows - 1 else ""
        fits = bisect(range(1, len(rest)), room, key=lambda n: measure(rest[:n] + tail))
        if tail:
            return (*lines, rest[:fits] + tail)
        space = rest.rfind(" ", 0, fits + 1)
        end = space if space > 0 else max(fits, 1)
        lines.append(rest[:end])
        rest = rest[end:].lstrip()
    return (*lines, rest)
