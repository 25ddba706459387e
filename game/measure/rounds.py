"""How often a player, ours or someone's own, wins with a filter's belief to aim by."""

from collections.abc import Sequence
from functools import partial
from operator import index
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from game.errors import UserError
from game.measure import intervals, methods, students
from game.measure.experiment import Scores
from game.measure.methods import Contender
from game.world.levels.level import Level
from game.world.players.scripted import PLAYERS, Autoplay, Maker
from game.world.rounds.forecast import Forecast
from game.world.rounds.round import Briefing
from game.world.rounds.rules import Action, Situation


def find_player(name: str) -> Maker:
    """One of ours, or the class `Player` in a FILE.py."""
    if not methods.is_file(name):
        if name not in PLAYERS:
            raise UserError(f"unknown player {name!r}: choose {', '.join(PLAYERS)} or a FILE.py")
        return PLAYERS[name]
    make = getattr(students.load_module(Path(name)), "Player", None)
    if not callable(make):
        raise UserError(f"{name}: it defines no class Player(briefing, rng)")
    return partial(_FilePlayer, Path(name), make)


class _FilePlayer:
    """A crash, or an action that the rules refuse, becomes one line that points into the file."""

    def __init__(
        self, path: Path, make: Maker, briefing: Briefing, rng: np.random.Generator
    ) -> None:
        self.path = path
        with students.blame(path):
            self.own = make(briefing, rng)

    def act(self, now: Situation, forecast: Forecast) -> Action:
        with students.blame(self.path):
            action = self.own.act(now, forecast)
            if not isinstance(action, Action):
                raise TypeError(f"act() must return an Action, not {action!r}")
            if action.cell is not None:
                action = replace(action, cell=index(action.cell))
            if not now.allows(action):
                raise ValueError(f"act() returned {action}, which is not allowed now")
        return action


def play(level: Level, player: str, contenders: Sequence[Contender], seed: int) -> list[Scores]:
    """One round for each method. One that can't run has only `skipped`, saying why."""
    scores: list[Scores] = []
    for name, particles in contenders:
        try:
            if level.pack and methods.is_file(name):
                raise UserError("only the library's own filters can follow a pack")
            played = Autoplay(
                level, find_player(player), seed, name, particles, methods.create
            ).finish()
        except UserError as reason:
            scores.append({"skipped": str(reason)})
        else:
            scores.append({"won": played.now.won, "beats": len(played.beats)})
    return scores


def summarise(episodes: Sequence[Scores]) -> Scores:
    beats = [scores["beats"] for scores in episodes if scores["won"]]
    return {
        **intervals.rate([scores["won"] for scores in episodes]).columns("win_rate"),
        **intervals.mean(beats, low=0).columns("beats_to_win"),
    }
