"""What every screen may use: the window, the profile, and the ways to the other screens."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from game.play.screens.stakes import Stakes
from game.ui import jobs, sound
from game.ui.widgets import Button, Choice, Menu
from game.ui.window import Window
from game.world.levels.level import Level
from game.world.saves.profile import Profile, Settings
from game.world.saves.replay import Replay

T = TypeVar("T")


class Game(ABC):
    """`app.App` knows the screens and supplies the ways, so that no screen imports it."""

    def __init__(self, window: Window) -> None:
        self.window, self.stack = window, window.stack
        self.profile = Profile()
        self.speaker = sound.Speaker()
        self.sandbox: list[Choice[Any]] = []
        """The sandbox's choices, so that it opens as it was left."""
        self.last_round: Replay | None = None
        """So that its debrief is not lost by leaving its result."""
        self._reported = 0
        self._apply_settings()

    @abstractmethod
    def title(self) -> None: ...

    @abstractmethod
    def levels(self) -> None: ...

    @abstractmethod
    def shift(self) -> None: ...

    @abstractmethod
    def daily(self) -> None: ...

    @abstractmethod
    def help(self) -> None: ...

    @abstractmethod
    def play(
        self, level: Level, stakes: Stakes | None = None, resume: Replay | None = None
    ) -> None:
        """Start a round, or with `resume`, take one up at its last beat. It clears the stack."""

    @abstractmethod
    def review(self, replay: Replay, *, run_files: bool = False) -> None:
        """`run_files` lets it run the student's file that it names. Never for an opened file."""

    @abstractmethod
    def open(self, path: Path) -> None:
        """A replay, a level file, or else a map."""

    def menu(self, items: Sequence[Button | Choice[Any]], columns: int = 1) -> Menu:
        return Menu(items, columns, lambda: self.speaker.play(sound.CLICK))

    def wait_for(self, label: str, work: Callable[[], T], then: Callable[[T], object]) -> None:
        jobs.wait_for(self.stack, label, work, then)

    def configure(self, settings: Settings) -> None:
        self.profile.change_settings(settings)
        self._apply_settings()

    def _apply_settings(self) -> None:
        self.speaker.volume = self.profile.settings.volume
        self.window.fullscreen = self.profile.settings.fullscreen
        self.report_problems()

    def report_problems(self) -> None:
        """Say what has gone wrong with the profile's files since this was last called."""
        if problems := self.profile.problems[self._reported :]:
            self.window.toast(" ".join(problems), seconds=12)
            self._reported = len(self.profile.problems)
