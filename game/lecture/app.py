"""`catch-the-bot lecture`."""

import sys
from dataclasses import replace
from pathlib import Path

from game.errors import UserError
from game.lecture.presenter import Presenter
from game.lecture.scenes import CHAPTERS
from game.lecture.story.setup import Setup
from game.lecture.talk import Talk
from game.ui.theme import THEMES
from game.ui.warmup import ensure_compiled
from game.ui.window import Window


def run(
    *,
    scene: str | None = None,
    export: Path | None = None,
    map_file: Path | None = None,
    filter_name: str | None = None,
    theme: str = "dark",
    display: int = 0,
    fullscreen: bool = False,
) -> None:
    first = 0 if scene is None else find_scene(scene)
    setup, note = Setup().with_map(map_file) if map_file else (Setup(), "")
    if filter_name and filter_name not in setup.methods:
        setup = replace(setup, methods=("exact", "bootstrap", "particle", filter_name))
    if note:
        print(note, file=sys.stderr)
    if export is not None:
        from game.lecture import export as files

        scenes = range(len(CHAPTERS)) if scene is None else [first]
        files.export(export, scenes, setup, THEMES[theme])
        return
    with Window(
        theme=THEMES[theme],
        display=display,
        fullscreen=fullscreen,
        without_display="`catch-the-bot lecture --export DIR` needs none",
    ) as window:
        if ensure_compiled(window):
            window.stack.push(Presenter(window, Talk(CHAPTERS, setup, first)))
            window.run()


def find_scene(wanted: str) -> int:
    """By its name or its number."""
    for index, chapter in enumerate(CHAPTERS):
        if wanted.strip().lower() in (chapter.name, str(index + 1)):
            return index
    names = ", ".join(chapter.name for chapter in CHAPTERS)
    raise UserError(f"unknown scene {wanted!r}: choose {names}, or 1 to {len(CHAPTERS)}")
