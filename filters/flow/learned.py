"""A trained flow, and its file: an npz of plain arrays with a format version."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from filters.flow.crossing import cross
from filters.flow.models import Array
from filters.flow.network import Design, Sense, Weights, drift, embed
from filters.flow.scope import Scope

SHIPPED = Path(__file__).parent / "weights"
VERSION = 2
CHUNK = 512  # Particles moved at once, so that the layers stay in the cache.


@dataclass(frozen=True, eq=False)
class LearnedFlow:
    design: Design
    weights: Weights
    scope: Scope | None = None
    """None in a version 1 file, and for the grid's flow, which is right for any room."""

    def move(self, cloud: Array, reading: Array, sense: Sense, heard: int = 0) -> Array:
        """Bayes' rule: carry a cloud (N×d) from the prior to the posterior, with no checks."""
        context = embed(self.weights, self.design, cloud, reading, sense, heard)
        chunks = (cloud[i : i + CHUNK] for i in range(0, len(cloud), CHUNK))
        moved = np.concatenate(
            [drift(self.weights, self.design, context, sense, x) for x in chunks]
        )
        return cross(moved, context.tilt).astype(cloud.dtype) if self.design.crossing else moved

    def arrays(self) -> Weights:
        scope = self.scope.arrays() if self.scope else {}
        return {**self.weights, "design": np.array(self.design, np.int32), **scope}

    def save(self, path: Path | str) -> None:
        save_arrays(Path(path), self.arrays())

    @classmethod
    def load(cls, path: Path | str) -> LearnedFlow:
        arrays = load_arrays(Path(path))
        if "design" not in arrays:
            raise ValueError(f"{path} holds no flow")
        fields = arrays.pop("design").tolist()
        # Version 1 had no mode frames, and so one field fewer.
        design = Design(*fields)._replace(mode_frames=any(fields[6:]))
        weights = {name: arrays[name] for name in arrays if not name.startswith("scope_")}
        return cls(design, weights, Scope.from_arrays(arrays) if arrays.keys() - weights else None)


@cache
def shipped(name: str) -> LearnedFlow:
    """The flow for `mixture`, `linear` or `grid` that comes with the package."""
    return LearnedFlow.load(SHIPPED / f"{name}.npz")


def save_arrays(path: Path, arrays: Weights) -> None:
    """Write beside the file and then rename, so that a crash leaves the old one whole."""
    draft = path.with_name(f".{path.name}.tmp")
    try:
        with draft.open("wb") as file:
            np.savez(file, version=np.int32(VERSION), **arrays)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def load_arrays(path: Path) -> Weights:
    try:
        with path.open("rb") as file:
            arrays = dict(np.load(file, allow_pickle=False))
        version = int(arrays.pop("version"))
    except (ValueError, TypeError, KeyError, EOFError, BadZipFile) as error:
        raise ValueError(f"{path} is damaged, or not a file of weights") from error
    if version > VERSION:
        raise ValueError(f"{path} is from a newer release (format version {version})")
    return arrays
