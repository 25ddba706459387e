"""The questions put to a `Filter` class, which shows nothing but its beliefs."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from game.homework.exam import answers
from game.homework.exam.functions import TRANSPOSED
from game.homework.exam.probes import LOOKS, WRONG, Candidate, bars, close, describe, matches, show
from game.homework.marks import Bars, Walk
from game.measure import students

Calls = Sequence[Any]
"""In order: a matrix is a `predict`, and a vector an `update`."""

N = 500
SURE, ODD = 6.5, 2.5
"""In standard deviations of the noisiest right filter, which resamples at every call."""

START = np.array([0.55, 0.25, 0.15, 0.05])
RING = np.array([np.roll([0.15, 0.75, 0.1, 0], s) for s in range(4)])
UNEVEN = np.array([[0.1, 0, 0.6, 0.3], [0.7, 0.3, 0, 0], [0, 0.2, 0.3, 0.5], [0.4, 0, 0, 0.6]])
# Mild, so that a filter which resamples only at need has to carry its weights.
MILD = np.array([[0.3, 0.9, 0.9, 0.6], [0.8, 0.8, 0.4, 0.9], [0.9, 0.3, 0.7, 0.5]])
SHARP = np.array([0.05, 0.0, 0.5, 0.9])

UNSEEN = (
    "A Filter class shows only its belief, so its particles and weights were not checked "
    "themselves, nor when and how it resamples. A small bias can pass."
)


def examine(candidate: Candidate, not_checked: list[str]) -> Bars:
    not_checked.append(UNSEEN)
    _follows(candidate, [RING, UNEVEN])
    shown = _follows(candidate, [MILD[0], MILD[1]])
    _follows(candidate, [MILD[0], RING, MILD[2]])
    _follows(candidate, [SHARP, UNEVEN, MILD[2], RING, MILD[0], UNEVEN, MILD[1]])
    _has_n_particles(candidate)
    if not _copies_faithfully(candidate):
        not_checked.append("Nor was its noise, since its first belief is no count of particles.")
    _spreads_its_weight(candidate)
    return shown


def walk(candidate: Candidate) -> Walk:
    """Follow a bot round a ring of 12 states, with a sensor that is right about half the time."""
    ring = np.array([np.roll(np.r_[0.2, 0.6, 0.2, np.zeros(9)], s) for s in range(12)])
    emission, start = 0.5 * np.eye(12) + 0.5 / 12, np.full(12, 1 / 12)
    calls = [call for x in (2, 3, 9, 5, 7, 7, 8) for call in (emission[x], ring)][:-1]
    yours = _beliefs(candidate, start, calls, N)
    return Walk(yours.tolist(), _exact(start, calls)[0].tolist())


def _beliefs(candidate: Candidate, start: Any, calls: Calls, n: int, story: str = "") -> Any:
    """At the start, and after each call."""
    path, size, shown = candidate.path, len(start), list[Any]()
    student = None
    for done, call in enumerate([None, *calls]):
        candidate.given = story or _tell(start, calls[:done], n)
        if student is None or call is None:
            student = candidate(start, n, candidate.rng)
        else:
            with students.blame(path):
                if call.ndim == 2:
                    student.predict(students.as_transition(call))
                else:
                    student.update(call.copy())
        shown.append(belief := students.read_belief(student, size, path))
        if not students.is_usable(belief):
            raise candidate.wrong(f"belief() returned {show(belief)}, which are no probabilities.")
        if abs(belief.sum() - 1) > 1e-4:
            raise candidate.wrong(f"belief() summed to {belief.sum():.5g}.", "not normalised")
    return np.array(shown)


def _tell(start: Any, calls: Calls, n: int) -> str:
    told = [f"{'predict' if call.ndim == 2 else 'update'}({show(call)})" for call in calls]
    return ", then ".join([f"Filter({describe(start=start, n=n)})", *told])


def _exact(start: Any, calls: Calls, sampled: bool = True) -> tuple[Any, Any]:
    """The exact beliefs, and n × the variance of the noisiest right filter's, to first order."""

    def drawn(p: Any) -> Any:
        return np.diag(p) - np.outer(p, p)

    beliefs, noises = [start], [drawn(start) * sampled]
    for call in calls:
        p = beliefs[-1]
        if call.ndim == 2:
            beliefs.append(p @ call)
            slope = call
        else:
            beliefs.append(answers.update(p, call))
            slope = (np.diag(call) - np.outer(call, beliefs[-1])) / (p @ call)
        noises.append(slope.T @ noises[-1] @ slope + drawn(beliefs[-1]))
    return np.array(beliefs), np.array([np.diag(noise) for noise in noises]).clip(0)


def _deviations(yours: Any, right: Any, noise: Any, samples: int) -> Any:
    """The second term covers rare states, whose counts are too small to be Gaussian."""
    return np.abs(yours - right) / (np.sqrt(noise / samples) + 2 / samples)


