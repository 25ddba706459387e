"""The lecture's command."""

from pathlib import Path
from typing import Literal

from game.arguments import Index


def lecture(
    *,
    scene: str | None = None,
    export: Path | None = None,
    map: Path | None = None,
    filter: str | None = None,
    theme: Literal["dark", "light"] = "dark",
    display: Index = 0,
    fullscreen: bool = False,
) -> None:
    """Teach filtering from a clicker.

    Args:
        scene: Start at this scene.
        export: Write the pictures, GIFs and a PDF to this folder. Needs no display.
        map: Teach in your own room.
        filter: A filter's name, or a student's FILE.py, to show beside the others.
        theme: The colours.
        display: Which screen to open on, counting from 0.
        fullscreen: Fill the screen.
    """
    from game.lecture.app import run
    from game.measure import methods

    if filter is not None:
        methods.check_name(filter)
    run(
        scene=scene,
        export=export,
        map_file=map,
        filter_name=filter,
        theme=theme,
        display=display or 0,
        fullscreen=fullscreen,
    )
