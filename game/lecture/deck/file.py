"""Reading and writing deck files."""

import json
import re
import tomllib
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from importlib.resources import files
from pathlib import Path

from PIL import Image

import filters
from game.errors import UserError
from game.lecture.deck import models
from game.lecture.deck.deck import Chapter, Deck, StepText
from game.lecture.deck.merge import SCENE, merge
from game.lecture.deck.mistakes import Keys, Mistake, Table, choose, lowered, not_toml
from game.lecture.deck.words import Words
from game.lecture.story.setup import ROOM, Setup, WhatIf
from game.ui import equations, text
from game.ui.board.readings import BANDS
from game.world.rooms.room import Room

VERSION = 1
LARGEST = 1_000_000
"""Bytes in a file. The shipped deck has some 60,000."""
MOST = {"order": 36, "steps": 40, "points": 10, "table": 12}


@cache
def shipped_text() -> str:
    """The names that the game and the library keep are added at its end."""
    names = [f'{name} = "{method.label}"' for name, method in filters.METHODS.items()]
    bands = f"bands = {json.dumps([band.word for band in BANDS])}"
    deck = (files("assets") / "lecture.toml").read_text("utf-8")
    return "\n".join([deck + "[names]", bands, *names, ""])


def write_deck(path: Path) -> None:
    """Never over a file, which may hold a lecturer's changes."""
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(shipped_text())
    except FileExistsError:
        raise UserError(f"{path} is there already: remove it, or choose another name") from None
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror}") from None


def read_deck(path: Path | None = None, room: Room = ROOM) -> Deck:
    """The shipped deck, with a file's changes. What-ifs are checked against the room."""
    if path is None:
        return _build({}, Path(), room)
    try:
        if path.stat().st_size > LARGEST:
            raise UserError(f"{path}: a deck may have {LARGEST:,} bytes at most")
        source = path.read_text("utf-8-sig")
        table = tomllib.loads(source)
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise UserError(f"{path}: not UTF-8 text; save it with that encoding") from None
    except RecursionError:
        raise UserError(f"{path}: its brackets are nested too deeply") from None
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"{path}: {not_toml(error, source)}") from None
    try:
        return _build(lowered(table), path.parent, room)
    except Mistake as mistake:
        raise UserError(f"{path}: line {mistake.line(source)}: {mistake}") from None


@cache
def _shipped() -> Table:
    return tomllib.loads(shipped_text())


def _build(own: Table, folder: Path, room: Room) -> Deck:
    if str(version := own.get("version")).isdecimal() and float(str(version)) > VERSION:
        raise Mistake(("version",), "this deck is from a newer release: upgrade to open it")
    deck = merge(_shipped(), own)
    _prefer_font(deck["font"], folder)
    words = Words(deck["labels"], deck["names"], _symbols(deck["symbols"]))
    what_ifs = {
        name: models.read_what_if(name, table, deck["names"]["bands"], room)
        for name, table in deck["what_if"].items()
    }
    scenes = [name for name, value in deck.items() if isinstance(value, dict) and "steps" in value]
    chapters = [
        _chapter(name, deck[name], words, what_ifs, folder)
        for name in _listed(("order",), "scene", deck["order"], scenes)
    ]
    for chapter in chapters:
        for name, step in chapter.texts.items():
            if step.equation != _shipped().get(chapter.name, {}).get(name, {}).get("equation", ""):
                _check_equation((chapter.name, name, "equation"), step.equation, words)
    setup = Setup(
        room=room,
        toy=models.read_hmm(deck["hmm"], own.get("hmm", {}), _shipped()["hmm"]),
        particles_on=choose(("particles_on",), "model", deck["particles_on"], ("room", "hmm")),
    )
    offered = [what_ifs[name] for name in own.get("what_if") or what_ifs]
    return Deck(deck["title"], deck["language"], chapters, offered, setup)


