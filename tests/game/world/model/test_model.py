from collections import Counter
from itertools import product
from math import exp

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import filters
from filters.model.moves import Rows
from game.errors import UserError
from game.world.architect import build_room, fit_out
from game.world.episode import simulate
from game.world.model.bot_model import BotModel
from game.world.model.bots import BOTS
from game.world.model.sensors import (
    MAX_BANDS,
    SENSORS,
    Compass,
    Signals,
    Tripwire,
    Vantage,
    band_ranges,
    bands_for,
)
from game.world.rooms.room import Room

SMALL = (3, 5, 8)


def model_of(room, bot, noise=1.0):
    room = fit_out(room, room.free, [BOTS[bot]], 0)
    return BotModel(room, bot, room.free, SMALL, noise)


def row(model, state, footstep=None, listener=None):
    states, chances = model.hmm.moves.successors(state, model.patch(footstep, listener))
    return dict(zip(states.tolist(), chances.tolist(), strict=True))


def test_a_wanderer_stays_or_takes_any_open_side(drawn):
    model = model_of(drawn(".#. ... ..."), "wanderer")
    assert row(model, 4) == pytest.approx({4: 0.4, 3: 0.2, 5: 0.2, 7: 0.2})
    assert row(model, 2) == pytest.approx({2: 0.4, 5: 0.6})
    assert model.patch(4) is None


def test_a_shy_bot_flees_only_from_a_step_within_four(drawn):
    model = model_of(drawn("........."), "shy")
    weights = {3: 0.3 * exp(-2), 4: 0.4, 5: 0.3 * exp(2)}
    total = sum(weights.values())
    assert row(model, 4, footstep=0) == pytest.approx({k: w / total for k, w in weights.items()})
    assert row(model, 5, footstep=0) == pytest.approx({4: 0.3, 5: 0.4, 6: 0.3})
    assert row(model, 4) == pytest.approx({3: 0.3, 4: 0.4, 5: 0.3})


def test_a_roomba_keeps_its_heading_until_a_wall(drawn):
    model = model_of(drawn("... ... ..."), "roomba")
    north, east, south, west = 0, 9, 18, 27
    turns = dict.fromkeys((north + 1, south + 7, west + 3), 0.2 / 3)
    assert row(model, east + 4) == pytest.approx({east + 5: 0.8} | turns)
    assert row(model, east + 2) == pytest.approx({south + 5: 0.5, west + 1: 0.5})


def test_a_sleeper_lies_still_and_silence_points_to_sleep(drawn):
    model = model_of(drawn("..."), "sleeper")
    assert row(model, 3 + 1) == pytest.approx({4: 0.8, 1: 0.2})
    assert model.hmm.likelihood(model.evidence(Signals(), Vantage(0))) == pytest.approx(
        [0.01] * 3 + [0.99] * 3
    )


def test_a_thief_heads_for_its_own_exit_and_flees_like_a_shy_bot(drawn):
    model = model_of(drawn(".......", exits=(0, 6)), "thief")
    assert row(model, 3) == pytest.approx({2: 0.72, 3: 0.16, 4: 0.12})
    assert row(model, 7 + 3) == pytest.approx({9: 0.12, 10: 0.16, 11: 0.72})
    assert row(model, 3, footstep=1)[4] > 0.75
    still_here = model.hmm.likelihood(model.evidence(Signals(0), Vantage(3)))
    assert np.flatnonzero(still_here == 0).tolist() == [0, 7 + 6]


def test_a_stalker_closes_in_only_on_a_listener(drawn):
    model = model_of(drawn("......."), "stalker")
    assert row(model, 3, listener=0) == pytest.approx({2: 0.79, 3: 0.12, 4: 0.09})
    assert row(model, 3, footstep=0) == pytest.approx({2: 0.3, 3: 0.4, 4: 0.3})


def test_a_ventriloquist_is_heard_from_the_speaker_while_that_works(drawn):
    model = model_of(drawn("." * 12), "ventriloquist", noise=0)
    near = [model.likelihood(Signals(0), Vantage(0, speaker=s), [11])[0] for s in (1, None)]
    assert near == pytest.approx([0.35 * 0.99 + 0.65 * 0.01 / 3, 0.01 / 3])


def test_the_compass_has_four_equal_quadrants_clockwise_from_north(drawn):
    compass = Compass(drawn("... ... ..."), SMALL, 1.0)
    assert compass.true_values(range(9), Vantage(4)).tolist() == [3, 0, 0, 3, 0, 1, 2, 2, 1]


def test_a_vent_takes_most_of_a_moving_bot_and_none_of_a_still_one(drawn):
    room = drawn(".....", vents=((0, 4),))
    assert row(model_of(room, "wanderer"), 0) == pytest.approx({0: 0.4, 1: 0.15, 4: 0.45})
    assert row(model_of(room, "still"), 0) == {0: 1.0}


