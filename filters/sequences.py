"""A whole sequence of readings, with the moves between them."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from filters.evidence import Reading
from filters.moves import Patch

Readings = Iterable[Reading]
Patches = Iterable[Patch | None] | None


def paired(xs: Readings, patches: Patches) -> tuple[Sequence[Reading], dict[int, Patch]]:
    """The readings, and the patch for each move that has one."""
    if not isinstance(xs, Iterable) or getattr(xs, "ndim", 1) != 1:
        raise ValueError("xs must be a flat list of readings")
    readings: Any = xs if isinstance(xs, np.ndarray) else list(xs)
    if patches is None:
        return readings, {}
    gaps, moves = max(len(readings) - 1, 0), list(patches)
    if len(moves) not in (gaps, len(readings)):
        raise ValueError(f"patches has {len(moves)} entries, but xs has {gaps} moves")
    return readings, {t: patch for t, patch in enumerate(moves[:gaps]) if patch is not None}
