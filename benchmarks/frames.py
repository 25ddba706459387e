"""How long a frame takes at 1920×1080, on every level and in the hardest sandboxes.

    uv run python benchmarks/frames.py [LEVEL ...]

The real window and loop run at 60 frames a second, with the filter in its thread. A scripted
player acts five times a second, about as fast as a held key, points at the glow half the time, and
watches each reveal. The last two rows give the filter more work than fits in a frame.
A frame's time is all its work, from taking events to handing over the picture.
"Late" counts the beats whose glow was not yet up when the next beat was played.
"""

import os
import sys
import tempfile
from time import perf_counter

import numpy as np
import pygame
from msgspec.structs import replace

from game.play.app import App
from game.play.hunt.hunt import Hunt
from game.play.screens.stakes import Stakes
from game.play.shift.night import Floor
from game.ui.warmup import ensure_compiled
from game.ui.window import FRAME_RATE, Window
from game.world.levels.campaign import campaign
from game.world.levels.level import Level, sandbox
from game.world.players.scripted import Autoplay
from game.world.shift.floors import Door
from game.world.shift.run import Run, Visit

SIZE = (1920, 1080)
FRAMES = 600
FRAMES_A_BEAT, FRAMES_OF_REVEAL = 12, 120


class Stopwatch:
    """The window's clock. It notes when each frame's work begins."""

    def __init__(self) -> None:
        self._pacer = pygame.Clock()
        self.began = 0.0

    def __call__(self) -> float:
        seconds = self._pacer.tick(FRAME_RATE) / 1000
        self.began = perf_counter()
        return seconds


def frame_times(
    game: App, watch: Stopwatch, level: Level, stakes: Stakes | None
) -> tuple[list[float], int]:
    window, times, late = game.window, [], 0
    sound = replace(level, filter="particle", particles=None)
    for seed in range(FRAMES):
        planner = Autoplay(level if level.burn else sound, "planner", seed)
        actions = [beat.action for beat in planner.finish().beats]
        before = window.scene
        game.play(replace(level, seed=seed), stakes)
        while not isinstance(hunt := window.scene, Hunt) or hunt is before:
            window.frame()
        for frame in range(len(actions) * FRAMES_A_BEAT + FRAMES_OF_REVEAL):
            beat, phase = divmod(frame + 1, FRAMES_A_BEAT)
            began = perf_counter()
            if phase == 0 and beat <= len(actions):
                late += not hunt.filter.worker.ready
                hunt.act(actions[beat - 1])
            if phase == 0 and beat % 8 in (0, 4):
                pointer = hunt.arena.view.camera.centre(hunt.arena.picture.peaks.get(0, 0))
                pygame.event.post(
                    pygame.Event(pygame.MOUSEMOTION, pos=pointer if beat % 8 else (0, 0))
                )
            acting = perf_counter() - began
            window.frame()
            times.append(acting + perf_counter() - watch.began)
        if len(times) >= FRAMES:
            break
    return times, late


def main() -> None:
    levels = {level.name: level for level in campaign()} | {"sandbox-1024": sandbox(1024)}
    levels |= {"pack-6-in-20": sandbox(20, bot="shy", pack=6)}
    kit, won = ("compass", "tripwire", "line-net"), Visit(Door("shy"), True, 0)
    runs = {
        "shift-floor": Run(0, 200, items=kit, visits=(won,) * 8, door=Door("shy")),
        "shift-pack": Run(0, 200, items=kit, visits=(won,) * 9, door=Door("shy", 4)),
    }
    levels |= {name: run.level() for name, run in runs.items()}
    levels |= {"dense-96": sandbox(96, filter="dense")}
    levels |= {"n-10-million": sandbox(64, filter="bootstrap", particles=10_000_000)}
    watch = Stopwatch()
    with tempfile.TemporaryDirectory() as folder, Window(size=SIZE, clock=watch) as window:
        os.environ["CATCH_THE_BOT_DATA"] = folder
        ensure_compiled(window)
        game = App(window)
        game.configure(replace(game.profile.settings, turn_based=True))
        print(f"{pygame.display.get_driver()} at {window.canvas.rect.size}; times in ms")
        print(f"{'level':<14}{'frames':>7}{'median':>8}{'p99':>8}{'worst':>8}{'late':>6}")
        for name in sys.argv[1:] or levels:
            saving = Floor(game.night, runs[name]) if name in runs else None
            seconds, late = frame_times(game, watch, levels[name], saving)
            times = 1000 * np.array(seconds)
            median, p99, worst = np.percentile(times, [50, 99, 100])
            print(
                f"{name:<14}{len(times):>7}{median:>8.1f}{p99:>8.1f}{worst:>8.1f}{late:>6}",
                flush=True,
            )


if __name__ == "__main__":
    main()
