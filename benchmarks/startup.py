"""A warm start, against the least that any numba and pygame program pays.

    uv run python benchmarks/startup.py

Each is a fresh process, timed from outside. The game goes through its command line and stops
when the first frame of a round, glow and all, has been handed to the display.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from time import perf_counter

RUNS = 7

FLOOR = """
import os
import numba, pygame

@numba.njit(cache=True)
def add(a, b):
    return a + b

add(1, 2)
os._exit(0)
"""

GAME = """
import os, sys
from game.cli import main
from game.ui.window import Window

def frame(window, draw=Window.frame):
    draw(window)
    if type(window.scene).__name__ == "Hunt" and window.scene.arena.glow:
        os._exit(0)

Window.frame = frame
sys.exit(main() or 1)
"""

STARTS = ("play", "play --level still", "play --level crowd", "play --level warehouse")


def seconds(command: list[str]) -> float:
    began = perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return perf_counter() - began


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["CATCH_THE_BOT_DATA"] = folder
        os.environ["PYTHONPYCACHEPREFIX"] = folder  # Warm includes bytecode, on both sides.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        floor = Path(folder) / "floor.py"
        floor.write_text(FLOOR)
        commands = {"numba, pygame, one kernel": [sys.executable, str(floor)]}
        commands |= {start: [sys.executable, "-c", GAME, *start.split()] for start in STARTS}
        # In turn, so that drift falls on all alike. The first pass warms the caches.
        passes = [[seconds(command) for command in commands.values()] for _ in range(RUNS + 1)]
    medians = [median(times) for times in zip(*passes[1:], strict=True)]
    for name, time in zip(commands, medians, strict=True):
        print(f"{name:<28}{time:6.2f} s{time / medians[0]:6.2f}×")


if __name__ == "__main__":
    main()
