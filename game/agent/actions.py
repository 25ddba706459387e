"""Every action that a level's rules know, numbered."""

from dataclasses import replace
from typing import NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from game.world.rooms.paths import EARSHOT
from game.world.rooms.room import Room
from game.world.rounds.rules import Action, Kind, Shape, Situation

Mask = NDArray[np.int8]


class Move(NamedTuple):
    """An action, wherever the hunter stands."""

    kind: Kind
    shape: Shape
    offset: tuple[int, int] | None = None
    """(down, right) from the hunter."""
    cell: int | None = None
    """In place of an offset, for an action that can be aimed anywhere in the room."""


class Actions:
    """The rules are asked what they allow in the middle of an empty room, so a new kind of action,
    or a new reach, needs no change here."""

    def __init__(self, opening: Situation) -> None:
        side = 2 * EARSHOT + 3
        empty = Room(np.ones((side, side), np.bool_))
        probe = replace(opening, room=empty, hunter=empty.size // 2)
        self.moves = [
            move for kind in get_args(Kind) for move in _moves(probe, kind, opening.room.size)
        ]
        self._numbers = {move: number for number, move in enumerate(self.moves)}
        self._places: dict[Kind, dict[object, list[int]]] = {}
        """For each kind, and each place that it can be aimed at, the numbers of its shapes."""
        for number, (kind, _, offset, cell) in enumerate(self.moves):
            self._places.setdefault(kind, {}).setdefault(offset or cell, []).append(number)
        self._relative = {move.kind for move in self.moves if move.offset}
        self._last: tuple[object, Mask] | None = None

    def mask(self, now: Situation) -> Mask:
        """1 for each action that is allowed now. It is shared, so copy it before writing."""
        kinds = [kind for kind in self._places if now.can(kind)]
        key = now.room, now.hunter, kinds
        if self._last is None or self._last[0] != key:
            self._last = key, self._mask(now, kinds)
        return self._last[1]

    def _mask(self, now: Situation, kinds: list[Kind]) -> Mask:
        cols, allowed = now.room.cols, list[int]()
        row, col = divmod(now.hunter, cols)
        for kind in kinds:
            places = self._places[kind]
            if kind in self._relative:
                for cell in now.aims(kind):
                    allowed += places[cell // cols - row, cell % cols - col]
            else:
                allowed += places.get(None) or (n for at in now.aims(kind) for n in places[at])
        mask = np.zeros(len(self.moves), np.int8)
        mask[allowed] = 1
        return mask

    def action(self, now: Situation, number: int) -> Action:
        """For a number that the mask allows."""
        kind, shape, offset, cell = self.moves[number]
        if offset:
            cell = now.hunter + offset[0] * now.room.cols + offset[1]
        return Action(kind, cell, shape=shape)

    def number(self, now: Situation, action: Action) -> int:
        if action.cell is None or action.kind not in self._relative:
            return self._numbers[Move(action.kind, action.shape, cell=action.cell)]
        return self._numbers[Move(action.kind, action.shape, _offset(now, action.cell))]


def _moves(probe: Situation, kind: Kind, cells: int) -> list[Move]:
    aims = probe.aims(kind)
    first = aims[0] if aims else None
    shapes = [shape for shape in get_args(Shape) if probe.allows(Action(kind, first, shape=shape))]
    if len(aims) == probe.room.size:
        return [Move(kind, shape, cell=cell) for shape in shapes for cell in range(cells)]
    offsets: list[tuple[int, int] | None] = [_offset(probe, cell) for cell in aims]
    return [Move(kind, shape, offset) for shape in shapes for offset in offsets or [None]]


def _offset(now: Situation, cell: int) -> tuple[int, int]:
    (row, col), (from_row, from_col) = now.room.position(cell), now.room.position(now.hunter)
    return row - from_row, col - from_col
