"""A player's settings and progress."""

import os
import zlib
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Annotated
from urllib.parse import quote, unquote_to_bytes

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

    def with_best_of(self, other: "Best | None") -> "Best":
        other = other or self
        return Best(max(self.stars, other.stars), min(self.beats, other.beats))


class Progress(Document, frozen=True, kw_only=True, tag="catch-the-bot progress"):
    levels: dict[str, Best] = {}  # noqa: RUF012 (msgspec copies it)


class OwnLevel(Struct, frozen=True):
    checksum: int
    """Of the file when it was last played. A best holds only until the file is edited."""
    best: Best | None = None


class OwnLevels(Document, frozen=True, kw_only=True, tag="catch-the-bot own levels"):
    files: dict[str, OwnLevel] = {}  # noqa: RUF012 (msgspec copies it)
    """By full path, percent-encoded so that it can hold any name. The last played comes last."""


class Profile:
    """Trouble with the files never stops the game: it is added to `problems`, for the screen."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or data_folder()
        self.problems: list[str] = []
        self.settings = self.open("settings.json", Settings)[1][0]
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
        path, stored = self.open("settings.json", Settings)
        if self.save(path, replace(stored[0], **self._unsaved)):
            self._unsaved = {}

    def record(self, level: str, stars: int, beats: int) -> bool:
        """Note a round's result. Returns whether it is a new best."""
        if not stars:
            return False
        path = self._read_progress()  # Again, in case a second window has saved since.
        improved = self._keep(level, Best(stars, beats))
        self.save(path, Progress(levels=self.best))
        return improved

    def replay_files(self) -> list[Path]:
        """The newest first, since their names begin with the time."""
        return sorted((self.folder / "replays").glob("*.json"), reverse=True)

    def level_files(self) -> list[Path]:
        """Those that have been played and are still there, the latest first."""
        paths = (Path(os.fsdecode(unquote_to_bytes(key))) for key in reversed(self._own()[1]))
        return [path for path in paths if os.path.exists(path)]  # noqa: PTH110 (it never raises)

    def own_best(self, file: Path) -> Best | None:
        kept = self._own()[1].get(_key(file))
        return kept.best if kept and kept.checksum == _checksum(file) else None

    def record_own(self, file: Path, stars: int = 0, beats: int = 0) -> bool:
        """List a level file, and note a result on it. Returns whether that is a new best."""
        old = self.own_best(file)
        best = Best(stars, beats).with_best_of(old) if stars else old
        path, files = self._own()
        files.pop(_key(file), None)
        self.save(path, OwnLevels(files=files | {_key(file): OwnLevel(_checksum(file), best)}))
        return best != old

    def _own(self) -> tuple[Path, dict[str, OwnLevel]]:
        path, stored = self.open("own-levels.json", OwnLevels)
        return path, {key: kept for each in stored[::-1] for key, kept in each.files.items()}

    def _read_progress(self) -> Path:
        """Take in the stars of every progress file. Returns where to save."""
        path, stored = self.open("progress.json", Progress)
        for progress in stored:
            for name, best in progress.levels.items():
                self._keep(name, best)
        return path

    def _keep(self, level: str, result: Best) -> bool:
        old = self.best.get(level)
        self.best[level] = result.with_best_of(old)
        return self.best[level] != old

    def open(self, name: str, kind: type[D]) -> tuple[Path, list[D]]:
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

    def save(self, path: Path, document: Document) -> bool:
        try:
            save(path, document)
        except UserError as error:
            self._report(str(error))
            return False
        return True

    def _report(self, problem: str) -> None:
        if problem not in self.problems:
            self.problems.append(problem)


def _key(file: Path) -> str:
    return quote(os.fsencode(file.resolve()))


def _checksum(file: Path) -> int:
    with suppress(OSError):
        return zlib.crc32(file.read_bytes())
    return 0
