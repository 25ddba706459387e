"""Run every kernel once, so that numba caches it. `warmup` starts this in a subprocess."""

from math import sqrt

import numpy as np
from msgspec.structs import replace

import filters
from filters.methods.exact.underflow import parts_of
from game.world.levels.level import Level
from game.world.players.scripted import Autoplay
from game.world.rooms.room import Room
from game.world.rounds.items import ITEMS
from game.world.rounds.round import Round
from game.world.rounds.rules import LISTEN, REWIND, Action
from game.world.rounds.tracker import Tracker
from game.world.saves.debrief import Debrief
from game.world.saves.replay import Replay

SMALL = (
    Level(name="", bots=("shy", "roomba"), size=8, colours=2),
    Level(name="", size=8, vents=1),
    Level(name="", size=4),  # Its moves are kept as a whole matrix.
    Level(name="", bots=("stalker",), size=8, nets=99, items=tuple(ITEMS), hunches=1),
)
LARGE = tuple(Level(name="", bots=("shy", "still"), size=48, vents=vents) for vents in (0, 1))
"""The default and exact filters have other kernels for a larger room."""
HUGE = (Level(name="", bots=("shy",), room=Room(np.ones((260, 260), bool), dens=(0,))),)
"""Past 65,536 states the default filter keeps a cloud, once that is small, as from a den."""
PACKS = (Level(name="", bots=("shy",), pack=2, size=6, items=("rewind",), hunches=1),)


def exercise(name: str, level: Level) -> None:
    """A few beats with every kind of evidence and move: bands, colours, a footstep, a net."""
    played = Round(replace(level, beats=99).briefing())
    for _ in range(6):
        played.play(played.now.step_towards(played.bot_cell(0)) or LISTEN)
        played.play(LISTEN)
    here = played.now.hunter
    for action in (Action("hunch", here), REWIND, Action("throw", here)):
        if played.now.allows(action):
            played.play(action)
    for n in (None, 5):
        tracker = Tracker(played.briefing, name, n)
        for beat in played.beats:
            forecast = tracker.forecast()
            _ = forecast.odds([here]), forecast.others(here), forecast.grid, forecast.live
            _ = [belief.particles for belief in forecast.beliefs.values()]
            tracker.follow(beat)
    if name == "exact":
        Debrief(Replay.of(level, played, name, None)).hindsight(0)
        Autoplay(level).step()
        parts_of(played.models[0].hmm.moves)  # Only a long round comes to this.


def exercise_by_hand() -> None:
    """The lecture's model of a few states, written out in full, has kernels of its own."""
    table = [[0.8, 0.2], [0.3, 0.7]]
    hmm, readings = filters.HMM([0.5, 0.5], table, table), [0, 1, 1]
    filters.run("exact", hmm, readings)
    filters.smooth(hmm, readings)
    filters.viterbi(hmm, readings)


def main() -> None:
    names = tuple(dict.fromkeys(filters.NAMES + filters.PACK_NAMES))
    for done, name in enumerate(names, 1):
        # The first filters take longest, since they compile what the others share.
        print(name, sqrt(done / len(names)), flush=True)
        large = name in (filters.DEFAULT, "exact")
        for level in (
            SMALL * (name in filters.NAMES)
            + LARGE * large
            + HUGE * (name == filters.DEFAULT)
            + PACKS * (name in filters.PACK_NAMES)
        ):
            exercise(name, level)
    exercise_by_hand()
    print("ready 1")


if __name__ == "__main__":
    main()
