"""What the scenes show and say, against sums done here."""

import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from game.lecture.deck.file import read_deck
from game.lecture.scenes import compare, gibbs, learning, particle, rejection
from game.lecture.story.setup import BEATS, NOISES, WIDEST, read_room
from game.lecture.story.walk import bands_heard, tell
from game.measure.remedies import JUMP
from game.world.architect import build_room
from game.world.episode import simulate
from game.world.rooms.paths import main_floor
from game.world.rooms.room import Room

QUICK = ("room", "forward", "rejection", "weighting", "particle", "gibbs", "meanfield", "compare")
PLAIN = read_deck().setup
CHANGED = replace(PLAIN, noise=2.0, doublings=1).with_reading(1, 3).with_teleport(2, 9)
both = pytest.mark.parametrize("setup", [PLAIN, CHANGED], ids=["as it begins", "changed"])


@pytest.fixture
def texts(show):
    return lambda slide: [placed.text for placed in show(slide).canvas.placed]


def figures(sentence):
    found = re.findall(r"−?\d[\d,]*\.?\d*", sentence)
    return [float(x.replace(",", "").replace("−", "-")) for x in found]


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
    room, noise = Room(free), draw(st.sampled_from(NOISES))
    setup = replace(PLAIN, room=room, noise=noise, doublings=draw(st.integers(-4, 2)))
    setup = setup.with_reading(draw(st.integers(0, 4)), draw(st.integers(0, 1)))
    return setup.with_teleport(draw(st.integers(0, 4)), int(np.flatnonzero(main_floor(room))[-1]))


@settings(max_examples=5)
@given(setups(), st.floats(0, 1))
def test_any_setup_gives_the_same_steps_and_they_fit(scene, show, shipped, setup, progress):
    for name in QUICK:
        slides = scene(name, setup=setup)
        assert slides.keys() == shipped.chapters[shipped.find(name)[0]].texts.keys()
        for slide in slides.values():
            assert show(slide, progress).canvas.overflows() == []
            assert slide.sentence
            assert not re.search(r"\b(nan|inf)\b", slide.sentence)


@given(st.integers(0, BEATS - 1), st.integers(0, 3), st.sampled_from([0, 9, 55, 99]))
def test_a_change_leaves_the_past_alone(beat, band, cell):
    plain, changed = tell(PLAIN), tell(PLAIN.with_reading(beat, band).with_teleport(beat, cell))
    assert changed.cells[: beat + 1] == [*plain.cells[:beat], cell]
    assert bands_heard(changed)[: beat + 1] == [*bands_heard(plain)[:beat], band]
    matrix = plain.hmm.moves.matrix()
    assert all(matrix[changed.cells[t], changed.cells[t + 1]] for t in range(beat, BEATS - 1))


@both
def test_the_update_shows_prior_times_likelihood(scene, show, setup):
    slide = scene("forward", "again", setup=setup)["again"]
    prior, likelihood, posterior = (room.values for room in show(slide).rooms)
    assert posterior == pytest.approx(forward(tell(setup))[0][1])
    assert posterior == pytest.approx(prior * likelihood / (prior @ likelihood))


def test_the_first_question_shows_neither_the_belief_nor_the_bot(scene, show):
    ask, answer = scene("room", "ask", "answer").values()
    assert all(room.values is None for room in show(ask).rooms)
    with_bot, without = (show(ask, truth=on).canvas.surface.get_buffer().raw for on in (1, 0))
    assert with_bot == without
    assert 100 * show(answer).rooms[1].values.max() == pytest.approx(
        figures(answer.sentence)[-1], abs=0.5
    )


@both
def test_six_samples_are_struck_out_exactly_when_their_readings_miss(scene, texts, setup):
    story, slides = tell(setup), scene("rejection", setup=setup)
    samples, real = rejection.walk_samples(story), bands_heard(story)
    for heard in range(1, rejection.FEW_BEATS + 1):
        alive, slide = (
            sum(s.bands[:heard] == real[:heard] for s in samples),
            slides[f"reading_{heard}"],
        )
        assert f"{alive} alive" in texts(slide)
        assert texts(slide).count("✗") == 6 - alive
        assert re.search(f"{alive} of 6 left|no sample is left", slide.sentence)


@both
def test_the_cost_of_rejection_is_one_over_the_evidence(scene, setup):
    sentence = scene("rejection", setup=setup)["cost"].sentence
    unit = {"million": 1e6, "billion": 1e9, "trillion": 1e12}[sentence.split()[-2]]
    needed = 100 / np.prod(forward(tell(setup))[1])
    assert figures(sentence)[-1] * unit == pytest.approx(needed, rel=0.05)


