"""Counter-based random numbers.

A filter's whole random state is one integer, its key, which grows by one for each kernel call.
So it is free to copy and cheap to pass, and draw number i doesn't wait for draw i − 1.
"""

import secrets

import numpy as np

from filters.arrays import Floats
from filters.kernels.jit import inner_loop, kernel

GOLDEN = 0x9E3779B97F4A7C15
# Prime, so that all the bits of a long seed count, and low enough that keys never leave int64.
KEYS = 2**61 - 1
# Systematic sampling counts in fixed point, with this many bits after the point.
POINT = np.uint64(28)
ROUNDER = np.float64(2**52)
ROUNDER_BITS = ROUNDER.view(np.uint64)


def first_key(seed: int | None) -> int:
    """Where a seed's keys begin. Neighbouring seeds begin far apart."""
    if seed is None:
        return secrets.randbelow(KEYS)
    return (seed + 1) * GOLDEN % KEYS


@inner_loop
def bits(stream: int | np.uint64, index: int) -> np.uint64:
    """64 random bits: output number `index` of SplitMix64, started at `stream`."""
    z = np.uint64(stream) + np.uint64(index) * np.uint64(GOLDEN)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


@inner_loop
def uniform(stream: np.uint64, index: int) -> float:
    """A draw from [0, 1). Open the stream with `bits(key, 0)`."""
    return float(np.int64(bits(stream, index) >> np.uint64(11))) * 2.0**-53


@inner_loop
def fixed_uniform(key: int) -> np.uint64:
    """A draw from [0, 1), in fixed point."""
    return bits(key, 0) >> (np.uint64(64) - POINT)


@inner_loop
def fixed(value: float) -> np.uint64:
    """A value below 2²⁴, in fixed point. The sum rounds it faster than a conversion would."""
    return np.float64(value * 2.0**POINT + ROUNDER).view(np.uint64) - ROUNDER_BITS


@kernel
def uniforms(key: int, count: int) -> Floats:
    stream = bits(key, 0)
    out = np.empty(count)
    for i in range(count):
        out[i] = uniform(stream, i)
    return out
