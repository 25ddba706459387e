"""The command line. Commands import their work late, so that `--help` answers at once."""

import gc
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version
from io import TextIOWrapper

from cyclopts import App, CycloptsError, Parameter

from game.bench.commands import bench, train
from game.errors import UserError
from game.homework.commands import check, handout
from game.lecture.commands import lecture
from game.play.commands import play, replay, show_map, title

app = App(
    name="catch-the-bot",
    help="Net a hidden bot by its particle cloud. With no command, opens the title screen.",
    version=lambda: version("catch-the-bot"),
    default_parameter=Parameter(negative=()),
    result_action="return_value",
)
app.command(title, show=False)
app.command(play, sort_key=0)
app.command(lecture, sort_key=1)
app.command(bench, sort_key=2)
app.command(show_map, name="map", sort_key=3)
app.command(replay, sort_key=4)
app.command(handout, sort_key=4.5)
app.command(check, sort_key=5)
app.command(train, sort_key=6)


def main(arguments: Sequence[str] | None = None) -> int:
    gc.set_threshold(100_000)  # Importing numba makes no garbage, but sweeping it costs 0.1 s.
    # One core for every filter, so that timings are fair and sums round alike however it is run.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    os.environ["VECLIB_MAXIMUM_THREADS"] = "1"  # Accelerate, on a Mac.
    os.environ["MPLBACKEND"] = "agg"  # Jupyter sets one that is installed only beside it.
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
