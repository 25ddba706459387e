"""A tiny pack worked out from the definitions alone: dictionaries, and every matching in turn."""

from collections import defaultdict
from itertools import combinations, permutations, product
from math import prod

import numpy as np

import filters


class Story:
    """A random pack, and events drawn from it: moves, some patched, readings, and nets."""

    def __init__(self, seed, size=4, count=3, beats=4, coupled=True, throws=0.5):
        rng = np.random.default_rng(seed)

        def sparse_rows(rows, columns, zeros):
            table = rng.random((rows, columns)) * (rng.random((rows, columns)) > zeros)
            table[np.arange(rows), rng.integers(columns, size=rows)] += 0.2
            return table / table.sum(1, keepdims=True)

        self.size, self.count = size, count
        self.start, self.emission = sparse_rows(1, size, 0.2)[0], sparse_rows(size, 3, 0.1)
        self.transition = sparse_rows(size, size, 0.4)
        self.coupling = 5 * sparse_rows(size, size, 0.2) if coupled else None
        hmm = filters.HMM(self.start, self.transition, self.emission)
        self.pack = filters.Pack(hmm, count, self.coupling)

        self.events, truth = [], self.pack.appear(rng)
        for beat in range(beats):
            for _ in range(rng.choice(3, p=[0.15, 0.7, 0.15] if beat else [0.4, 0.4, 0.2])):
                patch, transition = None, self.transition.copy()
                if rng.random() < 0.4:
                    state = rng.integers(size)
                    transition[state] = sparse_rows(1, size, 0.2)[0]
                    patch = filters.Patch([state], [range(size)], transition[[state]])
                truth = self.pack.move(truth, rng, patch)
                self.events.append(("predict", patch, transition))
            net = rng.choice(size, 2, replace=False) if rng.random() < throws else np.empty(0, int)
            held, truth = truth[np.isin(truth, net)], truth[~np.isin(truth, net)]
            heard = [int(rng.choice(3, p=self.emission[state])) for state in rng.permutation(truth)]
            heard = [None if rng.random() < 0.1 else x for x in heard]
            caught = [[state] for state in held] if rng.random() < 0.5 else len(held)
            self.events.append(("update", filters.Net(net, caught, heard) if len(net) else heard))

    def play(self, f):
        """Yields after each event."""
        for name, argument, *_ in self.events:
            getattr(f, name)(argument)
            yield

    def answers(self):
        """Yields the belief over ordered packs, and the evidence, after each event."""
        packs = product(range(self.size), repeat=self.count)
        belief, evidence = {pack: prod(self.start[list(pack)]) for pack in packs}, 1.0
        for name, argument, *transition in self.events:
            if name == "predict":
                belief = self.moved(belief, *transition)
            else:
                belief = self.heard(belief, argument)
                evidence *= (chance := sum(belief.values()))
                belief = {pack: p / chance for pack, p in belief.items()}
            yield belief, evidence

    def rows(self, pack, transition):
        for member, state in enumerate(pack):
            row = transition[state].copy()
            for other in pack[:member] + pack[member + 1 :]:
                row *= 1 if self.coupling is None else self.coupling[:, other]
            yield row / row.sum() if row.any() else transition[state]

    def moved(self, belief, transition):
        after = defaultdict(float)
        for pack, p in belief.items():
            rows = list(self.rows(pack, transition))
            for ends in product(*map(np.flatnonzero, rows)):
                after[ends] += p * prod(row[end] for row, end in zip(rows, ends, strict=True))
        return after

    def heard(self, belief, x):
        net, caught, readings = x if isinstance(x, filters.Net) else ((), 0, x)
        places = [net] * caught if isinstance(caught, int) else caught
        after = defaultdict(float)
        for pack, p in belief.items():
            held, rest = [s for s in pack if s in net], tuple(s for s in pack if s not in net)
            if len(held) == len(places):
                seen = mean_over_matchings(held, places, lambda s, place: s in place)
                after[rest] += p * seen * mean_over_matchings(rest, readings, self.likelihood)
        return after

    def likelihood(self, state, x):
        return 1.0 if x is None else self.emission[state, x]

    def glow(self, belief):
        return self.counted((state, p) for pack, p in belief.items() for state in pack)

    def others_given(self, belief, states):
        pairs = ((pair, p) for pack, p in belief.items() for pair in permutations(pack, 2))
        return self.counted((second, p) for (first, second), p in pairs if first in states)

    def counted(self, shares):
        totals = np.zeros(self.size)
        for state, p in shares:
            totals[state] += p
        return totals / (totals.sum() or 1)

    def nets(self):
        return [net for size in (0, 1, 2) for net in combinations(range(self.size), size)]


def mean_over_matchings(states, readings, likelihood):
    return np.mean([prod(map(likelihood, states, order)) for order in permutations(readings)])


def chance_of_any(belief, net):
    return sum(p for pack, p in belief.items() if set(pack) & set(net))
