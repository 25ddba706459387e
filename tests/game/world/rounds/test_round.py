import dataclasses
import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import filters
from game.errors import UserError
from game.world.levels.campaign import find_level
from game.world.levels.level import Level, sandbox
from game.world.model.bots import BOTS
from game.world.model.sensors import Signals
from game.world.players.scripted import Autoplay
from game.world.rounds.round import Briefing, Round
from game.world.rounds.rules import DROP, LISTEN, Action, Beat, Rules
from game.world.rounds.tracker import Tracker

NORTH, EAST, SOUTH, WEST = range(4)


def briefing_in(room, bots=("still",), hunter=0, **rules):
    return Briefing(
        room, Rules(**{"nets": 2, "beats": 9, "bands": (3, 5, 8)} | rules), bots, hunter
    )


def test_an_empty_net_is_spent_and_the_last_ends_the_round(drawn):
    played = Round(briefing_in(drawn("." * 12)))
    played.play(Action("throw", 0))
    assert (played.now.nets, played.now.over) == (1, False)
    played.play(Action("throw", 1))
    assert (played.now.over, played.now.won) == (True, False)
    with pytest.raises(ValueError, match="not allowed"):
        played.play(LISTEN)


def test_the_clock_ends_the_round(drawn):
    played = Round(briefing_in(drawn("." * 12), beats=2))
    assert [played.play(LISTEN) and played.now.over for _ in range(2)] == [False, True]


def test_a_net_that_catches_one_bot_is_kept_and_clears_the_other(drawn):
    briefing = briefing_in(drawn("." * 9), ("still", "still"))
    played = Round(briefing)
    played.paths = [[4], [7]]
    beat = played.play(Action("throw", 3))
    assert (beat.caught, beat.readings[0], played.now.loose, played.now.nets) == (
        (0,),
        None,
        (1,),
        2,
    )
    tracker = Tracker(briefing, "exact")
    assert tracker.forecast().odds(beat.net) > 0
    tracker.follow(beat)
    assert tracker.forecast().odds(beat.net) == 0


def test_bots_of_one_kind_walk_and_are_misheard_apart(drawn):
    played = Round(briefing_in(drawn("." * 400), ("wanderer",) * 2, beats=40))
    played.paths = [[200], [200]]
    for _ in range(40):
        played.play(LISTEN)
    assert played.paths[0] != played.paths[1]
    assert any(a != b for a, b in (beat.readings for beat in played.beats))


def test_the_filter_weighs_the_microphone_from_where_it_lies(drawn):
    briefing = briefing_in(drawn("." * 21), hunter=10)
    tracker = Tracker(briefing, "exact")
    tracker.follow(Beat(LISTEN, 10, (Signals(band=3, microphone=0),), microphone=0))
    glow = tracker.forecast().grid[0]
    assert glow[0] / glow[20] == pytest.approx(0.6 / (0.01 / 3))


@pytest.mark.parametrize(("action", "right"), [(LISTEN, 0.9), (Action("throw", 0), 0.6)])
def test_only_a_listening_ear_hears_well(drawn, action, right):
    played = Round(briefing_in(drawn("." * 12), nets=99, beats=99))
    played.paths = [[10]]
    heard = [played.play(action).readings[0].band for _ in range(99)]
    assert heard.count(3) / 99 == pytest.approx(right, abs=0.12)


def test_the_odds_for_several_bots_are_those_of_catching_any(drawn):
    briefing = briefing_in(drawn("." * 9), ("still",) * 3)
    assert Tracker(briefing, "exact").forecast().odds((4, 5)) == pytest.approx(1 - (3 / 5) ** 3)


def test_the_bots_obey_the_true_model_whatever_is_believed(drawn):
    room = drawn("." * 12)
    played = Round(briefing_in(room, ("roomba",)), true_models=briefing_in(room).models)
    for _ in range(5):
        played.play(LISTEN)
    assert len(set(played.paths[0])) == 1


def test_walls_block_steps_and_nets_and_the_microphone_drops_once(drawn):
    played = Round(briefing_in(drawn(".#... .#... .....")))
    now = played.now
    assert now.step(EAST) is now.step(NORTH) is now.step(WEST) is now.step_towards(1) is None
    assert now.step(SOUTH) == now.step_towards(2) == Action("step", 5)
    assert now.targets == [0, 5, 10, 11]
    assert now.net(5) == (5, 0, 10)
    assert not any(map(now.allows, [Action("throw", 2), Action("step", 10), Action("step", 0)]))
    assert played.play(DROP).readings[0].microphone is not None
    assert not played.now.allows(DROP)


