"""The campaign's balance, and whether the odds on show are honest. See docs/levels.md.

uv run python benchmarks/balance.py wins|odds [--rounds 200] [--seed 0]
"""

import argparse

import numpy as np

from game.world.levels.campaign import campaign
from game.world.levels.level import Level
from game.world.model.bots import BOTS
from game.world.players.scripted import PLAYERS, Autoplay


def wins(seeds: range) -> None:
    def lengths(level: Level, player: str, filter_name: str) -> list[int]:
        """How many beats each win took."""
        n = level.particles if filter_name == level.filter else None
        rounds = (Autoplay(level, player, seed, filter_name, n).finish() for seed in seeds)
        return [len(played.beats) for played in rounds if played.now.won]

    print("| Level | Blind | Chaser | Planner | Planner, level's filter | Median beats | Par |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for level in campaign():
        won = [lengths(level, player, "particle") for player in PLAYERS]
        own = won[-1] if level.filter == "particle" else lengths(level, "planner", level.filter)
        rates = " | ".join(f"{len(each) / len(seeds):.1%}" for each in (*won, own))
        print(f"| `{level.name}` | {rates} | {np.median(own):.0f} | {level.par} |", flush=True)


def odds(seeds: range) -> None:
    """The planner throws at high odds, the chaser at middling ones and the blind player at low."""
    print("| Filter | Throws | Count | Mean odds | Caught | z |\n|---|---|--:|--:|--:|--:|")
    for name in ("exact", "particle"):
        throws = []
        for group, bots in enumerate([*((bot,) for bot in BOTS), ("shy", "roomba", "sleeper")]):
            level = Level(name="", bots=bots, colours=3, vents=2, nets=3, microphone=True)
            for number, player in enumerate(PLAYERS):
                # Each case has seeds of its own, so that no two throws share their luck.
                case = 3 * group + number
                for seed in seeds:
                    beats = Autoplay(level, player, 18 * seed + case, name).finish().beats
                    throws += [(group, b.action.odds, bool(b.caught)) for b in beats if b.net]
        groups, shown, caught = np.array(throws).T
        rows = {label: groups == i for i, label in enumerate([*BOTS, "three bots"])}
        fifths = np.minimum(shown * 5, 4).astype(int)
        rows |= {f"shown at {20 * i}–{20 * i + 20}%": fifths == i for i in range(5)}
        rows["all"] = groups >= 0
        for label, chosen in rows.items():
            p, hit = shown[chosen], caught[chosen]
            z = (hit - p).sum() / np.sqrt((p * (1 - p)).sum())
            print(
                f"| `{name}` | {label} | {len(p):,} | {p.mean():.1%} | {hit.mean():.1%} | {z:.1f} |"
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=["wins", "odds"])
    parser.add_argument("--rounds", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0, help="the first round's seed")
    options = parser.parse_args()
    {"wins": wins, "odds": odds}[options.table](range(options.seed, options.seed + options.rounds))
