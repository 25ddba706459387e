import dataclasses
import json
import os
import shutil
from itertools import product
from pathlib import Path

import numpy as np
import pytest

from game.errors import UserError
from game.world.levels.campaign import find_level
from game.world.levels.level import Level, sandbox
from game.world.players.scripted import Autoplay
from game.world.rounds.bot_filter import beat_evidence
from game.world.rounds.round import Round
from game.world.rounds.rules import LISTEN, Action
from game.world.saves import debrief
from game.world.saves.debrief import Debrief
from game.world.saves.profile import Best, Profile, Settings
from game.world.saves.replay import Replay, read_replay

VERSION_1 = Path(__file__).parent / "version-1"


def replay_of(level, seed=0):
    played = Autoplay(level, "planner", seed).finish()
    return Replay.of(level, played, level.filter, level.particles)


def test_progress_keeps_the_best_and_merges_two_windows(tmp_path):
    one, two = Profile(tmp_path), Profile(tmp_path)
    assert one.record("shy", 2, 40)
    assert two.record("still", 3, 9)
    assert not two.record("shy", 1, 60)
    assert not one.record("tiles", 0, 5)
    one.change_settings(Settings(volume=0.2))
    later = Profile(tmp_path)
    assert later.best == {"shy": Best(2, 40), "still": Best(3, 9)}
    assert (later.settings.volume, later.problems) == (0.2, [])


@pytest.mark.parametrize(
    ("content", "report"),
    [
        (b"", "damaged"),
        (b'{"format":"catch-the-bot progress","version":1,"lev', "damaged"),
        (b'{"format":"\xff\xfe"}', "damaged"),
        (b'{"format":"catch-the-bot progress","version":1,"levels":{"a":7}}', "damaged"),
        (b'{"format":"catch-the-bot progress","version":2,"levels":[]}', "newer release"),
    ],
)
def test_a_damaged_or_newer_file_is_kept_and_reported(tmp_path, content, report):
    (path := tmp_path / "progress.json").write_bytes(content)
    profile = Profile(tmp_path)
    profile.record("shy", 3, 20)
    (problem,) = profile.problems
    assert report in problem
    assert path.read_bytes() == content
    assert Profile(tmp_path).stars("shy") == 3


def test_what_went_to_a_spare_file_outlives_the_damaged_one(tmp_path):
    damaged = [tmp_path / name for name in ("progress.json", "progress-2.json", "settings.json")]
    for path in damaged:
        path.write_text("{")
    Profile(tmp_path).record("shy", 3, 20)
    Profile(tmp_path).change_settings(Settings(volume=0.2))
    for path in damaged:
        path.unlink()
    Profile(tmp_path).record("still", 1, 9)
    later = Profile(tmp_path)
    assert later.best == {"shy": Best(3, 20), "still": Best(1, 9)}
    assert (later.settings.volume, later.problems) == (0.2, [])


def test_two_windows_keep_each_others_settings(tmp_path):
    one, two = Profile(tmp_path), Profile(tmp_path)
    one.change_settings(Settings(volume=0.2))
    two.change_settings(Settings(turn_based=True))
    one.change_settings(Settings(volume=0.3))
    assert Profile(tmp_path).settings == Settings(volume=0.3, turn_based=True)


def test_a_killed_save_is_cleared_away_but_not_one_in_progress(tmp_path):
    (tmp_path / "replays").mkdir()
    old = [tmp_path / folder / f".{'a' * 32}.tmp" for folder in (".", "replays")]
    fresh, foreign = tmp_path / f".{'b' * 32}.tmp", tmp_path / ".notes.tmp"
    for path in (*old, fresh, foreign):
        path.touch()
        if path != fresh:
            os.utime(path, (1e9, 1e9))
    Profile(tmp_path)
    assert set(tmp_path.rglob("*.tmp")) == {fresh, foreign}


def test_a_failed_save_is_reported_and_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def disk_full(descriptor):
        raise OSError(28, "No space left on device")

    profile = Profile(tmp_path)
    profile.record("shy", 1, 80)
    monkeypatch.setattr(os, "fsync", disk_full)
    profile.record("shy", 3, 20)
    assert "No space left" in profile.problems[0]
    assert (profile.stars("shy"), Profile(tmp_path).stars("shy")) == (3, 1)
    assert [path.name for path in tmp_path.iterdir()] == ["progress.json"]


