import re
import tomllib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom

import filters
from benchmarks.homework import ANSWERS, BLIND, answers_in
from game.cli import main
from game.homework.exam import answers, filter_class, probes
from game.homework.exam.__main__ import examine
from game.homework.marks import STAGES, Report

NAMES = ["vectorised", "as_a_class", *tomllib.loads((ANSWERS / "variants.toml").read_text("utf-8"))]
NAMES += ["resample_wheel", "rejection_moves_first", "weighting_counts_moves"]
NAMES += ["particle_belief_fancy"]


def lost(path, only=None, seconds=20):
    examine(path, report := Report(False, only), 0, seconds)
    return {name: mark for name, mark in report.marks.items() if mark.mistake}


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("answers")
    return {a.path.stem: a for folder in (ANSWERS, BLIND) for a in answers_in(folder, scratch)}


@pytest.mark.parametrize("name", NAMES)
def test_an_answer_loses_only_what_it_should_and_is_told_the_truth(name, table):
    answer = table[name]
    stage = [n for n, stage in STAGES.items() if answer.loses & stage.points.keys()]
    # A function that nothing calls can cost nothing elsewhere, so its own stage is enough.
    marks = lost(answer.path, stage[0] if stage and not answer.loses & {*answers.LENT} else None)
    assert set(marks) == answer.loses
    assert all(answer.mistake in (None, mark.mistake) for mark in marks.values())


def test_the_failing_input_is_shown(table):
    mark = lost(table["resamples_evenly"].path, 4)["resample"]
    advice = mark.advice
    assert mark.bars.labels == ["40", "10", "70"]
    assert "weights=[0.7, 0.2, 0.1], n=1,000" in advice and "match" not in advice
    assert re.search(r"came to \[0\.3\d*, 0\.3\d*, 0\.3\d*\]", advice)


def test_calls_that_disagree_are_shown_side_by_side(table):
    advice = lost(table["move_one_number"].path, 2)["move"].advice
    first, second = re.search(r"came to (\[.*?\]).* Another call gave (\[.*\])", advice).groups()
    assert first != second and {first.count("1"), second.count("1")} == {1}


def test_the_blank_handout_states_the_points_and_earns_none(tmp_path):
    assert main(["handout", "week"]) == 0 and main(["handout", "week"]) == 2
    path = tmp_path / "week" / "project.py"
    stated = re.findall(r'def (\w+)\(.*\n    """(\d) point', path.read_text("utf-8"))
    assert {name: int(points) for name, points in stated} == Report(False).worth
    assert [mark.mistake for mark in lost(path).values()] == ["not written"] * len(stated)


def test_the_starter_file_fails_until_it_resamples(student_file):
    assert lost(student_file("pass"))["Filter"].mistake == "belief piles up"
    assert lost(student_file()) == {}


def test_a_function_in_a_helper_is_lent_to_as_well(project, tmp_path):
    project("library.py", "\ndef move(particles, transition, rng): return particles")
    (path := tmp_path / "mine.py").write_text("from library import *")
    assert set(lost(path, 3)) == {"move"}


@pytest.mark.parametrize(
    ("body", "mistake", "advice"),
    [
        ("return 1 / 0", "crashed", r"n=1,000: line \d+: ZeroDivisionError"),
        ("raise SystemExit", "crashed", "SystemExit"),
        ("pass", "wrong type", "was None, not 1,000 numbers"),
        ("return [[1], [1, 2]]", "wrong type", r"\[\[1\], \[1, 2\]\]"),
        ("return rng.choice(3, n, p=weights)", "wrong answer", "which is no particle"),
        ("return 1.0 * rng.choice(particles, n, p=weights)", "wrong type", "floats"),
        ("return [rng.choice(particles, p=weights)] * n", "wrong answer", "too far for chance"),
        ("while True: pass", "timed out", r"line \d+: TimeoutError"),
    ],
)
def test_a_bad_answer_is_described(project, body, mistake, advice):
    path = project(extra=f"\ndef resample(particles, weights, n, rng):\n    {body}").resolve()
    mark = lost(path, 4, 0.2 if "while" in body else 20)["resample"]
    assert mark.mistake == mistake and re.search(advice, mark.advice)


@given(st.integers(1, 3000), st.floats(0.001, 0.999))
def test_the_stated_error_rate_bounds_the_true_one(n, chance):
    hits = np.arange(n + 1)
    surprises = probes.surprise(np.c_[hits, n - hits], np.array([chance, 1 - chance]))[:, 0]
    assert binom.pmf(hits[surprises > probes.SURE], n, chance).sum() <= 1e-10


def test_the_reference_is_the_librarys_exact_filter():
    start, moves, likelihoods = filter_class.START, filter_class.UNEVEN, filter_class.MILD
    hmm = filters.HMM(start, moves, np.c_[likelihoods.T / 3, 1 - likelihoods.sum(0) / 3])
    beliefs, _ = filter_class._exact(start, [call for x in likelihoods for call in (x, moves)])
    assert np.allclose(beliefs[1::2], filters.run("exact", hmm, range(3)).filtered)


def test_the_noise_allowed_is_that_of_a_filter_which_always_resamples():
    rng, n = np.random.default_rng(0), 2000
    counts = rng.multinomial(n, filter_class.START, 4000)
    for call in (calls := [filter_class.SHARP, filter_class.UNEVEN, filter_class.MILD[0]]):
        masses = counts @ call if call.ndim == 2 else counts * call
        counts = rng.multinomial(n, masses / masses.sum(1, keepdims=True))
    _, noise = filter_class._exact(filter_class.START, calls)
    assert np.allclose(counts.var(0) / n, noise[-1], rtol=0.1)


@pytest.mark.parametrize(
    ("old", "new", "loses"),
    [
        ("import numpy", "import absent\nimport numpy", set()),
        ("def draw", "print(update(1))\n\ndef draw", set()),
        ("belief @ transition", "(belief @ transition", {"predict"}),
    ],
)
def test_a_file_that_will_not_load_loses_only_what_is_broken(project, old, new, loses):
    path = project().resolve()
    path.write_text(path.read_text().replace(old, new))
    examine(path, report := Report(False, 1), 0, 20)
    assert {name for name, mark in report.marks.items() if mark.mistake} == loses
    assert re.search(r"loading the file: line \d+", report.not_checked[0])
