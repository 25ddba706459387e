import re
import warnings
from itertools import product
from pathlib import Path
from typing import get_args

import numpy as np
import pytest

from game.measure import rounds
from game.measure.methods import Contender
from game.world.levels.campaign import campaign, find_level
from game.world.players.scripted import PLAYERS, Autoplay
from game.world.rounds.items import ITEMS
from game.world.rounds.rules import LISTEN, Action, Kind, Shape
from game.world.seeds import stream

gymnasium = pytest.importorskip("gymnasium")
check_env = pytest.importorskip("gymnasium.utils.env_checker").check_env


def make(level, **options):
    return gymnasium.make("game.agent:CatchTheBot-v0", level=level, **options)


@pytest.fixture
def everything(tmp_path):
    """A level with every item and every kind of action, in a room narrower than a throw."""
    path = tmp_path / "everything.toml"
    path.write_text(
        f'bots = ["thief", "ventriloquist"]\nsize = [9, 5]\nitems = {list(ITEMS)}\nhunches = 2\n'
        'microphone = true\nvents = 1\nstride = 2\nnets = 9\nfilter = "bootstrap"\n'
    )
    return path


@pytest.mark.parametrize("level", [level.name for level in campaign()])
def test_gymnasiums_checker_passes_with_no_warning(level):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(make(level).unwrapped)


def test_it_passes_with_every_item_and_without_the_glow(everything):
    env = make(everything, observation="readings")
    check_env(env.unwrapped)
    assert "glow" not in env.reset()[0]


def test_the_mask_is_just_what_the_rules_allow(everything):
    env, seen = make(everything, filter="bootstrap"), set()
    game, rng = env.unwrapped, np.random.default_rng(0)
    _, info = env.reset(seed=0)
    for _ in range(40):
        now, cells = game.now, [None, *range(game.now.room.size)]
        choices = product(get_args(Kind), cells, [None], get_args(Shape))
        legal = {action for each in choices if now.allows(action := Action(*each))}
        numbers = np.flatnonzero(info["action_mask"])
        offered = [game.actions.action(now, number) for number in numbers]
        assert len(offered) == len(legal) and set(offered) == legal
        assert [game.actions.number(now, action) for action in offered] == numbers.tolist()
        kind = rng.choice(sorted({action.kind for action in legal}))
        number = rng.choice([n for n, a in zip(numbers, offered, strict=True) if a.kind == kind])
        observation, _, over, _, info = env.step(number)
        assert observation in env.observation_space and game.now.last.action.kind == kind
        assert observation["status"][4] == game.now.reels
        seen.add(kind)
        if over:
            _, info = env.reset()
    assert seen == set(get_args(Kind))


@pytest.mark.parametrize("level", ["shy", "crowd"])
def test_the_planner_plays_the_very_rounds_that_the_benchmark_does(level):
    env = make(level)
    game = env.unwrapped
    for seed in range(3):
        env.reset(seed=seed)
        planner, rewards = PLAYERS["planner"](game.briefing, stream(seed, "player")), []
        while not game.now.over:
            action = planner.act(game.now, game.forecast)
            rewards.append(env.step(game.actions.number(game.now, action))[1])
        played = Autoplay(find_level(level), "planner", seed, "particle").finish()
        assert (game.now.won, len(rewards)) == (played.now.won, len(played.beats))
        assert (sum(rewards) == pytest.approx(1)) == played.now.won


def test_a_policy_sees_the_same_in_the_benchmark_as_in_the_environment():
    env, views = make("wanderer"), []

    def policy(observation, mask):
        views.append(observation)
        choices = np.flatnonzero(mask[:5])
        return choices[observation["glow"].argmax() % len(choices)]

    Autoplay(find_level("wanderer"), env.unwrapped.player(policy), 4, "particle").finish()
    observation, info = env.reset(seed=4)
    for expected in list(views):
        assert all(np.array_equal(observation[key], expected[key]) for key in expected)
        observation, *_, info = env.step(policy(observation, info["action_mask"]))


def test_a_forbidden_action_listens_and_a_finished_round_refuses():
    env = make("twins")
    _, info = env.reset(seed=0)
    *_, info = env.step(info["action_mask"].argmin())
    assert not info["allowed"] and env.unwrapped.now.last.action == LISTEN
    with pytest.raises(ValueError, match="action must be from 0"):
        env.step(-1)
    while not env.step(0)[2]:
        pass
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)


def test_a_frame_gives_no_hidden_bot_away():
    env = make("shy", observation="readings", render_mode="rgb_array")
    frames, cells = [], []
    for seed in (0, 1):
        env.reset(seed=seed)
        frames.append(env.render())
        cells.append(env.unwrapped._round.bot_cell(0))
    assert frames[0].shape == (512, 512, 3) and np.array_equal(*frames) and cells[0] != cells[1]
    env.step(env.unwrapped.action_masks()[1:5].argmax() + 1)
    assert not np.array_equal(env.render(), frames[1])


def test_the_manuals_examples_run(tmp_path):
    manual = (Path(__file__).parents[3] / "docs" / "agents.md").read_text("utf-8")
    player, loop, policy = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    exec(loop, {})
    for number, source in enumerate((player, policy)):
        (path := tmp_path / f"{number}.py").write_text(source, "utf-8")
        (scores,) = rounds.play(find_level("shy"), str(path), [Contender("particle")], 0)
        assert scores.keys() == {"won", "beats"}
    moves = make("wanderer").unwrapped.actions.moves
    assert len(moves) == 30 and [move.offset for move in moves[1:3]] == [(-1, 0), (0, -1)]
