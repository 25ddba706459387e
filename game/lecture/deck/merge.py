"""A lecturer's changes, laid over the shipped deck, which is also what they are checked against."""

import re
from collections.abc import Collection
from typing import Any

from game.lecture.deck.mistakes import Keys, Mistake, Table, choose
from game.lecture.deck.words import SYMBOLS, figures_in

STEP: Table = {
    **dict.fromkeys(("sentence", "otherwise", "equation", "terms", "notes"), ""),
    **dict.fromkeys(("answer", "what_if", "like", "image"), ""),
    "points": [],
    "table": [],
}
SCENE: Table = {"title": "", "minutes": 0, "steps": [], "what_if": "", "labels": {}}
WHAT_IF: Table = {"title": "", "noise": 1, "doublings": 0, "readings": {}, "jumps": {}}

LONGEST = {"sentence": 300, "otherwise": 300, "terms": 300, "equation": 600, "notes": 2000}
"""In characters: about what a slide, or the notes window, has room for. Any other text has 200."""
_KINDS = {str: "text in quotes", list: "a list in [ ]", dict: "a table", int: "a number"}


def merge(shipped: Table, own: Table) -> Table:
    """Every scene and step comes out with all its keys, and each step with its `source`."""
    _check_top(own, ())
    scenes = [name for name in _names(own, "order", shipped) if name in own] + shipped["order"]
    base = shipped | {
        name: _scene(name, shipped.get(name, {}), own.get(name))
        for name in scenes
        if name in shipped["order"] or name not in shipped
    }
    if isinstance(own.get("what_if"), dict):
        base["what_if"] = dict.fromkeys(own["what_if"], WHAT_IF) | shipped["what_if"]
    base["what_if"] = {name: WHAT_IF | saved for name, saved in base["what_if"].items()}
    deck: Table = _merge(base, own, (), ())
    return deck


def _check_top(table: Table, keys: Keys) -> None:
    """First of all, since without its `order` a deck's own scenes would look like the mistake."""
    for key, value in table.items():
        if isinstance(value, dict):
            _check_top(value, (*keys, key))
        elif keys and key in ("order", "font", "language", "particles_on"):
            raise Mistake((*keys, key), f"`{key}` must come before the first [table]")


def _names(own: Table, key: str, shipped: Table) -> list[str]:
    names = own.get(key, shipped.get(key, []))
    return [str(name).strip().lower() for name in (names if isinstance(names, list) else [names])]


def _scene(name: str, shipped: Table, own: Any) -> Table:
    """A step is the lecturer's own if `steps` lists it, and the file has a table for it."""
    own = own if isinstance(own, dict) else {}
    steps = {
        key: STEP | step | {"source": "" if {"points", "table"} & step.keys() else key}
        for key, step in shipped.items()
        if key not in SCENE
    }
    scene = SCENE | shipped | steps
    for key in _names(own, "steps", shipped):
        if key not in scene and isinstance(own.get(key), dict):
            like = own[key].get("like")
            model = like and steps[choose((name, key, "like"), "step", like, steps)]
            scene[key] = model or STEP | {"source": ""}
    return scene


def _merge(base: Any, own: Any, keys: Keys, figures: Collection[str]) -> Any:
    if isinstance(base, list) and isinstance(own, str):
        own = [own]
    if type(base) in (int, float) and re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", str(own).strip()):
        own = float(own)  # Even in quotes.
    kind = int if type(base) is float else type(base)
    if kind is not (int if type(own) is float else type(own)):
        raise Mistake(keys, f"`{'.'.join(keys)}` must be {_KINDS[kind]}")
    by_beat = keys[:1] == ("what_if",) and len(keys) == 3  # Its keys are checked as it is read.
    if kind is dict and not by_beat:
        return base | {key: _entry(base, key, value, keys) for key, value in own.items()}
    if kind is list and keys[-2:-1] in (("labels",), ("names",)):
        if len(own) != len(base) and keys[-1] != "bands":
            raise Mistake(keys, f"`{keys[-1]}` must have {len(base)} entries, not {len(own)}")
        return [*(_text(text, keys, figures) for text in own), *base[len(own) :]]
    if keys[-1] == "points":
        return [_text(text, keys, figures) for text in own]
    if keys[-1] == "table":
        if not all(isinstance(row, list) and 0 < len(row) == len(own[0]) for row in own):
            raise Mistake(keys, "`table` must be a list of rows, all of one length")
        return [[_text(text, keys, figures) for text in row] for row in own]
    return _text(own, keys, figures) if kind is str else own


def _entry(base: Table, key: str, value: Any, keys: Keys) -> Any:
    """A step's texts may use any figure that one of them does, and a label only its own."""
    try:
        choose((*keys, key), "key", key, [known for known in base if known != "source"])
    except Mistake as mistake:
        if isinstance(value, dict) and (not keys or "steps" in base):
            kind, where = ("step", "steps") if keys else ("scene", "order")
            raise Mistake(mistake.keys, f"{mistake} (a new {kind} goes in `{where}` too)") from None
        raise
    texts = base if "source" in base else {key: base[key]}
    figures = {f for name, text in texts.items() for f in figures_in(str(text), name == "equation")}
    return _merge(base[key], value, (*keys, key), sorted(figures - set(SYMBOLS)))


def _text(value: Any, keys: Keys, figures: Collection[str]) -> str:
    if isinstance(value, list | dict):
        raise Mistake(keys, f"`{keys[-1]}` must hold text in quotes")
    text, equation = str(value), keys[-1] == "equation"
    if equation and re.search(r"[\f\b]|\t[a-z]|\r[a-z]|\n(abla|eq|ot|u\b)", text):
        raise Mistake(keys, "put the equation in 'single quotes', which keep its backslashes")
    if len(text) > (longest := LONGEST.get(keys[-1], 200)):
        raise Mistake(keys, f"`{keys[-1]}` has {len(text):,} characters, and {longest:,} fit")
    for name in figures_in(text, equation):
        if name not in SYMBOLS and (known := choose(keys, "figure", name, figures)) != name:
            raise Mistake(keys, f"unknown figure `{name}`: did you mean `{known}`?", name)
    return text.strip().strip("$") if equation else re.sub(r"[\0-\t\v-\x1f]", " ", text)
