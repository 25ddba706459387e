"""Each way to filter a model, for the benchmarks to time.

A contender takes (model, xs, n), does all the set-up that it can, and returns a function that
filters the readings and gives the log evidence. It imports its own library, so that it can run
in an environment that holds nothing else.
"""

import time
from functools import partial

import numpy as np


def best_time(run, seconds=0.6):
    """The fastest of at least three runs after a warm-up, and the answer."""
    answer, times = float(run()), []
    while len(times) < 3 or sum(times) < seconds:
        began = time.perf_counter()
        float(run())
        times.append(time.perf_counter() - began)
    return min(times), answer


def _our_hmm(model):
    import filters

    return filters.HMM(model.start, model.transition(), model.emission, labels=model.labels)


def stepwise(name, model, xs, n):
    """One of our filters, created and then called from Python twice a step."""
    import filters

    hmm = _our_hmm(model)

    def run():
        f = filters.create(name, hmm, n=n, seed=0)
        for x in xs:
            f.update(x)
            f.predict()
        return f.log_evidence

    return run


def our_run(model, xs, n):
    import filters

    hmm, xs = _our_hmm(model), np.array(xs)
    return lambda: filters.run("exact", hmm, xs).log_evidence


def our_log_evidence(model, xs, n):
    import filters

    return partial(filters.log_evidence, _our_hmm(model), np.array(xs))


def _numpy_phases(model, rng):
    """How to draw the first states, move states, and weigh them, vectorised."""
    successors, width = model.successors.ravel(), model.successors.shape[1]
    columns, first = model.emission.T.copy(), model.start.cumsum()
    edges = None if model.chances is None else model.chances.cumsum(axis=1)[:, :-1].T.copy()

    def begin(n):
        return first.searchsorted(np.sort(rng.random(n)) * first[-1]).astype(np.int32)

    def move(states):
        if edges is None:
            picks = rng.integers(width, size=len(states), dtype=np.int32)
        else:
            picks = (edges.take(states, axis=1) < rng.random(len(states))).sum(0, dtype=np.int32)
        return successors.take(states * width + picks)

    return begin, move, lambda x, states: columns[x].take(model.labels.take(states))


def _bootstrap_with(resample, model, xs, n):
    begin, move, weigh = _numpy_phases(model, np.random.default_rng(0))

    def run():
        states, log_evidence = begin(n), 0.0
        for x in xs:
            weights = weigh(x, states)
            total = weights.sum()
            log_evidence += np.log(total / n)
            states = move(resample(states, weights, total))
        return log_evidence

    return run


def numpy_bootstrap(model, xs, n):
    rng = np.random.default_rng(1)

    def resample(states, weights, total):
        ends = np.zeros(n + 1, np.intp)
        ends[1:] = weights.cumsum(out=weights) * (n / total) + rng.random()
        ends[-1] = n
        return states.repeat(ends[1:] - ends[:-1])

    return _bootstrap_with(resample, model, xs, n)


def filterpy(model, xs, n):
    """filterpy supplies the resampling, and leaves the rest of a particle filter to NumPy."""
    from filterpy.monte_carlo import systematic_resample

    return _bootstrap_with(lambda s, w, total: s.take(systematic_resample(w / total)), model, xs, n)


def particles(model, xs, n):
    import particles

    begin, move, _ = _numpy_phases(model, np.random.default_rng(0))
    logs = np.log(model.emission.T.copy())

    class Walk(particles.FeynmanKac):
        def M0(self, N):
            return begin(N)

        def M(self, t, xp):
            return move(xp)

        def logG(self, t, xp, x):
            return logs[xs[t]].take(model.labels.take(x))

    def run():
        smc = particles.SMC(Walk(len(xs)), N=n, ESSrmin=1, collect="off")
        smc.run()
        return smc.logLt

    return run


