"""Run every kernel once, so that numba caches it. `warmup` starts this in a subprocess."""

import json
import sys
from pathlib import Path

import numba

import filters
from game.world.debrief import Debrief
from game.world.levels import Level
from game.world.players import Autoplay
from game.world.replay import Replay
from game.world.round import Round
from game.world.rules import LISTEN, Action
from game.world.tracker import Tracker


def rehearse(name: str) -> None:
    """A few beats with every kind of evidence and move: bands, colours, a footstep, a net."""
    level = Level(name="", bots=("shy", "roomba"), size=8, colours=2, vents=1, nets=9, beats=99)
    played = Round(level.stage())
    trackers = [Tracker(played.stage, bot, name, n) for bot, n in ((0, None), (0, 5), (1, None))]
    for _ in range(4):
        for action in (played.now.step_towards(played.bot_cell(0)), LISTEN):
            played.play(action or LISTEN)
    played.play(Action("throw", played.now.hunter))
    for tracker in trackers:
        for beat in played.beats:
            tracker.forecast()
            tracker.follow(beat)
    if name == "exact":
        Debrief(Replay.of(level, played, name, None)).hindsight(0)
        Autoplay(level).step()


def cached_files() -> dict[str, int]:
    """When numba, each kernel's source and each piece of its machine code last changed."""
    paths = {Path(numba.__file__)}
    for name, module in list(sys.modules.items()):
        if name.startswith(("filters.", "game.")):
            for kernel in vars(module).values():
                if isinstance(kernel, numba.core.dispatcher.Dispatcher) and kernel.signatures:
                    source = Path(kernel.py_func.__code__.co_filename)
                    folder = Path(kernel.stats.cache_path or source.parent)
                    paths |= {source, *folder.glob(f"{source.stem}.{kernel.__name__}-*.nbc")}
    return {str(path): path.stat().st_mtime_ns for path in paths}


def report(task: str, share: float, files: dict[str, int]) -> None:
    print(json.dumps({"task": task, "share": share, "files": files}), flush=True)


def main() -> None:
    for done, name in enumerate(filters.NAMES):
        report(name, (done + 0.5) / len(filters.NAMES), {})
        rehearse(name)
    report("ready", 1.0, cached_files())


if __name__ == "__main__":
    main()