def _listed(keys: Keys, kind: str, names: list[object], known: list[str]) -> list[str]:
    if not 1 <= len(names) <= MOST[keys[-1]]:
        raise Mistake(keys, f"`{keys[-1]}` must list from 1 to {MOST[keys[-1]]} {kind}s")
    listed = [choose(keys, kind, name, known) for name in names]
    for name in listed:
        if not re.fullmatch(r"[^\W\d][\w-]{0,39}", name):  # A scene's name goes into file names.
            raise Mistake(keys, f"a {kind}'s name must be one word, not `{name}`", name)
    return listed


def _chapter(
    name: str, scene: Table, words: Words, what_ifs: Mapping[str, WhatIf], folder: Path
) -> Chapter:
    def saved(keys: Keys, wanted: str) -> WhatIf | None:
        return what_ifs[choose((*keys, "what_if"), "what-if", wanted, what_ifs)] if wanted else None

    known, texts = [key for key in scene if key not in SCENE], {}
    for key in known:
        step, keys = scene[key], (name, key)
        for part in ("points", "table"):
            if len(step[part]) > MOST[part]:
                raise Mistake((*keys, part), f"a slide has room for {MOST[part]} rows of `{part}`")
        if step["like"] and key in _shipped().get(name, {}):
            raise Mistake((*keys, "like"), "`like` is for a new step, with a name of its own")
        texts[key] = StepText(
            step["source"],
            " ".join(step["sentence"].split()),
            " ".join(step["otherwise"].split()),
            " ".join(step["equation"].split()),
            re.sub(r"\s*\n\s*", " ", step["terms"].strip()),
            re.sub(r"(?<!\n)\n(?!\n)", " ", step["notes"].strip()),
            step["answer"] and choose((*keys, "answer"), "step", step["answer"], known),
            saved(keys, step["what_if"]) or saved((name,), scene["what_if"]),
            step["points"],
            step["table"],
            _image((*keys, "image"), step["image"], folder),
        )
    if not 0 <= scene["minutes"] <= 1000:
        raise Mistake((name, "minutes"), "`minutes` must be from 0 to 1,000")
    steps = _listed((name, "steps"), "step", scene["steps"], known)
    words = replace(words, labels={**words.labels, **scene["labels"]})
    title = " ".join(words.fill(scene["title"] or name, {}).split())
    return Chapter(name, title, scene["minutes"], steps, texts, words)


def _symbols(table: Table) -> dict[str, str]:
    state, reading = table["state"].strip(), table["reading"].strip()
    for key, letter in (("state", state), ("reading", reading)):
        if len(letter) != 1 or not letter.isalpha():
            raise Mistake(("symbols", key), f"`{key}` must be one letter, such as z or θ")
    if state.lower() == reading.lower():
        raise Mistake(("symbols", "state"), "`state` and `reading` must be different letters")
    return {"S": state, "s": state.lower(), "X": reading.upper(), "x": reading}


def _prefer_font(name: str, folder: Path) -> None:
    """From now on it draws whatever it has the letters for."""
    try:
        text.prefer_font(folder / name if (folder / name).is_file() else name or None)
    except UserError as error:
        raise Mistake(("font",), str(error)) from None


def _image(keys: Keys, name: str, folder: Path) -> Path | None:
    if not name:
        return None
    try:
        with Image.open(path := folder / name.replace("\\", "/")) as image:
            image.load()
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        reason = getattr(error, "strerror", None) or "not a picture that can be read"
        raise Mistake(keys, f"{name}: {reason}") from None
    return path


def _check_equation(keys: Keys, latex: str, words: Words) -> None:
    try:
        if latex:
            equations.typeset(words.equation(latex, defaultdict(int)))
    except (ValueError, RecursionError) as error:
        reason = re.sub(r"^\w+Exception: |\s*\(at char.*", "", str(error).strip().split("\n")[-1])
        raise Mistake(keys, f"the equation cannot be set: {reason}") from None
