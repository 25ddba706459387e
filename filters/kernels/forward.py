"""The forward algorithm over many readings in one call. Each step is a move and then a reading.

Both tables of results may be empty, for a caller who doesn't want them.
"""

import numpy as np

from filters.arrays import BLOCK, Codes, Floats, Ints, States
from filters.kernels.conditioning import Pairs, condition, look_up_block, pair_up
from filters.kernels.jit import inner_loop, unordered_add
from filters.kernels.magnitudes import FLOOR, extremes, shrinkage
from filters.kernels.moving import (
    Multiples,
    Unrolled,
    apply_diagonals,
    apply_rows,
    move_block_by_bits,
    times_matrix,
)
from filters.kernels.rows import Table, push_logs

# The likelihood of step t in state s is table[rows[t], labels[s]].
Heard = tuple[States, Codes, Floats]
Results = tuple[Floats, Floats]


@inner_loop
def step_shrinkages(table: Floats, least_move: float, refills: bool, out: Floats) -> None:
    """For each reading, the most that a move and that reading can shrink any probability.

    Where every move refills every state, all that matters is that the reading keeps its peak.
    """
    for row in range(len(table)):
        if refills:
            peak = 0.0
            for label in range(table.shape[1]):
                peak = max(peak, table[row, label])
            out[row] = 1e-50 < peak < 1e50
        else:
            out[row] = least_move * shrinkage(*extremes(table[row]))


@inner_loop
def forward(
    heard: Heard,
    shrinkages: Floats,
    limits: tuple[float, bool, float],
    matrix: Floats | None,
    unrolled: Unrolled,
    diagonals: tuple[Multiples, Ints, Floats] | None,
    multiples: Multiples | None,
    remainder: tuple[States, States, Ints, Floats] | None,
    pairs: Pairs,
    buffers: tuple[Floats, Floats, Floats, Floats, Floats],
    results: Results,
) -> tuple[int, float, float, float]:
    """Go on while no probability can underflow. The first two buffers take turns as the belief.

    limits: the margin before underflow, whether it may be measured afresh, and the least chance
    of a reading. Returns the steps done, their log evidence, the belief's sum, and the margin.
    """
    (rows, labels, table), (predicted, filtered) = heard, results
    (margin, may_measure, least_chance), (now, spare, moved, likelihoods, both) = limits, buffers
    size = len(unrolled) if len(unrolled) else len(moved)
    pad = np.uint64(0 if diagonals is None else (len(now) - size) // 2)
    total, product, log_evidence, done = 1.0, 1.0, 0.0, 0
    for t in range(len(rows)):
        row, scale, chance = rows[t], 1 / total, 0.0
        if not margin * shrinkages[row] >= 1:
            if may_measure:
                margin = extremes(now)[0] / max(total, 1.0) / FLOOR
            if not margin * shrinkages[row] >= 1:
                break
        if matrix is not None:
            times_matrix(now, matrix, moved, unrolled)
            for s in range(size):
                spare[s] = joint = moved[s] * scale * table[row, labels[s]]
                chance = unordered_add(chance, joint)
        if diagonals is not None:
            out = spare[pad : pad + np.uint64(size)]
            if multiples is None and remainder is None and not len(predicted):
                pair_up(table[row], pairs, both)
                for begin in range(0, size, BLOCK):
                    block = out[begin : begin + BLOCK]
                    these = likelihoods[: len(block)] if len(labels) else table[row, begin:]
                    if len(labels):
                        look_up_block(begin, labels, table[row], pairs, both, these)
                    chance += move_block_by_bits(
                        (now, int(np.int64(pad))), begin, *diagonals, these, scale, block
                    )
            else:
                apply_diagonals(now, *diagonals, multiples, moved)
                if remainder is not None:
                    apply_rows(now[pad:], *remainder, moved)
                chance = condition(moved, scale, labels, table[row], pairs, both, out)
        if not least_chance <= chance < 1e290:
            break
        if len(predicted):
            for s in range(size):
                predicted[t, s] = moved[s] * scale
        if len(filtered):
            per_chance = 1 / chance
            for s in range(size):
                filtered[t, s] = spare[pad + np.uint64(s)] * per_chance
        now, spare, total, done = spare, now, chance, t + 1
        margin *= shrinkages[row] * min(chance, 1.0)
        if 1e-200 < product * chance < 1e200:
            product *= chance
        else:
            log_evidence, product = log_evidence + np.log(product) + np.log(chance), 1.0
    return done, log_evidence + np.log(product), total, margin


@inner_loop
def forward_in_logs(
    heard: Heard, moves: Table, logs: Floats, scratch: Floats, results: Results
) -> tuple[int, float]:
    """The same at any range, up to an impossible reading. Only `predicted` is not in logs."""
    (rows, labels, table), (predicted, filtered) = heard, results
    moved, log_evidence = scratch[0], 0.0
    for t in range(len(rows)):
        push_logs(logs, moves, scratch[1], moved)
        peak, total = -np.inf, 0.0
        for s in range(len(logs)):
            if len(predicted):
                predicted[t, s] = np.exp(moved[s])
            moved[s] += table[rows[t], labels[s]]
            peak = max(peak, moved[s])
        if peak == -np.inf:
            return t, log_evidence
        for s in range(len(logs)):
            total += np.exp(moved[s] - peak) if moved[s] > peak - 45 else 0.0
        log_total = np.log(total)
        log_evidence += peak + log_total
        for s in range(len(logs)):
            logs[s] = moved[s] - peak - log_total
            if len(filtered):
                filtered[t, s] = logs[s]
    return len(rows), log_evidence
