"""The questions about whole paths: rejection, likelihood weighting and Gibbs sampling."""

from collections.abc import Callable
from typing import Any

import numpy as np

from game.homework.exam import answers
from game.homework.exam.models import (
    EMISSION,
    LIKELIHOODS,
    START,
    TRANSITION,
    N,
    count_paths,
    every_path,
)
from game.homework.exam.probes import (
    WRONG,
    Candidate,
    bars,
    close,
    describe,
    exactly,
    matches,
    on_average,
    show,
)
from game.homework.marks import Bars

EARLY = "the bot moves before the first reading"


def rejection(candidate: Candidate) -> Bars:
    def ask(*heard: int) -> Bars:
        readings, (paths, labels) = np.array(heard), every_path(len(heard))
        model = {"start": START, "transition": TRANSITION, "emission": EMISSION}
        candidate.given = describe(**model, readings=readings, n=N)

        def draw() -> Any:
            answer = candidate(*model.values(), readings, N, candidate.rng)
            kept = candidate.states(answer, (-1, len(readings)), 3)
            if len(kept) > N:
                raise candidate.wrong(f"you kept {len(kept):,} paths from {N:,} tries.")
            return np.r_[count_paths(kept), N - len(kept)]

        def chances(start: Any, since: int = 0) -> Any:
            kept = answers.prior(paths, start, TRANSITION)
            kept *= answers.explained(paths[:, since:], EMISSION.T[readings[since:]])
            return np.r_[kept, 1 - kept.sum()]

        right, labels = chances(START), [*labels, "no match"]
        all_kept = np.r_[answers.update(right[:-1], 1), 0]
        rivals = {
            "returns n paths, where n is the number of tries": all_kept,
            "only the last reading counts": chances(START, since=-1),
            EARLY: chances(START @ TRANSITION),
        }
        return on_average(candidate, draw, right, ["the share of tries"], labels, rivals=rivals)

    return [ask(1), ask(0, 1, 1), ask(0, 1)][-1]


def weighting(candidate: Candidate) -> Bars:
    def ask(length: int) -> Bars:
        likelihoods, (every, labels) = LIKELIHOODS[:length], every_path(length)
        candidate.given = describe(start=START, transition=TRANSITION, likelihoods=likelihoods, n=N)

        def draw() -> Any:
            answer = candidate(START, TRANSITION, likelihoods, N, candidate.rng)
            paths, weights = candidate.both(answer, "(paths, weights)")
            paths = candidate.states(paths, (N, length), 3, "`paths`")
            _weighs(candidate, paths, candidate.numbers(weights, (N,), "`weights`"), likelihoods)
            return count_paths(paths)

        right = answers.prior(every, START, TRANSITION)
        rivals = {EARLY: answers.prior(every, START @ TRANSITION, TRANSITION)}
        return on_average(candidate, draw, right, ["the share of bots"], labels, rivals=rivals)

    return [ask(3), ask(1), ask(2)][-1]


def _weighs(candidate: Candidate, paths: Any, weights: Any, likelihoods: Any) -> None:
    def scaled(values: Any) -> Any:
        return values / values.max()

    right = answers.explained(paths, likelihoods)
    if weights.max() > 0 and close(scaled(weights), scaled(right)):
        return
    each = likelihoods[range(paths.shape[1]), paths]
    rivals = {
        "only the last reading counts": each[:, -1],
        "the first reading is left out": each[:, 1:].prod(1),
        "the last reading is left out": each[:, :-1].prod(1),
        "likelihoods are added": each.sum(1),
        "the path's own probability is in its weight": (
            right * answers.prior(paths, START, TRANSITION)
        ),
        "the moves' probabilities are in the weight": (
            right * answers.prior(paths, np.ones(3), TRANSITION)
        ),
    }
    fits = [name for name, rival in rivals.items() if close(scaled(weights), scaled(rival))]
    rival, ratios = fits[0] if len(fits) == 1 else None, weights / right
    two = [ratios.argmin(), ratios.argmax()]
    what = f"paths {show(paths[two])} weighed {show(weights[two])}, and should weigh "
    what += f"{show(right[two])}, or a multiple of that.{matches(rival)}"
    picture = bars("weight", weights[two], right[two], [show(path) for path in paths[two]])
    raise candidate.wrong(what, rival or WRONG, picture)


def gibbs_conditional(candidate: Candidate) -> Bars:
    asked = [([0, 1, 2, 0], 1), ([0, 1, 2, 0], 0), ([0, 1, 2, 0], 3), ([2, 0, 1, 1], 2), ([1], 0)]
    model = {"start": START, "transition": TRANSITION}
    cases = [
        {"path": np.array(path), "t": t, **model, "likelihoods": LIKELIHOODS[: len(path)]}
        for path, t in asked
    ]
    right = answers.gibbs_conditional
    rivals = {
        "the next state is left out": lambda p, t, s, m, x: right(p[: t + 1], t, s, m, x),
        "the reading is left out": lambda p, t, s, m, x: right(p, t, s, m, np.ones_like(x)),
        "`start` is left out": lambda p, t, s, m, x: right(p, t, np.ones_like(s), m, x),
    }
    return exactly(candidate, "chance of each state", cases, right, rivals)


def gibbs_sweep(candidate: Candidate) -> Bars:
    def ask(*states: int) -> Bars:
        path, (paths, labels) = np.array(states), every_path(len(states))
        # No zeros, so that every order of redrawing is defined, and can be told from the others.
        transition = np.array([[0.1, 0.8, 0.1], [0.1, 0.1, 0.8], [0.45, 0.1, 0.45]])
        model = {"start": START, "transition": transition, "likelihoods": LIKELIHOODS[: len(path)]}
        candidate.given, times = describe(path=path, **model), np.arange(len(path))

        def conditional(given: Any, t: int) -> Any:
            return answers.gibbs_conditional(given, t, *model.values())

        def chances(redrawn: Callable[[int], Any]) -> Any:
            """Of each new path, if these states are new by the time that t is drawn."""
            steps = [
                [conditional(np.where(redrawn(t), new, path), t)[new[t]] for t in range(len(new))]
                for new in paths
            ]
            return np.prod(steps, 1)

        def draw() -> Any:
            answer = candidate(path, *model.values(), candidate.rng)
            return count_paths(candidate.states(answer, path.shape, 3)[None])

        rivals = {
            "each state is drawn given the old path": chances(lambda _: False),
            "the sweep runs backwards": chances(lambda t: times > t),
        }
        right, rows = chances(lambda t: times < t), ["the share of sweeps"]
        return on_average(candidate, draw, right, rows, labels, calls=300, rivals=rivals)

    return [ask(1, 0, 2), ask(2, 2)][-1]
