import numpy as np
import pytest

import filters
from game.homework import marker
from game.homework.mistakes import EXACT

DRAW = "picks = self.rng.choice(self.n, self.n, p=self.weights)\n"
SYSTEMATIC = (
    "luck = (np.arange(self.n) + self.rng.random()) / self.n\n"
    "picks = np.searchsorted(self.weights.cumsum(), luck).clip(max=self.n - 1)\n"
)
ADAPTIVE = "if 1 / (self.weights**2).sum() > self.n / 2: return\n"
COPY = "self.particles = self.particles[picks]\n"
RESET = "self.weights = np.full(self.n, 1 / self.n)\n"
CARRY = "self.weights = self.weights[picks] / self.weights[picks].sum()\n"
RIGHT = DRAW + COPY + RESET

FORWARD = """
import numpy as np
class Filter:
    def __init__(self, start, n, rng): self.p = start; self.t = np.eye(len(start))
    def predict(self, transition): self.t = transition; self.p = self.p @ transition
    def update(self, likelihood): self.p = self.p * likelihood; self.p /= self.p.sum()
    def belief(self): return self.p
"""
IN_PREDICT = [
    ("        self.resample()\n", ""),
    ("        rows =", "        self.resample()\n        rows ="),
]
LAGGING = [
    ("self.t = np.eye", "self.old = start; self.t = np.eye"),
    ("self.t = transition;", "self.old = self.p;"),
    ("return self.p", "return self.old"),
]
KEPT, OFF = "weights kept after resampling", "a step off"

# The body of `resample` in the starter file (None for the forward algorithm), edits, the verdict.
CASES = {
    "multinomial": (RIGHT, [], ""),
    "systematic": (SYSTEMATIC + COPY + RESET, [], ""),
    "adaptive": (ADAPTIVE + RIGHT, [], ""),
    "resamples in predict": (RIGHT, IN_PREDICT, ""),
    "forward": (None, [], ""),
    "the starter": ("pass", [], "never resamples"),
    "columns": (RIGHT, [("transition[self", "transition.T.tocsr()[self")], "transition transposed"),
    "matrix first": (
        None,
        [("self.p @ transition", "transition @ self.p")],
        "transition transposed",
    ),
    "counts": (RIGHT, [("weights=self.weights, ", "")], "not normalised"),
    "raw weights": (RIGHT, [("self.weights /= self.weights.sum()", "")], "not normalised"),
    "raw forward": (None, [("; self.p /= self.p.sum()", "")], "not normalised"),
    "left in place": (DRAW + COPY, [], KEPT),
    "left in place, systematic": (SYSTEMATIC + COPY, [], KEPT),
    "left in place, adaptive": (ADAPTIVE + DRAW + COPY, [], KEPT),
    "left in place, in predict": (DRAW + COPY, IN_PREDICT, KEPT),
    "carried": (DRAW + COPY + CARRY, [], KEPT),
    "carried, systematic": (SYSTEMATIC + COPY + CARRY, [], KEPT),
    "carried, adaptive": (ADAPTIVE + DRAW + COPY + CARRY, [], KEPT),
    "carried, in predict": (DRAW + COPY + CARRY, IN_PREDICT, KEPT),
    "moves twice": (None, [("@ transition", "@ transition @ transition")], OFF),
    "shows the next step": (None, [("return self.p", "return self.p @ self.t")], OFF),
    "shows the last posterior": (None, LAGGING, OFF),
    "moves in update": (
        None,
        [("; self.p = self.p @ transition", ""), ("self.p * like", "self.p @ self.t * like")],
        OFF,
    ),
    "deaf": (None, [("* likelihood", "* 1")], "readings ignored"),
    "forgetful": (None, [("self.p * likelihood", "likelihood")], "earlier readings forgotten"),
    "two mistakes": (
        None,
        [("; self.p /= self.p.sum()", ""), ("return self.p", "return self.p @ self.t")],
        "not normalised; a step off",
    ),
    "blurred": (
        None,
        [("return self.p", "return self.p * 0.6 + 0.4 / len(self.p)")],
        "too far from exact",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_a_right_filter_passes_and_a_mistake_is_named(case, student_file):
    resample, edits, mistake = CASES[case]
    path = student_file(resample, edits, source=None if resample else FORWARD)
    mark = marker.mark(path)
    assert (mark.passed, mark.mistake) == (not mistake, mistake)


@pytest.mark.parametrize(
    ("old", "new", "advice"),
    [
        ("self.p * likelihood", "1 / 0", "line 6: ZeroDivisionError"),
        ("class Filter:", "class Filter", "line 3: SyntaxError"),
        ("class Filter:", "class Other:", "defines no class Filter"),
        ("def update", "def observe", "no attribute 'update'"),
        ("return self.p", "return self.p[1:]", "must return 12 numbers"),
        ("return self.p", "return self.p * np.nan", "NaN"),
        ("import numpy as np", "raise SystemExit(0)", "line 2: SystemExit"),
    ],
)
def test_a_crash_is_reported_with_its_line(student_file, old, new, advice):
    mark = marker.mark(student_file(edits=[(old, new)], source=FORWARD))
    assert (mark.passed, mark.mistake) == (False, "crashed")
    assert advice in mark.advice


def test_the_reference_is_the_librarys_exact_filter():
    trial = marker._walk(np.random.default_rng(0), move_first=False)
    likelihoods = np.array(trial.calls[::2]).T / marker.BEATS
    emission = np.c_[likelihoods, 1 - likelihoods.sum(1)]
    hmm = filters.HMM(trial.start, trial.calls[1], emission)
    run = filters.run("exact", hmm, range(marker.BEATS))
    assert np.allclose(EXACT.beliefs(trial)[1::2], run.filtered, atol=1e-12)
