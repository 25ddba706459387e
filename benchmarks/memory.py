"""Peak memory and time of a round in the real window, and then of its debrief. Linux or macOS.

    uv run python benchmarks/memory.py SIZE [BOT] [BEATS]

The hunter steps and listens by turns. Memory is the process's peak resident size, and a state's
share is what that has grown by since a round in a 400×400 room. Time is processor time.
"""

import os
import resource
import sys
import tempfile
from time import process_time

from msgspec.structs import replace

from game.play.app import App
from game.play.hunt.hunt import Hunt
from game.ui.window import Window
from game.world.levels.level import sandbox
from game.world.rounds.rules import LISTEN
from game.world.saves.debrief import Debrief
from game.world.saves.replay import Replay


def peak() -> int:
    size = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return size if sys.platform == "darwin" else 1024 * size


def play(game: App, size: int, bot: str, beats: int) -> Replay:
    level, window = replace(sandbox(size, bot=bot), seed=1, beats=beats + 1), game.window
    before = window.scene
    game.play(level)
    while not isinstance(hunt := window.scene, Hunt) or hunt is before:
        window.frame()
    for beat in range(beats):
        hunt.act((beat % 2 and hunt.round.now.step(beat // 2 % 4)) or LISTEN)
        hunt.filter.worker.wait()
        window.frame()
    return Replay.of(level, hunt.round, level.filter, None)


def main(size: str, bot: str = "wanderer", beats: str = "20") -> None:
    with tempfile.TemporaryDirectory() as folder, Window() as window:
        os.environ["CATCH_THE_BOT_DATA"] = folder
        game = App(window)
        Debrief(play(game, 400, bot, 3)).forecast(3)
        base, began = peak(), process_time()
        replay = play(game, int(size), bot, int(beats))
        states = replay.briefing.models[0].size
        for part in ("round", "debrief"):
            if part == "debrief":
                began, debrief = process_time(), Debrief(replay)
                _ = debrief.throws, debrief.hindsight(0), debrief.forecast(int(beats)).grid
            print(
                f"{part}: {process_time() - began:.1f} s, {peak() / 2**20:,.0f} MiB, "
                f"{(peak() - base) / states:.0f} bytes a state"
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
