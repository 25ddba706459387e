"""The entry points, and the way from each screen to the others."""

import gc
import secrets
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from msgspec.structs import replace

from game.play.screens.hunt import Hunt
from game.play.screens.level_select import LevelSelect
from game.play.screens.review import Review
from game.play.screens.sandbox import sandbox_choices
from game.play.screens.title import Demo, Title
from game.play.waiting import Waiting
from game.play.worker import Worker
from game.ui import sound, warmup
from game.ui.widgets import Button, Choice, Menu
from game.ui.window import Scene, Window
from game.world.levels.campaign import campaign, daily, find_level
from game.world.levels.level import Level, sandbox
from game.world.levels.level_file import read_level
from game.world.rooms.maps import read_map
from game.world.rounds.round import Round
from game.world.saves.profile import Profile, Settings
from game.world.saves.replay import Replay, read_replay

T = TypeVar("T")


class Game:
    """What the screens share."""

    def __init__(self, window: Window) -> None:
        self.window = window
        self.profile = Profile()
        self.speaker = sound.Speaker()
        self.sandbox = sandbox_choices()
        self._hunt: Hunt | None = None
        self._begun = False
        self._reported = 0
        window.on_drop = self.open
        self._apply_settings()

    def show(self, scene: Scene) -> None:
        self.window.scene, self._begun = scene, True

    def menu(self, items: Sequence[Button | Choice[Any]], columns: int = 1) -> Menu:
        return Menu(items, columns, lambda: self.speaker.play(sound.CLICK))

    def wait_for(self, label: str, work: Callable[[], T], then: Callable[[T], object]) -> None:
        Waiting(self.window, label, work, then).begin(returnable=self._begun)

    def title(self) -> None:
        self.wait_for("", Demo, lambda demo: self.show(Title(self, demo)))

    def levels(self) -> None:
        self.show(LevelSelect(self))

    def play(self, level: Level) -> None:
        """A level with no seed of its own gets a new one each time: its last round was revealed."""
        seed = secrets.randbelow(1_000_000) if level.seed is None else level.seed

        def prepare() -> tuple[Round, Worker]:
            played = Round(level.briefing(seed), seed)
            follower = Worker(played, level.filter, level.particles)
            follower.wait()
            if follower.problem:
                raise follower.problem
            return played, follower

        def begin(prepared: tuple[Round, Worker]) -> None:
            if self._hunt:
                self._hunt.follower.stop()
                gc.collect()  # A large room is worth freeing now.
            else:
                gc.freeze()  # Sweeping numba's many objects would cost four frames.
            self._hunt = Hunt(self, level, *prepared)
            self.show(self._hunt)

        self.wait_for("Building the room…", prepare, begin)

    def review(self, replay: Replay, back: Scene | None = None) -> None:
        self.show(Review(self, replay, back))

    def open(self, path: Path) -> None:
        """A file that was dropped on the window: a replay, a level, or else a map."""
        label, suffix = f"Reading {path.name}…", path.suffix.lower()
        if suffix == ".json":
            self.wait_for(label, lambda: read_replay(path), self.review)
        elif suffix == ".toml":
            self.wait_for(label, lambda: read_level(path), self.play)
        else:
            self.wait_for(label, lambda: _on_map(sandbox(), path), self.play)

    def configure(self, settings: Settings) -> None:
        self.profile.change_settings(settings)
        self._apply_settings()

    def _apply_settings(self) -> None:
        self.speaker.volume = self.profile.settings.volume
        self.window.fullscreen = self.profile.settings.fullscreen
        self._report_problems()

    def is_ranked(self, level: Level) -> bool:
        """Whether it is a campaign or daily level just as it ships."""
        return replace(level, seed=None) in campaign() or level == daily()

    def record(self, level: Level, stars: int, beats: int) -> bool:
        """Returns whether it is a new best."""
        improved = self.profile.record(level.name, stars, beats)
        self._report_problems()
        return improved

    def _report_problems(self) -> None:
        if problems := self.profile.problems[self._reported :]:
            self.window.toast(" ".join(problems), seconds=12)
            self._reported = len(self.profile.problems)


def _on_map(level: Level, path: Path) -> Level:
    return replace(level.moved(room=read_map(path)), title=path.name)


def _launch(first: Callable[[Game], None]) -> None:
    with Window() as window:
        if warmup.ensure_compiled(window):
            first(Game(window))
            window.run(window.scene)


def title() -> None:
    _launch(Game.title)


def run(
    *,
    level: str | None = None,
    size: int | None = None,
    map_file: Path | None = None,
    filter_name: str | None = None,
    particles: int | None = None,
    seed: int | None = None,
) -> None:
    """Go straight into a round. With no level it is the sandbox."""
    chosen = (sandbox() if level is None else find_level(level)).moved(size)
    if map_file is not None:
        chosen = _on_map(chosen, map_file)
    if filter_name not in (None, chosen.filter):
        chosen = replace(chosen, filter=filter_name, particles=None)
    chosen = replace(
        chosen, particles=particles or chosen.particles, seed=chosen.seed if seed is None else seed
    )
    _launch(lambda game: game.play(chosen))


def replay(path: Path) -> None:
    opened = read_replay(path)
    _launch(lambda game: game.review(opened))
