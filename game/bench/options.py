"""What was asked of the benchmark. None is an option that was not given."""

from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path

import filters
from game.errors import UserError
from game.measure import methods
from game.measure.methods import Contender
from game.measure.rounds import find_player
from game.world.model.bots import find_bot
from game.world.model.sensors import check_noise
from game.world.rooms.maps import read_map
from game.world.rooms.room import MIN_SIDE, Room, check_size

MAX_EPISODES = MAX_STEPS = 100_000
STARTS = ("unknown", "known")
ON_GRIDS = ("filter", "particles", "size", "map", "wall", "jobs", "scheduler")
"""What most suites take."""


@dataclass(frozen=True)
class Options:
    filter: tuple[str, ...] | None = None
    size: tuple[int, ...] | None = None
    particles: tuple[int | None, ...] | None = None
    map: Path | None = None
    wall: str | None = None
    bot: tuple[str, ...] | None = None
    noise: tuple[float, ...] | None = None
    start: tuple[str, ...] | None = None
    steps: tuple[int, ...] | None = None
    bots: tuple[int, ...] | None = None
    level: tuple[str, ...] | None = None
    player: tuple[str, ...] | None = None
    episodes: int | None = None
    seed: int = 0

    @property
    def given(self) -> dict[str, object]:
        return {name: value for name, value in asdict(self).items() if value is not None}

    @cached_property
    def room(self) -> Room | None:
        return None if self.map is None else read_map(self.map, self.wall)

    def check(self) -> None:
        """Refuse, before any work, a value that makes no sense."""
        if (self.episodes or 0) > MAX_EPISODES:
            raise UserError(f"--episodes must be from 1 to {MAX_EPISODES:,}")
        if not all(1 <= steps <= MAX_STEPS for steps in self.steps or ()):
            raise UserError(f"--steps must be from 1 to {MAX_STEPS:,}")
        for n in self.particles or ():
            methods.check_particles(n)
        for size in self.size or ():
            check_size(size, size, MIN_SIDE)
        for noise in self.noise or ():
            check_noise(noise)
        for bot in self.bot or ():
            find_bot(bot)
        for player in self.player or ():
            find_player(player)
        for start in self.start or ():
            if start not in STARTS:
                raise UserError(f"--start takes known or unknown, not {start!r}")
        for name in self.filter or ():
            if name not in filters.PACK_NAMES:
                methods.check_name(name)

    def contenders(self, name: str, usual_counts: tuple[int | None, ...]) -> list[Contender]:
        """A filter at each count. One without particles runs once, however many are asked for."""
        counts = (self.particles or usual_counts) if methods.has_particles(name) else (None,)
        return [Contender(name, n) for n in counts]
