"""The mixture's plane: particles over the glow of the exact posterior."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
import pygame
from pygame import Rect

from filters.arrays import Floats
from game.lecture.drawing import dots
from game.lecture.drawing.stage import Stage
from game.measure.flow.experiments import TRUTH
from game.measure.flow.scores import AXIS
from game.ui.board import glow
from game.ui.board.camera import Camera
from game.ui.charts import LINE, Tone
from game.ui.theme import Size

REACH = 3.5
"""The plane is shown from −REACH to REACH on both axes."""
CELLS = 10
"""It passes for a room of this side, so that its dots are those of the other scenes."""
TRAILS = 3

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Film:
    """A cloud, frame by frame."""

    title: str
    points: Sequence[Floats] | Floats
    weights: Sequence[Floats] | None = None
    captions: Sequence[str] = ("",)
    """One for each frame, or one for all."""
    glides: bool = True
    """False where particles are replaced, so that an index is not the same one in every frame."""
    tone: Tone = "plain"


def light(mass: Floats) -> glow.Bytes:
    """A posterior's levels on the colour scale, with b pointing up. Dim, to let the dots show."""
    shown = abs(AXIS) <= REACH
    return glow.Glow.of(mass[shown][:, shown].T[::-1], peak=1.6 * mass.max()).levels


def show(
    films: Sequence[Film],
    lights: Sequence[glow.Bytes],
    stage: Stage,
    box: Rect,
    trails: bool = False,
) -> None:
    """Films side by side, over one light for each frame or one for all."""
    side = box.h - stage.canvas.px(2 * LINE)
    spare = max(0, box.w - len(films) * (side + stage.canvas.px(90)))
    spots = stage.canvas.grid(box.inflate(-spare, 0), len(films), gap=16)
    for spot, film in zip(spots, films, strict=True):
        play(film, lights, stage, spot, trails)


def play(
    film: Film, lights: Sequence[glow.Bytes], stage: Stage, box: Rect, trails: bool = False
) -> None:
    canvas, last = stage.canvas, len(film.points) - 1
    before, glide = divmod(stage.progress * last, 1)
    frame = int(before)
    inner = canvas.inset(box, 2, LINE + 5)
    # The posterior is tall, so a narrow box crops the plane's sides before it shrinks it.
    camera = Camera.fit(inner.inflate(0.6 * inner.w, 0), (CELLS, CELLS))
    plane, line = camera.box.clip(inner), Rect(box.x, 0, box.w, canvas.px(LINE + 1))
    stage.say(film.title, line.move_to(bottom=plane.top - canvas.px(3)), film.tone, bold=True)
    stage.say(_at(film.captions, frame), line.move_to(top=plane.bottom + canvas.px(3)), film.tone)

    levels = _at(lights, frame) * np.uint8(stage.switches.belief)
    image = glow.picture(glow.palette(stage.theme)[levels])
    start = _places(film.points[frame])
    end = _places(film.points[min(frame + 1, last)]) if film.glides else start
    weights = np.ones(len(start)) / len(start) if film.weights is None else film.weights[frame]
    with canvas.clipped(plane):
        canvas.surface.blit(pygame.transform.smoothscale(image, camera.box.size), camera.box)
        pygame.draw.rect(canvas.surface, stage.theme.line, plane, canvas.px(2))
        for axis in ((plane.midleft, plane.midright), (plane.midtop, plane.midbottom)):
            pygame.draw.line(canvas.surface, stage.theme.line, *axis, canvas.px(1))
        dots.draw(stage, camera, end, weights, start=start, glide=glide)
        if trails and stage.switches.belief:
            paths = _places(np.asarray(film.points)[: frame + 1, :TRAILS])
            for path in paths.swapaxes(0, 1):
                corners = [camera.point(row, col) for row, col in path.tolist()]
                if frame:
                    pygame.draw.lines(
                        canvas.surface, stage.theme.text, False, corners, canvas.px(2)
                    )
                canvas.circle(corners[-1], canvas.px(5), stage.theme.text)
        if stage.switches.truth:
            centre = camera.point(*_places(TRUTH))
            canvas.circle(centre, canvas.px(11), stage.theme.series[0], canvas.px(3))
    inset = canvas.px(Size.LEAD)
    stage.say_at("a", (plane.right - inset, plane.centery - inset), stage.theme.muted)
    stage.say_at("b", (plane.centerx + inset, plane.top + inset), stage.theme.muted)


def _at(frames: Sequence[T], frame: int) -> T:
    return frames[min(frame, len(frames) - 1)]


def _places(points: Floats) -> Floats:
    """(a, b) as the room's (row, column)."""
    places: Floats = (points[..., ::-1] * [-1, 1] / REACH + 1) * CELLS / 2 - 0.5
    return places
