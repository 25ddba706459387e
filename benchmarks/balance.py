"""The campaign's balance, and whether the odds on show are honest. See docs/levels.md.

uv run python benchmarks/balance.py wins|dull|odds|pack [--rounds 200] [--seed 0] [--level NAME ...]
"""

import argparse
from functools import partial

import numpy as np
from msgspec.structs import replace

from game.world.levels.campaign import campaign, find_level
from game.world.levels.level import Level
from game.world.model.bots import BOTS
from game.world.players.dull import STYLES, Dull
from game.world.players.scripted import Autoplay
from game.world.rounds.items import ITEMS
from game.world.rounds.referee import Referee


def play(level, player, seeds, filter_name=None):
    return [Autoplay(level, player, seed, filter_name).finish() for seed in seeds]


def wins(levels, seeds):
    print("| Level | Dull | Planner | Lead | Median win | Par |\n|---|--:|--:|--:|--:|--:|")
    for level in levels:
        dull, planner = (play(level, player, seeds) for player in ("dull", "planner"))
        low, high = (np.mean([each.now.won for each in rounds]) for rounds in (dull, planner))
        median = np.median([len(each.beats) for each in planner if each.now.won])
        print(
            f"| `{level.name}` | {low:.1%} | {high:.1%} | {100 * (high - low):.1f} "
            f"| {median:.0f} | {level.par} |",
            flush=True,
        )


def dull(levels, seeds):
    """Each level's best style, by a race: all on a fifth of the seeds, five on half, two on all."""

    def score(level, style, seed):
        """A round that hangs on its last throw counts as that throw's odds, which varies less."""
        (played,) = play(level, partial(Dull, style=style), [seed])
        last, end = played.beats[-1], played.now
        decisive = last.net and len(end.loose) + len(last.caught) == 1
        decisive = decisive and (end.nets + (not last.caught) == 1 or end.beats_left == 0)
        return last.action.odds if decisive and level.particles is None else end.won

    for level in levels:
        scores = {style: [] for style in STYLES if level.microphone or not style.microphone}
        for share, kept in ((5, 5), (2, 2), (1, 1)):
            for style, own in scores.items():
                own += [score(level, style, seed) for seed in seeds[len(own) : len(seeds) // share]]
            scores = dict(sorted(scores.items(), key=lambda item: -np.mean(item[1]))[:kept])
        ((style, own),) = scores.items()
        print(f'"{level.name}": Style{tuple(style)},  # {np.mean(own):.0%}', flush=True)


def calibration(throws):
    """Rows of (label, odds, caught), by label and by odds."""
    labels, odds, caught = map(np.array, zip(*throws, strict=True))
    rows = {label: labels == label for label in dict.fromkeys(labels)}
    fifths = np.minimum(odds * 5, 4).astype(int)
    rows |= {f"at {20 * i}–{20 * i + 20}%": fifths == i for i in np.unique(fifths)}
    print("| Throws | Count | Mean odds | Caught | z |\n|---|--:|--:|--:|--:|")
    for label, chosen in (rows | {"all": fifths >= 0}).items():
        p, hit = odds[chosen], caught[chosen]
        z = (hit - p).sum() / np.sqrt((p * (1 - p)).sum())
        print(f"| {label} | {len(p):,} | {p.mean():.1%} | {hit.mean():.1%} | {z:.1f} |", flush=True)


def odds(levels, seeds):
    """The exact odds of a hunter with a small cloud, for each bot and then for each item."""
    plain = Level(name="", size=10, vents=1, nets=6, beats=30, microphone=True, hunches=2)
    plain = replace(plain, filter="bootstrap", particles=60)
    cases = {bot: replace(plain, bots=(bot,)) for bot in BOTS}
    mixed = replace(plain, bots=("shy", "ventriloquist"))
    cases |= {item: replace(mixed, items=(item,)) for item in ITEMS}
    throws = []
    for case, (label, level) in enumerate(cases.items()):
        # Each case has seeds of its own, so that no two share their luck.
        for played in play(level, "planner", [len(cases) * seed + case for seed in seeds]):
            judged = Referee(played.briefing).judge(played.beats)
            throws += [(label, throw.exact, throw.caught) for throw in judged]
    calibration(throws)


def pack(levels, seeds):
    """Five bots: the odds that were shown, and what separate beliefs cost the planner."""
    level = find_level("pack")
    for name in ("particle", "separate"):
        planner = play(level, "planner", seeds, name)
        print(f"\n`{name}`: the planner wins {np.mean([each.now.won for each in planner]):.1%}\n")
        # The chaser throws at lower odds, and the blind player at the lowest.
        hasty, others = replace(level, nets=8, beats=24), seeds[: len(seeds) // 4]
        rounds = {"planner": planner} | {
            p: play(hasty, p, others, name) for p in ("chaser", "blind")
        }
        calibration(
            (player, beat.action.odds, bool(beat.caught))
            for player, each in rounds.items()
            for played in each
            for beat in played.beats
            if beat.net
        )


if __name__ == "__main__":
    tables = {table.__name__: table for table in (wins, dull, odds, pack)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=tables)
    parser.add_argument("--rounds", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0, help="the first round's seed")
    parser.add_argument("--level", nargs="+", type=find_level, default=campaign())
    options = parser.parse_args()
    tables[options.table](options.level, range(options.seed, options.seed + options.rounds))
