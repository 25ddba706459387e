"""A step with the deck's words, and its frame: the title, the sentence and the equation."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path

import pygame
from PIL import Image, ImageOps
from pygame import Rect

from game.lecture.deck.deck import Chapter, Deck, Place
from game.lecture.deck.words import Words
from game.lecture.drawing import tables
from game.lecture.drawing.fitting import FittingCanvas
from game.lecture.drawing.stage import Stage, Switches
from game.lecture.drawing.step import Picture, Step
from game.ui import equations
from game.ui.charts import LINE
from game.ui.theme import Size, Theme

SENTENCE = 26
EQUATION = 40
PLATE, MARGIN = 78, 12
FOOT = PLATE + MARGIN
"""How much of the screen's foot is the equation's."""
TALLEST = 540
"""On a 4:3 screen, a picture any taller would only stretch its charts away from its rooms."""


@dataclass(frozen=True, eq=False)
class Slide:
    sentence: str
    equation: str
    terms: str
    notes: str
    badge: str
    """Whether it asks or answers, in the deck's word."""
    picture: Picture | None
    """None on a slide of the deck's own that has none, where the equation takes its place."""
    step: Step
    words: Words


def compose(chapter: Chapter, name: str, step: Step) -> Slide:
    """A picture of the deck's own takes the place of the scene's."""
    text, words = chapter.texts[name], chapter.words
    fill, picture = partial(words.fill, figures=step.figures), step.picture if text.source else None
    if text.image:
        picture = partial(_image, text.image)
    elif text.table:
        picture = partial(_table, [[*map(fill, row)] for row in text.table])
    elif text.points:
        picture = partial(tables.points, lines=[*map(fill, text.points)])
    if latex := words.equation(text.equation, step.figures):
        equations.typeset(latex)  # Here, so that no frame waits for it.
    answers = any(chapter.texts[other].answer == name for other in chapter.steps)
    badge = words("question") if text.answer else words("answer") if answers else ""
    sentence = fill(text.otherwise if step.otherwise else text.sentence)
    return Slide(sentence, latex, fill(text.terms), fill(text.notes), badge, picture, step, words)


def draw(
    surface: pygame.Surface,
    theme: Theme,
    deck: Deck,
    place: Place,
    slide: Slide,
    switches: Switches = Switches(),  # noqa: B008
    progress: float = 1.0,
    status: str = "",
) -> Stage:
    """`status` lists what the lecturer has changed. Text is placed in the order of reading."""
    canvas = FittingCanvas(surface, theme)
    stage, box = (
        Stage(canvas, slide.words, switches, progress),
        canvas.inset(canvas.rect, 32, MARGIN),
    )
    canvas.clear()
    _header(stage, canvas.cut(box, "top", 28, gap=4), deck, place, slide.badge, status)
    length = canvas.text_width(slide.sentence, SENTENCE)
    lines = canvas.cut(box, "top", 68 if length < 2.2 * box.w else 90, gap=12)
    if lines.w < length:
        lines.w = min(lines.w, length // 2 + canvas.px(110))  # So that no word is left on its own.
    canvas.text(slide.sentence, lines, SENTENCE, valign="top")
    plate = canvas.cut(box, "bottom", PLATE, gap=8) if slide.equation and slide.picture else None
    rows = 1 + (canvas.text_width(slide.terms, Size.LEAD) > box.w)
    terms = canvas.cut(box, "bottom", rows * LINE, gap=6) if slide.terms else None
    if slide.picture:
        slide.picture(stage, box.inflate(0, -max(0, box.h - canvas.px(TALLEST))))
    elif slide.equation:
        equations.draw(canvas, slide.equation, box, 1.6 * EQUATION)
    if terms:
        stage.say(_in_two(slide.terms) if rows > 1 else slide.terms, terms, "grey")
    if plate:
        canvas.panel(plate, theme.panel)
        equations.draw(canvas, slide.equation, canvas.inset(plate, 16, 3), EQUATION)
    return stage


def _header(stage: Stage, row: Rect, deck: Deck, place: Place, badge: str, status: str) -> None:
    canvas, theme, (scene, index) = stage.canvas, stage.theme, place
    count = len(deck.chapters[scene].steps)
    for dot in reversed(range(count)):
        spot = canvas.cut(row, "right", min(16, 280 / count)).center
        colour = theme.accent if dot == index else theme.muted if dot < index else theme.line
        canvas.circle(spot, canvas.px(6 if dot == index else 4), colour)
    canvas.cut(row, "right", 16)

    def strip(text: str, margin: float) -> Rect:
        wanted = canvas.text_width(text, Size.LEAD, bold=True) + canvas.px(margin)
        return canvas.cut(row, "left", min(wanted, row.w * 0.7) / canvas.scale, gap=16)

    stage.say(deck.heading(scene), strip(deck.heading(scene), 2), "orange", bold=True, align="left")
    if badge:
        canvas.panel(pill := strip(badge, 24), theme.accent, radius=14)
        canvas.text(badge, pill, Size.LEAD, theme.background, bold=True, align="centre")
    if status:
        stage.say(status, row, "grey", align="right")


def _in_two(terms: str) -> str:
    """Two spaces part one definition from the next. Break at the pair nearest the middle."""
    gaps = [found.start() for found in re.finditer("  ", terms)]
    at = min(gaps, key=lambda gap: abs(2 * gap - len(terms)), default=None)
    return terms if at is None else f"{terms[:at]}\n{terms[at + 2 :]}"


def _table(rows: Sequence[Sequence[str]], stage: Stage, box: Rect) -> None:
    tables.table(stage, box, rows, tallest=72)


def _image(path: Path, stage: Stage, box: Rect) -> None:
    stage.canvas.stamp(_fitted(path, box.size), box.center)


@lru_cache(maxsize=8)
def _fitted(path: Path, size: tuple[int, int]) -> pygame.Surface:
    """Over white, as on the page that a transparent figure was drawn for."""
    with Image.open(path) as opened:
        image = ImageOps.contain(ImageOps.exif_transpose(opened).convert("RGBA"), size)
    page = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)
    return pygame.image.frombytes(page.tobytes(), page.size, "RGBA")
