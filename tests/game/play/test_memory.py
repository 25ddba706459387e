import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from msgspec.structs import replace

import filters
from game.errors import UserError
from game.play.beliefs.live import LiveFilter
from game.play.beliefs.picture import BeliefPicture
from game.world.levels.level import sandbox
from game.world.rounds.memory import bytes_needed
from game.world.rounds.round import Round
from game.world.rounds.rules import LISTEN
from game.world.rounds.tracker import Tracker


def peak_of(level):
    tracemalloc.start()
    played = Round(level.briefing())
    tracker = Tracker(played.briefing, level.filter, level.particles)
    picture = BeliefPicture.of(tracker.forecast(), played.now)
    for _ in range(10 if level.filter in ("gibbs", "meanfield") else 3):  # To fill their windows.
        tracker.follow(played.play(LISTEN))
        picture = BeliefPicture.of(tracker.forecast(), played.now)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert picture.glow
    return peak


@pytest.mark.parametrize(
    ("size", "bots", "name", "n"),
    [
        (512, ("wanderer",), "particle", None),
        (300, ("roomba", "sleeper"), "exact", None),
        (128, ("wanderer",), "meanfield", None),
        (128, ("wanderer",), "gibbs", 100),
        (32, ("wanderer",), "dense", None),
        (32, ("wanderer",), "bootstrap", 100_000),
        (32, ("wanderer",), "weighting", 100_000),
    ],
)
def test_the_budget_is_near_what_a_round_takes(size, bots, name, n):
    level = replace(sandbox(size, filter=name, particles=n), bots=bots)
    peak_of(level)  # Loading kernels takes memory too.
    assert 0.7 < peak_of(level) / bytes_needed(size**2, bots, [(name, n)]) < 1.1


def test_every_method_has_a_budget():
    assert all(method.memory.a_state for method in filters.METHODS.values())


def test_a_huge_cloud_is_shown_by_a_sample_and_keeps_its_exact_odds():
    played = Round(sandbox(400).briefing())
    played.play(LISTEN)
    tracker = Tracker(played.briefing)
    tracker.catch_up(played.beats)
    belief = tracker.forecast().beliefs[0]
    cloud = belief.ahead.particles()
    assert len(cloud.states) > 2**17 > len(belief.particles.states) > 500
    assert belief.grid.take(cloud.states) == pytest.approx(cloud.weights)
    bright = belief.grid > belief.grid.mean()
    shown = np.mean(bright.take(belief.particles.states))
    assert shown == pytest.approx(belief.grid[bright].sum(), abs=0.05)


def test_the_keys_skip_a_filter_or_a_count_that_will_not_fit_all_the_bots(monkeypatch):
    level = replace(sandbox(24), bots=("wanderer",) * 3)
    live = LiveFilter(Round(level.briefing()), "bootstrap", 10_000)
    monkeypatch.setattr("filters.model.checks.spare_memory", lambda: 5_000_000)
    with pytest.raises(UserError, match="n = 100,000"):
        live.next_count(1)
    live.next_method(1), live.next_method(1)
    news = live.next_method(1)
    live.worker.wait()
    assert "Now on dense" in news  # One bot's matrix would fit.
    assert "Skipped dense: following 3 bots" in live.update(0)
    live.worker.wait()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces this limit")
def test_play_refuses_a_round_past_the_address_limit_before_it_opens_a_window():
    limited = "import resource as r; r.setrlimit(r.RLIMIT_AS, (2**32, 2**32)); import game.cli"
    words = ["play", "--level", "roomba", "--size", "4096"]
    command = [sys.executable, "-c", f"{limited}; exit(game.cli.main({words}))"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == 2 and "67,108,864 states needs" in done.stderr
