"""A belief as light: the colour scale, its legend, and shrinking that keeps the peaks."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Rect

from game.ui.canvas import Canvas
from game.ui.figures import about, percent
from game.ui.theme import Size, Theme, mix

Bytes = NDArray[np.uint8]

_BLOCK = 2**14  # Cells at a time: few enough for the cache, and to skip the dark.

FLAT_HEADROOM = 13
"""The scale reaches at least this many times an even share, so that ignorance looks dim."""


@dataclass(frozen=True, eq=False)
class Glow:
    """Each cell's place on the colour scale: the square root of its share of `peak`."""

    levels: Bytes
    peak: float
    owners: Bytes | None = None
    """With several bots, the likeliest in each cell, whose colour the cell takes."""
    _pooled: dict[int, Bytes] = field(default_factory=dict, repr=False)

    @classmethod
    def of(cls, belief: NDArray[np.floating], peak: float | None = None) -> "Glow":
        """From rows × cols probabilities. Give `peak` to lock the scale."""
        if peak is None:
            floor = min(0.25, FLAT_HEADROOM * max(round(belief.sum()), 1) / belief.size)
            peak = max(float(belief.max(initial=0)), floor)
        levels = np.zeros(belief.shape, np.uint8)
        chances, flat = belief.ravel(), levels.ravel()
        for begin in range(0, belief.size, _BLOCK):
            if (block := chances[begin : begin + _BLOCK]).any():
                shares = np.minimum(block / peak, 1).astype(np.float32)
                flat[begin : begin + _BLOCK] = np.sqrt(shares) * 255 + 0.5
        return cls(levels, peak)

    def pooled(self, factor: int) -> Bytes:
        if factor not in self._pooled:
            self._pooled[factor] = pool(self.levels, factor)
        return self._pooled[factor]


def pool(values: NDArray[Any], factor: int, join: np.ufunc = np.maximum) -> NDArray[Any]:
    """One value for each factor × factor block: the largest keeps a one-cell peak in sight."""
    for _ in range(2):
        pooled = values[::factor].copy(order="K")
        for offset in range(1, factor):
            part = values[offset::factor]
            join(pooled[: len(part)], part, out=pooled[: len(part)])
        values = pooled.T
    return values


def pack(colours: NDArray[Any]) -> NDArray[np.uint32]:
    """… × 3 colours as the pixels that `picture` takes."""
    packed: NDArray[np.uint32] = colours.astype(np.uint32) @ np.array(
        [1 << 16, 1 << 8, 1], np.uint32
    )
    return packed


@cache
def palette(theme: Theme) -> NDArray[np.uint32]:
    """The packed colour of each of the 256 levels."""
    return pack(ramps(theme)[0])


@cache
def ramps(theme: Theme) -> NDArray[np.floating]:
    """scales × 256 levels × 3: the plain scale, and then each bot's own."""
    scales = [theme.glow]
    for ink in theme.series:
        red, green, blue = (round(255 * (c / 255) ** 2.2) for c in ink)  # Dim, but not grey.
        steps = [mix(theme.glow[0], (red, green, blue), share) for share in (0, 0.24, 0.6, 0.9)]
        scales.append((*steps, ink))
    levels = np.linspace(0, 1, 256)
    channels = [
        [np.interp(levels, np.linspace(0, 1, len(stops)), c) for c in np.array(stops).T]
        for stops in scales
    ]
    return np.array(channels).transpose(0, 2, 1).round()


def picture(pixels: NDArray[np.uint32]) -> pygame.Surface:
    """A surface from rows × cols packed colours."""
    image = pygame.Surface(pixels.shape[::-1], 0, 32, (0xFF0000, 0xFF00, 0xFF, 0))
    pygame.surfarray.pixels2d(image).T[:] = pixels
    return image


def legend(
    canvas: Canvas, box: Rect, peak: float, size: float = Size.SMALL, bots: Sequence[int] = ()
) -> None:
    """The colour scale, or those of some bots, over its values at each end and in the middle."""
    strip = box.copy()
    labels = canvas.cut(strip, "bottom", size * 1.3, gap=3)
    ramp = picture(pack(ramps(canvas.theme)[[1 + bot for bot in bots] or [0]]))
    canvas.surface.blit(pygame.transform.scale(ramp, strip.size), strip)
    pygame.draw.rect(canvas.surface, canvas.theme.line, strip, 1)
    muted = canvas.theme.muted
    canvas.text("0", labels, size, muted)
    if peak < 1e-4:  # Two such percentages would be all zeros, and would not fit.
        canvas.text(f"1 in {about(1 / peak)}", labels, size, muted, align="right")
    else:
        canvas.text(percent(peak / 4), labels, size, muted, align="centre")
        canvas.text(percent(peak), labels, size, muted, align="right")
