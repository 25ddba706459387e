import numpy as np
import pytest
from msgspec.structs import replace

from game.world.levels.level import Level
from game.world.model.bots import BOTS
from game.world.model.sensors import Signals
from game.world.rounds.items import ITEMS
from game.world.rounds.referee import Referee
from game.world.rounds.round import Round
from game.world.rounds.rules import LISTEN, REWIND, Action, Beat
from game.world.rounds.tracker import Tracker
from game.world.saves.replay import Replay, read_replay

BUDGET = {"filter": "bootstrap", "particles": 60, "burn": True, "par": 3}


def round_in(room, bot="still", at=None, **keys):
    played = Round(Level(name="", bots=(bot,), room=room, start=(1, 1), **keys).briefing())
    played.paths = played.paths if at is None else [[at]]
    return played


def test_a_thief_at_its_exit_ends_the_round(drawn):
    played = round_in(drawn("." * 12, exits=(11, 0)), "thief", at=10)
    while not played.now.over:
        played.play(LISTEN)
    assert (played.now.escaped, played.now.won, played.bot_cell(0)) == (True, False, 11)


def test_a_stalker_takes_a_net_and_gives_itself_away(drawn):
    played = round_in(drawn("." * 12), "stalker", nets=3)
    while not played.play(LISTEN).robbed:
        assert played.now.nets == 3
    tracker = Tracker(played.briefing, "exact")
    tracker.catch_up(played.beats)
    assert (played.now.nets, tracker.forecast().odds((0, 1))) == (2, pytest.approx(1))


def test_a_speaker_is_silenced_for_good_by_a_step_on_it(drawn):
    played = round_in(drawn("." * 12, speaker=2), "ventriloquist")
    assert [played.play(Action("step", cell)).speaker for cell in (1, 2, 3)] == [2, None, None]


def test_nothing_can_be_used_that_is_not_carried(drawn):
    actions = [
        Action("wire", 1, shape="across"),
        Action("pebble", 6),
        Action("hunch", 11),
        Action("throw", 1, shape="down"),
        REWIND,
    ]
    assert not any(map(round_in(drawn("." * 12)).now.allows, actions))
    played = round_in(drawn("." * 12), items=tuple(ITEMS), hunches=1)
    assert not any(map(played.now.allows, [Action("pebble", 7), Action("hunch", 12)]))
    for action in actions:
        played.play(action)
    assert [played.now.allows(action) for action in actions] == [True, True, False, True, False]


def test_a_line_stops_at_a_wall_and_a_wire_stays_where_it_was_laid(drawn):
    played = round_in(drawn("...#. ....."), items=("line-net", "tripwire"), at=9)
    assert sorted(played.now.net(2, "across")) == [0, 1, 2]
    assert sorted(played.now.net(7, "across")) == [5, 6, 7, 8, 9]
    played.play(Action("wire", 7, shape="across"))
    assert sorted(played.play(LISTEN).wire) == [6, 7, 8]


def test_only_the_first_empty_line_is_reeled_in_and_a_replay_agrees(drawn, tmp_path):
    level = Level(
        name="", bots=("still",), room=drawn("." * 12), start=(1, 1), items=("line-net",), nets=2
    )
    played = Round(level.briefing())
    for shape in ("plus", "across", "down"):
        played.play(Action("throw", 0, shape=shape))
    replay = read_replay(Replay.of(level, played, "exact", None).save(tmp_path / "round.json"))
    assert [(now.nets, now.reels) for now in replay.situations] == [(2, 1), (1, 1), (1, 0), (0, 0)]
    assert played.now.over and replay.resume().now.reels == 0


def test_a_wire_or_a_line_that_catches_leaves_the_reel_unused(drawn):
    played = round_in(drawn("." * 12), items=("line-net", "tripwire"), at=5)
    played.play(Action("wire", 1, shape="across"))
    played.play(Action("throw", 3, shape="across"))
    assert (played.now.won, played.now.reels) == (True, 1)


def test_boots_silence_every_other_step_and_a_pebble_sounds_where_it_falls(drawn):
    played = round_in(drawn("." * 12), items=("boots", "pebble"))
    actions = Action("step", 1), Action("pebble", 5), Action("step", 2), Action("step", 3)
    beats = [played.play(action) for action in actions]
    assert [beat.footstep for beat in beats] == [None, 5, 2, None]
    assert [beat.listening for beat in beats] == [True, True, False, True]


def test_a_lens_colours_a_plain_floor():
    rooms = [Level(name="", items=items).briefing().room for items in ((), ("lens",))]
    assert [bool(room.colours) for room in rooms] == [False, True]


