"""The methods, by name."""

from functools import cache
from math import inf
from pkgutil import resolve_name
from typing import Any, NamedTuple

from filters.methods.base import Filter, Run
from filters.model.hmm import HMM
from filters.model.sequences import Patches, Readings


class Method(NamedTuple):
    """The facts about a method, for whatever lists, labels or budgets them."""

    label: str
    cost: str  # Of one step, with K states and n particles.
    has_particles: bool
    path: str  # Imported when first asked for, so that nobody waits for a method they don't use.
    slow_past: float = inf  # With more states than this, a step takes milliseconds or worse.


METHODS = {
    "particle": Method("Merging filter", "O(live)", True, "methods.particle:MergingFilter"),
    "bootstrap": Method("Textbook filter", "O(n)", True, "methods.bootstrap:Bootstrap"),
    "rejection": Method("Rejection", "O(survivors)", True, "methods.rejection:Rejection"),
    "weighting": Method("Weighting", "O(n)", True, "methods.weighting:Weighting"),
    "exact": Method("Exact", "O(K)", False, "methods.exact:Exact"),
    "dense": Method("Dense matrix", "O(K²)", False, "methods.dense:Dense", 64**2),
    "gibbs": Method("Gibbs", "O(K + n)", True, "methods.gibbs:Gibbs", 64**2),
    "meanfield": Method("Mean-field", "O(K)", False, "methods.meanfield:MeanField", 64**2),
    "flow": Method("Particle flow", "O(n)", True, "flow.grid:Flow"),
}
NAMES = tuple(METHODS)
DEFAULT = "particle"


def create(
    name: str, hmm: HMM, n: int | None = None, seed: int | None = None, **options: Any
) -> Filter:
    """A new filter whose belief is P(S_1). Every method accepts n and seed."""
    if name not in NAMES:
        raise ValueError(f"unknown filter {name!r}: choose from {', '.join(NAMES)}")
    return _class_of(name)(hmm, n, seed, **options)


@cache
def _class_of(name: str) -> type[Filter]:
    found: type[Filter] = resolve_name(f"filters.{METHODS[name].path}")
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
