import json
import shutil
from datetime import date
from pathlib import Path

import pytest

from game.world.players.scripted import Autoplay
from game.world.rounds.tracker import Tracker
from game.world.saves.profile import Profile
from game.world.saves.replay import Replay
from game.world.saves.shift import KEPT, ShiftLog
from game.world.shift.floors import Door
from game.world.shift.run import Run, Visit

SAMPLES = Path(__file__).parent / "version-1"
WON = Visit(Door("shy"), True, 20)


def log(folder):
    return ShiftLog(Profile(folder))


@pytest.mark.parametrize(
    ("cleared", "door", "items"),
    [
        (0, Door("stalker", nets=1), ("rewind", "tripwire", "boots")),
        (2, Door("thief", item="lens"), ("pebble", "line-net", "compass")),
        (9, Door("shy", 3), ("lens", "rewind", "compass")),
    ],
)
def test_a_run_killed_at_any_beat_goes_on_as_it_would_have(tmp_path, cleared, door, items):
    run = Run(4, 40, items=items, visits=(WON,) * cleared).enter(door)
    level = run.level()
    whole = Autoplay(level, "planner", level.seed).finish()
    player, saves = Autoplay(level, "planner", level.seed), log(tmp_path)
    while not player.round.now.over:
        player.step()
        saves.save(run, Replay.of(level, player.round, level.filter, level.particles))
        if door.count > 1 and len(player.round.beats) % 25:
            continue  # A pack's room is slow to set up.
        saves.load()  # A slow disk may still be writing.
        found, replay = log(tmp_path).load()
        played = replay.resume()
        assert found == run and played.beats == player.round.beats
        tracker = Tracker(played.briefing, level.filter, level.particles, played.seed)
        tracker.catch_up(played.beats)
        assert (tracker.forecast().grid == player.forecast.grid).all()
        for beat in whole.beats[len(played.beats) :]:
            assert played.play(beat.action) == beat


def test_the_best_runs_are_ranked_kept_once_and_shared_between_windows(tmp_path):
    one, two = log(tmp_path), log(tmp_path)
    short, long = Run(1, nets=0, visits=(WON,) * 3), Run(2, nets=1, visits=(WON,) * 10)
    assert [one.end(short), two.end(long), one.end(short), one.end(Run(3))] == [1, 1, 2, None]
    assert two.end(Run(4, nets=3, visits=(WON,) * 10)) == 1
    for seed in range(5, 5 + KEPT):
        one.end(Run(seed, nets=0, visits=(WON,)))
    best = [ended.run.seed for ended in log(tmp_path).best()]
    assert best[:4] == [4, 2, 1, 5] and len(best) == KEPT
    assert one.load() == (None, None)


def test_version_1_opens_whole(tmp_path):
    for name in ("shift.json", "best-shifts.json"):
        shutil.copy(SAMPLES / name, tmp_path)
    run, replay = log(tmp_path).load()
    assert run == Run(
        7,
        95,
        3,
        ("compass",),
        (
            Visit(Door("shy", particles=40), True, 26, 58.5, 0.25),
            Visit(Door("wanderer", item="compass"), True, 19, 44.0, 0.125),
        ),
        Door("thief", nets=1),
    )
    assert (len(replay.beats), replay.resume().now.particles) == (3, 95)
    [ended] = log(tmp_path).best()
    assert (ended.day, ended.run.cleared, ended.run.beats) == (date(2027, 1, 2), 2, 57)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda file: file.update(version=2),
        lambda file: file["run"].update(particles=0),
        lambda file: file["run"].update(door=None),
        lambda file: file["run"]["door"].update(bot="dragon"),
        lambda file: file["round"].update(bots=["dragon"]),
        lambda file: file["round"]["beats"][2].update(hunter=0),
    ],
)
def test_a_damaged_or_newer_run_is_reported_and_kept(tmp_path, spoil):
    spoil(file := json.loads((SAMPLES / "shift.json").read_bytes()))
    (path := tmp_path / "shift.json").write_text(json.dumps(file))
    saves = ShiftLog(profile := Profile(tmp_path))
    assert saves.load() == (None, None) and "shift-2.json" in profile.problems[0]
    saves.save(Run(1))
    assert saves.load()[0] == Run(1) and json.loads(path.read_bytes()) == file
