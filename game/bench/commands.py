"""The benchmark's commands."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, TypeVar

from cyclopts import Parameter

from game.arguments import Count, Index, Wall, refuse_stray_wall, refuse_two_rooms
from game.bench.suites import SUITES
from game.errors import UserError

T = TypeVar("T")


def bench(
    suite: Annotated[str, Parameter(help=f"What to measure: {', '.join(SUITES)}.")] = "tracking",
    /,
    *,
    filter: str | None = None,
    size: str | None = None,
    particles: str | None = None,
    map: Path | None = None,
    wall: Wall = None,
    bot: str | None = None,
    noise: str | None = None,
    start: str | None = None,
    steps: str | None = None,
    bots: str | None = None,
    level: str | None = None,
    player: str | None = None,
    episodes: Count = None,
    seed: Index = 0,
    jobs: Count = None,
    scheduler: str | None = None,
    out: Path | None = None,
    show: Path | None = None,
    json: bool = False,
) -> None:
    """Compare filters, with no display. Lists take commas, as in --size 16,64.

    Args:
        filter: Filters' names, or your own FILE.py. The first is the one to compare with.
        size: Rooms' sizes, in cells a side (tracking, rounds).
        particles: Particle counts; auto lets each filter choose.
        map: Use your own room (tracking, rounds).
        wall: The symbols that are wall in a text map, such as 'W~'. All else is floor.
        bot: Kinds of bot: still, wanderer, shy, roomba, sleeper (tracking).
        noise: Scales how often readings are wrong, from 0 to 2; 1 is standard (tracking).
        start: Whether the bot's first cell is known or unknown (tracking).
        steps: Readings in an episode (tracking, flow-mixture).
        bots: How many bots hunt together (pack).
        level: Levels' names or files (rounds).
        player: Scripted players (blind, chaser, dull, planner), or a FILE.py (rounds, shift).
        episodes: Episodes behind each row.
        seed: The same seed gives the same episodes.
        jobs: How many processes to use.
        scheduler: Run on the Dask scheduler at this address (tracking, rounds).
        out: Write CSV, JSON and an HTML report to this folder.
        show: Print the finished run in this folder, and measure nothing.
        json: Print the rows as JSON, and nothing else.
    """
    refuse_two_rooms(size, map)
    refuse_stray_wall(wall, map)
    from game.bench.app import run
    from game.bench.app import show as show_run
    from game.bench.options import Options

    options = Options(
        filter=_split("--filter", filter, str),
        size=_split("--size", size, int),
        particles=_split("--particles", particles, _count_or_auto),
        map=map,
        wall=wall,
        bot=_split("--bot", bot, str.lower),
        noise=_split("--noise", noise, float),
        start=_split("--start", start, str.lower),
        steps=_split("--steps", steps, int),
        bots=_split("--bots", bots, int),
        level=_split("--level", level, str),
        player=_split("--player", player, _player),
        episodes=episodes,
        seed=seed or 0,
    )
    if show is not None:
        if options != Options() or jobs or scheduler or out:
            raise UserError("--show prints a finished run, so it takes no option but --json")
        return show_run(show, json)
    return run(suite, options, jobs=jobs, scheduler=scheduler, out=out, as_json=json)


def train(
    model: str, /, *, seed: Index = 0, out: Path | None = None, readings: Count = None
) -> None:
    """Train a particle flow network. Needs the train extra.

    Args:
        model: Which network to train.
        seed: The same seed gives the same training data.
        out: Where to write the weights. Without it, they go to a new file in your data folder.
        readings: The most readings that the flow is to take (mixture, linear).
    """
    from game.bench.training import train

    train(model, seed or 0, out, readings)


def _player(text: str) -> str:
    return text if text.lower().endswith(".py") else text.lower()


def _count_or_auto(text: str) -> int | None:
    return None if text.lower() == "auto" else int(text)


def _split(option: str, text: str | None, convert: Callable[[str], T]) -> tuple[T, ...] | None:
    """The distinct values of a list with commas, in the order given."""
    if text is None:
        return None
    values = []
    for word in (word.strip() for word in text.split(",")):
        if not word:
            raise UserError(f"{option} has an empty value in {text!r}")
        try:
            values.append(convert(word))
        except ValueError:
            kind = "numbers" if convert is float else "whole numbers"
            raise UserError(f"{option} takes {kind}, not {word!r}") from None
    return tuple(dict.fromkeys(values))