@both
@pytest.mark.parametrize(
    ("name", "heard"), [("rejection", 2), ("weighting", 19), ("particle", 19), ("gibbs", 5)]
)
def test_each_sampler_ends_on_the_prediction(scene, show, shipped, setup, name, heard):
    assert shipped.chapters[shipped.find(name)[0]].steps[-1] == "prediction"
    story, slide = tell(setup), scene(name, setup=setup)["prediction"]
    estimate, exact = (room.values for room in show(slide).rooms)
    assert exact == pytest.approx(forward(story)[0][heard - 1] @ story.hmm.moves.matrix())
    assert figures(slide.sentence)[-1] == pytest.approx(50 * abs(estimate - exact).sum(), abs=0.51)


@both
def test_the_gibbs_table_multiplies_out(scene, texts, show, setup):
    slides = scene("gibbs", setup=setup)
    for shown in (texts(slides[f"redraw_{t}"]) for t in (2, 3, 4)):
        rows = np.reshape(shown[shown.index("chance") + 1 : -1], (-1, 5))
        products = rows[:, 1:4].astype(float).prod(axis=1)
        chances = [figures(text)[0] for text in rows[:, 4]]
        assert chances == pytest.approx(100 * products / products.sum(), abs=1.5)
    estimate, exact = (room.values for room in show(slides["mixing"]).rooms)
    assert exact == pytest.approx(forward(tell(setup))[0][gibbs.WINDOW - 1])
    quoted = figures(slides["mixing"].sentence)[-1]
    assert quoted == pytest.approx(50 * abs(estimate - exact).sum(), abs=0.51)


@both
def test_the_particles_are_weighed_by_the_likelihood_and_resampled_systematically(
    scene, show, setup
):
    story, slide = tell(setup), scene("particle", "weigh", setup=setup)["weigh"]
    likelihood, n = show(slide).rooms[0].values, setup.n(20)
    assert likelihood.max() == story.model.ear.confusion(True).max()
    beat = next(particle.take_beats(story, n))
    weights = likelihood[beat.weighed.states] / likelihood[beat.weighed.states].sum()
    assert figures(slide.sentence)[-1] == round(1 / (weights @ weights), 1)
    assert abs(np.bincount(beat.ancestors, minlength=n) - n * weights).max() < 1


def test_the_count_scene_quotes_its_own_pictures(scene, show, texts):
    slides = scene("count")
    rooms = show(slides["race"]).rooms
    exact, textbook, merging = (room.values[rooms[0].episode.cells[-2]] for room in rooms)
    assert textbook < 0.01 * exact < merging
    assert texts(slides["tally"]).count("✗") == sum(figures(slides["tally"].sentence)[2:])
    head_start, _, from_prior, *_ = figures(slides["impoverishment"].sentence)
    assert texts(slides["impoverishment"]).count("✗") == head_start + from_prior
    assert head_start > from_prior / 2, "the scene says that a good start is no cure"
    late = slides["width"].picture.args[2].series[0].ys[-40:]
    assert figures(slides["width"].sentence)[2:4] == [min(late), max(late)]
    errors = slides["cost"].picture.args[0][1].series[0].ys
    assert figures(slides["cost"].sentence)[-1] == pytest.approx(100 * errors[-1], abs=1)


@both
def test_mean_field_starts_exact_as_it_says_and_its_bound_rises(scene, show, setup):
    slides, (beliefs, chances) = scene("meanfield", setup=setup), forward(tell(setup))
    for room, belief in zip(show(slides["factors"]).rooms, beliefs, strict=False):
        assert room.values == pytest.approx(belief)
    *_, first, last = figures(slides["climb"].sentence)
    assert first < last < np.log(chances[:5]).sum()


@both
def test_side_by_side_errors_are_those_of_the_pictures(scene, show, texts, setup):
    slide = scene("compare", setup=setup)["reading_20"]
    shown, exact = texts(slide), forward(tell(setup))[0][-1]
    quoted = [figures(shown[i + 1])[0] for i, text in enumerate(shown) if text == "Error"]
    errors = [50 * abs(room.values - exact).sum() for room in show(slide).rooms]
    assert quoted == pytest.approx(errors, abs=0.51)


def test_a_method_that_fails_says_why_and_a_students_file_is_never_named(
    scene, texts, student_file
):
    path = student_file(resample="raise KeyError(__file__)", name="ada_lovelace.py")
    slides = scene("compare", methods=("exact", "rejection", str(path)))
    last = texts(slides["reading_20"])
    assert {"0 survivors", "0%", "100%", "A student's filter"} <= set(last)
    assert any(re.match(r"line \d+: KeyError", text) for text in last)
    assert not any("lovelace" in text for slide in slides.values() for text in texts(slide))


