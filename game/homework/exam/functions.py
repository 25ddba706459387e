"""The questions put to each function of the hand-out. The seed changes only the `rng`."""

from collections.abc import Callable
from typing import Any

import numpy as np

from game.homework.exam import answers
from game.homework.exam.models import (
    COUPLING,
    LIKELIHOOD_5,
    LIKELIHOODS,
    PAIRS,
    START,
    START_5,
    TRANSITION,
    TRANSITION_5,
    N,
    count_paths,
    every_path,
)
from game.homework.exam.paths import gibbs_conditional, gibbs_sweep, rejection, weighting
from game.homework.exam.probes import (
    CLOSE,
    WRONG,
    Candidate,
    bars,
    close,
    describe,
    differs,
    exactly,
    matches,
    on_average,
    show,
)
from game.homework.marks import Bars

TRANSPOSED = "transition transposed"


def predict(candidate: Candidate) -> Bars:
    models = [(START, TRANSITION), (START_5, TRANSITION_5), (np.eye(3)[2], TRANSITION)]
    rivals = {
        TRANSPOSED: lambda p, t: t @ p,
        f"{TRANSPOSED}, then normalised": lambda p, t: answers.update(t @ p, 1),
        "moves twice": lambda p, t: p @ t @ t,
    }
    cases = [{"belief": p, "transition": t} for p, t in models]
    return exactly(candidate, "belief after the move", cases, answers.predict, rivals)


def update(candidate: Candidate) -> Bars:
    models = [(START, LIKELIHOODS[1]), (START_5, LIKELIHOOD_5), (START, LIKELIHOODS[3] / 100)]
    rivals: dict[str, Callable[..., Any]] = {
        "not normalised": np.multiply,
        "the belief is left out": lambda _, x: x / x.sum(),
        "the likelihood is left out": lambda p, _: p,
        "divided by the likelihood's sum": lambda p, x: p * x / x.sum(),
    }
    cases = [{"belief": p, "likelihood": x} for p, x in models]
    return exactly(candidate, "belief after the reading", cases, answers.update, rivals)


def move(candidate: Candidate) -> Bars:
    def ask(transition: Any, particles: Any) -> Bars:
        size, n = len(transition), len(particles)
        candidate.given = describe(particles=particles, transition=transition)

        def draw() -> Any:
            moved = candidate.states(candidate(particles, transition, candidate.rng), (n,), size)
            return np.bincount(particles * size + moved, minlength=size**2).reshape(size, size)

        rivals = {
            TRANSPOSED: transition.T / transition.sum(0)[:, None],
            "always takes the likeliest move": np.eye(size)[transition.argmax(1)],
        }
        rows = [f"the shares of moves from state {s}" for s in range(size)]
        return on_average(candidate, draw, transition, rows, rivals=rivals)

    # Its columns sum to 1 too, so that a transposed answer runs, and can be told from others.
    ring = np.array([np.roll([0.2, 0.7, 0.1, 0], s) for s in range(4)])
    ask(ring, np.resize([2, 0, 3, 1], N))
    return ask(TRANSITION, np.resize([2, 0, 1], N))


def resample(candidate: Candidate) -> Bars:
    def ask(states: list[int], shares: list[float], n: int, calls: int, each: int = 1) -> Bars:
        particles, weights = np.repeat(states, each), np.repeat(shares, each) / each
        candidate.given = describe(particles=states, weights=shares, n=n)
        if each > 1:
            candidate.given = f"{each} particles in each of the states {show(states)}, in that "
            candidate.given += f"order, whose weights add up to {show(shares)}, n={n}"

        def draw() -> Any:
            copies = candidate.numbers(candidate(particles, weights, n, candidate.rng), (n,))
            if (strays := copies[~np.isin(copies, states)]).size:
                raise candidate.wrong(f"you returned {show(strays[0])}, which is no particle.")
            return np.bincount(candidate.states(copies, (n,), 100), minlength=100)[states]

        right, rows = np.array(shares), ["your copies' shares"]
        return on_average(candidate, draw, right, rows, ticks=states, calls=calls, varies=False)

    first = ask([40, 10, 70], [0.7, 0.2, 0.1], N, 3)
    ask([40, 10, 70, 20, 30], [0, 0.33, 0, 0.67, 0], 7, 100)
    ask([40, 10, 70], [0.15, 0.45, 0.4], 3, 400)
    ask([40, 10], [0.3, 0.7], 1, 400)
    ask([40, 10, 70], [0.45, 0.05, 0.5], 300, 6, each=100)
    ask([40, 10], [0.75, 0.25], 1, 300, each=20)  # A scheme that needs a run-up gets none.
    return first


