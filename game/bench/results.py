"""A run's folder: what it was asked, each episode as it ends, and at last the rows."""

import hashlib
import platform
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec
import platformdirs

from game.bench.options import Options
from game.errors import UserError
from game.measure import methods, sweep
from game.measure.experiment import Row
from game.measure.output import write_csv
from game.measure.sweep import Outcome
from game.world.levels.campaign import campaign, find_level
from game.world.rooms.maps import read_map
from game.world.saves import storage

JSON, CSV, ROUNDS_CSV = "results.json", "results.csv", "rounds.csv"
JOURNAL, REPORT = "episodes.jsonl", "report.html"
LIBRARIES = ("catch-the-bot", "numpy", "scipy", "numba")


class Results(storage.Document, frozen=True, kw_only=True, tag="catch-the-bot/results"):
    settings: dict[str, Any]
    """All that the figures depend on. Another value of any of them is another run."""
    finished: bool = False
    seeds: dict[str, tuple[int, int]] = {}  # noqa: RUF012 (msgspec copies its defaults)
    """The first and last of the world's seeds behind each list of rows."""
    hardware: tuple[str, ...] = ()
    rows: tuple[Row, ...] = ()
    rounds: tuple[Row, ...] = ()
    """Beside a tracking suite: the win rates of the same filters."""


def settings_for(suite: str, options: Options) -> dict[str, Any]:
    """The options, the versions, and a fingerprint of each file that the options name."""
    inputs = [Path(name).read_bytes() for name in options.filter or () if methods.is_file(name)]
    levels = [*campaign(), *map(find_level, options.level or ())]
    rooms = [level.room for level in levels] + [options.map and read_map(options.map)]
    inputs += [repr(msgspec.structs.replace(level, room=None)).encode() for level in levels]
    inputs += [f"{room.shape}".encode() + room.free.tobytes() for room in rooms if room]
    settings = {"suite": suite, **options.given, "python": platform.python_version()}
    settings |= {name: version(name) for name in LIBRARIES}
    settings |= {"code": sweep.code_digest(), "files": _digest(b"\0".join(inputs))}
    return dict(msgspec.json.decode(msgspec.json.encode(settings, enc_hook=str)))


class Folder:
    """Opening it claims it for these settings, or takes up where the same settings left off."""

    def __init__(self, path: Path, settings: dict[str, Any]) -> None:
        self.path, self.done = path, dict[str, Outcome]()
        self._claimed = not (path / JSON).exists()
        if not self._claimed:
            _check_same(path, storage.load(path / JSON, Results).settings, settings)
        elif path.exists() and not path.is_dir():
            raise UserError(f"--out takes a folder, and {path} is a file")
        elif taken := [
            name for name in (CSV, ROUNDS_CSV, JOURNAL, REPORT) if (path / name).exists()
        ]:
            raise UserError(f"{path} already holds a {taken[0]}: choose another --out")
        else:
            storage.save(path / JSON, Results(settings=settings))
        with (path / JOURNAL).open("a+b") as journal:
            journal.seek(0)
            for line in journal:
                with suppress(msgspec.DecodeError):  # A kill can cut the last line short.
                    self._keep(msgspec.json.decode(line, type=Outcome))
                if not line.endswith(b"\n"):
                    journal.write(b"\n")

    def add(self, outcome: Outcome) -> None:
        line = msgspec.json.encode(outcome)
        with suppress(FileNotFoundError), (self.path / JOURNAL).open("ab") as journal:
            journal.write(line + b"\n")  # A twin of this command may have finished and tidied up.
        # Read back, so that a result is the same value whether it is fresh or resumed.
        self._keep(msgspec.json.decode(line, type=Outcome))

    def _keep(self, outcome: Outcome) -> None:
        self.done[outcome.key] = outcome

    def release_if_unused(self) -> None:
        """A run that was refused before its first episode must not bar the corrected command."""
        if self._claimed and not self.done:
            for name in (JOURNAL, JSON):
                (self.path / name).unlink(missing_ok=True)

    def finish(self, results: Results) -> None:
        storage.save(self.path / JSON, results)
        for name, rows in ((CSV, results.rows), (ROUNDS_CSV, results.rounds)):
            if rows:
                write_csv(self.path / name, rows)


@contextmanager
def folder_for(out: Path | None, settings: dict[str, Any]) -> Iterator[Folder]:
    """With no `out`, a folder in the user's cache, which lasts only until the run finishes."""
    if out is not None:
        folder = Folder(out, settings)
        try:
            yield folder
        finally:
            folder.release_if_unused()
        return
    cache = platformdirs.user_cache_path("catch-the-bot", appauthor=False)
    with TemporaryDirectory() as scratch:
        try:
            folder = Folder(cache / "bench" / _digest(msgspec.json.encode(settings)), settings)
        except (UserError, OSError):  # With no writable cache it can still run, but not resume.
            folder = Folder(Path(scratch), settings)
        yield folder
        shutil.rmtree(folder.path, ignore_errors=True)


def _check_same(path: Path, theirs: dict[str, Any], ours: dict[str, Any]) -> None:
    for name in ours | theirs:
        if theirs.get(name) != ours.get(name):
            there, here = (settings.get(name, "not given") for settings in (theirs, ours))
            change = {
                "code": "the program has changed",
                "files": "a map, level or filter file has changed",
            }.get(name, f"{name} was {there} and is now {here}")
            raise UserError(
                f"{path} holds results of other settings ({change}): choose another --out"
            )


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]
