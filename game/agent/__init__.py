"""The game as a Gymnasium environment, with the `agents` extra.

env = gymnasium.make("game.agent:CatchTheBot-v0", level="shy")
"""

import gymnasium

gymnasium.register("CatchTheBot-v0", "game.agent.environment:CatchTheBot")
