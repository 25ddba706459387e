"""The methods, by name."""

from functools import cache
from importlib import import_module
from typing import Any

from filters.base import Filter, Run
from filters.model import HMM
from filters.sequences import Patches, Readings

# Imported when first asked for, so that nobody waits for a method they don't use.
CLASSES = {
    "particle": ("particle", "Merging"),
    "bootstrap": ("bootstrap", "Bootstrap"),
    "rejection": ("rejection", "Rejection"),
    "weighting": ("weighting", "Weighting"),
    "exact": ("exact", "Exact"),
    "dense": ("dense", "Dense"),
    "gibbs": ("gibbs", "Gibbs"),
    "meanfield": ("meanfield", "MeanField"),
    "flow": ("flow.grid", "Flow"),
}
NAMES = tuple(CLASSES)


def create(
    name: str, hmm: HMM, n: int | None = None, seed: int | None = None, **options: Any
) -> Filter:
    """A new filter whose belief is P(S_1). Every method accepts n and seed."""
    if name not in NAMES:
        raise ValueError(f"unknown filter {name!r}: choose from {', '.join(NAMES)}")
    return _class_of(name)(hmm, n, seed, **options)


@cache
def _class_of(name: str) -> type[Filter]:
    module, method = CLASSES[name]
    found: type[Filter] = getattr(import_module(f"filters.{module}"), method)
    return found


def run(
    name: str,
    hmm: HMM,
    xs: Readings,
    n: int | None = None,
    seed: int | None = None,
    patches: Patches = None,
    **options: Any,
) -> Run:
    """Filter a whole sequence. patches[t] belongs to the move that follows xs[t]."""
    return create(name, hmm, n, seed, **options).run(xs, patches)
