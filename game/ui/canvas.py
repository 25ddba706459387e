"""A surface with a theme and a scale: anti-aliased shapes, and text set into boxes."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import pygame
from pygame import Rect, Vector2

from game.ui import text as typesetting
from game.ui.theme import DARK, Colour, Size, Theme

Point = tuple[float, float]
Align = Literal["left", "centre", "right"]
VerticalAlign = Literal["top", "middle", "bottom"]

LAYOUT = (1100, 720)
"""Every window is at least this many layout units wide and high, whatever its pixels."""

_SHARE = {"left": 0.0, "top": 0.0, "centre": 0.5, "middle": 0.5, "right": 1.0, "bottom": 1.0}


@dataclass(frozen=True)
class Placed:
    """A piece of text as it was drawn, so that tests can read the screen."""

    text: str
    box: Rect
    ink: Rect
    pixels: int
    colour: Colour
    elided: bool = False


class Canvas:
    """One frame's drawing. Boxes and points are in pixels; `px` turns layout units into them."""

    def __init__(self, surface: pygame.Surface, theme: Theme = DARK) -> None:
        self.surface = surface
        self.theme = theme
        self.rect = surface.get_rect()
        self.scale = min(self.rect.w / LAYOUT[0], self.rect.h / LAYOUT[1])
        self.placed: list[Placed] = []

    def px(self, units: float) -> int:
        return max(1, round(units * self.scale))

    def inset(self, box: Rect, x: float, y: float | None = None) -> Rect:
        """`box` less a margin in layout units."""
        return box.inflate(
            -2 * round(x * self.scale), -2 * round((x if y is None else y) * self.scale)
        )

    def centred(self, width: float, height: float) -> Rect:
        """A box of that many layout units in the middle of the canvas."""
        return Rect(0, 0, self.px(width), self.px(height)).move_to(center=self.rect.center)

    def cut(
        self,
        box: Rect,
        side: Literal["top", "bottom", "left", "right"],
        units: float,
        gap: float = 0,
    ) -> Rect:
        """Take a strip off one side of `box`, which shrinks by the strip and the gap."""
        size = self.px(units)
        used = size + round(gap * self.scale)
        if side in ("top", "bottom"):
            strip = Rect(box.x, box.y if side == "top" else box.bottom - size, box.w, size)
            box.update(box.x, box.y + used * (side == "top"), box.w, box.h - used)
        else:
            strip = Rect(box.x if side == "left" else box.right - size, box.y, size, box.h)
            box.update(box.x + used * (side == "left"), box.y, box.w - used, box.h)
        return strip

    def grid(self, box: Rect, columns: int, rows: int = 1, gap: float = 0) -> list[Rect]:
        """Equal boxes, row by row."""
        space = round(gap * self.scale)
        across, down = (box.w + space) / columns, (box.h + space) / rows
        return [
            Rect(box.x + round(c * across), box.y + round(r * down), across - space, down - space)
            for r in range(rows)
            for c in range(columns)
        ]

    @contextmanager
    def clipped(self, box: Rect) -> Iterator[None]:
        before = self.surface.get_clip()
        self.surface.set_clip(box.clip(before))
        try:
            yield
        finally:
            self.surface.set_clip(before)

    def text(
        self,
        text: str,
        box: Rect,
        size: float = Size.BODY,
        colour: Colour | None = None,
        *,
        bold: bool = False,
        align: Align = "left",
        valign: VerticalAlign = "middle",
        elide: bool = False,
    ) -> Rect:
        """Wrap text into a box, and return the space it took. `elide` is for users' own text."""
        pixels, colour = self.px(size), colour or self.theme.text
        pitch = round(pixels * typesetting.LEADING)
        if elide:
            lines = typesetting.shorten(text, pixels, bold, box.w, max(1, box.h // pitch))
        else:
            lines = typesetting.wrap(text, pixels, bold, box.w)
        images = [typesetting.render(line, pixels, bold, colour) for line in lines]
        height = pitch * (len(lines) - 1) + typesetting.height(pixels, bold)
        top = box.y + round((box.h - height) * _SHARE[valign])
        spots = [
            image.get_rect(
                x=box.x + round((box.w - image.width) * _SHARE[align]), y=top + i * pitch
            )
            for i, image in enumerate(images)
        ]
        self.surface.fblits(zip(images, spots, strict=True))
        ink = spots[0].unionall(spots[1:])
        elided = elide and "".join(lines).count("…") > text.count("…")
        self.placed.append(Placed(text, box.copy(), ink, pixels, colour, elided))
        return ink

    def text_width(self, text: str, size: float = Size.BODY, *, bold: bool = False) -> int:
        return typesetting.width(text, self.px(size), bold)

    def overflows(self) -> list[Placed]:
        """Text that left its box or the canvas."""
        return [p for p in self.placed if p.text and not p.box.clip(self.rect).contains(p.ink)]

    def clear(self) -> None:
        self.surface.fill(self.theme.background)

    def veil(self, strength: float = 0.75) -> None:
        """Fade all that is drawn so far, to put a dialog over it."""
        sheet = pygame.Surface(self.rect.size)
        sheet.fill(self.theme.background)
        sheet.set_alpha(round(255 * strength))
        self.surface.blit(sheet)

    def panel(
        self,
        box: Rect,
        fill: Colour | None = None,
        edge: Colour | None = None,
        radius: float = 10,
        edge_width: float = 1,
    ) -> None:
        """A rounded rectangle."""
        corner = min(self.px(radius), (min(box.size) - 1) // 2)
        if edge:
            self._rounded(box, edge, corner)
            width = self.px(edge_width)
            box, corner = box.inflate(-2 * width, -2 * width), corner - width
        self._rounded(box, fill or self.theme.panel, corner)

    def _rounded(self, box: Rect, colour: Colour, corner: int) -> None:
        corner = max(corner, 0)
        if corner:
            for x in (box.left + corner, box.right - corner - 1):
                for y in (box.top + corner, box.bottom - corner - 1):
                    pygame.draw.aacircle(self.surface, colour, (x, y), corner)
        pygame.draw.rect(self.surface, colour, box.inflate(-2 * corner, 0))
        pygame.draw.rect(self.surface, colour, box.inflate(0, -2 * corner))

    def circle(self, centre: Point, radius: float, colour: Colour, width: int = 0) -> None:
        pygame.draw.aacircle(self.surface, colour, centre, max(1, round(radius)), width)

    def polygon(self, points: Sequence[Point | Vector2], colour: Colour) -> None:
        pygame.draw.aalines(self.surface, colour, True, points)
        pygame.draw.polygon(self.surface, colour, [(round(x), round(y)) for x, y in points])

    def lines(self, points: Sequence[Point], colour: Colour, width: float = 1) -> None:
        """A line through the points, `width` pixels wide, with round joints."""
        for start, end in pairwise(map(Vector2, points)):
            if width < 2:
                pygame.draw.aaline(self.surface, colour, start, end)
            elif start != end:
                side = (end - start).normalize().rotate(90) * (width - 1) / 2
                self.polygon([start + side, end + side, end - side, start - side], colour)
        if width >= 3:
            for point in points:
                self.circle(point, (width - 1) // 2, colour)

    def stamp(self, image: pygame.Surface, centre: Point, alpha: float = 1.0) -> None:
        """Draw an image about its centre."""
        image.set_alpha(round(255 * min(max(alpha, 0.0), 1.0)))
        self.surface.blit(
            image, (round(centre[0] - image.width / 2), round(centre[1] - image.height / 2))
        )
