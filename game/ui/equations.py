"""Equations, typeset by matplotlib's mathtext once and scaled to fit after that."""

import re
import threading
from functools import lru_cache

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Rect

from game.ui.canvas import Canvas, Placed
from game.ui.text import font_file
from game.ui.theme import Colour

EM = 96
"""The size in pixels at which equations are typeset: enough for a 4K screen."""

_OTHER_SCRIPT = re.compile("[\u0530-\u1dff\u2c00-\uffef]+")
"""Letters that the equations' font lacks. They are set apart, in the window's font for them."""
_APART = r"}\\mathregular{\g<0>}\\text{"
_PARSER = threading.Lock()  # mathtext's parser is shared, and keeps state as it reads.


@lru_cache(maxsize=512)
def typeset(latex: str) -> NDArray[np.uint8]:
    """Rows × columns of ink. It takes tens of milliseconds, so call it ahead, from any thread."""
    with _PARSER:
        from matplotlib import rc_context, rcParamsDefault
        from matplotlib.font_manager import FontProperties
        from matplotlib.mathtext import MathTextParser

        # In braces, a sum takes its index at the side, and the equation stays one row high.
        latex = re.sub(r"\\(sum|prod|max|min)_", r"{\\\1}_", latex)
        other = _OTHER_SCRIPT.search(latex)
        latex = re.sub(
            r"\\text\{[^{}]*\}", lambda words: _OTHER_SCRIPT.sub(_APART, words[0]), latex
        )
        latex = latex.replace(r"\text{}", "")
        file = font_file(other[0][0]) if other else None
        style = rcParamsDefault.find_all(r"^(mathtext|text|font)\.")
        with rc_context(style):  # Whatever the user's matplotlibrc says.
            font = FontProperties(size=EM, math_fontfamily="stix", fname=file)
            parsed = MathTextParser("agg").parse(f"${latex}$", 72, font)
        ink: NDArray[np.uint8] = np.array(parsed.image)
        return ink


def draw(canvas: Canvas, latex: str, box: Rect, size: float, colour: Colour | None = None) -> None:
    """Centre an equation in a box, at `size` layout units or as near to it as fits."""
    height, width = typeset(latex).shape
    pixels = int(min(canvas.px(size), EM * box.w / width, EM * box.h / height))
    colour = colour or canvas.theme.text
    image = _image(latex, pixels, colour)
    spot = image.get_rect(center=box.center)
    canvas.surface.blit(image, spot)
    canvas.placed.append(Placed(latex, box.copy(), spot, pixels, colour))


@lru_cache(maxsize=32)
def _image(latex: str, pixels: int, colour: Colour) -> pygame.Surface:
    ink = typeset(latex).T
    image = pygame.Surface(ink.shape, pygame.SRCALPHA)
    image.fill(colour)
    pygame.surfarray.pixels_alpha(image)[:] = ink
    return pygame.transform.smoothscale_by(image, pixels / EM)
