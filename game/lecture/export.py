"""The lecture as files: a PNG for each step, a GIF for each scene, a PDF, and a worksheet."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pygame
from rich.console import Console
from rich.progress import Progress

from game.errors import UserError
from game.lecture import what_if
from game.lecture.deck.deck import Deck, Place
from game.lecture.drawing.slide import Slide, draw
from game.lecture.drawing.stage import Switches
from game.lecture.handout import A4, Handout, picture_of
from game.lecture.talk import setup_of, slides
from game.ui import gif
from game.ui.canvas import Canvas
from game.ui.figures import count
from game.ui.theme import LIGHT, Theme

PICTURE = (1920, 1080)
FILM = (960, 540)
FRAMES_A_SECOND = 8
PAUSE = 4.0
"""Seconds for which a GIF holds each finished step."""
PAPER = replace(LIGHT, background=(255, 255, 255))


@dataclass(frozen=True)
class Page:
    deck: Deck
    place: Place
    slide: Slide
    status: str
    answer: "Page | None" = None

    def render(self, size: tuple[int, int], theme: Theme, progress: float = 1.0) -> Canvas:
        where = pygame.Surface(size), theme, self.deck, self.place
        return draw(*where, self.slide, progress=progress, status=self.status).canvas


def export(folder: Path, deck: Deck, scenes: Sequence[int], theme: Theme) -> None:
    console = Console(stderr=True, markup=False, highlight=False)
    handout, done = Handout(deck), []
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with Progress(console=console, transient=True) as progress:
            for scene in progress.track(scenes, description="Exporting"):
                shown, stem = pages(deck, scene), f"{scene + 1:02}-{deck.chapters[scene].name}"
                for number, page in enumerate(shown, 1):
                    canvas, name = page.render(PICTURE, theme), f"{stem}-{number:02}.png"
                    picture_of(canvas.surface).save(folder / name, compress_level=3)
                    handout.add_slide(canvas, deck.heading(scene), page.slide.sentence)
                    for placed in (placed for placed in canvas.placed if placed.elided):
                        console.print(f"{name}: too long, so cut short: {placed.text}")
                (folder / f"{stem}.gif").write_bytes(gif.encode(_film(shown, theme)))
                console.print(f"{deck.heading(scene)}: {count(len(shown), 'picture')} and a GIF")
                done += shown
        whole = len(scenes) == len(deck.chapters)
        handout.save(folder / (pdf := "lecture.pdf" if whole else f"{stem}.pdf"))
        sheets = _worksheets(deck, done, folder, "" if whole else f"{stem}-")
    except OSError as error:
        raise UserError(f"cannot export to {folder}: {error.strerror or error}") from None
    print(f"Wrote {count(len(done), 'picture')}, GIFs, {', '.join([pdf, *sheets])} to {folder}")


def pages(deck: Deck, scene: int) -> list[Page]:
    """A question has its answer, even if the deck leaves that step out."""
    chapter = deck.chapters[scene]
    names = {*chapter.steps, *(chapter.texts[name].answer for name in chapter.steps)} - {""}
    setups = {name: setup_of(chapter, name, deck.setup) for name in names}
    made: dict[str, Slide] = {}
    for setup in set(setups.values()):
        made.update(slides(chapter, setup, {name for name in names if setups[name] == setup}))

    def page(index: int, name: str, answer: str = "") -> Page:
        status = what_if.status(chapter.words, setups[name], Switches(), autoplay=False)
        return Page(
            deck, (scene, index), made[name], status, page(index, answer) if answer else None
        )

    return [
        page(index, name, chapter.texts[name].answer) for index, name in enumerate(chapter.steps)
    ]


def _film(shown: Sequence[Page], theme: Theme) -> Iterator[tuple[pygame.Surface, float]]:
    for page in shown:
        frames = math.ceil(page.slide.step.seconds * FRAMES_A_SECOND)
        for frame in range(frames):
            yield page.render(FILM, theme, frame / frames).surface, 1 / FRAMES_A_SECOND
        yield page.render(FILM, theme).surface, PAUSE


def _worksheets(deck: Deck, shown: Sequence[Page], folder: Path, prefix: str) -> list[str]:
    """One to hand out, and one with the answers."""
    questions = [(page, page.answer) for page in shown if page.answer]
    sheets = {f"{prefix}{name}.pdf": Handout(deck, A4) for name in ("worksheet", "answers")}
    for number, pair in enumerate(questions, 1):
        title = f"{pair[0].slide.words('question')} {number}"
        parts = [(page.render(PICTURE, PAPER), page.slide.sentence) for page in pair]
        for shown_parts, sheet in enumerate(sheets.values(), 1):
            sheet.add_question(title, parts[:shown_parts])
    for name, sheet in sheets.items() if questions else ():
        sheet.save(folder / name)
    return [*sheets] if questions else []
