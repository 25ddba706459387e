"""Unpacking zips, once their sizes and paths have been checked."""

import os
import shutil
import zipfile
import zlib
from contextlib import suppress
from datetime import datetime
from itertools import count
from pathlib import Path, PureWindowsPath

from game.errors import UserError
from game.world.saves.storage import numbered

MOST_BYTES, MOST_FILES = 2 * 2**30, 100_000
_FAULTS = (zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError, ValueError)
_UTF8_FLAG = 0x800


def _name(entry: zipfile.ZipInfo) -> str:
    """Without the flag a name should be in DOS's code page, but macOS's zips leave it off UTF-8."""
    if not entry.flag_bits & _UTF8_FLAG:
        with suppress(UnicodeError):
            return entry.filename.encode("cp437").decode()
    return entry.filename


class Unpacker:
    """The limits hold for all of its zips together, those inside others too."""

    def __init__(self) -> None:
        self.bytes_left, self.files_left = MOST_BYTES, MOST_FILES
        self.damaged: dict[Path, str] = {}
        """Files that are left empty, and why. One student's can't then hold up the class."""

    def unpack(self, path: Path, folder: Path, label: str) -> None:
        try:
            with zipfile.ZipFile(path) as archive:
                self._admit(archive.infolist(), label)
                folder.mkdir(parents=True, exist_ok=True)
                for entry in archive.infolist():
                    self._extract(archive, entry, folder)
        except _FAULTS as error:
            raise UserError(f"{label} can't be unpacked: {error}") from None

    def _admit(self, entries: list[zipfile.ZipInfo], label: str) -> None:
        for entry in entries:
            name = PureWindowsPath(entry.filename)  # It knows both slashes, and drives.
            if name.anchor or ".." in name.parts:
                raise UserError(f"{label} holds a path that leads outside it: {entry.filename}")
        size = sum(entry.file_size for entry in entries)
        if size > self.bytes_left or len(entries) > self.files_left:
            raise UserError(
                f"{label} would unpack to {size / 2**20:,.0f} MB in {len(entries):,} files; "
                f"the limit for a class is {MOST_BYTES // 2**20:,} MB in {MOST_FILES:,} files"
            )
        self.bytes_left -= size
        self.files_left -= len(entries)

    def _extract(self, archive: zipfile.ZipFile, entry: zipfile.ZipInfo, folder: Path) -> None:
        parts = PureWindowsPath(_name(entry)).parts
        wanted = folder.joinpath(*(part.replace(":", "_") for part in parts))
        if entry.filename.endswith(("/", "\\")):
            wanted.mkdir(parents=True, exist_ok=True)
            return
        wanted.parent.mkdir(parents=True, exist_ok=True)
        # A zip may repeat a name, and a disk may not tell A.py from a.py.
        target = next(path for n in count(1) if not (path := numbered(wanted, n)).exists())
        try:
            with target.open("wb") as copy, archive.open(entry) as source:
                shutil.copyfileobj(source, copy)
        except _FAULTS as error:
            target.write_bytes(b"")
            locked = entry.flag_bits & 1
            self.damaged[target] = "it needs a password" if locked else str(error)
        with suppress(ValueError, OverflowError):
            os.utime(target, (datetime(*entry.date_time).timestamp(),) * 2)
