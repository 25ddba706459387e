"""Time whole-sequence calls beside hmmlearn's: uv run python benchmarks/offline.py"""

import logging
import timeit

import numpy as np
from hmmlearn.hmm import CategoricalHMM

import filters

CASES = {2: 100_000, 8: 50_000, 32: 20_000, 256: 1000}  # States: readings.
SYMBOLS, ITERATIONS = 12, 3


def contests(size, steps):
    rng = np.random.default_rng(0)
    start, transition = rng.dirichlet(np.ones(size)), rng.dirichlet(np.ones(size), size)
    emission, xs = rng.dirichlet(np.ones(SYMBOLS), size), rng.integers(SYMBOLS, size=(steps, 1))
    hmm = filters.HMM(start, transition, emission)

    def theirs():
        other = CategoricalHMM(size, n_features=SYMBOLS, implementation="scaling", init_params="")
        other.startprob_, other.transmat_, other.emissionprob_ = start, transition, emission
        return other.set_params(n_iter=ITERATIONS, tol=0)

    other = theirs()
    yield "log_evidence", lambda: filters.log_evidence(hmm, xs), lambda: other.score(xs)
    yield "smooth", lambda: filters.smooth(hmm, xs), lambda: other.predict_proba(xs)
    yield "viterbi", lambda: filters.viterbi(hmm, xs), lambda: other.decode(xs)
    yield "fit", lambda: filters.fit(hmm, [xs], ITERATIONS), lambda: theirs().fit(xs)


if __name__ == "__main__":
    logging.getLogger("hmmlearn").setLevel(logging.ERROR)
    rows = {}
    for size, steps in CASES.items():
        for name, *calls in contests(size, steps):
            turns = [[timeit.timeit(call, number=1) for call in calls] for _ in range(5)]
            ours, peer = np.min(turns, axis=0)
            rows.setdefault(name, []).append(f"{peer / ours:.1f}")
    print(f"| Times as fast | {' | '.join(f'K={k}' for k in CASES)} |\n|---{'|---:' * len(CASES)}|")
    for name, ratios in rows.items():
        print(f"| `{name}` | {' | '.join(ratios)} |")
