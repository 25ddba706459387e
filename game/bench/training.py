"""`catch-the-bot train`: remake one of the files of weights."""

import os
from pathlib import Path
from tempfile import TemporaryFile
from time import perf_counter

from filters.flow.learned import SHIPPED, save_arrays
from game.errors import UserError
from game.measure import output
from game.world.saves.storage import data_folder

MODELS = ("mixture", "linear", "grid", "asmc")


def train(model: str, seed: int, out: Path | None) -> None:
    if model not in MODELS:
        raise UserError(f"unknown model {model!r}: choose from {', '.join(MODELS)}")
    # Sums split across threads round differently, so one thread is what makes a seed repeatable.
    os.environ.update(JAX_PLATFORMS="cpu", PJRT_NPROC="1")
    try:
        from filters.flow.recipes import RECIPES
    except ModuleNotFoundError as error:
        raise UserError(
            f"training needs JAX and optax, and {error.name} is missing: "
            "in the clone, run uv sync --extra train, or pip install '.[train]'"
        ) from error
    path = _destination(f"{model}.npz", out)
    recipe, schedule = RECIPES[model]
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


def _destination(name: str, out: Path | None) -> Path:
    """Settled before training, so that no run ends with nowhere to put its result."""
    if out is None and _refusal(SHIPPED):
        out = data_folder() / "weights"
        output.note("The install is read-only, so the game will keep its own weights.")
    path = out or SHIPPED
    if path.suffix != ".npz" or path.is_dir():
        path /= name
    if reason := _refusal(path.parent):
        raise UserError(f"cannot write to {path.parent}: {reason}")
    return path


def _refusal(folder: Path) -> str | None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    except OSError as error:
        return error.strerror
    return None
