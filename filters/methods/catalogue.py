"""The methods, by name."""

from collections.abc import Callable, Iterable
from functools import cache
from math import inf
from pkgutil import resolve_name
from typing import Any, NamedTuple, cast, overload

from filters.methods.base import Filter, Run, Seed
from filters.methods.pack.base import PackFilter
from filters.methods.sampler import DEFAULT_SAMPLES
from filters.model.hmm import HMM
from filters.model.pack import Pack
from filters.model.pack_readings import PackReading
from filters.model.sequences import Patches, Readings


class Bytes(NamedTuple):
    """A method's memory, the model apart. It is measured at the peak of a step in a game, where
    the belief before, a copy and the particles are held too."""

    a_state: int = 0
    a_particle: int = 0
    a_pair_of_states: int = 0

    def total(self, states: int, n: int | None = None) -> int:
        particles = self.a_particle * (n or DEFAULT_SAMPLES)
        return (self.a_state + self.a_pair_of_states * states) * states + particles


class Method(NamedTuple):
    """The facts about a method, for whatever lists, labels or budgets them."""

    label: str
    cost: str  # Of one step, with K states and n particles.
    has_particles: bool
    path: str  # Imported when first asked for, so that nobody waits for a method they don't use.
    memory: Bytes = Bytes()  # A pack's filters budget their own.
    slow_past: float = inf  # With more states than this, a step takes milliseconds or worse.


METHODS = {
    "particle": Method(
        "Merging filter", "O(live)", True, "methods.particle.merging:particle", Bytes(64, 16)
    ),
    "bootstrap": Method(
        "Textbook filter", "O(n)", True, "methods.bootstrap:Bootstrap", Bytes(24, 120)
    ),
    "rejection": Method(
        "Rejection", "O(survivors)", True, "methods.rejection:Rejection", Bytes(24, 72)
    ),
    "weighting": Method("Weighting", "O(n)", True, "methods.weighting:Weighting", Bytes(24, 152)),
    "exact": Method("Exact", "O(K)", False, "methods.exact:Exact", Bytes(64)),
    "dense": Method("Dense matrix", "O(K²)", False, "methods.dense:Dense", Bytes(128, 0, 8), 64**2),
    "gibbs": Method("Gibbs", "O(K + n)", True, "methods.gibbs:Gibbs", Bytes(192, 232), 64**2),
    "meanfield": Method(
        "Mean-field", "O(K)", False, "methods.meanfield:MeanField", Bytes(432), 64**2
    ),
    "flow": Method("Particle flow", "O(n)", True, "flow.grid:Flow", Bytes(120, 72)),
}
NAMES = tuple(METHODS)
DEFAULT = "particle"

# On a pack, with J joint states. `particle` and `exact` keep their promises by other means.
PACK_METHODS = {
    "particle": Method("Fully adapted", "O(n)", True, "methods.pack.particle:FullyAdapted"),
    "bootstrap": METHODS["bootstrap"]._replace(path="methods.pack.samplers:PackBootstrap"),
    "rejection": METHODS["rejection"]._replace(path="methods.pack.samplers:PackRejection"),
    "weighting": METHODS["weighting"]._replace(path="methods.pack.samplers:PackWeighting"),
    "exact": Method("Exact", "O(J)", False, "methods.pack.exact:JointExact", slow_past=200_000),
    "separate": Method("Separate beliefs", "O(K²)", False, "methods.pack.separate:Separate"),
}
PACK_NAMES = tuple(PACK_METHODS)


@overload
def create(
    name: str, hmm: HMM, n: int | None = None, seed: Seed = None, **options: Any
) -> Filter: ...
@overload
def create(
    name: str, hmm: Pack, n: int | None = None, seed: Seed = None, **options: Any
) -> PackFilter: ...
def create(
    name: str, hmm: HMM | Pack, n: int | None = None, seed: Seed = None, **options: Any
) -> Filter:
    """A new filter whose belief is P(S_1). Every method accepts n and seed."""
    methods = PACK_METHODS if isinstance(hmm, Pack) else METHODS
    if name not in tuple(methods):
        problem = f"unknown filter {name!r}"
        if name in NAMES + PACK_NAMES:
            problem = f"{name} can't run on a pack" if name in NAMES else f"{name} needs a pack"
        raise ValueError(f"{problem}: choose from {', '.join(methods)}")
    return _class_at(methods[name].path)(hmm, n, seed, **options)


@cache
def _class_at(path: str) -> Callable[..., Filter]:
    found: Callable[..., Filter] = resolve_name(f"filters.{path}")
    return found


def run(
    name: str,
    hmm: HMM | Pack,
    xs: Readings | Iterable[PackReading],
    n: int | None = None,
    seed: Seed = None,
    patches: Patches = None,
    **options: Any,
) -> Run:
    """Filter a whole sequence. patches[t] belongs to the move that follows xs[t]."""
    return create(name, hmm, n, seed, **options).run(cast(Readings, xs), patches)
