"""A run's folder: what it was asked, each episode as it ends, and at last the rows."""

import hashlib
import platform
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec
import platformdirs

from game.bench import exports
from game.bench.journal import Journal
from game.bench.options import Options
from game.errors import UserError
from game.measure import methods, sweep
from game.measure.experiment import Row
from game.world.levels.campaign import campaign, find_level
from game.world.saves import storage

JSON, CSV, ROUNDS_CSV = "results.json", "results.csv", "rounds.csv"
JOURNAL, REPORT = "episodes.jsonl", "report.html"
OUTPUTS = (CSV, ROUNDS_CSV, JOURNAL, REPORT, *(f"{name}.csv" for name in exports.NAMES))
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
    names = (*(options.filter or ()), *(options.player or ()))
    inputs = [Path(name).read_bytes() for name in names if methods.is_file(name)]
    levels = [*campaign(), *map(find_level, options.level or ())]
    rooms = [level.room for level in levels] + [options.room]
    inputs += [repr(msgspec.structs.replace(level, room=None)).encode() for level in levels]
    inputs += [f"{room.shape}".encode() + room.free.tobytes() for room in rooms if room]
    settings = {"suite": suite, **options.given, "python": platform.python_version()}
    settings |= {name: version(name) for name in LIBRARIES}
    settings |= {"code": sweep.code_digest(), "files": _digest(b"\0".join(inputs))}
    return dict(msgspec.json.decode(msgspec.json.encode(settings, enc_hook=str)))


class Folder:
    """Opening it claims it for these settings, or takes up where the same settings left off.

    Once a run is finished, none of its files is ever replaced: someone may have edited them.
    """

    def __init__(self, path: Path, settings: dict[str, Any]) -> None:
        self.path, self._claimed = path, not (path / JSON).exists()
        self.results = Results(settings=settings)
        if not self._claimed:
            self.results = storage.load(path / JSON, Results)
            _check_same(path, self.results, settings)
        elif path.exists() and not path.is_dir():
            raise UserError(f"--out takes a folder, and {path} is a file")
        elif taken := [name for name in OUTPUTS if (path / name).exists()]:
            raise UserError(f"{path} already holds a {taken[0]}: choose another --out")
        else:
            storage.save(path / JSON, self.results)
        self.journal = Journal(path / JOURNAL)

    def release_if_unused(self) -> None:
        """A run that was refused before its first episode must not bar the corrected command."""
        if self._claimed and not self.journal:
            (self.path / JSON).unlink(missing_ok=True)

    def finish(self, results: Results) -> None:
        self.results = results
        storage.save(self.path / JSON, results)


def write_if_missing(path: Path, write: Callable[[Path], None]) -> None:
    """Whole or not at all. What comes out empty is left out."""
    if path.exists():
        return
    draft = path.with_name(f".{path.name}.tmp")
    try:
        write(draft)
        if draft.stat().st_size:
            draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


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


def _check_same(path: Path, stored: Results, ours: dict[str, Any]) -> None:
    theirs, or_read = stored.settings, ", or read them with --show" * stored.finished
    for name in ours | theirs:
        if theirs.get(name) != ours.get(name):
            there, here = (settings.get(name, "not given") for settings in (theirs, ours))
            change = {
                "code": "the program has changed",
                "files": "a map, level, filter or player file has changed",
            }.get(name, f"{name} was {there} and is now {here}")
            raise UserError(
                f"{path} holds results of other settings ({change}): choose another --out{or_read}"
            )


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]