def _follows(candidate: Candidate, calls: Calls) -> Bars:
    """Its mean belief must be the exact one. It is run more often for as long as that looks odd."""
    (right, noise), runs = _exact(START, calls), list[Any]()
    noise = 1.5 * noise  # Uneven weights that are carried add to it.
    for look in range(LOOKS):
        runs += [_beliefs(candidate, START, calls, N) for _ in range(3 * 2**look - len(runs))]
        mean, samples = np.mean(runs, 0), N * len(runs)
        off = _deviations(mean, right, noise, samples).max(1)
        if off.max() < ODD + look / 2 or (off.max() > 2 * SURE and look >= 2):
            break
    if off.max() <= SURE:
        return bars("belief", mean[-1], right[-1])
    last = int(np.argmax(off > SURE))
    rival = None
    if last == 1 and calls[0] is RING:
        backwards = _deviations(mean[1], START @ RING.T, 0.75, samples)
        rival = TRANSPOSED if backwards.max() < ODD else None
    elif last == 2 and calls[0].ndim == calls[1].ndim == 1:
        forgetful = _deviations(mean[2], answers.update(START, calls[1]), 0.75, samples)
        rival = "the earlier reading is lost" if forgetful.max() < ODD else None
    candidate.given = _tell(START, calls[:last], N)
    what = f"over {len(runs)} runs your belief averaged {show(mean[last].round(3))}, and the right "
    what += f"answer is {show(right[last].round(3))}.{matches(rival)}"
    raise candidate.wrong(what, rival or WRONG, bars("belief", mean[last], right[last]))


def _has_n_particles(candidate: Candidate) -> None:
    size, n = 32, 6
    even, slope = np.full(size, 1 / size), np.linspace(1, 0.05, size) ** 3
    calls = [slope, np.tile(even, (size, 1))] * 4 + [slope, np.eye(size), np.ones(size)]
    story = f"n={n}, with {size} states, after five readings and moves"
    beliefs = _beliefs(candidate, even, calls, n, story)
    if (held := (beliefs[-1] > 1e-9).sum()) > n:
        what = f"your belief covered {held} states, which {n} particles can't."
        if close(beliefs, _exact(even, calls)[0]):
            raise candidate.wrong(f"{what} It was exact throughout.", "no sampling")
        raise candidate.wrong(what, "more than n particles")
    # 600 draws from 4,096 states land on 558 of them, give or take 6.
    size, n = 4096, 600
    story = f"n={n}, with an even start over {size:,} states"
    first = _beliefs(candidate, np.full(size, 1 / size), [], n, story)[0]
    if (held := np.count_nonzero(first)) < 510:
        what = f"your belief covered {held} states, where {n} particles cover about 558."
        raise candidate.wrong(what)


def _spreads_its_weight(candidate: Candidate) -> None:
    """After a move to anywhere, n particles of like weight can't all be in one state."""
    n, even = 24, np.full(4, 0.25)
    anywhere, steep = np.tile(even, (4, 1)), np.array([1, 0.1, 0.01, 0.001])
    readings = [*(steep**power for power in np.geomspace(1, 2.5, 8)), *[np.ones(4)] * 5]
    calls = [call for reading in readings for call in (reading, anywhere)]
    story = f"n={n}, after 8 readings like {show(steep)} or sharper, 5 that say nothing, and "
    story += "after each a move to any of the 4 states alike"
    tops = []
    for _ in range(15):
        tops.append(_beliefs(candidate, even, calls, n, story)[-1].max())
        if len(tops) >= 6 and max(tops) < 0.7:
            return
    if (top := np.median(tops)) > 0.7:
        what = f"one state typically held {top:.0%} of your belief, where each should hold about "
        what += "25%. So one particle has nearly all of the weight, or they all move alike."
        raise candidate.wrong(what, "belief piles up")


def _copies_faithfully(candidate: Candidate) -> bool:
    """When a few particles hold all of the weight, the first belief says just what should follow.

    Returns whether that could be checked.
    """
    start = np.array([0.005, 0.005, 0.495, 0.495])
    calls = [np.array([1, 0.6, 1e-7, 1e-7]), np.eye(4)]
    for _ in range(24):
        beliefs = _beliefs(candidate, start, calls, N)
        counts = beliefs[0] * N
        if not np.allclose(counts, counts.round(), 0, 1e-3):
            return False
        right, noise = _exact(beliefs[0], calls, sampled=False)
        off = _deviations(beliefs, right, noise, N).max(1)
        if off.max() > SURE:
            last = int(np.argmax(off > SURE))
            candidate.given = _tell(start, calls[:last], N)
            what = f"in one run your particles began as {show(counts.round().astype(int))} to a "
            what += f"state, so your belief should have come near {show(right[last].round(3))}. "
            what += f"It was {show(beliefs[last].round(3))}."
            raise candidate.wrong(what, bars=bars("belief", beliefs[last], right[last]))
    return True
