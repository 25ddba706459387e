"""Every method on a pack, held to brute force through patches, catches and empty nets."""

from math import exp

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import filters
from tests.filters.pack.brute_force import Story, chance_of_any

SAMPLERS = ["particle", "bootstrap", "weighting", "rejection"]
# Between them these start with 0, 1 and 2 moves, and have every kind of net.
SEEDS = [1, 2, 5, 10, 12, 17, 18, 22]


def assert_follows(f, story, tolerance):
    for _, (belief, evidence) in zip(story.play(f), story.answers(), strict=True):
        assert f.count == len(next(iter(belief)))
        assert_allclose(f.belief(), story.glow(belief), atol=tolerance)
        odds = [chance_of_any(belief, net) for net in story.nets()]
        assert_allclose(f.chances_of_any(story.nets()), odds, atol=tolerance)
        assert exp(f.log_evidence) == pytest.approx(evidence, rel=4 * tolerance)
        likeliest = [int(story.glow(belief).argmax())]
        others = story.others_given(belief, likeliest)
        assert_allclose(f.others_given(likeliest), others, atol=2 * tolerance)


def test_the_stories_have_every_kind_of_event():
    stories = [Story(seed).events for seed in SEEDS]
    nets = [x for events in stories for _, x, *_ in events if isinstance(x, filters.Net)]
    assert {0, 1, 2} <= {net.caught for net in nets if isinstance(net.caught, int)}
    assert {1, 2} <= {len(net.caught) for net in nets if isinstance(net.caught, list)}
    assert {[name for name, *_ in events].index("update") for events in stories} == {0, 1, 2}


@given(st.integers(0, 10**6), st.integers(2, 4), st.integers(1, 4), st.booleans())
def test_exact_is_brute_force(seed, size, count, coupled):
    story = Story(seed, min(size, 7 - count), count, coupled=coupled, throws=0.3)
    assert_follows(filters.create("exact", story.pack), story, 1e-12)


@pytest.mark.parametrize("name", SAMPLERS)
@pytest.mark.parametrize("seed", SEEDS)
def test_samplers_approach_brute_force(name, seed):
    story = Story(seed, beats=4 if name == "particle" else 3)
    n, tolerance = (30_000, 0.015) if name == "particle" else (100_000, 0.04)
    assert_follows(filters.create(name, story.pack, n=n, seed=seed), story, tolerance)


@pytest.mark.parametrize("name", SAMPLERS)
@pytest.mark.parametrize("seed", [2, 5, 17])
def test_evidence_is_unbiased_even_with_a_tiny_cloud(name, seed):
    story, estimates = Story(seed, beats=3), []
    for run in range(400):
        f = filters.create(name, story.pack, n=4 if name == "particle" else 40, seed=run)
        died = any(f.recovered for _ in story.play(f))  # Its honest estimate was then 0.
        estimates.append(0.0 if died else exp(f.log_evidence))
    *_, (_, evidence) = story.answers()
    error = np.std(estimates) / np.sqrt(len(estimates))
    assert abs(np.mean(estimates) - evidence) < 3.5 * error + 1e-12
    assert error < evidence / 5


@pytest.mark.parametrize("seed", SEEDS)
def test_separate_beliefs_are_right_about_one_member(seed):
    story = Story(seed, count=1, throws=0.2)
    f = filters.create("separate", story.pack)
    for _, (belief, _) in zip(story.play(f), story.answers(), strict=True):
        assert_allclose(f.belief(), story.glow(belief), atol=1e-12)


@pytest.mark.parametrize("seed", SEEDS)
def test_separate_beliefs_are_right_until_a_second_reading_if_members_ignore_each_other(seed):
    story = Story(seed, beats=1, coupled=False)
    story.events.append(("predict", None, story.transition))
    f = filters.create("separate", story.pack)
    for _, (belief, _) in zip(story.play(f), story.answers(), strict=True):
        assert_allclose(f.belief(), story.glow(belief), atol=1e-12)
        assert f.chance_of_any([0, 1]) == pytest.approx(chance_of_any(belief, [0, 1]))
        assert_allclose(f.others_given([1]), story.others_given(belief, [1]), atol=1e-12)


def test_only_a_joint_belief_learns_from_a_catch_where_the_rest_are():
    """A pair gathers at one end or the other. Catching one tells which."""
    hmm = filters.HMM([0, 1, 0], [[0.5, 0.5, 0], [0.5, 0, 0.5], [0, 0.5, 0.5]], np.ones((3, 1)))
    pack = filters.Pack(hmm, 2, [[50, 1, 0.01], [1, 1, 1], [0.01, 1, 50]])
    near = {}
    for name in ("exact", "particle", "separate"):
        f = filters.create(name, pack, seed=0)
        for _ in range(12):
            f.predict()
        near[name] = f.others_given([0])[0]
    assert near["exact"] > 0.9 > 0.5 > near["separate"]
    assert near["particle"] == pytest.approx(near["exact"], abs=0.02)


