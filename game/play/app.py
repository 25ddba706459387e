"""The entry points, and the way from each screen to the others."""

import gc
import secrets
from collections.abc import Callable
from datetime import date
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from game.errors import UserError
from game.play.beliefs.live import LiveFilter
from game.play.hunt.hunt import Hunt
from game.play.hunt.pause import Help
from game.play.screens.daily import DailyScreen
from game.play.screens.game import Game
from game.play.screens.level_select import LevelSelect
from game.play.screens.review import Review
from game.play.screens.shelf import Invitation
from game.play.screens.stakes import Stakes
from game.play.screens.stars import ForStars, best_kept
from game.play.shift.night import Night
from game.ui import warmup
from game.ui.window import Window
from game.world.levels.campaign import SHIFT, campaign, find_level
from game.world.levels.daily import DAILY
from game.world.levels.level import Level, as_unicode, sandbox
from game.world.levels.level_file import read_level
from game.world.rooms.maps import read_map
from game.world.rounds.round import Round
from game.world.saves.replay import Replay, read_replay


class App(Game):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        window.on_drop = self.open
        self.night = Night(self)

    def title(self) -> None:
        # Its scripted player needs SciPy, which would slow the start of every round.
        from game.play.screens.title import Demo, Title

        self.wait_for("", Demo, lambda demo: self.stack.reset(Title(self, demo)))

    def levels(self) -> None:
        self.stack.reset(LevelSelect(self))

    def shift(self) -> None:
        self.night.open()

    def daily(self) -> None:
        self.stack.reset(DailyScreen(self, date.today()))

    def help(self) -> None:
        self.stack.push(Help(self))

    def play(
        self, level: Level, stakes: Stakes | None = None, resume: Replay | None = None
    ) -> None:
        """A level with no seed of its own gets a new one each time: its last round was revealed."""
        seed = secrets.randbelow(1_000_000) if level.seed is None else level.seed

        def prepare() -> tuple[Round, LiveFilter]:
            level.check_memory()
            played = resume.resume() if resume else Round(level.briefing(seed), seed)
            live = LiveFilter(played, level.filter, level.particles)
            live.worker.wait()
            if live.worker.problem:
                raise live.worker.problem
            return played, live

        def begin(prepared: tuple[Round, LiveFilter]) -> None:
            if not gc.get_freeze_count():
                gc.freeze()  # Sweeping numba's many objects would cost four frames.
            self.stack.reset(Hunt(self, level, *prepared, stakes))
            gc.collect()  # A large room is worth freeing now.

        self.wait_for("Building the room…", prepare, begin)

    def review(self, replay: Replay, *, run_files: bool = False) -> None:
        self.stack.push(Review(self, replay, run_files))

    def invite(self, replay: Replay) -> None:
        self.stack.push(Invitation(self, replay))

    def play_own(self, path: Path, written: Level, changed: Level | None = None) -> None:
        """A level file as it is `written`, or for practice, `changed`."""
        self.profile.record_own(path)
        self.report_problems()
        prize = best_kept(written, partial(self.profile.record_own, path))
        self.play(changed or written, ForStars(self, changed or written, prize))

    def open(self, path: Path) -> None:
        label, suffix = f"Reading {as_unicode(path.name)}…", path.suffix.lower()
        if suffix == ".json":
            self.wait_for(label, lambda: read_replay(path), self.invite)
        elif suffix == ".toml":
            self.wait_for(label, lambda: read_level(path), partial(self.play_own, path))
        else:
            self.wait_for(label, lambda: _on_map(sandbox(), path), self.play)


def _on_map(level: Level, path: Path, wall: str | None = None) -> Level:
    return replace(level.moved(room=read_map(path, wall)), title=as_unicode(path.name))


def _launch(first: Callable[[App], None]) -> None:
    with Window() as window:
        if warmup.ensure_compiled(window):
            first(App(window))
            window.run()


def title() -> None:
    _launch(App.title)


def run(
    *,
    level: str | None = None,
    size: int | None = None,
    map_file: Path | None = None,
    wall: str | None = None,
    filter_name: str | None = None,
    particles: int | None = None,
    seed: int | None = None,
) -> None:
    """Go straight into a round. With no level it is the sandbox."""
    if level and level.strip().lower() == SHIFT:
        if size or map_file or filter_name or particles:
            raise UserError("Night Shift sets its own rooms and particles: it takes only --seed")
        _launch(lambda game: game.night.open(seed, resume=True))
        return
    found = sandbox() if level is None else find_level(level)
    chosen = found.moved(size)
    if map_file is not None:
        chosen = _on_map(chosen, map_file, wall)
    if filter_name not in (None, chosen.filter):
        chosen = replace(chosen, filter=filter_name, particles=None)
    chosen = replace(
        chosen, particles=particles or chosen.particles, seed=chosen.seed if seed is None else seed
    )
    if found.name == DAILY and chosen == found:
        _launch(App.daily)
    elif level and found not in campaign() and Path(level).is_file():
        _launch(lambda game: game.play_own(Path(level), found, chosen))
    else:
        chosen.check_memory()
        _launch(lambda game: game.play(chosen))


def replay(path: Path) -> None:
    opened = read_replay(path)
    _launch(lambda game: game.invite(opened))
