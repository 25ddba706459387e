"""A whole sequence of readings, with the moves between them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from filters.model.evidence import Reading
from filters.model.moves import Patch

Readings = Iterable[Reading]
Patches = Iterable[Patch | None] | Mapping[int, Patch | None] | None


def paired(xs: Readings, patches: Patches) -> tuple[Sequence[Reading], dict[int, Patch]]:
    """The readings, and the patch for each move that has one."""
    if not isinstance(xs, Iterable) or getattr(xs, "ndim", 1) != 1:
        raise ValueError("xs must be a flat list of readings")
    if isinstance(xs, np.ma.MaskedArray):
        xs = xs.tolist()  # A masked reading is a missing one.
    readings: Any = xs if isinstance(xs, np.ndarray) else list(xs)
    gaps = max(len(readings) - 1, 0)
    if not isinstance(patches, Mapping | None):
        patches = dict(enumerate(patches))
        if len(patches) not in (gaps, len(readings)):
            raise ValueError(f"patches has {len(patches)} entries, but xs has {gaps} moves")
    patched = {t: patch for t, patch in (patches or {}).items() if patch is not None}
    if not all(isinstance(patch, Patch) for patch in patched.values()):
        raise ValueError("patches must hold only Patch or None")
    return readings, {t: patch for t, patch in patched.items() if t in range(gaps)}
