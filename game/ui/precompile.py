"""Run every kernel once, so that numba caches it. `warmup` starts this in a subprocess."""

import json
import sys
from itertools import product
from math import sqrt
from pathlib import Path
from typing import Any

import numba
from msgspec.structs import replace

import filters
from game.world.levels.level import Level
from game.world.players.scripted import Autoplay
from game.world.rounds.round import Round
from game.world.rounds.rules import LISTEN, Action
from game.world.rounds.tracker import Tracker
from game.world.saves.debrief import Debrief
from game.world.saves.replay import Replay

SMALL = (Level(name="", bots=("shy", "roomba"), size=8, colours=2), Level(name="", size=8, vents=1))
LARGE = tuple(Level(name="", bots=("shy", "still"), size=48, vents=vents) for vents in (0, 1))
"""The default and exact filters have other kernels for a larger room."""


def rehearse(name: str, level: Level) -> None:
    """A few beats with every kind of evidence and move: bands, colours, a footstep, a net."""
    played = Round(replace(level, beats=99).briefing())
    for _ in range(6):
        played.play(played.now.step_towards(played.bot_cell(0)) or LISTEN)
        played.play(LISTEN)
    played.play(Action("throw", played.now.hunter))
    for bot, n in product(played.briefing.opening.loose, (None, 5)):
        tracker = Tracker(played.briefing, bot, name, n)
        for beat in played.beats:
            tracker.forecast()
            tracker.follow(beat)
    if name == "exact":
        Debrief(Replay.of(level, played, name, None)).hindsight(0)
        Autoplay(level).step()


def kernels() -> list[Any]:
    modules = [
        module for name, module in sys.modules.items() if name.startswith(("filters.", "game."))
    ]
    things = (thing for module in modules for thing in vars(module).values())
    return [thing for thing in things if isinstance(thing, numba.core.dispatcher.Dispatcher)]


def cached_files() -> dict[str, int]:
    """When numba, the kernels' sources and each piece of their machine code last changed."""
    paths = {Path(numba.__file__), *Path(filters.__file__).parent.rglob("*.py")}
    for kernel in kernels():
        source, folder = Path(kernel.py_func.__code__.co_filename), Path(kernel.stats.cache_path)
        paths |= {source, *folder.glob(f"{source.stem}.{kernel.py_func.__qualname__}-*.nbc")}
    return {str(path): path.stat().st_mtime_ns for path in paths}


def report(task: str, share: float, files: dict[str, int]) -> None:
    print(json.dumps({"task": task, "share": share, "files": files}), flush=True)


def main() -> None:
    if any(kernel.stats.cache_path is None for kernel in kernels()):
        return  # No folder is writable, so the game's own threads will have to compile.
    for done, name in enumerate(filters.NAMES, 1):
        # The first filters take longest, since they compile what the others share.
        report(name, sqrt(done / len(filters.NAMES)), {})
        for level in SMALL + (LARGE if name in ("particle", "exact") else ()):
            rehearse(name, level)
    report("ready", 1.0, cached_files())


if __name__ == "__main__":
    main()
