"""The lecture's command."""

from pathlib import Path
from typing import Literal

from game.arguments import Index, Wall, refuse_stray_wall
from game.errors import UserError


def lecture(
    *,
    scene: str | None = None,
    deck: Path | None = None,
    notes: bool = False,
    write_deck: Path | None = None,
    export: Path | None = None,
    map: Path | None = None,
    wall: Wall = None,
    filter: str | None = None,
    theme: Literal["dark", "light"] = "dark",
    display: Index = 0,
    fullscreen: bool = False,
) -> None:
    """Teach filtering from a clicker.

    Args:
        scene: Start at this scene, or at one of its steps: particle, 5, particle.resample, 5.3.
        deck: A TOML file with your changes to the order, the words and the models.
        notes: Open a second window with the notes, the next step and a timer.
        write_deck: Write the shipped deck to this new file, for you to change, and stop.
        export: Write the pictures, GIFs, a PDF and a worksheet to this folder. Needs no display.
        map: Teach in your own room.
        wall: The symbols that are wall in a text map, such as 'W~'. All else is floor.
        filter: A filter's name, or a student's FILE.py, to show beside the others.
        theme: The colours.
        display: Which screen to open on, counting from 0.
        fullscreen: Fill the screen.
    """
    refuse_stray_wall(wall, map)
    if write_deck is not None:
        from game.lecture.deck import file

        if deck or export:
            raise UserError("--write-deck writes the shipped deck: leave out --deck and --export")
        file.write_deck(write_deck)
        print(f"Wrote {write_deck}. Change it, and teach from it with --deck")
        return
    from game.lecture.app import run
    from game.measure import methods

    if filter is not None:
        methods.check_name(filter)
    run(
        scene=scene,
        export=export,
        deck_file=deck,
        notes=notes,
        map_file=map,
        wall=wall,
        filter_name=filter,
        theme=theme,
        display=display or 0,
        fullscreen=fullscreen,
    )
