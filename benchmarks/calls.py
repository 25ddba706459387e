"""Time every public call on small and large models: uv run python benchmarks/calls.py"""

import timeit
import tracemalloc
from functools import partial

import models
import numpy as np

import filters

MODELS = {
    "K=4": (partial(models.graph, 4, 4), 10_000),
    "K=300, dense": (partial(models.graph, 300, 300), 300),
    "Room, m=24": (partial(models.room, 24), 300),
    "Room, m=500": (partial(models.room, 500), 20),
}
SLOW = {"dense": 5000, "gibbs": 5000, "meanfield": 300_000}


def seconds(call):
    call()
    return min(timeit.repeat(call, number=1, repeat=3))


def stepped(name, hmm, xs, patch=None):
    f = filters.create(name, hmm, seed=0)
    for x in xs:
        f.update(x)
        f.predict(patch)


def by_the_step(hmm, xs):
    """Each call that takes a sequence, and how many readings it is given."""
    table, few = hmm.emission.T[xs][:, hmm.labels], xs[:20].tolist()
    logs, patch = filters.LogLikelihood(np.log(table)), filters.Patch([1], [[2]], [[1.0]])
    patches = [patch] * len(few)
    yield "`log_evidence`", partial(filters.log_evidence, hmm, xs), len(xs)
    for name in ("exact", "particle"):
        yield f'`run("{name}")`', partial(filters.run, name, hmm, xs), len(xs)
    for call in (filters.smooth, filters.viterbi):
        name = f"`{call.__name__}`"
        yield name, partial(call, hmm, xs), len(xs)
        yield f"{name}, a list", partial(call, hmm, xs.tolist()), len(xs)
        yield f"{name}, likelihoods", partial(call, hmm, table), len(xs)
        yield f"{name}, logs", partial(call, hmm, logs), len(xs)
        yield f"{name}, a patch at each move", partial(call, hmm, few, patches), len(few)
    yield "`fit`, an iteration", partial(filters.fit, hmm, [xs], 1, tied=True), len(xs)
    for name in filters.NAMES[:-1]:
        if hmm.size <= SLOW.get(name, hmm.size):
            yield f"`{name}`, stepped", partial(stepped, name, hmm, few), len(few)
    yield "`exact`, stepped on likelihoods", partial(stepped, "exact", hmm, table[:20]), len(few)
    for name in ("exact", "meanfield"):
        yield f"`{name}`, stepped with a patch", partial(stepped, name, hmm, few, patch), len(few)


def once(model, hmm):
    transition, f = model.transition(), filters.create("particle", hmm)
    f.predict()
    yield "`HMM()`", partial(filters.HMM, model.start, transition, model.emission, model.labels), 1
    yield "`create`", partial(filters.create, "particle", hmm), 1
    for name in ("belief", "support", "particles", "copy"):
        yield f"`f.{name}()`", getattr(f, name), 1


def peak_over(size, call):
    call()
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / size


if __name__ == "__main__":
    rows = {}
    for heading, (make, steps) in MODELS.items():
        model = make()
        hmm = filters.HMM(model.start, model.transition(), model.emission, model.labels)
        xs = np.random.default_rng(0).integers(models.COLOURS, size=steps)
        for name, call, count in [*by_the_step(hmm, xs), *once(model, hmm)]:
            rows.setdefault(name, {})[heading] = f"{float(f'{seconds(call) / count * 1e6:.2g}'):,g}"
    print(f"| µs a reading, or a call | {' | '.join(MODELS)} |\n|---{'|---:' * len(MODELS)}|")
    for name, cells in rows.items():
        print(f"| {name} | {' | '.join(cells.get(heading, '') for heading in MODELS)} |")

    dense = np.random.default_rng(0).dirichlet(np.ones(2048), 2048)
    built = peak_over(dense.nbytes, partial(filters.HMM, dense[0], dense))
    smoothed = peak_over(8 * hmm.size * len(xs), partial(filters.smooth, hmm, xs))
    print(f"\nHMM() on a dense K=2,048 peaks at {built:.2f} times its input.")
    print(f"smooth in the large room peaks at {smoothed:.2f} times its result.")
