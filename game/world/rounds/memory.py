"""What a round will take in memory, so that one which can't fit is refused before it is built."""

from collections.abc import Iterable, Sequence

import filters
from filters.model.checks import fits_in_memory, spare_memory
from game.errors import UserError
from game.world.model.bots import find_bot

_MODEL = 16  # Bytes a state for a room and its tables, at the peak while they are built.
_MODE = 12  # More for each mode after the first: its moves lie on far diagonals.


def bytes_needed(
    cells: int, bots: Sequence[str], methods: Iterable[tuple[str, int | None]] = ()
) -> int:
    """For the bots' models, and for each bot a filter of each name and n."""
    modes = [find_bot(bot).modes for bot in bots]
    total = cells * sum(_MODEL * find_bot(bot).modes for bot in set(bots))
    total += cells * sum(_MODE * count * (count - 1) for count in modes)
    for name, n in methods:
        # Someone's own filter is taken to be as frugal as the default.
        method = filters.METHODS.get(name, filters.METHODS[filters.DEFAULT])
        total += sum(method.memory.total(count * cells, n) for count in modes)
    return total


def check_memory(
    cells: int, bots: Sequence[str], methods: Sequence[tuple[str, int | None]] = ()
) -> None:
    states = cells * sum(find_bot(bot).modes for bot in bots)
    who = f"a {bots[0]}" if len(bots) == 1 else f"{len(bots)} bots"
    how = "".join(f" with {name}" + (f" at n = {n:,}" if n else "") for name, n in methods[-1:])
    try:
        what = f"following {who}{how} through {states:,} states"
        fits_in_memory(what, bytes_needed(cells, bots, methods))
    except filters.TooLarge as error:
        raise UserError(str(error)) from None


def check_any(
    cells: int,
    bots: Sequence[str],
    rivals: Sequence[tuple[str, int | None]],
    beside: Sequence[tuple[str, int | None]] = (),
) -> int:
    """For filters that take turns: the bytes of the largest that fits. Refuses if none does."""
    rivals = rivals or [(filters.DEFAULT, None)]
    sizes = {bytes_needed(cells, bots, [*beside, each]): each for each in rivals}
    check_memory(cells, bots, [*beside, sizes[min(sizes)]])
    return max(size for size in sizes if size <= spare_memory())
