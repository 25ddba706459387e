"""What a step's picture draws with: the clock, the lecturer's switches, and the room."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pygame
from pygame import Rect

from filters.arrays import Floats
from game.lecture.deck.words import Words
from game.lecture.story import names
from game.lecture.story.walk import LOST, TOO_LARGE
from game.ui.board import glow, sprites
from game.ui.board.board import Board
from game.ui.board.camera import Camera
from game.ui.canvas import Align, Canvas, Point
from game.ui.charts import LINE, Tone, ink
from game.ui.figures import percent
from game.ui.theme import Colour, Size, ease
from game.world.episode import Episode
from game.world.rooms.room import Room

Zoom = tuple[int, int]
"""A cell to centre on, and how many cells to show across."""

GAP = 36
LEGEND = 46
NUMBERED = 72
"""A cell this large has its probability written in it."""
HEADROOM = 3
"""A colour scale reaches at least this many even shares, so that a flat prior looks dim."""


@dataclass(frozen=True)
class Switches:
    """What the lecturer shows or hides. None of it changes what is computed."""

    truth: bool = True
    belief: bool = True
    labels: bool = False
    peak: float | None = None
    """The top of every colour scale, while that is locked."""


@dataclass(frozen=True, eq=False)
class Shown:
    """A room as it was drawn, so that the pointer can ask about its cells."""

    camera: Camera
    episode: Episode
    title: str
    values: Floats | None
    peak: float | None


class Stage:
    def __init__(
        self, canvas: Canvas, words: Words, switches: Switches, progress: float = 1.0
    ) -> None:
        self.words = words
        self.canvas, self.theme, self.switches = canvas, canvas.theme, switches
        self.progress = progress
        """From 0 to 1, evenly, over the step's seconds."""
        self.rooms: list[Shown] = []

    def part(self, start: float = 0.0, end: float = 1.0) -> float:
        """Eased from 0 to 1 while `progress` goes from `start` to `end`."""
        return ease((self.progress - start) / (end - start))

    def tick(self, count: int) -> tuple[int, float]:
        """Which of `count` equal turns it is, and how far through, eased."""
        turn = min(int(self.progress * count), count - 1)
        return turn, ease(self.progress * count - turn)

    def say(
        self,
        text: str,
        box: Rect,
        tone: Tone = "plain",
        size: float = Size.LEAD,
        *,
        bold: bool = False,
        align: Align = "centre",
    ) -> Rect:
        return self.canvas.text(text, box, size, ink(self.theme, tone), bold=bold, align=align)

    def say_at(
        self, text: str, centre: Point, colour: Colour, size: float = Size.LEAD, bold: bool = False
    ) -> Rect:
        width = self.canvas.text_width(text, size, bold=bold) + 2
        box = Rect(0, 0, width, self.canvas.px(size * 1.3)).move_to(center=centre)
        return self.canvas.text(text, box, size, colour, bold=bold, align="centre")

    def split(self, box: Rect, episode: Episode) -> tuple[Rect, Rect]:
        """A box on the left that suits the room's shape, and the rest."""
        rest, room = box.copy(), episode.model.room
        wanted = (box.h / self.canvas.scale - LINE - 6) * room.cols / room.rows
        width = min(max(wanted, 360), 0.44 * box.w / self.canvas.scale)
        return self.canvas.cut(rest, "left", width, gap=GAP), rest

    def room(
        self,
        box: Rect,
        episode: Episode,
        title: str = "",
        belief: Floats | None = None,
        *,
        before: Floats | None = None,
        fade: float = 1.0,
        peak: float | None = None,
        tone: Tone = "plain",
        legend: bool = True,
        labels: bool = False,
        is_belief: bool = True,
        zoom: Zoom | None = None,
    ) -> Camera:
        """The room and the hunter, under a title and over a colour scale.

        `belief` is K numbers, which `fade` mixes in from `before`. Set `is_belief` to False for
        a likelihood or the like, which is neither hidden with the belief nor locked to its scale.
        """
        canvas, room, inner = self.canvas, episode.model.room, box.copy()
        if is_belief:
            belief, peak = belief if self.switches.belief else None, self.switches.peak or peak
        if belief is not None and before is not None and fade < 1:
            belief = before + (belief - before) * fade
        if belief is not None and peak is None:
            peak = max(belief.max(), min(HEADROOM / room.size, 0.25))
        labels = (labels or self.switches.labels) and box.w > canvas.px(230)
        above = (LINE + 6 if title else 3) + LINE * labels
        canvas.cut(inner, "top", above)
        canvas.cut(inner, "bottom", LEGEND if legend else 3)
        canvas.cut(inner, "left", 13 * len(str(room.rows)) + 10 if labels else 3)
        canvas.cut(inner, "right", 3)
        camera = Camera.fit(inner, room.shape)
        if zoom and zoom[1] < max(room.shape):
            camera = _close_up(inner, room, *zoom)
        board, light = _lit(room, None if belief is None else belief.tobytes(), peak)
        board.draw(canvas, camera, light)
        if title:
            row = Rect(box.x, camera.box.y - canvas.px(above), box.w, canvas.px(LINE + 1))
            canvas.text(title, row, Size.LEAD, ink(self.theme, tone), bold=True, align="centre",
                        elide=True)  # fmt: skip
        if light and legend:
            width = min(max(camera.box.w, canvas.px(240)), box.w)
            strip = Rect(0, 0, width, canvas.px(LEGEND - 8))
            strip.midtop = camera.box.centerx, camera.box.bottom + canvas.px(8)
            glow.legend(canvas, strip.clamp(box), light.peak, Size.LEAD)
        if labels:
            self._label(camera)
        if camera.box.collidepoint(ear := camera.centre(episode.ear)):
            canvas.stamp(sprites.hunter(self._figure(camera), 1, True), ear)
        if belief is not None and not zoom and camera.cell >= canvas.px(NUMBERED):
            for cell in np.flatnonzero(room.free).tolist():
                self.tag(percent(belief[cell]), self.canvas.cut(camera.rect(cell), "bottom", 30))
        top = light.peak if light and is_belief else None
        self.rooms.append(Shown(camera, episode, title, belief, top))
        return camera

    def tag(self, text: str, box: Rect, tone: Tone = "plain", size: float = Size.LEAD) -> None:
        """Text on a plate of its own, so that it can be read over any glow."""
        canvas = self.canvas
        width = min(canvas.text_width(text, size) + canvas.px(12), box.w - canvas.px(2))
        plate = Rect(0, 0, width, canvas.px(size * 1.3)).move_to(center=box.center)
        canvas.panel(plate, self.theme.background, radius=6)
        self.say(text, plate, tone, size)

    def halves(self, box: Rect) -> list[Rect]:
        """Two boxes, no further apart than two square rooms need to be."""
        spare = max(0, box.w - 2 * box.h - self.canvas.px(GAP))
        return self.canvas.grid(box.inflate(-spare, 0), 2, gap=GAP)

    def pair(
        self, box: Rect, episode: Episode, panels: Sequence[tuple[str, Floats | None]]
    ) -> list[Camera]:
        """Two titled beliefs, side by side."""
        spots = zip(self.halves(box), panels, strict=True)
        return [self.room(spot, episode, title, belief) for spot, (title, belief) in spots]

    def ring(self, camera: Camera, cell: int) -> None:
        """The truth, in a room so large that the bot would cover its own belief."""
        if self.switches.truth:
            canvas, (x, y) = self.canvas, camera.centre(cell)
            canvas.circle((x, y), canvas.px(30), self.theme.text, canvas.px(3))
            lift = canvas.px(48) * (1 if y - camera.box.top > canvas.px(66) else -1)
            canvas.stamp(sprites.bot(canvas.px(34)), (x, y - lift))

    def bot(self, camera: Camera, cells: Sequence[int], beat: int, glide: float = 1.0) -> None:
        """The truth at a beat, on its way there from the beat before."""
        if self.switches.truth:
            start, end = (camera.centre(cells[t]) for t in (max(beat - 1, 0), beat))
            x, y = pygame.Vector2(start).lerp(end, glide)
            self.canvas.stamp(sprites.bot(self._figure(camera)), (x, y))

    def notice(self, camera: Camera, text: str) -> None:
        """Bad news, over a room."""
        canvas, text = self.canvas, self.words(text) if text in (LOST, TOO_LARGE) else text
        long = canvas.text_width(text, Size.LEAD) > camera.box.w - canvas.px(24)
        size = max(camera.box.w - canvas.px(8), canvas.px(190)), canvas.px(190 if long else 48)
        plate = Rect((0, 0), size).move_to(center=camera.box.center)
        canvas.panel(plate, edge=self.theme.bad, edge_width=2)
        inside = canvas.inset(plate, 8, 4)
        canvas.text(text, inside, Size.LEAD, self.theme.bad, align="centre", elide=True)

    def _figure(self, camera: Camera) -> int:
        if camera.cell >= self.canvas.px(NUMBERED) and max(camera.shape) <= 5:
            return round(max(camera.cell - self.canvas.px(56), camera.cell / 2))  # Over its number.
        return round(max(camera.cell * 0.98, min(self.canvas.px(38), max(camera.box.size) / 7.5)))

    def _label(self, camera: Camera) -> None:
        """Letters along the top and numbers down the side, as many as have room."""
        canvas, (rows, cols), muted = self.canvas, camera.shape, self.theme.muted
        across = math.ceil(canvas.px(21 if cols <= 26 else 44) / camera.cell)
        view = camera.visible()
        for col in range(view.left, view.right, across):
            above = camera.point(0, col)[0], camera.box.top - canvas.px(16)
            self.say_at(names.column(col), above, muted)
        for row in range(view.top, view.bottom, math.ceil(canvas.px(23) / camera.cell)):
            spot = camera.box.left - canvas.px(6.5 * len(str(rows)) + 7), camera.point(row, 0)[1]
            self.say_at(str(row + 1), spot, muted)


def _close_up(box: Rect, room: Room, centre: int, across: int) -> Camera:
    """Whole cells only."""
    shape = min(across, room.rows), min(across, room.cols)
    frame = Camera.fit(box, shape)
    row, col = (
        at - (cells + 1) % 2 / 2 for at, cells in zip(room.position(centre), shape, strict=True)
    )
    return Camera.around(frame.box, room.shape, (row, col), frame.cell)


@lru_cache(maxsize=16)
def _lit(room: Room, belief: bytes | None, peak: float | None) -> tuple[Board, glow.Glow | None]:
    """A board keeps what it last painted, so each belief on the screen has its own."""
    light = (
        None if belief is None else glow.Glow.of(np.frombuffer(belief).reshape(room.shape), peak)
    )
    return Board(room.free), light
