"""Ways to question a function, and to say what it answered.

A rival is a known wrong answer. It is named only when the student's numbers match it.
"""

from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from game.homework.marks import Bars, Mark
from game.measure import students

WRONG = "wrong answer"
CLOSE = 1e-6
"""How near an exact answer must be. Single precision and a guard such as `+ 1e-12` both pass."""

SURE = np.log(2 / 1e-10)
"""By Chernoff's bound, a right sampler's count is this surprising at most once in 10¹⁰ times."""
ODD = 3.5
"""A surprise that is worth more samples: about 2.6 standard deviations."""
FITS = 10
"""A rival fits if no count is as surprising as this: about 4.5 standard deviations."""
LOOKS = 6
"""The sample is doubled between looks, and only for as long as it looks odd.

A real bias doubles its surprise each time, so the bar for going on can rise. Then bad luck almost
never puts a slow but right answer through all of the looks, and past its time limit.
"""


class Wrong(Exception):
    def __init__(self, advice: str, mistake: str = WRONG, bars: Bars | None = None) -> None:
        self.mark = Mark(mistake, advice, bars)


def show(value: Any) -> str:
    array = np.asarray(value)
    if array.ndim == 0:
        return f"{array:.3g}" if array.dtype.kind == "f" else f"{array:,}"
    more = f", ... {len(array):,} in all" if len(array) > 12 else ""
    return f"[{', '.join(map(show, array[:12]))}{more}]"


def describe(**arguments: Any) -> str:
    return ", ".join(f"{name}={show(value)}" for name, value in arguments.items())


@dataclass
class Candidate:
    """One of a student's functions, and the input that it was last given."""

    function: Callable[..., Any]
    path: Path
    rng: np.random.Generator
    given: str = ""

    def __call__(self, *arguments: Any) -> Any:
        copies = [a if a is self.rng else deepcopy(a) for a in arguments]
        with students.blame(self.path):
            return self.function(*copies)

    def wrong(self, what: str, mistake: str = WRONG, bars: Bars | None = None) -> Wrong:
        return Wrong(f"{self.given}: {what}", mistake, bars)

    def numbers(self, answer: Any, shape: tuple[int, ...], what: str = "answer") -> Any:
        """As an array of this shape, in which -1 stands for any length."""
        wanted = " by ".join("some" if n < 0 else f"{n:,}" for n in shape) or "1"
        wanted += " numbers" if shape else " number"
        try:
            array = np.asarray(answer)
        except Exception:
            array = np.asarray(None)
        if array.dtype.kind not in "iuf":
            got = " ".join(repr(answer).split())[:60]
            raise self.wrong(f"your {what} was {got}, not {wanted}.", "wrong type")
        if shape[:1] == (-1,) and not array.size:
            return np.zeros((0, *shape[1:]), int)
        if array.ndim != len(shape) or any(np.not_equal(array.shape, shape) & np.less(-1, shape)):
            got = f"your {what} had shape {array.shape}"
            raise self.wrong(f"{got}, and should be {wanted}.", "wrong shape")
        return array

    def states(self, answer: Any, shape: tuple[int, ...], size: int, what: str = "answer") -> Any:
        array = self.numbers(answer, shape, what)
        if array.dtype.kind == "f":
            raise self.wrong(f"your {what} held floats, and states are ints.", "wrong type")
        if (strays := array[(array < 0) | (array >= size)]).size:
            raise self.wrong(f"your {what} held {strays[0]}, but the states are 0 to {size - 1}.")
        return array.astype(int)

    def both(self, answer: Any, what: str) -> Any:
        if not isinstance(answer, tuple | list) or len(answer) != 2:
            got = "None" if answer is None else f"a {type(answer).__name__}"
            raise self.wrong(f"you returned {got}, not the two things {what}.", "wrong type")
        return answer


def close(yours: Any, right: Any) -> bool:
    return np.shape(yours) == np.shape(right) and np.allclose(yours, right, 0, CLOSE)


def bars(title: str, yours: Any, right: Any, labels: Sequence[str] = ()) -> Bars:
    yours, right = (np.nan_to_num(np.ravel(x), posinf=0, neginf=0) * 1.0 for x in (yours, right))
    return Bars(title, [*labels] or [*map(str, range(len(right)))], yours.tolist(), right.tolist())


