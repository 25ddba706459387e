"""Free play: choose the room, the bot, the noise and the filter."""

from typing import Any

import filters
from game.play.beliefs.live import COUNTS
from game.play.screens.dialogs import Dialog
from game.play.screens.game import Game
from game.ui.widgets import Button, Choice
from game.world.levels.level import sandbox
from game.world.model.bots import BOTS
from game.world.model.flock import MAX_PACK

SIZES = (4, 6, 8, 12, 16, 20, 24, 32, 48, 64, 128, 256, 512, 1024, 2048)
PACKS = (None, *range(2, MAX_PACK + 1))
NOISES = {0.0: "None", 0.5: "Low", 1.0: "Standard", 1.5: "High", 2.0: "Very high"}


def _choices() -> list[Choice[Any]]:
    return [
        Choice("Size", SIZES, 16, describe=lambda m: f"{m:,} × {m:,}"),
        Choice("Bot", tuple(BOTS), "wanderer"),
        Choice("How many", PACKS, None, describe=lambda n: f"A pack of {n}" if n else "One"),
        Choice("Noise", tuple(NOISES), 1.0, describe=NOISES.__getitem__),
        Choice("Filter", tuple(dict.fromkeys(filters.NAMES + filters.PACK_NAMES)), filters.DEFAULT),
        Choice("Particles", COUNTS, None, describe=lambda n: f"{n:,}" if n else "Automatic"),
    ]


class Sandbox(Dialog):
    width = 600

    def __init__(self, game: Game) -> None:
        game.sandbox = game.sandbox or _choices()
        super().__init__(
            game,
            "Sandbox",
            [*game.sandbox, Button("Start", self._start), Button("Back", self.close)],
        )

    def _start(self) -> None:
        size, bot, pack, noise, name, n = (choice.value for choice in self.game.sandbox)
        self.game.play(sandbox(size, bot=bot, noise=noise, filter=name, particles=n, pack=pack))