def test_a_run_finds_the_door(drawn):
    now = briefing_in(drawn("..#.... ....... ..#...."), stride=5).opening
    assert now.step(EAST, run=True) == Action("step", 11)
    assert now.step(EAST) == Action("step", 1)


def test_the_bot_starts_out_of_reach_but_where_the_hunter_can_get(drawn):
    start = briefing_in(drawn("...........#...")).models[0].start
    assert np.flatnonzero(start).tolist() == [5, 6, 7, 8, 9, 10]


@pytest.mark.parametrize("rows", [".", "..", ".#. ###", "....... #.#.#.#"])
@pytest.mark.parametrize("bot", BOTS)
def test_the_smallest_maps_can_be_won(drawn, rows, bot):
    end = Autoplay(sandbox(room=drawn(rows), bot=bot)).finish().now
    assert end.won or end.escaped


@given(st.sampled_from(list(BOTS)), st.integers(0, 999))
def test_the_forecast_is_the_dense_forward_algorithm_one_silent_beat_on(bot, seed):
    level = Level(name="", bots=(bot,), size=(7, 9), colours=3, vents=1, beats=12, nets=4)
    played = Autoplay(level, "blind", seed).finish()
    model, tracker = played.briefing.models[0], Tracker(played.briefing, "exact")
    belief = model.hmm.start
    for beat in played.beats[:-1]:
        belief = (
            belief @ model.hmm.moves.matrix(model.patch(beat.footstep, beat.listener)).toarray()
        )
        belief *= model.hmm.likelihood(model.evidence(beat.readings[0], beat.vantage))
        belief *= ~np.isin(np.arange(len(belief)) % 63, beat.net)
        belief /= belief.sum()
        tracker.follow(beat)
        expected = model.grid(belief @ model.hmm.moves.matrix().toarray())
        assert tracker.forecast().grid == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("name", [name for name in filters.NAMES if name != "flow"])
def test_catching_up_gives_what_following_gave_and_no_filter_moves_the_bot(name):
    level = find_level("shy")
    live = Autoplay(level, "blind", 4, name, 200)
    snapshots = []
    for _ in range(8):
        forecast = live.forecast.beliefs[0]
        snapshots.append((forecast, forecast.grid))
        live.step()
    late = Tracker(live.round.briefing, name, 200, seed=4)
    late.catch_up(live.round.beats)
    assert (late.forecast().grid == live.forecast.grid).all()
    for belief, grid in snapshots:
        assert np.array_equal(dataclasses.replace(belief).grid, grid)
    unwatched = Round(level.briefing(4), 4)
    assert [unwatched.play(beat.action) for beat in live.round.beats] == live.round.beats
    assert unwatched.paths == live.round.paths


def test_a_lost_filter_shows_nothing_and_the_round_goes_on():
    live = Autoplay(find_level("tiles"), "planner", 0, "rejection", 3)
    while not live.forecast.lost:
        live.step()
    assert not live.forecast.grid.any()
    assert live.forecast.best_throw(live.round.now).odds == 0
    assert live.finish().now.over


def test_a_filter_too_large_to_make_is_one_line_for_the_user():
    with pytest.raises(UserError, match="dense"):
        Tracker(sandbox(1024).briefing(), name="dense")


def test_one_seed_gives_one_round_in_another_process():
    script = (
        "from game.world.levels.campaign import find_level;"
        "from game.world.players.scripted import Autoplay;"
        "r = Autoplay(find_level('crowd'), 'planner', 7).finish(); print(r.beats, r.paths)"
    )
    environment = os.environ | {"PYTHONHASHSEED": "12345"}
    there = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    here = Autoplay(find_level("crowd"), "planner", 7).finish()
    assert there == f"{here.beats} {here.paths}\n"


@pytest.mark.parametrize("bots", [*((bot,) for bot in BOTS), ("shy", "sleeper")], ids="+".join)
def test_throws_succeed_as_often_as_their_odds_say(bots):
    level = Level(name="", bots=bots, size=9, colours=2, vents=1, nets=4)
    rounds = (Autoplay(level, "chaser", seed).finish() for seed in range(150))
    throws = [(b.action.odds, bool(b.caught)) for played in rounds for b in played.beats if b.net]
    shown, caught = np.array(throws).T
    assert len(shown) >= 50
    assert abs((caught - shown).sum()) < 3.5 * np.sqrt((shown * (1 - shown)).sum())
