"""Separate random streams from one seed, so that no part's draws disturb another's."""

from typing import Literal, get_args

import numpy as np

from game.errors import UserError

Purpose = Literal[
    "room", "furniture", "walk", "noise", "filter", "player", "doors", "floor", "stock"
]


def stream(seed: int, purpose: Purpose, index: int = 0) -> np.random.Generator:
    if seed < 0:
        raise UserError(f"the seed must be 0 or more, not {seed}")
    key = get_args(Purpose).index(purpose), index
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=key))