def blackjax(model, xs, n):
    import jax
    import jax.numpy as jnp
    from blackjax.smc import base, resampling

    successors, labels = jnp.array(model.successors), jnp.array(model.labels)
    logs = jnp.log(model.emission.T)
    first = _numpy_phases(model, np.random.default_rng(0))[0](n)

    def step(state, inputs):
        key, move_key, x, moving = inputs

        def move(keys, states, parameters):  # One key for all, which beats a key for each.
            picks = jax.random.randint(move_key, (n,), 0, successors.shape[1])
            return jnp.where(moving, successors[states, picks], states), None

        state, info = base.step(
            key, state, move, lambda s: logs[x][labels[s]], resampling.systematic
        )
        return state, info.log_likelihood_increment

    @jax.jit
    def run(first, xs):
        keys = jax.random.split(jax.random.key(0), (2, len(xs)))
        inputs = keys[0], keys[1], xs, jnp.arange(len(xs)) > 0
        return jax.lax.scan(step, base.init(first, {}), inputs)[1].sum()

    return partial(run, jnp.array(first), jnp.array(xs))


def scipy_csr(model, xs, n):
    forward, likelihoods = model.transition().T.tocsr(), model.emission.T[:, model.labels].copy()

    def run():
        belief, log_evidence = model.start.copy(), 0.0
        for x in xs:
            belief *= likelihoods[x]
            total = belief.sum()
            belief *= 1 / total
            belief, log_evidence = forward @ belief, log_evidence + np.log(total)
        return log_evidence

    return run


def _stencil_tables(model):
    """For a five-move room with a wall around it: its width, and its flat tables."""
    m = round(len(model.start) ** 0.5)
    stays = (model.successors == np.arange(m * m)[:, None]).sum(axis=1)
    tables = np.vstack([model.start, model.start > 0, stays, model.emission.T[:, model.labels]])
    walled = np.pad(tables.reshape(-1, m, m), [(0, 0), (1, 1), (1, 1)]).reshape(len(tables), -1)
    return m + 2, *walled[:3], walled[3:]


def numpy_stencil(model, xs, n):
    width, start, free, stays, likelihoods = _stencil_tables(model)
    belief, fifths = np.empty_like(start), np.empty_like(start)
    inner = belief[width:-width]
    neighbours = [fifths[width + shift :][: len(inner)] for shift in (1, -1, width, -width)]

    def run():
        belief[:], log_evidence = start, 0.0
        for x in xs:
            total = np.multiply(belief, likelihoods[x], out=fifths).sum()
            np.multiply(fifths, 1 / (5 * total), out=fifths)
            np.multiply(fifths, stays, out=belief)
            for neighbour in neighbours:
                np.add(inner, neighbour, out=inner)
            np.multiply(belief, free, out=belief)
            log_evidence += np.log(total)
        return log_evidence

    return run


def jax_stencil(model, xs, n):
    """In float32, JAX's default, with the whole sequence in one compiled loop."""
    import jax
    import jax.numpy as jnp

    width, *tables = _stencil_tables(model)

    @jax.jit
    def run(start, free, stays, likelihoods, xs):
        def step(belief, x):
            joint = belief * likelihoods[x]
            total, padded = joint.sum(), jnp.pad(joint, width)
            around = sum(padded[width + s :][: len(joint)] for s in (1, -1, width, -width))
            return (joint * stays + around) * free / (5 * total), jnp.log(total)

        return jax.lax.scan(step, start, xs)[1].sum()

    return partial(run, *map(jnp.array, tables), jnp.array(xs))


def hmmlearn(model, xs, n):
    """With scaling, its faster forward pass."""
    from hmmlearn.hmm import CategoricalHMM

    other = CategoricalHMM(len(model.start), n_features=12, implementation="scaling")
    other.startprob_, other.transmat_ = model.start, model.transition().toarray()
    other.emissionprob_ = model.emission[model.labels]
    return partial(other.score, np.array(xs)[:, None])


def dynamax(model, xs, n):
    """In float32, with the whole sequence in one compiled loop."""
    import jax.numpy as jnp
    from dynamax.hidden_markov_model import hmm_filter

    logs = np.log(model.emission.T[xs][:, model.labels])
    arguments = [jnp.array(a) for a in (model.start, model.transition().toarray(), logs)]
    return lambda: hmm_filter(*arguments).marginal_loglik
