"""`catch-the-bot lecture`."""

import sys
from dataclasses import replace
from pathlib import Path

from game.errors import UserError
from game.lecture.deck.file import read_deck
from game.lecture.notes import NotesWindow
from game.lecture.presenter import Presenter
from game.lecture.story.setup import ROOM, read_room
from game.lecture.talk import Talk
from game.ui.theme import THEMES
from game.ui.warmup import ensure_compiled
from game.ui.window import Window


def run(
    *,
    scene: str | None = None,
    export: Path | None = None,
    deck_file: Path | None = None,
    map_file: Path | None = None,
    wall: str | None = None,
    filter_name: str | None = None,
    notes: bool = False,
    theme: str = "dark",
    display: int = 0,
    fullscreen: bool = False,
) -> None:
    room, note = read_room(map_file, wall) if map_file else (ROOM, "")
    deck = read_deck(deck_file, room)
    first = (0, 0) if scene is None else deck.find(scene)
    if filter_name and all(chapter.name != "compare" for chapter in deck.chapters):
        raise UserError("--filter joins the scene `compare`, which this deck's `order` leaves out")
    if filter_name and filter_name not in deck.setup.methods:
        methods = "exact", "bootstrap", "particle", filter_name
        deck = replace(deck, setup=replace(deck.setup, methods=methods))
    if note:
        print(note, file=sys.stderr)
    if export is not None:
        from game.lecture import export as files

        scenes = range(len(deck.chapters)) if scene is None else [first[0]]
        files.export(export, deck, scenes, THEMES[theme])
        return
    with Window(
        theme=THEMES[theme],
        display=display,
        fullscreen=fullscreen,
        without_display="`catch-the-bot lecture --export DIR` needs none",
    ) as window:
        if ensure_compiled(window):
            talk = Talk(deck, first)
            window.stack.reset(Presenter(window, talk))
            own_window = NotesWindow(talk, display) if notes else None
            while window.running:
                window.frame()
                if own_window:
                    own_window.draw(window.theme)
            if own_window:
                own_window.destroy()
