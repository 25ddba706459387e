"""The command line. Each command imports its work late, so that `--help` answers at once."""

import gc
import os
import sys
from collections.abc import Callable, Sequence
from importlib.metadata import version
from io import TextIOWrapper
from pathlib import Path
from typing import Annotated, Literal, TypeVar

from cyclopts import App, CycloptsError, Parameter, Token, validators

from game.errors import UserError

T = TypeVar("T")


def _whole(_: type, tokens: Sequence[Token]) -> int:
    """Unlike the default conversion, which would round 4.5 without a word."""
    try:
        return int(tokens[0].value)
    except ValueError:
        raise ValueError("Must be a whole number.") from None


Whole = Annotated[int | None, Parameter(converter=_whole)]
Count = Annotated[Whole, Parameter(validator=validators.Number(gte=1))]
Index = Annotated[Whole, Parameter(validator=validators.Number(gte=0, lt=2**63))]

app = App(
    name="catch-the-bot",
    help="Net a hidden bot by its particle cloud. With no command, opens the title screen.",
    version=lambda: version("catch-the-bot"),
    default_parameter=Parameter(negative=()),
    result_action="return_value",
)


@app.command(show=False)
def title() -> None:
    from game.play.app import title

    title()


@app.command(sort_key=0)
def play(
    *,
    level: str | None = None,
    size: Whole = None,
    map: Path | None = None,
    filter: str | None = None,
    particles: Whole = None,
    seed: Index = None,
) -> None:
    """Play a round.

    Args:
        level: A level's name, number or file. With --size or --map, its rules in that room.
        size: Play in a new room with this many cells a side.
        map: Play in your own room: text, .lay, .map, CSV, an image or a ROS .yaml.
        filter: A filter's name, or a student's FILE.py.
        particles: How many particles the filter may keep.
        seed: The same seed gives the same round.
    """
    _refuse_two_rooms(size, map)
    from game.measure import methods

    if filter is not None:
        methods.check_name(filter)
    methods.check_particles(particles)
    from game.play.app import run

    run(level=level, size=size, map_file=map, filter_name=filter, particles=particles, seed=seed)


@app.command(sort_key=1)
def lecture(
    *,
    scene: str | None = None,
    export: Path | None = None,
    map: Path | None = None,
    filter: str | None = None,
    theme: Literal["dark", "light"] = "dark",
    display: Index = 0,
    fullscreen: bool = False,
) -> None:
    """Teach filtering from a clicker.

    Args:
        scene: Start at this scene.
        export: Write the pictures, GIFs and a PDF to this folder. Needs no display.
        map: Teach in your own room.
        filter: A filter's name, or a student's FILE.py, to show beside the others.
        theme: The colours.
        display: Which screen to open on, counting from 0.
        fullscreen: Fill the screen.
    """
    from game.lecture.app import run
    from game.measure import methods

    if filter is not None:
        methods.check_name(filter)
    run(
        scene=scene,
        export=export,
        map_file=map,
        filter_name=filter,
        theme=theme,
        display=display or 0,
        fullscreen=fullscreen,
    )


