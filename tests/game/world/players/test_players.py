from typing import get_args

import numpy as np
import pytest

from game.world.levels.campaign import find_level
from game.world.levels.level import Level, sandbox
from game.world.model.bots import BOTS
from game.world.model.sensors import Signals
from game.world.players.dull import Dull, Style
from game.world.players.lookahead import Lookahead, better
from game.world.players.scripted import Autoplay
from game.world.rounds.items import ITEMS
from game.world.rounds.referee import Referee
from game.world.rounds.rules import LISTEN, Action, Kind


def first_odds(level, player, rounds, filter_name=None):
    """The mean exact odds of the first throw, which varies far less than a win rate."""
    played = (Autoplay(level, player, 5000 + seed, filter_name).finish() for seed in range(rounds))
    throws = (Referee(each.briefing).judge(each.beats) for each in played)
    return np.mean([each[0].exact if each else 0 for each in throws])


def test_the_planner_risks_no_net_while_it_can_reel_a_line_in():
    level = Level(name="", bots=("wanderer",), size=10, items=("line-net",))
    rounds = [Autoplay(level, "planner", seed).finish() for seed in range(8)]
    firsts = [next(beat for beat in each.beats if beat.net) for each in rounds]
    assert {beat.action.shape for beat in firsts} == {"across", "down"}


def test_planning_beats_a_dull_rule_and_that_beats_luck():
    level = Level(name="", bots=("stalker",), walls="columns", nets=1, beats=50)
    planner, dull, blind = (
        first_odds(level, player, 20) for player in ("planner", "dull", "blind")
    )
    assert planner - 0.15 > dull > blind + 0.1


def test_thirty_particles_cost_the_planner():
    level = find_level("thirty")
    assert first_odds(level, "planner", 20, "particle") - first_odds(level, "planner", 20) >= 0.1


@pytest.mark.parametrize("listens", [True, False])
def test_the_dull_player_waits_for_its_odds_or_for_the_last_beat(listens):
    level = Level(name="", nets=1, beats=15, size=8, microphone=True)
    for seed in range(5):
        game = Autoplay(level, lambda *given: Dull(*given, Style(0.5, listens, False)), seed)
        *before, last = game.finish().beats
        assert last.action.odds >= 0.5 or len(before) == 14
        assert last.microphone is None


def test_the_search_agrees_with_a_plain_sum_over_readings(drawn, monkeypatch):
    monkeypatch.setattr("game.world.players.lookahead._DEPTH", 1)
    game = Autoplay(Level(name="", bots=("shy",), room=drawn("......."), start=(1, 4)))
    now, model = game.round.now, game.round.models[0]
    actions, states = [LISTEN, Action("step", 4)], np.arange(7)
    support = np.array([1, 5]), np.array([0.5, 0.5])
    _, found = Lookahead(model, now).weigh(now, support, actions, 9, lambda spare: 0 * spare + 0.5)
    for action, worth in zip(actions, found, strict=True):
        beat, expected = now.begin(action), 0
        moved = model.hmm.moves.matrix(model.patch(beat.footstep))[[1, 5]].toarray().mean(0)
        for band in range(4):
            heard = moved * model.likelihood(Signals(band), beat.vantage, states)
            ahead = heard @ model.hmm.moves.matrix().toarray()
            catch = max(ahead[list(now.net(cell))].sum() for cell in now.after(beat).targets)
            expected += better(catch, 0.5 * heard.sum(), heard.sum())
        assert worth == pytest.approx(expected, abs=0.01)


def test_the_planner_finds_a_use_for_everything_that_it_carries():
    items = tuple(item for item in ITEMS if item not in ("lens", "compass"))
    keys = {"filter": "bootstrap", "particles": 12, "hunches": 2, "microphone": True, "nets": 4}
    levels = [Level(name="", bots=(bot,), items=items, **keys) for bot in BOTS]
    rounds = [Autoplay(level, seed=seed).finish() for level in levels for seed in range(4)]
    beats = [beat for played in rounds for beat in played.beats]
    assert {beat.action.kind for beat in beats} == set(get_args(Kind))
    assert len({beat.action.shape for beat in beats if beat.net}) > 1


def test_the_planner_does_not_stand_for_ever_between_the_corners_that_may_hide_a_still_bot():
    level = Level(name="", bots=("still",), size=11, walls="none", nets=3, beats=80)
    assert all(Autoplay(level, seed=seed).finish().now.won for seed in (59, 95, 97))


def test_the_planner_follows_a_bot_across_a_large_room():
    assert sum(Autoplay(sandbox(80, bot="shy"), seed=s).finish().now.won for s in range(3)) >= 2
