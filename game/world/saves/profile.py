"""A player's settings and progress."""

from itertools import count
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import asdict, replace

from game.errors import UserError
from game.world.saves.storage import (
    D,
    Document,
    data_folder,
    load,
    numbered,
    numbers_taken,
    save,
    sweep_drafts,
)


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
        self.settings = self._open("settings.json", Settings)[1][0]
        self._unsaved: dict[str, object] = {}
        self.best: dict[str, Best] = {}
        """By level name, for the levels that have been won."""
        self._read_progress()
        for each in (self.folder, self.folder / "replays"):
            sweep_drafts(each)

    def stars(self, level: str) -> int:
        return self.best[level].stars if level in self.best else 0

    def change_settings(self, settings: Settings) -> None:
        """Only what has changed is stored, since a second window may have changed the rest."""
        changes = dict(asdict(settings).items() - asdict(self.settings).items())
        self.settings, self._unsaved = settings, self._unsaved | changes
        path, stored = self._open("settings.json", Settings)
        if self._save(path, replace(stored[0], **self._unsaved)):
            self._unsaved = {}

    def record(self, level: str, stars: int, beats: int) -> bool:
        """Note a round's result. Returns whether it is a new best."""
        if not stars:
            return False
        path = self._read_progress()  # Again, in case a second window has saved since.
        improved = self._keep(level, Best(stars, beats))
        self._save(path, Progress(levels=self.best))
        return improved

    def _read_progress(self) -> Path:
        """Take in the stars of every progress file. Returns where to save."""
        path, stored = self._open("progress.json", Progress)
        for progress in stored:
            for name, best in progress.levels.items():
                self._keep(name, best)
        return path

    def _keep(self, level: str, result: Best) -> bool:
        old = self.best.get(level)
        if old is not None:
            result = Best(max(old.stars, result.stars), min(old.beats, result.beats))
        self.best[level] = result
        return result != old

    def _open(self, name: str, kind: type[D]) -> tuple[Path, list[D]]:
        """Where to save, and what this name and its numbered spares hold, or else the defaults.

        A damaged or newer file is left as it is, and the next numbered name is used instead.
        """
        first, stored, faults = self.folder / name, [], {}
        for number in numbers_taken(first):
            try:
                stored.append(load(numbered(first, number), kind))
            except UserError as error:
                faults[number] = error
        path = numbered(first, next(number for number in count(1) if number not in faults))
        for fault in faults.values():
            self._report(f"{fault}. It is kept as it is, and {path.name} is used instead.")
        return path, stored or [kind()]

    def _save(self, path: Path, document: Document) -> bool:
        try:
            save(path, document)
        except UserError as error:
            self._report(str(error))
            return False
        return True

    def _report(self, problem: str) -> None:
        if problem not in self.problems:
            self.problems.append(problem)
