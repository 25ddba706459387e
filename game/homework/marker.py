"""Marking a student's filter: a score against the exact one, and the likely mistake.

`mark_apart` runs this module as a process of its own, which a crash or a hang can't outlive.
"""

import os
import sys
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryDirectory

import msgspec
import numpy as np
import psutil

from filters.arrays import Floats
from filters.diagnostics import total_variation
from game.errors import UserError
from game.homework import mistakes
from game.homework.mistakes import EXACT, Mistake, Trial
from game.measure import students

# Small enough that a filter written as plain Python loops is marked in seconds.
STATES, PARTICLES, EPISODES, BEATS = 12, 500, 20, 15
PASS_MARK = 0.09


class Mark(msgspec.Struct, frozen=True):
    passed: bool
    tv_error: float | None = None
    mistake: str = ""
    advice: str = ""


def mark_apart(path: Path, seed: int, time_limit: float) -> Mark:
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        answer = Path(scratch, "mark.json")
        command = [sys.executable, "-m", __name__, str(path.resolve()), str(seed), str(answer)]
        command.append(str(time_limit))
        process = psutil.Popen(command, cwd=scratch, stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL)
        try:
            status = process.wait(time_limit + 30)  # For one that is stuck outside Python.
        except psutil.TimeoutExpired:
            return Mark(False, None, "timed out", "it had to be killed")
        finally:
            with suppress(psutil.NoSuchProcess):
                for member in [*process.children(recursive=True), process]:
                    member.kill()
                process.wait()
        if not answer.exists():
            return Mark(False, None, "crashed", f"its process ended with status {status}")
        return msgspec.json.decode(answer.read_bytes(), type=Mark)


def mark(path: Path, seed: int = 0) -> Mark:
    examiner = _Examiner(path, np.random.default_rng(seed))
    error, found = None, None
    try:
        found = examiner.likeliest_mistake()
        error = examiner.score()
        if found is None and error > PASS_MARK:
            found = examiner.resampling_mistake()
    except UserError as crash:
        reason = str(crash).removeprefix(str(path)).lstrip(":, ")
        if isinstance(crash.__cause__, students.Timeout):
            return Mark(False, None, "timed out", reason)
        # NumPy's complaint about the weights that were passed to rng.choice.
        unnormalised = "do not sum to 1" in reason
        found = found or Mistake(
            mistakes.NOT_NORMALISED.name if unnormalised else "crashed", reason
        )
        return Mark(False, error, *found)
    # A transposed matrix spoils the sum too, and that is no second mistake.
    if abs(examiner.worst_sum - 1) > 1e-4 and found != mistakes.TRANSPOSED:
        name, advice = mistakes.NOT_NORMALISED
        advice = f"belief() summed to {examiner.worst_sum:.4g}: {advice}"
        both = found and Mistake(f"{name}; {found.name}", f"{advice}; {found.advice}")
        found = both or Mistake(name, advice)
    if found is None and error > PASS_MARK:
        found = Mistake("too far from exact", f"the error must be at most {PASS_MARK}")
    return Mark(True, error) if found is None else Mark(False, error, *found)