def test_version_1_files_still_open(tmp_path):
    shutil.copytree(VERSION_1, tmp_path, dirs_exist_ok=True)
    profile, replay = Profile(tmp_path), read_replay(tmp_path / "replay.json")
    assert profile.problems == []
    assert profile.best == {"still": Best(3, 12), "shy": Best(1, 70)}
    assert profile.settings == Settings(volume=0.4, turn_based=True, reduced_motion=True)
    assert (replay.briefing.room.shape, replay.briefing.bots) == ((7, 9), ("shy", "sleeper"))
    assert replay.situations[-1].won
    # The odds were worked out by release 0.1, so this also holds the bots and sensors to it.
    throws = Debrief(replay).throws
    assert [throw.exact for throw in throws] == pytest.approx([throw.shown for throw in throws])


@pytest.mark.parametrize("name", ["still", "vents", "crowd"])
def test_a_replay_comes_back_whole(tmp_path, name):
    saved = replay_of(find_level(name))
    opened = read_replay(saved.save(tmp_path / "round.json"))
    for field in ("title", "beats", "paths", "filter", "particles", "seed"):
        assert getattr(opened, field) == getattr(saved, field)
    for field in ("free", "tiles", "marks"):
        assert np.array_equal(
            getattr(opened.briefing.room, field), getattr(saved.briefing.room, field)
        )
    assert opened.briefing.rules == saved.briefing.rules


@pytest.mark.parametrize("stop", [0, 1, 7])
def test_a_round_resumes_from_its_replay_as_if_it_had_never_stopped(tmp_path, stop):
    level = Level(name="mine", bots=("stalker", "shy"), items=("compass",), nets=9, par=5)
    whole, part = (Round(level.briefing(3), 3) for _ in range(2))
    for t in range(12):
        beat = whole.play(whole.now.step(t % 4) or LISTEN)
        if t < stop:
            part.play(beat.action)
    opened = read_replay(Replay.of(level, part, "exact", None).save(tmp_path / "round.json"))
    for again in (opened.resume(), Round(opened.as_level().briefing(3), 3)):
        for beat in whole.beats[len(again.beats) :]:
            again.play(beat.action)
        assert (again.beats, again.paths) == (whole.beats, whole.paths)
    assert (opened.level, opened.par) == ("mine", 5)


def test_a_record_stands_even_where_the_seed_would_now_draw_another():
    replay = dataclasses.replace(read_replay(VERSION_1 / "replay.json"), seed=99)
    played = replay.resume()
    assert played.now.won
    assert (tuple(played.beats), tuple(map(tuple, played.paths))) == (replay.beats, replay.paths)


def test_a_saved_replay_reopens_whatever_its_clock_and_its_file_names(tmp_path):
    name = os.fsdecode(b"caf\xe9")
    level = Level(name=name, title=name, size=5, beats=250_000)
    replay = Replay.of(level, Round(level.briefing()), f"{name}.py", None)
    opened = read_replay(replay.save(tmp_path / "round.json"))
    assert (opened.title[:3], opened.briefing.rules.beats) == ("caf", 250_000)


def test_replays_get_names_of_their_own_whatever_the_title(tmp_path, monkeypatch):
    monkeypatch.setenv("CATCH_THE_BOT_DATA", str(tmp_path))
    replay = replay_of(Level(name="", title="../a: b?", size=5))
    paths = {replay.save() for _ in range(3)}
    assert len(paths) == 3
    assert {path.parent for path in paths} == {tmp_path / "replays"}