def differs(yours: Any, right: Any) -> str:
    gap = f" They differ by {np.abs(yours - right).max():.1g}." * (show(yours) == show(right))
    return f"{show(yours)}, and the right answer is {show(right)}.{gap}"


def matches(rival: str | None) -> str:
    return f" Your numbers match this mistake: {rival}." if rival else ""


def exactly(
    candidate: Candidate,
    title: str,
    cases: Sequence[Mapping[str, Any]],
    answer: Callable[..., Any],
    rivals: Mapping[str, Callable[..., Any]],
) -> Bars:
    """Check a function that has one right answer. A rival must match it on every case."""
    results = []
    for case in cases:
        candidate.given, right = describe(**case), answer(*case.values())
        results.append((case, candidate.numbers(candidate(*case.values()), np.shape(right)), right))
    for case, yours, right in results:
        if not close(yours, right):
            alike = (
                name
                for name, rival in rivals.items()
                if all(close(got, rival(*other.values())) for other, got, _ in results)
            )
            candidate.given, rival = describe(**case), next(alike, None)
            what = f"you returned {differs(yours, right)}{matches(rival)}"
            raise candidate.wrong(what, rival or WRONG, bars(title, yours, right))
    return bars(title, *results[0][1:])


def surprise(counts: Any, chances: Any) -> Any:
    """n KL(share ‖ chance) for each count, where n is the total of its row."""
    n = counts.sum(-1, keepdims=True)
    with np.errstate(all="ignore"):
        hits = np.where(counts > 0, counts * np.log(counts / (n * chances)), 0)
        rest = (n - counts) * np.log((n - counts) / (n * np.maximum(1 - chances, 0)))
    return hits + np.where(counts < n, rest, 0)


def on_average(
    candidate: Candidate,
    draw: Callable[[], Any],
    right: Any,
    rows: Sequence[str],
    labels: Sequence[str] = (),
    *,
    ticks: Sequence[int] = (),
    calls: int = 3,
    varies: bool = True,
    rivals: Mapping[str, Any] | None = None,
) -> Bars:
    """Check a sampler. Each `draw` makes one call, and counts its outcomes in a table like `right`.

    `rows` say what each row's shares are of. `varies` means that no two calls should agree.
    With `labels` for the outcomes only the worst is told; `ticks` name them just in the picture.
    """
    right, tables = np.atleast_2d(right), list[Any]()
    for look in range(LOOKS):
        tables += [np.atleast_2d(draw()) for _ in range(calls * 2**look - len(tables))]
        total = np.sum(tables, 0)
        pooled = surprise(total, right).max()
        if pooled < ODD + 2 * look or (pooled > SURE and look >= 2):  # Enough to tell rivals apart.
            break
    each = surprise(np.array(tables), right).max((1, 2))
    # Calls that are far too noisy can be right on average.
    noisy = each.max() > max(pooled, SURE)
    counts = tables[each.argmax()] if noisy else total
    surprises = surprise(counts, right)
    shares = counts / counts.sum(1, keepdims=True)
    failed = surprises.max() > SURE
    worst = np.where(surprises > SURE, np.abs(shares - right), 0)
    row, cell = divmod(int(worst.argmax()), right.shape[1])
    picture = bars(rows[row], shares[row], right[row], labels or [*map(str, ticks)])
    rival = next((k for k, p in (rivals or {}).items() if surprise(total, p).max() < FITS), None)
    if varies and not (failed and rival) and all(np.array_equal(t, tables[0]) for t in tables):
        what = f"{len(tables)} calls gave the very same counts, though `rng` was not reset."
        raise candidate.wrong(what, "not random", picture)
    if failed:
        part, which = (cell, f" that gave {labels[cell]}") if labels else (slice(None), "")
        when = "in one call" if noisy else f"over {len(tables):,} calls"
        what = f"{when}, {rows[row]}{which} came to {show(shares[row, part])}"
        what += f", too far for chance from the right answer, {show(right[row, part])}."
        if noisy and not rival:
            other = max(
                (t[row] / t[row].sum() for t in tables), key=lambda s: np.ptp(s - shares[row])
            )
            what += f" Another call gave {show(other[part])}."
        raise candidate.wrong(what + matches(rival), rival or WRONG, picture)
    return picture
