"""`catch-the-bot train`: make a file of weights by one of the shipped recipes."""

import os
from itertools import count
from pathlib import Path
from tempfile import TemporaryFile
from time import perf_counter

from filters.flow.learned import save_arrays
from game.errors import UserError
from game.measure import output
from game.world.saves.storage import data_folder

MODELS = ("mixture", "linear", "grid", "asmc")
MOST_READINGS = 10_000  # Training must see many whole sequences, and each step weighs all of one.


def train(model: str, seed: int, out: Path | None, readings: int | None = None) -> None:
    if model not in MODELS:
        raise UserError(f"unknown model {model!r}: choose from {', '.join(MODELS)}")
    if readings is not None and model not in ("mixture", "linear"):
        raise UserError(f"--readings is for mixture and linear: {model} takes any number of them")
    if readings is not None and not 1 <= readings <= MOST_READINGS:
        raise UserError(f"--readings must be from 1 to {MOST_READINGS:,}")
    # Sums split across threads round differently, so one thread is what makes a seed repeatable.
    os.environ.update(JAX_PLATFORMS="cpu", PJRT_NPROC="1")
    try:
        from filters.flow.recipes import RECIPES
    except ModuleNotFoundError as error:
        raise UserError(
            f"training needs JAX and optax, and {error.name} is missing: "
            "in the clone, run uv sync --extra train, or pip install '.[train]'"
        ) from error
    path = _destination(model, out)
    recipe, schedule = RECIPES[model]
    if readings is not None:  # Longer sequences get more steps, or few would be seen to their end.
        steps = round(schedule.steps * max(readings / schedule.length, 1) ** 0.5)
        schedule = schedule._replace(length=readings, steps=steps)
    output.note(f"Training {model} from seed {seed}, for {path}")
    began = perf_counter()
    bar = output.progress(range(schedule.steps), schedule.steps, model)
    next(bar)
    weights = recipe(schedule, seed, lambda *_: next(bar, None))
    try:
        save_arrays(path, weights)
    except OSError as error:
        raise UserError(f"cannot save {path}: {error.strerror}") from error
    print(f"Wrote {path} after {perf_counter() - began:.0f} s")


def _destination(model: str, out: Path | None) -> Path:
    """Settled before training, so that no run ends with nowhere to put its result.

    Only `--out` can replace a file.
    """
    if out is None:
        names = (f"{model}-{n}.npz" if n > 1 else f"{model}.npz" for n in count(1))
        paths = (data_folder() / "weights" / name for name in names)
        path = next(path for path in paths if not path.exists())
    else:
        path = out if out.suffix == ".npz" and not out.is_dir() else out / f"{model}.npz"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=path.parent).close()
    except OSError as error:
        raise UserError(f"cannot write to {path.parent}: {error.strerror}") from error
    return path