@pytest.mark.parametrize("loop", ["while True: pass", "any(False for _ in iter(int, 1))"])
def test_an_endless_loop_is_stopped_and_named(scene, texts, student_file, monkeypatch, loop):
    monkeypatch.setattr(compare, "PATIENCE", 0.2)
    last = scene("compare", methods=("exact", str(student_file(resample=loop))))["reading_20"]
    assert any(re.match(r"line \d+: TimeoutError", text) for text in texts(last))


@pytest.mark.parametrize("shape", [(1, 1), (1, WIDEST), (WIDEST, 1)])
def test_every_step_draws_the_thinnest_rooms_with_their_labels(scene, show, shape):
    room = Room(np.ones(shape, bool))
    for name in QUICK:
        for slide in scene(name, room=room).values():
            assert all(shown.camera.cell > 0 for shown in show(slide, labels=True).rooms)


def test_a_three_by_three_map_has_three_bands_and_numbers_in_its_cells(scene, show, texts):
    room = Room(np.ones((3, 3), bool))
    story, slide = tell(replace(PLAIN, room=room)), scene("forward", room=room)["again"]
    assert story.model.bands_at(story.ear, range(9)).tolist() == [2, 1, 2, 1, 0, 1, 2, 1, 2]
    shown = texts(slide)
    posterior = shown[next(i for i, text in enumerate(shown) if text.startswith("Posterior")) :]
    written = [figures(text)[0] for text in posterior[-10:-1]]
    assert written == pytest.approx(100 * forward(story)[0][1], abs=0.5)


def test_a_map_loses_its_margins_and_a_huge_one_is_cut_to_its_middle(tmp_path):
    path = tmp_path / "map.txt"
    path.write_text("#########\n" * 4 + "####...##\n" * 2 + "#########\n" * 3)
    assert read_room(path)[0].shape == (4, 5)
    path.write_text(("." * 700 + "\n") * 20)
    room, note = read_room(path)
    assert room.shape == (20, WIDEST)
    assert "the middle" in note


def test_a_kidnap_shows_in_the_surprise_and_the_remedy_finds_the_bot(scene):
    slides = scene("wrong")
    plain, jumping = slides["remedy"].picture.args[0]
    story, at = plain.episode, int(figures(slides["kidnap"].sentence)[0]) - 1
    matrix = story.hmm.moves.matrix()
    assert not matrix[story.states[at - 1], story.states[at]]
    for run, jump in ((plain, 0), (jumping, JUMP)):
        belief = story.hmm.start
        for t, (odds, surprise) in enumerate(zip(run.odds, run.surprises, strict=True)):
            joint = belief * story.hmm.likelihood(story.evidence[t])
            wanted = joint[story.states[t]] / joint.sum(), -np.log(joint.sum())
            assert (odds, surprise) == pytest.approx(wanted, abs=1e-6)
            belief = (1 - jump) * joint / joint.sum() @ matrix + jump * story.hmm.start
    assert at <= plain.surprises.argmax() < at + 4, "or the question has nothing to judge by"
    remedied = figures(slides["remedy"].sentence)[0]
    assert remedied == pytest.approx(100 * jumping.odds[at:].mean(), abs=0.51)
    assert remedied > figures(slides["kidnap"].sentence)[-1]


def test_hindsight_is_the_forward_pass_times_a_backward_one(scene, show):
    slides = scene("hindsight")
    filtered, smoothed = show(slides["smooth"]).rooms
    story, later = smoothed.episode, 1.0
    for evidence in story.evidence[:1:-1]:
        later = story.hmm.moves.matrix() @ (story.hmm.likelihood(evidence) * later)
    assert smoothed.title.startswith("P(S₂ |")
    assert smoothed.values == pytest.approx(filtered.values * later / (filtered.values @ later))
    path = slides["viterbi"].picture.args[1]
    assert figures(slides["viterbi"].sentence)[0] == np.equal(path, story.cells).sum()


def test_baum_welch_learns_the_roombas_habit_and_never_loses_evidence():
    lesson = learning.learn(1.0)
    guess, *_, learned, truth = lesson.habits
    assert guess == pytest.approx([0.25] * 4)
    assert truth == pytest.approx([0.8, *[0.2 / 3] * 3])
    assert learned == pytest.approx(truth, abs=0.05)
    assert lesson.counts / lesson.counts.sum() == pytest.approx(lesson.habits[1])
    walk = simulate(build_room(learning.SIDE, seed=0, colours=4), learning.HEARD, bot="roomba")
    on_open_floor = sum(len(walk.model.room.neighbours(cell)) == 4 for cell in walk.cells[:-1])
    assert lesson.counts.sum() == pytest.approx(on_open_floor, rel=0.15)
    assert (np.diff(lesson.log_evidences[:-1]) > 0).all()
    assert lesson.odds[0] < lesson.odds[1] == pytest.approx(lesson.odds[2], abs=0.05)
