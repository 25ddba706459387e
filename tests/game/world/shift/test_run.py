import dataclasses

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from game.world.rounds.items import ITEMS
from game.world.rounds.round import Round
from game.world.rounds.rules import LISTEN
from game.world.shift.autopilot import choose, work_through
from game.world.shift.floors import Door
from game.world.shift.run import Run, Visit

WON = Visit(Door("shy"), True, 20)


def ending(run, **changes):
    return dataclasses.replace(run.level().briefing().opening, **changes)


def test_a_run_grows_from_ten_to_twenty_eight_a_side_and_ends_with_a_pack():
    runs = [Run(1, visits=(WON,) * cleared) for cleared in range(10)]
    levels = [run.enter(run.doors()[0]).level() for run in runs]
    assert [level.size for level in levels] == list(range(10, 29, 2))
    assert [len(level.quarry) > 2 for level in levels] == [False] * 9 + [True]
    assert len({level.seed for level in levels}) == 10
    now = levels[0].briefing().opening
    assert (now.particles, now.nets, now.hunches, now.room.colours) == (60, 4, 2, 0)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.integers(0, 2**64), st.integers(0, 8), st.sets(st.sampled_from([*ITEMS]), max_size=3))
def test_two_doors_differ_in_bot_and_have_one_prize_each_that_is_not_held(seed, cleared, held):
    run = Run(seed, items=tuple(held), visits=(WON,) * cleared)
    one, other = run.doors()
    prizes = [(bool(door.particles), bool(door.nets), bool(door.item)) for door in (one, other)]
    assert one.bot != other.bot and [*map(sum, prizes)] == [1, 1]
    assert not {one.item, other.item} & held and run.doors() == [one, other]


def test_an_item_that_was_left_behind_is_not_offered_again():
    left = Visit(Door("shy", item="boots"), True, 20)
    offered = {door.item for seed in range(200) for door in Run(seed, visits=(left,) * 4).doors()}
    assert offered == {None, *ITEMS} - {"boots"}


def test_a_catch_earns_the_prize_on_top_of_what_is_left():
    run = Run(0).enter(Door("shy", particles=40))
    level = run.level()
    after = run.after(ending(run, loose=(), nets=2, beats_left=level.beats - level.par - 7))
    assert (after.floor, after.particles, after.nets, after.beats) == (2, 93, 2, level.par + 7)


def test_waiting_out_the_clock_costs_particles_and_a_net_and_gains_nothing():
    run = Run(0).enter(Door("wanderer", nets=1))
    level = run.level()
    played = Round(level.briefing(level.seed), level.seed)
    while not played.now.over:
        played.play(LISTEN)
    after = run.after(played.now)
    assert (after.floor, after.nets, after.particles) == (1, 3, 60 - (level.beats - level.par))
    assert after.enter(after.doors()[0]).level().seed != level.seed  # That bot's path was shown.
    assert run.after(dataclasses.replace(played.now, nets=1)).over


def test_a_fourth_item_bars_the_doors_until_one_is_left():
    run = Run(0, items=("lens", "boots", "pebble")).enter(Door("shy", item="rewind"))
    full = run.after(ending(run, loose=()))
    with pytest.raises(ValueError, match="no door"):
        full.enter(full.doors()[0])
    light = full.leave("boots")
    assert light.enter(choose(light)).level().items == ("lens", "pebble", "rewind")


def test_a_scripted_run_is_the_same_each_time_and_can_be_taken_up_between_floors():
    runs = list(work_through(replace(Run(2), nets=2), "dull"))
    assert len(runs) > 1 and runs[-1].over and not runs[-2].over
    assert list(work_through(runs[0], "dull")) == runs[1:]