@pytest.mark.parametrize(
    ("place", "value", "message"),
    [
        (["version"], 3, "newer release"),
        (["format"], "catch-the-bot settings", "not a 'catch-the-bot replay' file"),
        (["room", "rows"], 10**9, "4,096"),
        (["room", "rows"], 8, "does not match"),
        (["room", "cells"], "AAAA", "damaged"),
        (["room", "vents"], [[0, 9999]], "vent"),
        (["hunter"], -1, "hunter"),
        (["bots", 0], "cat", "unknown bot"),
        (["rules", "bands"], [5, 3], "must rise"),
        (["beats", 0, "hunter"], 9999, "beat 1"),
        (["beats", 1, "readings", 0], {"band": 40}, "beat 2"),
        (["paths", 0], [1], "path"),
    ],
)
def test_a_damaged_replay_says_what_is_wrong(tmp_path, place, value, message):
    part = document = json.loads((VERSION_1 / "replay.json").read_text())
    for key in place[:-1]:
        part = part[key]
    part[place[-1]] = value
    (path := tmp_path / "round.json").write_text(json.dumps(document))
    with pytest.raises(UserError, match=message):
        read_replay(path)


@pytest.mark.parametrize("memory", [10**7, 200])
def test_the_debrief_shows_the_odds_that_were_shown_in_any_order(monkeypatch, memory):
    monkeypatch.setattr(debrief, "_MAX_REMEMBERED", memory)
    replay = replay_of(find_level("thirty"), seed=2)
    review = Debrief(replay)
    assert review.throws
    for throw in reversed(review.throws):
        net = replay.beats[throw.beat - 1].net
        assert review.forecast(throw.beat - 1).odds(net) == pytest.approx(throw.shown)
        assert throw.exact != pytest.approx(throw.shown)
    assert review.forecast(0).beat == 0


def test_hindsight_is_the_sum_over_every_path(drawn):
    level = Level(name="", bots=("shy",), room=drawn("......"), start=(1, 1))
    played = Round(level.briefing(), seed=0)
    for action in (Action("step", 1), LISTEN, Action("throw", 4)):
        played.play(action)
    assert played.now.won
    model = played.briefing.models[0]
    moves = [model.hmm.moves.matrix(model.patch(b.footstep)).toarray() for b in played.beats]
    heard = [model.hmm.likelihood(beat_evidence(model, b, 0)) for b in played.beats[:2]]
    expected = np.zeros((4, 6))
    for a, b, c, d in product(range(6), range(6), range(6), (3, 4, 5)):
        walk = model.hmm.start[a] * moves[0][a, b] * moves[1][b, c] * moves[2][c, d]
        expected[range(4), (a, b, c, d)] += walk * heard[0][b] * heard[1][c]
    review = Debrief(Replay.of(level, played, "particle", None))
    found = np.concatenate([review.hindsight(t) for t in range(4)])
    assert found == pytest.approx(expected / expected[0].sum(), abs=1e-6)


@pytest.mark.parametrize(("size", "has_exact"), [(256, True), (257, False)])
def test_exact_odds_stop_past_256_and_a_replay_runs_no_file(size, has_exact):
    played = Round(sandbox(size).briefing())
    played.play(Action("throw", played.now.hunter))
    review = Debrief(Replay.of(sandbox(size), played, "mine.py", None))
    assert (review.hindsight(0) is not None) == (review.throws[0].exact is not None) == has_exact
    assert review.filter == "particle"


@pytest.mark.parametrize("name", ["items", "pack"])
def test_version_2_replays_still_open(name):
    replay = read_replay(VERSION_1.with_name("version-2") / f"replay-{name}.json")
    assert (replay.level, replay.par, replay.briefing.rules.pack) == (name, 4, name == "pack")
    assert replay.resume().now.nets == replay.situations[-1].nets
    # The odds are those of the release that wrote it, so this holds the new rules to it too.
    throws = Debrief(replay).throws
    assert throws
    assert [throw.exact for throw in throws] == pytest.approx([throw.shown for throw in throws])


def test_the_debrief_does_a_fixed_amount_of_work_for_each_beat(monkeypatch):
    level = Level(name="", size=6, beats=400)
    played = Round(level.briefing())
    for _ in range(400):
        played.play(LISTEN)
    sized = []
    monkeypatch.setattr(debrief, "_footprint", lambda forecast: sized.append(forecast) or 1)
    monkeypatch.setattr(debrief, "_MAX_REMEMBERED", 100)
    review = Debrief(Replay.of(level, played, "exact", None))
    assert [review.forecast(t).beat for t in (400, 399, 350)] == [400, 399, 350]
    assert len(sized) <= 2 * 401