class _Examiner:
    def __init__(self, path: Path, rng: np.random.Generator) -> None:
        self.path, self.rng = path, rng
        self.worst_sum = 1.0

    def score(self) -> float:
        """The mean total-variation distance from the exact belief."""
        trials = [_walk(self.rng, move_first=episode % 2 == 1) for episode in range(EPISODES)]
        shown = [self._beliefs(trial, PARTICLES) for trial in trials]
        return total_variation(shown, [EXACT.beliefs(trial) for trial in trials])

    def likeliest_mistake(self) -> Mistake | None:
        """A mistake that explains its beliefs much better than the exact filter does."""
        trials = [_ring(self.rng) for _ in range(3)]
        shown = [self._beliefs(trial, 4 * PARTICLES) for trial in trials]
        distances = {
            suspect: total_variation(shown, [suspect.beliefs(trial) for trial in trials])
            for suspect in (EXACT, *mistakes.SUSPECTS)
        }
        nearest = min(distances, key=distances.__getitem__)
        return mistakes.SUSPECTS[nearest] if distances[nearest] < distances[EXACT] / 2 else None

    def resampling_mistake(self) -> Mistake | None:
        """Give one sharp reading, then beats in which nothing moves and nothing is heard.

        Weights that were reset leave the belief about where it was. Kept ones count the reading
        again, or go on picking the same few particles. With no resampling nothing stirs at all.
        """
        size = 64
        reading = np.r_[1, 0.5, np.full(size - 2, 1e-6)]
        trial = Trial(np.full(size, 1 / size), [reading, *[np.eye(size), np.ones(size)] * 10])
        runs = np.array([self._beliefs(trial, 2 * PARTICLES) for _ in range(16)])
        first, last = runs[:, 0], runs[:, -1]
        weighed = first * reading / (first @ reading)[:, None]
        if np.allclose(last, weighed):
            return None if np.allclose(first, trial.start) else mistakes.NEVER_RESAMPLES
        sharpened = np.mean(last[:, 0] - weighed[:, 0]) > 0.07
        wandered = total_variation(last, runs[:, 1]) > 0.085
        return mistakes.WEIGHTS_KEPT if sharpened or wandered else None

    def _beliefs(self, trial: Trial, n: int) -> Floats:
        """What it believes at the start and after each call, scaled to sum to 1."""
        make, size = students.load(self.path), len(trial.start)
        with students.blame(self.path):
            student = make(trial.start.copy(), n, self.rng.spawn(1)[0])
        shown = [students.read_belief(student, size, self.path)]
        for call in trial.calls:
            with students.blame(self.path):
                if call.ndim == 2:
                    student.predict(students.as_transition(call))
                else:
                    student.update(call.copy())
            shown.append(students.read_belief(student, size, self.path))
        beliefs = np.array(shown)
        sums = beliefs.sum(1)
        if not all(map(students.is_usable, beliefs)):
            raise UserError("belief() returned NaN, a negative number, or only zeros")
        self.worst_sum = max(self.worst_sum, *sums, key=lambda total: abs(total - 1))
        return np.asarray(beliefs / sums[:, None])


def _band(chances: Floats) -> Floats:
    """A matrix in which state i goes to i + k, round a ring, with chances[i, k]."""
    padded = np.pad(chances, ((0, 0), (0, STATES - chances.shape[1])))
    return np.array([np.roll(row, state) for state, row in enumerate(padded)])


def _ring(rng: np.random.Generator) -> Trial:
    """A drift round a ring. Its columns sum to 1 too, so a transposed filter runs, backwards."""
    transition = _band(np.tile([0.1, 0.8, 0.1], (STATES, 1)))
    start = np.r_[0.4, 0.25, 0.17, np.full(STATES - 3, 0.02)]
    readings = [rng.permutation(np.resize([1, 0.2, 0.5], STATES)) for _ in range(5)]
    return Trial(start, [call for reading in readings for call in (reading, transition)])


def _walk(rng: np.random.Generator, move_first: bool) -> Trial:
    """A bot on an uneven ring, read by a sensor that names the right cell about half the time."""
    transition = _band(rng.dirichlet([3, 5, 3, 2], STATES))
    emission = 0.5 * np.eye(STATES) + 0.5 / STATES
    start = rng.dirichlet(np.full(STATES, 3))
    state, calls = rng.choice(STATES, p=start), []
    for beat in range(2 * BEATS):
        if beat % 2 != move_first:
            state = rng.choice(STATES, p=transition[state])
            calls.append(transition)
        else:
            calls.append(emission[:, rng.choice(STATES, p=emission[state])])
    return Trial(start, calls)


if __name__ == "__main__":
    file, seed, answer, seconds = sys.argv[1:]
    with students.time_limit(Path(file), float(seconds)):
        Path(answer).write_bytes(msgspec.json.encode(mark(Path(file), int(seed))))
    os._exit(0)  # Without waiting for any thread that the student's file has left running.