@app.command(sort_key=2)
def bench(
    suite: Literal["tracking", "rounds", "flow-mixture", "flow-efficiency"] = "tracking",
    /,
    *,
    filter: str | None = None,
    size: str | None = None,
    particles: str | None = None,
    map: Path | None = None,
    bot: str | None = None,
    noise: str | None = None,
    start: str | None = None,
    steps: Count = None,
    level: str | None = None,
    player: str | None = None,
    episodes: Count = None,
    seed: Index = 0,
    jobs: Count = None,
    scheduler: str | None = None,
    out: Path | None = None,
    json: bool = False,
) -> None:
    """Compare filters, with no display. Lists take commas, as in --size 16,64.

    Args:
        suite: What to measure.
        filter: Filters' names, or students' FILE.py.
        size: Rooms' sizes, in cells a side (tracking, rounds).
        particles: Particle counts; auto lets each filter choose.
        map: Use your own room (tracking, rounds).
        bot: Kinds of bot: still, wanderer, shy, roomba, sleeper (tracking).
        noise: Scales how often readings are wrong, from 0 to 2; 1 is standard (tracking).
        start: Whether the bot's first cell is known or unknown (tracking).
        steps: Readings in an episode (tracking).
        level: Levels' names or files (rounds).
        player: Scripted players: blind, chaser, planner (rounds).
        episodes: Episodes behind each row.
        seed: The same seed gives the same episodes.
        jobs: How many processes to use (tracking, rounds).
        scheduler: Run on the Dask scheduler at this address (tracking, rounds).
        out: Write CSV, JSON and an HTML report to this folder.
        json: Print the rows as JSON, and nothing else.
    """
    _refuse_two_rooms(size, map)
    from game.bench.app import run
    from game.bench.options import Options

    options = Options(
        filter=_split("--filter", filter, str),
        size=_split("--size", size, int),
        particles=_split("--particles", particles, _count_or_auto),
        map=map,
        bot=_split("--bot", bot, str.lower),
        noise=_split("--noise", noise, float),
        start=_split("--start", start, str.lower),
        steps=steps,
        level=_split("--level", level, str),
        player=_split("--player", player, str.lower),
        episodes=episodes,
        seed=seed or 0,
    )
    run(suite, options, jobs=jobs, scheduler=scheduler, out=out, as_json=json)


@app.command(name="map", sort_key=3)
def show_map(file: Path, /, *, json: bool = False) -> None:
    """Show how a map is read: # is wall and . is floor.

    Args:
        file: Plain text, Berkeley .lay, MovingAI .map, CSV, an image or a ROS .yaml.
        json: Print rows, cols and grid as JSON, and nothing else.
    """
    from game.world.maps import describe, read_map

    print(describe(read_map(file), as_json=json))


@app.command(sort_key=4)
def replay(file: Path, /) -> None:
    """Open a saved round.

    Args:
        file: A replay, saved from a round's debrief.
    """
    from game.play.app import replay

    replay(file)


@app.command(sort_key=5)
def check(
    files: list[Path],
    /,
    *,
    out: Path | None = None,
    time_limit: Annotated[float, Parameter(validator=validators.Number(gt=0, lte=86_400))] = 30,
    seed: Index = 0,
    json: bool = False,
) -> int:
    """Mark students' filters against the exact one. Exits with 1 unless all pass.

    Args:
        files: Python files that define Filter(start, n, rng), or folders of them. No sandbox.
        out: The CSV file for the class. By default a new check.csv, check-2.csv, ...
        time_limit: Seconds for each file.
        seed: The same seed gives the same episodes.
        json: Print the rows as JSON, and nothing else.
    """
    from game.bench.marking import run

    return 0 if run(files, out=out, time_limit=time_limit, seed=seed or 0, as_json=json) else 1


@app.command(sort_key=6)
def train(model: str, /, *, seed: Index = 0, out: Path | None = None) -> None:
    """Train a particle flow network. Needs the train extra.

    Args:
        model: Which network to train.
        seed: The same seed gives the same training data.
        out: Where to write the weights.
    """
    from game.bench.flow_training import train

    train(model, seed or 0, out)


def _refuse_two_rooms(size: object, map_file: Path | None) -> None:
    if size is not None and map_file is not None:
        raise UserError("--size and --map each choose the room: give only one")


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


def main(arguments: Sequence[str] | None = None) -> int:
    gc.set_threshold(100_000)  # Importing numba makes no garbage, but sweeping it costs 0.1 s.
    # One core for every filter, so that timings are fair and sums round alike however it is run.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Not every terminal has µ, or a file's name.
    words = sys.argv[1:] if arguments is None else arguments
    try:
        return int(app(words or ["title"], exit_on_error=False, print_error=False) or 0)
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would complain again on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (CycloptsError, UserError, OSError) as error:
        print("catch-the-bot:", *str(error).split(), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
