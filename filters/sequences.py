"""A whole sequence of readings, with the moves between them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from filters.evidence import Reading
from filters.moves import Patch

Readings = Iterable[Reading]
Patches = Iterable[Patch | None] | Mapping[int, Patch] | None


def paired(xs: Readings, patches: Patches) -> tuple[Sequence[Reading], dict[int, Patch]]:
    """The readings, and the patch for each move that has one."""
    if not isinstance(xs, Iterable) or getattr(xs, "ndim", 1) != 1:
        raise ValueError("xs must be a flat list of readings")
    if isinstance(xs, np.ma.MaskedArray):
        xs = xs.tolist()  # A masked reading is a missing one.
    readings: Any = xs if isinstance(xs, np.ndarray) else list(xs)
    if patches is None:
        return readings, {}
    gaps = max(len(readings) - 1, 0)
    moves = list(map(patches.get, range(gaps)) if isinstance(patches, Mapping) else patches)
    if not all(patch is None or isinstance(patch, Patch) for patch in moves):
        raise ValueError("patches must hold only Patch or None")
    if len(moves) not in (gaps, len(readings)):
        raise ValueError(f"patches has {len(moves)} entries, but xs has {gaps} moves")
    return readings, {t: patch for t, patch in enumerate(moves[:gaps]) if patch is not None}