def particle_update(candidate: Candidate) -> Bars:
    def ask(shares: list[float], reading: list[float]) -> Bars:
        # In blocks, which systematic resampling copies almost exactly.
        states, each = [3, 0, 4, 1], 50
        particles, weights = np.repeat(states, each), np.repeat(shares, each) / each
        likelihood, n = np.array(reading), len(particles)
        candidate.given = f"{each} particles in each of the states {show(states)}, whose weights "
        candidate.given += f"add up to {show(shares)}, likelihood={show(likelihood)}"
        new = answers.update(weights, likelihood[particles])
        right, ess = np.bincount(particles, new, 5), 1 / (new @ new)
        overwritten = np.bincount(particles, answers.update(1, likelihood[particles]), 5)
        rivals = {"the old weights are overwritten": overwritten} if np.ptp(shares) else {}
        title = "the weight in each state"

        def draw() -> Any:
            answer = candidate(particles, weights, likelihood, candidate.rng)
            kept, masses = candidate.both(answer, "(particles, weights)")
            kept = candidate.states(kept, (n,), 5, "`particles`")
            masses = candidate.numbers(masses, (n,), "`weights`")
            belief = np.bincount(kept, masses, 5)
            picture = bars(title, belief, right)
            if not abs(masses.sum() - 1) < 10 * CLOSE:
                what = f"your weights summed to {masses.sum():.6g}."
                raise candidate.wrong(what, "not normalised", picture)
            if close(masses, np.full(n, 1 / n)):
                return np.bincount(kept, minlength=5)
            if not np.array_equal(np.sort(kept), np.sort(particles)):
                what = "you changed the particles, but their weights ran from "
                what += (
                    f"{show(masses.min())} to {show(masses.max())}. Copies should all weigh 1/n."
                )
                raise candidate.wrong(what, "uneven weights after resampling", picture)
            if not close(belief, right):
                rival = next((name for name, p in rivals.items() if close(belief, p)), None)
                what = f"{title} came to {differs(belief, right)}{matches(rival)}"
                raise candidate.wrong(what, rival or WRONG, picture)
            if ess < n / 2:
                what = f"the effective sample size fell to {ess:.0f} of {n}, and you returned "
                raise candidate.wrong(what + "the same particles.", "not resampled", picture)
            return right * n

        return on_average(candidate, draw, right, [title], calls=10, varies=False, rivals=rivals)

    even = [0.25] * 4
    first = ask([0.4, 0.3, 0.2, 0.1], [0.6, 0.9, 0.5, 0.4, 0.8])
    ask(even, [0.3, 0.2, 0.5, 0.6, 0.1])
    ask(even, [0.0, 0.9, 0.5, 0.1, 0.2])
    ask([0.15, 0.2, 0.45, 0.2], [0.3, 0.3, 0.5, 0.4, 0.9])  # Uneven only when taken together.
    ask([0.7, 0.1, 0.1, 0.1], [1.5, 2.5, 0.0, 0.2, 0.5])  # The reading evens them out.
    return first