def test_a_preview_is_the_move_that_a_step_would_cause(drawn):
    played = round_in(drawn("." * 9), "shy")
    model, forecast = played.models[0], Tracker(played.briefing, "exact").forecast()
    startled = model.hmm.start @ model.hmm.moves.matrix(model.patch(1)).toarray()
    assert forecast.preview(played.now, Action("step", 1)).grid[0] == pytest.approx(startled)
    assert forecast.preview(played.now, LISTEN).grid[0] == pytest.approx(forecast.grid[0])
    assert forecast.grid[0] != pytest.approx(startled)


def test_a_particle_burns_on_each_beat_over_par(drawn):
    played = round_in(drawn("." * 12), "wanderer", **BUDGET)
    tracker, left = Tracker(played.briefing, "bootstrap", 60), []
    for _ in range(6):
        tracker.follow(played.play(LISTEN))
        left.append((played.now.particles, tracker.forecast().live))
    assert left == [(n, n) for n in (60, 60, 60, 59, 58, 57)]


def test_a_hunch_moves_a_quarter_of_the_cloud_and_leaves_the_exact_odds_alone(drawn):
    briefing = round_in(drawn("." * 60, dens=(20,)), hunches=1, **BUDGET).briefing
    cloud, exact = (Tracker(briefing, name) for name in ("bootstrap", "exact"))
    for tracker in (cloud, exact):
        tracker.follow(Beat(Action("hunch", 50), 0, (Signals(),)))
    assert cloud.forecast().odds(range(48, 53)) == pytest.approx(0.25)
    assert exact.forecast().odds([20]) == pytest.approx(1)


def test_a_cloud_that_the_readings_belie_is_surprised_and_one_that_dies_starts_afresh(drawn):
    briefing = round_in(drawn("." * 12, dens=(1,)), nets=9, **BUDGET).briefing
    tracker, surprises = Tracker(briefing, "bootstrap"), []
    for band in (0, 0, 0, 3, 3):
        tracker.follow(Beat(LISTEN, 0, (Signals(band),)))
        surprises.append(tracker.forecast().surprise)
    assert max(surprises[:3]) < 0.05 < 0.95 < surprises[-1]
    tracker.follow(Beat(Action("throw", 1), 0, (Signals(3),), net=(0, 1, 2)))
    forecast = tracker.forecast()
    assert (forecast.recovered, forecast.lost, forecast.live) == (True, False, 57)
    assert forecast.odds(range(5, 12)) > 0.9


def test_a_rewind_brings_a_small_cloud_nearer_to_the_truth():
    level = Level(name="", size=14, colours=4, items=("rewind",), filter="bootstrap")
    errors = {REWIND: 0, LISTEN: 0}
    for seed in range(20):
        for last in errors:
            played = Round(level.briefing(seed), seed)
            beats = [played.play(action) for action in [LISTEN] * 8 + [last]]
            trackers = [Tracker(played.briefing, name, 30, seed) for name in ("bootstrap", "exact")]
            for tracker in trackers:
                tracker.catch_up(beats)
            cloud, exact = (tracker.forecast() for tracker in trackers)
            errors[last] += abs(cloud.grid - exact.grid).sum()
            assert cloud.live == (106 if last == REWIND else 30)
    assert errors[REWIND] < 0.85 * errors[LISTEN]


@pytest.mark.parametrize("bot", BOTS)
def test_the_exact_glow_is_honest_whatever_is_used(bot):
    """A net at the exact filter's best spot would catch as often as it says, on every beat."""
    level = Level(name="", bots=(bot,), size=8, items=tuple(ITEMS), hunches=1, microphone=True)
    rng, gaps = np.random.default_rng(0), []
    for seed in range(50):
        played = Round(replace(level, nets=9).briefing(seed), seed)
        while len(played.beats) < 6 and not played.now.over:
            kind = rng.choice(["listen", "step", "step", "drop", "wire", "pebble", "hunch"])
            cell = int(rng.choice(aims)) if (aims := played.now.aims(kind)) else None
            action = Action(kind, cell, shape="down" if kind == "wire" else "plus")
            played.play(action if played.now.allows(action) else LISTEN)
        if not played.now.over:
            tracker = Tracker(played.briefing, "exact")
            tracker.catch_up(played.beats)
            glow = tracker.forecast().grid.ravel()
            played.play(tracker.forecast().best_throw(played.now))
            (throw,) = Referee(played.briefing).judge(played.beats)
            assert throw.exact == pytest.approx(throw.shown)
            gaps.append(glow[played.bot_cell(0)] - glow @ glow)
    assert abs(np.mean(gaps)) < 3.5 * np.std(gaps) / np.sqrt(len(gaps))
