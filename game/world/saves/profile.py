"""A player's settings and progress."""

import os
from itertools import count
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from game.errors import UserError
from game.world.saves.storage import D, Document, data_folder, load, numbered, save


class Settings(Document, frozen=True, kw_only=True, tag="catch-the-bot settings"):
    volume: Annotated[float, Meta(ge=0, le=1)] = 0.7
    turn_based: bool = False
    fullscreen: bool = False
    reduced_motion: bool = False


class Best(Struct, frozen=True):
    stars: Annotated[int, Meta(ge=1, le=3)]
    beats: Annotated[int, Meta(ge=1)]


class Progress(Document, frozen=True, kw_only=True, tag="catch-the-bot progress"):
    levels: dict[str, Best] = {}  # noqa: RUF012 (msgspec copies it)


class Profile:
    """Trouble with the files never stops the game: it is added to `problems`, for the screen."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or data_folder()
        self.problems: list[str] = []
        self.settings = self._open("settings.json", Settings)[1]
        self.best = dict(self._open("progress.json", Progress)[1].levels)
        """By level name, for the levels that have been won."""

    def stars(self, level: str) -> int:
        return self.best[level].stars if level in self.best else 0

    def change_settings(self, settings: Settings) -> None:
        self.settings = settings
        self._save(self._open("settings.json", Settings)[0], settings)

    def record(self, level: str, stars: int, beats: int) -> bool:
        """Note a round's result. Returns whether it is a new best."""
        if not stars:
            return False
        # Read again, in case a second window has saved since.
        path, stored = self._open("progress.json", Progress)
        for name, best in stored.levels.items():
            self._keep(name, best)
        improved = self._keep(level, Best(stars, beats))
        self._save(path, Progress(levels=self.best))
        return improved

    def _keep(self, level: str, result: Best) -> bool:
        old = self.best.get(level)
        if old is not None:
            result = Best(max(old.stars, result.stars), min(old.beats, result.beats))
        self.best[level] = result
        return result != old

    def _open(self, name: str, kind: type[D]) -> tuple[Path, D]:
        """A damaged or newer file is left as it is, and the next numbered name is used instead."""
        for number in count(1):
            path = numbered(self.folder / name, number)
            if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises in a closed folder)
                break
            try:
                return path, load(path, kind)
            except UserError as error:
                spare = numbered(self.folder / name, number + 1).name
                self._report(f"{error}. It is kept as it is, and {spare} is used instead.")
        return path, kind()

    def _save(self, path: Path, document: Document) -> None:
        try:
            save(path, document)
        except UserError as error:
            self._report(str(error))

    def _report(self, problem: str) -> None:
        if problem not in self.problems:
            self.problems.append(problem)
