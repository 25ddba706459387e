"""Time the filters on the game's own rounds: uv run python benchmarks/rounds.py

The scripted planner hunts a shy bot, so the ear moves, footsteps patch the motion, and nets miss.
"""

from functools import partial

from contenders import best_time

import filters
from game.world.levels.level import sandbox
from game.world.players.scripted import Autoplay
from game.world.rounds.bot_filter import beat_evidence

SIZES, SEEDS = (12, 64, 256, 1024), range(5)
METHODS = [("exact", None), ("particle", None), ("particle", 1000), ("bootstrap", 1000)]


def recorded(size, seed):
    played = Autoplay(sandbox(size, bot="shy"), "planner", seed).finish()
    model = played.briefing.models[0]
    heard = [beat for beat in played.beats if not beat.caught]
    return model.hmm, [(model.patch(b.footstep), beat_evidence(model, b, 0)) for b in heard]


def follow(name, n, rounds):
    for hmm, beats in rounds:
        f = filters.create(name, hmm, n=n, seed=0)
        for patch, evidence in beats:
            f.predict(patch)
            f.update(evidence)
    return 0


if __name__ == "__main__":
    headings = [f"`{name}`" + (f", n={n:,}" if n else "") for name, n in METHODS]
    print(f"| µs a beat | {' | '.join(headings)} |\n|---{'|---:' * len(METHODS)}|")
    for size in SIZES:
        rounds = [recorded(size, seed) for seed in SEEDS]
        count = sum(len(beats) for _, beats in rounds)
        times = [best_time(partial(follow, name, n, rounds), 0.1)[0] for name, n in METHODS]
        print(f"| m={size} | {' | '.join(f'{t / count * 1e6:,.0f}' for t in times)} |", flush=True)