@given(st.sampled_from(list(BOTS)), st.integers(4, 14), st.integers(4, 14), st.integers(0, 999))
def test_no_move_enters_a_wall(bot, rows, cols, seed):
    room = build_room(rows, cols, seed=seed, vents=3)
    model = model_of(room, bot)
    matrix = model.hmm.moves.matrix(model.patch(*room.vents[0]))
    on_floor = np.tile(room.free.ravel(), model.bot.modes)
    assert (matrix @ on_floor.astype(float))[on_floor] == pytest.approx(1)


@pytest.mark.parametrize(
    ("noise", "listening", "busy"), [(1, 0.9, 0.6), (0, 0.99, 0.99), (2, 0.8, 0.2)]
)
def test_hearing_is_as_good_as_stated_and_errs_next_door(drawn, noise, listening, busy):
    ear = model_of(drawn("...."), "still", noise).ear
    for confusion, right in ((ear.confusion(True), listening), (ear.confusion(False), busy)):
        assert confusion.diagonal() == pytest.approx(right)
        assert confusion.sum(1) == pytest.approx(1)
        assert confusion[0, 2:] == pytest.approx(0.01 / 3)


@pytest.mark.parametrize("noise", [-1, 2.5, float("nan")])
def test_noise_out_of_range_is_refused(drawn, noise):
    with pytest.raises(UserError, match="noise must be from 0 to 2"):
        model_of(drawn("...."), "still", noise)


@pytest.mark.parametrize(
    ("bot", "mode"), [("wanderer", 0), ("sleeper", 0), ("sleeper", 1), ("ventriloquist", 0)]
)
def test_readings_come_as_often_as_their_evidence_says(bot, mode):
    room = build_room(9, walls="none", colours=3)
    model = BotModel(room, bot, room.free, SMALL, 1.0, (*SENSORS, Compass, Tripwire))
    state, draws = mode * 81 + 21, 3000
    rng, vantage = np.random.default_rng(0), Vantage(0, False, 40, wire=(20, 21), speaker=8)
    counts = Counter(model.sense(state, rng, vantage) for _ in range(draws))
    readings = [Signals(*values) for values in product(*map(range, (4, 4, 3, 4, 2)))]
    readings += [Signals(tripped=0), Signals(tripped=1)] * (bot == "sleeper")
    chances = np.array(
        [model.hmm.likelihood(model.evidence(r, vantage), [state])[0] for r in readings]
    )
    assert chances.sum() == pytest.approx(1)
    expected = draws * chances
    assert (abs([counts[r] for r in readings] - expected) < 4 * np.sqrt(expected) + 2).all()


@given(st.integers(1, 4096))
def test_bands_rise_and_fit_the_legend(side):
    bands = bands_for(Room(np.ones((1, side), bool)))
    assert bands[:3] == SMALL
    assert list(bands) == sorted(set(bands))
    assert len(bands) < MAX_BANDS


def test_a_small_room_has_four_bands_however_much_wall_surrounds_it():
    assert band_ranges(bands_for(build_room(12))) == ["0–2", "3–4", "5–7", "8+"]
    assert bands_for(Room(np.pad(np.ones((12, 12), bool), 200))) == SMALL


@pytest.mark.parametrize("bot", BOTS)
def test_an_episode_is_seeded_and_its_evidence_finds_the_bot(bot):
    room = build_room(16, colours=5)
    episode, again = (simulate(room, 60, seed=3, bot=bot) for _ in range(2))
    assert (episode.states, episode.readings) == (again.states, again.readings)
    beliefs = filters.run("exact", episode.hmm, episode.evidence).filtered
    assert beliefs[range(60), episode.states].mean() > 10 * episode.hmm.start.max()
    assert (episode.hmm.positions[episode.states[5]] == room.position(episode.cells[5])).all()


def test_a_known_start_is_one_cell_outside_any_pocket(drawn):
    for seed in range(10):
        episode = simulate(drawn("..#.... ..#...."), 1, seed=seed, known_start=True)
        assert episode.hmm.start[episode.states[0]] == 1
        assert episode.cells[0] % 7 > 2


def test_filters_may_be_told_another_model_than_the_true_one():
    room = build_room(8)
    episode = simulate(room, 9, bot="roomba")
    misled = episode.believing(model_of(room, "still", noise=2))
    assert episode.model is episode.truth is misled.truth
    assert (misled.cells, misled.readings) == (episode.cells, episode.readings)
    assert misled.hmm.likelihood(misled.evidence[0]).max() == pytest.approx(0.8)


def test_a_roombas_habit_is_learned_from_its_readings():
    episode = simulate(build_room(10, colours=6, walls="none"), 2000, bot="roomba", seed=3)
    true, rows = episode.hmm, episode.hmm.moves.rows
    even = np.repeat(1 / rows.widths, rows.widths)
    guess = filters.Moves.from_rows(true.moves.kinds, Rows(rows.widths, rows.offsets, even))
    blank, table = filters.HMM(true.start, guess), [true.likelihood(x) for x in episode.evidence]
    learned = filters.fit(blank, [table], 60, tied=True, learn="transition").hmm
    for state in episode.model.states([55]):
        habit, guessed = (hmm.moves.successors(state)[1] for hmm in (true, learned))
        assert habit.max() == pytest.approx(0.8)
        assert guessed == pytest.approx(habit, abs=0.12)
