"""What the scenes show and say, against sums done here."""

import re
from dataclasses import replace

import numpy as np
import pygame
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from game.lecture.drawing import slide
from game.lecture.drawing.stage import Stage, Switches
from game.lecture.scenes import CHAPTERS, compare, gibbs, particle, rejection
from game.lecture.story.setup import NOISES, WIDEST, Setup
from game.lecture.story.walk import BEATS, bands_heard, tell
from game.ui.canvas import Canvas
from game.world.rooms.paths import main_floor, middle
from game.world.rooms.room import Room

SCENES = {chapter.name: chapter.steps for chapter in CHAPTERS}
QUICK = ("room", "forward", "rejection", "weighting", "particle", "gibbs", "meanfield", "compare")
CHANGED = replace(Setup(), noise=2.0, doublings=1).with_reading(1, 3).with_teleport(2, 9)
both = pytest.mark.parametrize("setup", [Setup(), CHANGED], ids=["as it begins", "changed"])


def show(step, progress=1.0, **switches):
    stage = Stage(Canvas(pygame.Surface((1024, 768))), Switches(**switches), progress)
    slide.draw(stage, "", step, 0, 1)
    return stage


def texts(step):
    return [placed.text for placed in show(step).canvas.placed]


def figures(sentence):
    return [
        float(x.replace(",", "").replace("−", "-"))
        for x in re.findall(r"−?\d[\d,]*\.?\d*", sentence)
    ]


def forward(story):
    """The filtered beliefs and the chance of each reading, on the dense matrix."""
    matrix, belief, beliefs, chances = story.hmm.moves.matrix().toarray(), story.hmm.start, [], []
    true_bands = story.model.bands_at(story.ear, story.hmm.states)
    for band in bands_heard(story):
        joint = belief * story.model.ear.confusion(True)[true_bands, band]
        beliefs.append(joint / joint.sum())
        chances.append(joint.sum())
        belief = beliefs[-1] @ matrix
    return beliefs, chances


@st.composite
def setups(draw):
    rows, cols = draw(st.integers(1, 9)), draw(st.integers(1, 30))
    free = np.random.default_rng(draw(st.integers(0, 99))).random((rows, cols)) < 0.8
    free[0, 0] = True
    room = Room(free)
    floor = main_floor(room)
    setup = Setup(room, middle(floor), draw(st.sampled_from(NOISES)), draw(st.integers(-4, 2)))
    setup = setup.with_reading(draw(st.integers(0, 4)), draw(st.integers(0, 3)))
    return setup.with_teleport(draw(st.integers(0, 4)), int(np.flatnonzero(floor)[-1]))


@settings(max_examples=6)
@given(setups(), st.floats(0, 1))
def test_any_setup_gives_the_same_steps_and_they_fit(setup, progress):
    for name in QUICK:
        steps = list(SCENES[name](setup))
        assert len(steps) == len(list(SCENES[name](Setup())))
        for step in steps:
            assert show(step, progress).canvas.overflows() == []
            assert not re.search(r"\b(nan|inf)\b|\. ", step.sentence)


@given(st.integers(0, BEATS - 1), st.integers(0, 3), st.sampled_from([0, 9, 55, 99]))
def test_a_change_leaves_the_past_alone(beat, band, cell):
    plain, changed = tell(Setup()), tell(Setup().with_reading(beat, band).with_teleport(beat, cell))
    assert changed.cells[: beat + 1] == [*plain.cells[:beat], cell]
    assert bands_heard(changed)[: beat + 1] == [*bands_heard(plain)[:beat], band]
    matrix = plain.hmm.moves.matrix()
    assert all(matrix[changed.cells[t], changed.cells[t + 1]] for t in range(beat, BEATS - 1))


@both
def test_the_update_shows_prior_times_likelihood(setup):
    prior, likelihood, posterior = (r.values for r in show(list(SCENES["forward"](setup))[2]).rooms)
    assert posterior == pytest.approx(forward(tell(setup))[0][1])
    assert posterior == pytest.approx(prior * likelihood / (prior @ likelihood))


@both
def test_six_samples_are_struck_out_exactly_when_their_readings_miss(setup):
    story, steps = tell(setup), list(SCENES["rejection"](setup))
    samples, real = rejection.walk_samples(story), bands_heard(story)
    for heard in range(1, rejection.FEW_BEATS + 1):
        alive = sum(sample.bands[:heard] == real[:heard] for sample in samples)
        assert f"{alive} of 6 samples alive" in texts(steps[heard])
        assert texts(steps[heard]).count("✗") == 6 - alive
        assert re.search(f"{alive} of 6 left|no sample is left", steps[heard].sentence)


