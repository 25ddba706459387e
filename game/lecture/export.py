"""The lecture as files: a PNG for each step, a GIF for each scene, and one PDF."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

import pygame
from PIL import Image
from rich.console import Console
from rich.progress import Progress

from game.errors import UserError
from game.lecture.drawing import slide
from game.lecture.drawing.stage import Stage, Switches
from game.lecture.drawing.step import Step
from game.lecture.scenes import CHAPTERS, heading
from game.lecture.story.setup import Setup
from game.ui import gif
from game.ui.canvas import Canvas
from game.ui.theme import Theme

PICTURE = (1920, 1080)
FILM = (960, 540)
FRAMES_A_SECOND = 8
PAUSE = 4.0
"""Seconds for which a GIF holds each finished step."""


def export(folder: Path, scenes: Sequence[int], setup: Setup, theme: Theme) -> None:
    console = Console(stderr=True, markup=False, highlight=False)
    pictures: list[Path] = []
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with Progress(console=console, transient=True) as progress:
            for scene in progress.track(scenes, description="Exporting"):
                steps = list(CHAPTERS[scene].steps(setup))
                stem = f"{scene + 1:02}-{CHAPTERS[scene].name}"
                for index in range(len(steps)):
                    pictures.append(folder / f"{stem}-{index + 1:02}.png")
                    _save(render(scene, steps, index, PICTURE, theme).surface, pictures[-1])
                (folder / f"{stem}.gif").write_bytes(gif.encode(_film(scene, steps, theme)))
                console.print(f"{heading(scene)}: {len(steps)} pictures and a GIF")
        handout = "lecture" if len(scenes) > 1 else stem
        _bind(pictures, folder / f"{handout}.pdf")
    except OSError as error:
        raise UserError(f"cannot export to {folder}: {error.strerror or error}") from None
    print(f"Wrote {len(pictures)} pictures, with GIFs and {handout}.pdf, to {folder}")


def render(
    scene: int,
    steps: Sequence[Step],
    index: int,
    size: tuple[int, int],
    theme: Theme,
    progress: float = 1.0,
) -> Canvas:
    canvas = Canvas(pygame.Surface(size), theme)
    canvas.clear()
    slide.draw(Stage(canvas, Switches(), progress), heading(scene), steps[index], index, len(steps))
    return canvas


def _save(surface: pygame.Surface, path: Path) -> None:
    image = Image.frombytes("RGB", surface.size, pygame.image.tobytes(surface, "RGB"))
    image.save(path, compress_level=3)


def _film(
    scene: int, steps: Sequence[Step], theme: Theme
) -> Iterator[tuple[pygame.Surface, float]]:
    for index, step in enumerate(steps):
        frames = math.ceil(step.seconds * FRAMES_A_SECOND)
        for frame in range(frames):
            canvas = render(scene, steps, index, FILM, theme, frame / frames)
            yield canvas.surface, 1 / FRAMES_A_SECOND
        yield render(scene, steps, index, FILM, theme).surface, PAUSE


def _bind(pictures: Sequence[Path], path: Path) -> None:
    """A page at a time, so that only one is ever in memory."""
    for page, picture in enumerate(pictures):
        with Image.open(picture) as image:
            image.save(path, append=page > 0, resolution=144, quality=90, subsampling=0)
