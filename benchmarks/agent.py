"""Steps a second through `gymnasium.make`, on one core.

uv run --extra agents python benchmarks/agent.py [LEVEL ...]
"""

import sys
from time import perf_counter

import gymnasium
import numpy as np

STEPS = 3000


def rate(env, throws):
    """A random agent, resets included. One that may throw is out of nets in a few beats."""
    rng = np.random.default_rng(0)
    wanted = np.array([throws or move.kind != "throw" for move in env.unwrapped.actions.moves])
    _, info = env.reset(seed=0)
    began, rounds = perf_counter(), 1
    for luck in rng.random(STEPS):
        choices = np.flatnonzero(info["action_mask"] & wanted)
        _, _, over, _, info = env.step(choices[int(luck * len(choices))])
        if over:
            (_, info), rounds = env.reset(), rounds + 1
    return STEPS / (perf_counter() - began), STEPS / rounds


for level in sys.argv[1:] or ["wanderer", "shy"]:
    for observation in ("readings", "glow"):
        env = gymnasium.make("game.agent:CatchTheBot-v0", level=level, observation=observation)
        for throws in (False, True):
            speed, length = max(rate(env, throws) for _ in range(2))
            print(f"{level}, {observation}: {speed:,.0f} steps a second, in rounds of {length:.1f}")