@both
def test_the_cost_of_rejection_is_one_over_the_evidence(setup):
    sentence = list(SCENES["rejection"](setup))[-1].sentence
    unit = {"million": 1e6, "billion": 1e9, "trillion": 1e12}[sentence.split()[-2]]
    needed = 100 / np.prod(forward(tell(setup))[1])
    assert figures(sentence)[-1] * unit == pytest.approx(needed, rel=0.05)


@both
@pytest.mark.parametrize(("scene", "beats"), [("weighting", BEATS), ("gibbs", gibbs.WINDOW)])
def test_a_quoted_error_is_that_of_the_two_pictures(setup, scene, beats):
    step = list(SCENES[scene](setup))[-1]
    estimate, exact = (room.values for room in show(step).rooms)
    assert exact == pytest.approx(forward(tell(setup))[0][beats - 1])
    assert figures(step.sentence)[-1] == pytest.approx(50 * abs(estimate - exact).sum(), abs=0.51)


@both
def test_the_gibbs_table_multiplies_out(setup):
    for step in list(SCENES["gibbs"](setup))[1:4]:
        shown = texts(step)
        rows = np.reshape(shown[shown.index("chance") + 1 :], (-1, 5))
        products = rows[:, 1:4].astype(float).prod(axis=1)
        chances = [figures(text)[0] for text in rows[:, 4]]
        assert chances == pytest.approx(100 * products / products.sum(), abs=1.5)


@both
def test_the_particles_are_weighed_by_the_likelihood_that_the_pointer_shows(setup):
    story, step = tell(setup), list(SCENES["particle"](setup))[2]
    likelihood = show(step).rooms[0].values
    assert likelihood.max() == story.model.ear.confusion(True).max()
    weights = likelihood[next(particle.take_beats(story, setup.n(20))).weighed.states]
    assert figures(step.sentence) == [round(weights.sum() ** 2 / (weights @ weights), 1)]


def test_the_race_is_one_of_the_runs_in_which_only_the_textbook_filter_is_lost():
    *_, race, tally = SCENES["count"](Setup())
    episode = show(race).rooms[0].episode
    exact, textbook, merging = (room.values[episode.cells[-2]] for room in show(race).rooms)
    assert textbook < 0.01 * exact < merging
    assert texts(tally).count("✗") == sum(figures(tally.sentence)[2:])


@both
def test_the_bound_rises_and_stays_under_the_evidence(setup):
    *_, first, last = figures(list(SCENES["meanfield"](setup))[2].sentence)
    assert first < last < np.log(forward(tell(setup))[1][:5]).sum()


@both
def test_side_by_side_errors_are_those_of_the_pictures(setup):
    step = list(SCENES["compare"](setup))[-2]
    shown, exact = texts(step), forward(tell(setup))[0][-1]
    quoted = [figures(shown[i + 1])[0] for i, text in enumerate(shown) if text == "Error"]
    errors = [50 * abs(room.values - exact).sum() for room in show(step).rooms]
    assert quoted == pytest.approx(errors, abs=0.51)


def test_a_method_that_fails_says_why_and_the_rest_carry_on(student_file):
    path = student_file(resample="raise KeyError('oops')")
    setup = replace(Setup(), methods=("exact", "rejection", str(path)))
    *_, last, summary = SCENES["compare"](setup)
    assert {"0 survivors", "0%", "100%"} <= set(texts(last))
    assert any(re.match(r"student.py, line \d+: KeyError", text) for text in texts(last))
    assert show(summary).canvas.overflows() == []


@pytest.mark.parametrize("loop", ["while True: pass", "any(False for _ in iter(int, 1))"])
def test_an_endless_loop_is_stopped_and_named(student_file, monkeypatch, loop):
    monkeypatch.setattr(compare, "PATIENCE", 0.2)
    path = student_file(resample=loop)
    *_, last, _ = SCENES["compare"](replace(Setup(), methods=("exact", str(path))))
    assert any(re.match(r"student.py, line \d+: TimeoutError", text) for text in texts(last))


@pytest.mark.parametrize("shape", [(1, 1), (1, WIDEST), (WIDEST, 1)])
def test_every_step_draws_the_thinnest_rooms_with_their_labels(shape):
    setup = Setup(Room(np.ones(shape, bool)), 0)
    for name in QUICK:
        for step in SCENES[name](setup):
            assert all(room.camera.cell > 0 for room in show(step, labels=True).rooms)


def test_a_map_loses_its_margins_and_a_huge_one_is_cut_to_its_middle(tmp_path):
    path = tmp_path / "map.txt"
    path.write_text("#########\n" * 4 + "####...##\n" * 2 + "#########\n" * 3)
    assert Setup().with_map(path)[0].room.shape == (4, 5)
    path.write_text(("." * 700 + "\n") * 20)
    setup, note = Setup().with_map(path)
    assert setup.room.shape == (20, WIDEST)
    assert "the middle" in note