@pytest.mark.parametrize("name", filters.PACK_NAMES)
def test_a_copy_goes_its_own_way_and_questions_change_nothing(name):
    story = Story(3, throws=0)
    asked, left_alone = (filters.create(name, story.pack, n=20_000, seed=5) for _ in range(2))
    for _ in zip(story.play(asked), story.play(left_alone), strict=True):
        twin = asked.copy()
        twin.predict()
        twin.update([0, 1, 2])
        asked.particles(), asked.chance_of_any([0]), asked.others_given([1]), asked.support()
        asked.belief()[:] = 0
        assert_array_equal(asked.belief(), left_alone.belief())


@pytest.mark.parametrize("name", filters.PACK_NAMES)
def test_the_order_of_the_readings_says_nothing(name):
    story, xs = Story(1), np.array([[0, 1, 1], [2, 0, 1], [2, 2, 0]])
    one, other = (filters.run(name, story.pack, x, n=50_000, seed=0) for x in (xs, xs[:, ::-1]))
    assert_allclose(one.filtered, other.filtered, atol=0.06 if name in SAMPLERS else 1e-12)


@pytest.mark.parametrize("name", SAMPLERS)
def test_particles_are_rows_of_members_that_made_legal_moves(name):
    story = Story(2)
    f = filters.create(name, story.pack, n=5000, seed=0)
    f.update([0, 1, 1])
    f.predict()
    cloud = f.particles()
    assert cloud.states.shape == cloud.parents.shape == (f.live, 3)
    assert story.transition[cloud.parents, cloud.states].min() > 0
    counted = np.bincount(cloud.states.ravel(), cloud.weights.repeat(3), 4) / 3
    assert_allclose(counted, f.belief(), atol=0.03)


def still_pack(size=1000, count=3):
    return filters.Pack(
        filters.HMM(np.full(size, 1 / size), np.eye(size), np.ones((size, 1))), count
    )


@pytest.mark.parametrize("n", [None, 10])
def test_a_cloud_that_loses_every_particle_starts_afresh(n):
    f = filters.create("particle", still_pack(), n=n, seed=0)
    f.update([0, 0, 0])
    f.predict()
    f.update([filters.Labelled(np.arange(1000), np.arange(1000) == s) for s in (5, 500, 900)])
    assert f.recovered and not f.lost
    assert_allclose(f.belief()[[5, 500, 900]], 1 / 3)
    f.update([0, 0, 0])
    assert not f.recovered


@pytest.mark.parametrize("name", ["particle", "exact", "separate"])
@pytest.mark.parametrize("moves", [0, 1, 2])
def test_impossible_news_changes_nothing(name, moves):
    f = filters.create(name, still_pack(5), seed=0)
    for _ in range(moves):
        f.predict()
    with pytest.raises(filters.ImpossibleEvidence):
        f.update(filters.Net(range(5)))
    f.update(filters.Net([0]))
    before = f.belief()
    with pytest.raises(filters.ImpossibleEvidence):
        f.update(filters.Net([0], caught=1))
    assert f.count == 3
    assert_array_equal(f.belief(), before)


@pytest.mark.parametrize("name", ["bootstrap", "weighting", "rejection"])
def test_textbook_samplers_say_when_they_are_lost(name):
    f = filters.create(name, still_pack(), n=5, seed=0)
    f.update(filters.Net([1, 2], caught=2))
    f.predict()
    f.update(filters.Net([3], caught=1))
    assert f.lost and f.live == f.count == 0 and f.log_evidence == -np.inf
    for ask in (f.belief, lambda: f.chance_of_any([3]), lambda: f.others_given([3])):
        with pytest.raises(filters.LostTrack):
            ask()


@pytest.mark.parametrize("name", ["particle", "bootstrap"])
def test_a_cloud_can_be_placed_by_hand(name):
    f = filters.create(name, still_pack(5), seed=0)
    f.place([[0, 0, 1], [0, 0, 1], [2, 3, 4], [2, 3, 4]])
    assert f.live == 4
    assert_allclose(f.others_given([1]), [1, 0, 0, 0, 0])
    f.update(filters.Net([4], caught=1))
    assert_allclose(f.belief(), [0, 0, 0.5, 0.5, 0])
    with pytest.raises(ValueError, match="rows of 2"):
        f.place([[0, 0, 1]])
