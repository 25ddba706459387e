"""Baum-Welch: learn a model from its readings alone. Each iteration is two phases:

    expect     smooth each sequence, and count the starts, moves and symbols that it implies
    maximise   make each row of the model its counts, scaled to sum to 1

No iteration lowers the evidence, and a probability that is zero stays zero.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from filters.arrays import TINY, Floats, compact
from filters.errors import ImpossibleEvidence
from filters.kernels.backward import count_symbols
from filters.methods.offline.smoothing import MoveCounts, forward_backward
from filters.model.checks import whole_number
from filters.model.hmm import HMM, check_is_hmm
from filters.model.moves import Moves, Rows
from filters.model.sequences import Patches, Readings, Sequence

TABLES = ("start", "transition", "emission")


@dataclass(frozen=True, eq=False)
class Fit:
    """The model, and the total log evidence before each iteration."""

    hmm: HMM
    log_evidences: list[float]


class Counts(NamedTuple):
    starts: Floats
    moves: MoveCounts
    symbols: Floats  # Laid out as `HMM.table`.


def fit(
    hmm: HMM,
    sequences: Iterable[Readings],
    iterations: int = 100,
    *,
    tied: bool = False,
    learn: Collection[str] = TABLES,
    tolerance: float = 1e-6,
    patches: Iterable[Patches] | None = None,
) -> Fit:
    """Improve `hmm` until an iteration gains less than `tolerance` in log evidence.

    tied: states of one kind in `hmm.moves` share what they learn, as cells of a room should.
    learn: which tables may change. The emission is learned only from readings that are symbols.
    patches: those of each sequence.
    """
    iterations, learn = whole_number("iterations", iterations, 0), _tables(learn)
    data, log_evidences = _read(hmm, sequences, patches), list[float]()
    if learn == {"emission"} and any(sequence.symbols is None for sequence in data):
        raise ValueError("the emission is learned only from symbols, not from likelihoods")
    if "transition" in learn and not tied:
        hmm = hmm.with_tables(hmm.start, _untied(hmm.moves), hmm.emission)
    for _ in range(iterations):
        counts, log_evidence = _expect(hmm, data)
        hmm = _maximise(hmm, counts, learn)
        log_evidences.append(log_evidence)
        if len(log_evidences) > 1 and log_evidence - log_evidences[-2] < tolerance:
            break
    return Fit(hmm, log_evidences)


def _expect(hmm: HMM, data: list[Sequence]) -> tuple[Counts, float]:
    counts = Counts(np.zeros(hmm.size), MoveCounts(hmm.moves), np.zeros_like(hmm.table))
    total = 0.0
    for number, sequence in enumerate(data):
        sequence.hmm = hmm
        try:
            smoothed, log_evidence = forward_backward(sequence, counts.moves)
        except ImpossibleEvidence as error:
            raise ImpossibleEvidence(f"sequences[{number}]: {error}") from None
        counts.starts[:] += smoothed[:1].sum(axis=0)
        if sequence.symbols is not None:
            count_symbols(sequence.symbols, smoothed, hmm.labels, counts.symbols)
        total += log_evidence
    return counts, total


def _maximise(hmm: HMM, counts: Counts, learn: set[str]) -> HMM:
    start, moves, emission = hmm.start, hmm.moves, hmm.emission
    if "start" in learn:
        start = _shares(counts.starts, counts.starts.sum(), start)
    if "transition" in learn:
        rows, used = moves.rows, counts.moves.total()
        totals = np.add.reduceat(used, rows.starts[:-1]).repeat(rows.widths)
        probabilities = _shares(used, totals, rows.probabilities)
        kept = probabilities > 0
        widths = np.add.reduceat(kept, rows.starts[:-1], dtype=int)
        moves = Moves.from_rows(moves.kinds, Rows(widths, rows.offsets[kept], probabilities[kept]))
    if "emission" in learn and emission is not None:
        heard = counts.symbols[:-1].T
        emission = _shares(heard, heard.sum(axis=1, keepdims=True), emission)
    return hmm.with_tables(start, moves, emission)


def _shares(counts: Floats, totals: Floats | float, before: Floats) -> Floats:
    """A row that was never used stays as it was."""
    return np.where(totals > TINY, counts / np.maximum(totals, TINY), before)


def _untied(moves: Moves) -> Moves:
    rows, entries = moves.rows, moves.rows.entries(moves.kinds)[1]
    own = Rows(rows.widths[moves.kinds], rows.offsets[entries], rows.probabilities[entries])
    return Moves.from_rows(compact(np.arange(moves.size, dtype=np.uint32), moves.size), own)


def _tables(learn: Collection[str]) -> set[str]:
    names = {learn} if isinstance(learn, str) else set(learn)
    if unknown := names - set(TABLES):
        raise ValueError(f"learn takes {', '.join(TABLES)}, not {unknown.pop()!r}")
    return names


def _read(
    hmm: HMM, sequences: Iterable[Readings], patches: Iterable[Patches] | None
) -> list[Sequence]:
    check_is_hmm(hmm)
    advice = "sequences must be a list of sequences: for just one, pass [xs]"
    if isinstance(sequences, Mapping) or not isinstance(sequences, Iterable):
        raise ValueError(advice)
    # A column or a data frame is far likelier to be one sequence than to be many.
    if getattr(sequences, "shape", ())[1:] == (1,) or hasattr(sequences, "columns"):
        raise ValueError(advice)
    if hasattr(sequences, "ngroups"):
        raise ValueError("sequences is a pandas groupby: pass [xs for _, xs in groups]")
    if not (listed := list(sequences)):
        raise ValueError("sequences is empty")
    each = [None] * len(listed) if patches is None else list(patches)
    if len(each) != len(listed):
        raise ValueError(f"patches has {len(each)} entries, for {len(listed)} sequences")
    data: list[Sequence] = []
    for xs, own in zip(listed, each, strict=True):
        if xs is None or np.isscalar(xs):
            raise ValueError(advice)
        try:
            data.append(Sequence(hmm, xs, own))
        except ValueError as error:
            raise ValueError(f"sequences[{len(data)}]: {error}") from None
    if len({sequence.symbols is None for sequence in data if len(sequence)}) > 1:
        raise ValueError("sequences must all be symbols, or all be likelihoods or evidence")
    return data
