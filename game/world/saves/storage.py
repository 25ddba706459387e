"""Versioned JSON files, written whole or not at all."""

import os
import re
import time
from contextlib import suppress
from pathlib import Path
from typing import TypeVar
from uuid import uuid4

import msgspec
import platformdirs

from game.errors import UserError

_ABANDONED = 60  # Seconds after which no one can still be writing a draft.


class Document(msgspec.Struct, frozen=True, kw_only=True, tag_field="format"):
    """A stored file. Each subclass names its format with `tag`."""

    version: int = 1
    """A subclass's default is the newest version of its format."""


class _Header(msgspec.Struct):
    format: str
    version: int


D = TypeVar("D", bound=Document)


def data_folder() -> Path:
    """Where progress, settings and replays are kept."""
    chosen = os.environ.get("CATCH_THE_BOT_DATA")
    return Path(chosen) if chosen else platformdirs.user_data_path("catch-the-bot", appauthor=False)


def load(path: Path, kind: type[D]) -> D:
    expected = kind.__struct_config__.tag
    newest = next(each.default for each in msgspec.structs.fields(kind) if each.name == "version")
    try:
        data = path.read_bytes()
        header = msgspec.json.decode(data, type=_Header)
        if header.format != expected:
            raise UserError(f"{path} is a {header.format!r} file, not a {expected!r} file")
        if header.version > newest:
            raise UserError(
                f"{path} is from a newer release (format version {header.version}; "
                f"this one reads up to {newest})"
            )
        return msgspec.json.decode(data, type=kind)
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}") from error
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise UserError(f"{path} is damaged, or not a {expected!r} file: {error}") from error


def save(path: Path, document: Document) -> None:
    write(path, msgspec.json.encode(document) + b"\n")


def write(path: Path, data: bytes) -> None:
    """Write beside the file and then rename, so that a crash leaves the old one whole."""
    draft = path.with_name(f".{uuid4().hex}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise UserError(f"cannot save {path}: {error.strerror}") from error
    sweep_drafts(path.parent)


def sweep_drafts(folder: Path) -> None:
    """Delete what saves that were killed have left behind."""
    with suppress(OSError):
        for draft in folder.glob(f".{'[0-9a-f]' * 32}.tmp"):
            if time.time() - draft.stat().st_mtime > _ABANDONED:
                draft.unlink()


def numbered(path: Path, number: int) -> Path:
    """a.json, a-2.json, a-3.json and so on."""
    return path if number == 1 else path.with_stem(f"{path.stem}-{number}")


def numbers_taken(path: Path) -> list[int]:
    """Which of its `numbered` names exist, in order. Any may have been deleted."""
    pattern = rf"{re.escape(path.stem)}(?:-([2-9]|[1-9][0-9]+))?{re.escape(path.suffix)}"
    try:
        names = [re.fullmatch(pattern, each.name) for each in path.parent.iterdir()]
    except OSError:
        return []
    return sorted(int(name[1] or 1) for name in names if name)