def particle_belief(candidate: Candidate) -> Bars:
    cases = [
        {"particles": np.array(particles), "weights": np.array(weights), "size": size}
        for particles, weights, size in [
            ([2, 0, 2, 3], [0.1, 0.2, 0.3, 0.4], 4),
            ([1, 1, 0], [0.5, 0.25, 0.25], 5),
        ]
    ]

    def last(particles: Any, weights: Any, size: int) -> Any:
        belief = np.zeros(size)
        belief[particles] = weights
        return belief

    once = "only the last particle in each state counts"
    rivals = {
        "the weights are left out": lambda at, _, k: np.bincount(at, minlength=k) / len(at),
        once: last,
        f"{once}, then normalised": lambda *case: answers.update(last(*case), 1),
    }
    return exactly(candidate, "the weight in each state", cases, answers.particle_belief, rivals)


def pair_move(candidate: Candidate) -> Bars:
    kinds, kind = np.array([[0, 1], [2, 1], [1, 1], [0, 2]]), np.arange(N) % 4
    pairs = kinds[kind]
    candidate.given = f"pairs={show(kinds)} {N // 4} times over, "
    candidate.given += describe(transition=TRANSITION, coupling=COUPLING)

    def draw() -> Any:
        answer = candidate(pairs, TRANSITION, COUPLING, candidate.rng)
        moved = candidate.states(answer, pairs.shape, 3)
        return np.array([count_paths(moved[kind == row]) for row in range(len(kinds))])

    def chances(coupling: Any, in_turn: bool = False) -> Any:
        step = TRANSITION[:, None] * coupling.T
        step /= step.sum(2, keepdims=True)
        rows = [step[a, b][:, None] * (step[b] if in_turn else step[b, a]) for a, b in kinds]
        return np.reshape(rows, (len(kinds), -1))

    rivals = {
        "the coupling is left out": chances(np.ones((3, 3))),
        "coupling transposed": chances(COUPLING.T),
        "the second bot sees the first one's new state": chances(COUPLING, in_turn=True),
    }
    rows = [f"the share of moves from {show(pair)}" for pair in kinds]
    labels = [f"pair {show(pair)}" for pair in every_path(2)[0]]
    return on_average(candidate, draw, chances(COUPLING), rows, labels, rivals=rivals)


def pair_likelihood(candidate: Candidate) -> Bars:
    def ways(pairs: Any, first: Any, second: Any) -> Any:
        return (first[pairs] * second[pairs[:, ::-1]]).T

    cases = [
        {"pairs": PAIRS, "first": LIKELIHOODS[0], "second": LIKELIHOODS[1]},
        {"pairs": 2 * PAIRS[:2], "first": LIKELIHOOD_5, "second": START_5},
    ]
    rivals = {
        "only one matching counts": lambda *case: ways(*case)[0],
        "the matchings are added, not averaged": lambda *case: ways(*case).sum(0),
        "only the likelier matching counts": lambda *case: ways(*case).max(0),
    }
    title = "likelihood of each pair"
    return exactly(candidate, title, cases, lambda *case: ways(*case).mean(0), rivals)


def chance_of_any(candidate: Candidate) -> Bars:
    weights = np.array([0.1, 0.3, 0.35, 0.2, 0.05])
    cases = [
        {"pairs": PAIRS, "weights": weights, "states": np.array(states)}
        for states in ([1], [0, 2], [2])
    ]
    rivals = {
        "two bots in `states` count twice": lambda p, w, s: (w @ np.isin(p, s)).sum(),
        "the bots are taken as independent": lambda p, w, s: 1 - (1 - w @ np.isin(p, s)).prod(),
        "both bots must be in `states`": lambda p, w, s: w @ np.isin(p, s).all(1),
    }
    title = "chance of at least one"
    return exactly(candidate, title, cases, lambda p, w, s: w @ np.isin(p, s).any(1), rivals)


QUESTIONS = {
    question.__name__: question
    # Those that can be lent come first, so that their callers know whether to borrow.
    for question in (
        *(predict, update, resample, move, particle_belief, gibbs_conditional, rejection),
        *(weighting, particle_update, gibbs_sweep, pair_move, pair_likelihood, chance_of_any),
    )
}
