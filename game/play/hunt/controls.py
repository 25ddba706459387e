"""Walking and aiming, by arrows, mouse and stillness. Every other key is in `keymap`."""

from collections.abc import Callable

import numpy as np
import pygame
from msgspec.structs import replace

from game.play.hunt.keymap import LOOKING, RUNNING
from game.play.views.viewpoint import Viewpoint
from game.ui import widgets
from game.world.rooms.paths import route
from game.world.rooms.room import DIRECTIONS
from game.world.rounds.rules import LISTEN, NETS, Action, Situation

STILLNESS = 0.7
"""In real time, this many seconds without an action is a listen."""
FIRST_REPEAT, REPEAT = 0.3, 0.18
WORTH_A_CLICK = 0.1
"""At lower odds a click walks. A net can still be taken in hand and thrown anywhere in reach."""
SETTLING = 0.5
"""Seconds after a walk in which a click is still meant for walking."""

Step = tuple[int, int]


class Controls:
    """Holding something to aim stops the clock; pointing takes no time, so it doesn't."""

    def __init__(
        self,
        view: Viewpoint,
        throw_at: Callable[[int | None], Action],
        on_blocked: Callable[[], object],
    ) -> None:
        """`throw_at` gives the best throw at a cell, or with None anywhere, and its odds."""
        self.in_hand: Action | None = None
        """The net or the item that is being aimed."""
        self.route: list[int] = []
        """What is left of the walk that was clicked."""
        self.modifiers = 0
        self._view, self._throw_at, self._on_blocked = view, throw_at, on_blocked
        self._pointer: tuple[int, int] | None = None
        self._walked_by: tuple[int, int] | None = None
        """Where the pointer was at the last click that walked, until it is moved away."""
        self._held: list[Step] = []
        self._looking: Step | None = None
        self._still = self._lingering = self._settling = 0.0
        self._repeat_after = FIRST_REPEAT
        self._just_acted = False

    @property
    def shift(self) -> bool:
        return bool(self.modifiers & RUNNING)

    @property
    def pointed(self) -> int | None:
        return None if self._pointer is None else self._view.cell_at(self._pointer)

    def intent(self, now: Situation) -> Action | None:
        """What is being aimed or looked at, or else what a click would do in one beat."""
        if self.in_hand:
            return self.in_hand
        if self._looking:
            return now.step(DIRECTIONS.index(self._looking), self.shift)
        if (cell := self.pointed) is None or self.route:
            return None
        walking = self._walked_by or self._settling > 0 or self.modifiers & LOOKING
        if cell in now.targets and not walking:
            throw = self._throw_at(cell)
            if (throw.odds or 0) >= WORTH_A_CLICK:
                return throw
        step = LISTEN if cell == now.hunter else Action("step", cell)
        return step if now.allows(step) else None

    def let_go(self) -> None:
        """Forget what is held down. Its release may go to another window."""
        self._held, self.route, self._looking, self.modifiers, self._still = [], [], None, 0, 0.0

    def acted(self, action: Action) -> None:
        self.route = self.route if action.kind == "step" else []
        self.in_hand, self._looking = None, None
        self._still, self._lingering, self._just_acted = 0.0, 0.0, True

    def linger(self, seconds: float) -> None:
        """Put the next listen off, while a net flies or advice is read. A key still acts."""
        self._lingering = (
            max(self._lingering, self._still + seconds) if seconds else self._lingering
        )

    def take(self, first: Action, now: Situation) -> Action | None:
        """Take something in hand, aimed as near as may be to `first`. A second time, use it."""
        if self.in_hand and self.in_hand.kind == first.kind:
            return self.in_hand
        if not now.can(first.kind):
            return self.or_bump(None, now)
        self.let_go()
        aimed = _moved(now, first, (0, 0))
        self.in_hand = aimed if now.allows(aimed) else _turned(now, aimed)
        return None

    def put_away(self) -> None:
        self.in_hand = None

    def turn(self, now: Situation) -> None:
        held = self.in_hand or self._throw_at(self.pointed if self.pointed in now.targets else None)
        self.in_hand = _turned(now, held)

    def or_bump(self, action: Action | None, now: Situation) -> Action | None:
        if action and now.allows(action):
            return action
        self._on_blocked()
        return None

    def handle(self, event: pygame.Event, now: Situation) -> Action | None:
        if event.type == pygame.KEYDOWN:
            return self._key(event, now)
        if event.type == pygame.KEYUP:
            self._held = [step for step in self._held if step != widgets.direction(event)]
            self._looking = self._looking if self.modifiers & LOOKING else None
        elif event.type == pygame.MOUSEMOTION:
            self._point(event.pos, now)
        elif event.type == pygame.MOUSEWHEEL and self.in_hand:
            self.turn(now)
        elif event.type == pygame.WINDOWLEAVE:
            self._pointer = None
        elif event.type == pygame.MOUSEBUTTONDOWN:
            return self._click(event, now)
        return None

    def wait(self, seconds: float, now: Situation, listening: bool) -> Action | None:
        """Let time pass. However long it was, it makes one beat at most."""
        self._settling -= seconds
        if self._just_acted or self.in_hand or (self.modifiers & LOOKING and not self.route):
            self._just_acted = False
            return None
        self._still += seconds
        if self._still >= self._repeat_after and (step := self._keep_walking(now)):
            self._repeat_after = REPEAT
            return step
        return LISTEN if listening and self._still >= STILLNESS + self._lingering else None

    def _keep_walking(self, now: Situation) -> Action | None:
        if self._held:
            return now.step(DIRECTIONS.index(self._held[-1]), self.shift)
        if not self.route:
            return None
        stride, self.route = self.route[: now.rules.stride], self.route[now.rules.stride :]
        self._settling = SETTLING
        return Action("step", stride[-1])

    def _key(self, event: pygame.Event, now: Situation) -> Action | None:
        if step := widgets.direction(event):
            self._pointer, self.route = None, []
            if self.in_hand:
                self.in_hand = _moved(now, self.in_hand, step)
            elif self.modifiers & LOOKING:
                self._looking = step
            else:
                self._held = [*(other for other in self._held if other != step), step]
                self._repeat_after = FIRST_REPEAT
                return self.or_bump(now.step(DIRECTIONS.index(step), self.shift), now)
        return None

    def _point(self, pixel: tuple[int, int], now: Situation) -> None:
        self._pointer = pixel
        if self._walked_by and pygame.Vector2(pixel).distance_to(self._walked_by) > 24:
            self._walked_by = None
        if self.in_hand and now.allows(moved := replace(self.in_hand, cell=self.pointed)):
            self.in_hand = moved

    def _click(self, event: pygame.Event, now: Situation) -> Action | None:
        """The left button does what is shown under the pointer. Any other click walks there."""
        self._point(event.pos, now)
        cell, shown = self.pointed, self.intent(now)
        if cell is None or event.button not in (pygame.BUTTON_LEFT, pygame.BUTTON_RIGHT):
            return None
        if widgets.clicked(event) and shown and shown.kind != "step" and shown.cell == cell:
            return shown
        if self.in_hand:
            self.in_hand = None
            return None
        if cell == now.hunter:
            self.route = []
            return None if self._walked_by and widgets.clicked(event) else LISTEN
        self._walked_by, self._settling, self._repeat_after = event.pos, SETTLING, REPEAT
        self.route = route(now.room, now.hunter, cell)
        return self.or_bump(self._keep_walking(now), now)


def _turned(now: Situation, aimed: Action) -> Action:
    """To the next shape that the rules allow."""
    shapes = list(NETS)
    after = shapes.index(aimed.shape) + 1
    turns = (replace(aimed, shape=shape) for shape in shapes[after:] + shapes[:after])
    return next(filter(now.allows, turns), aimed)


def _moved(now: Situation, aimed: Action, step: Step) -> Action:
    """To the nearest cell that lies that way, so that the aim slides round walls and edges."""
    cells = np.array(now.aims(aimed.kind), int)
    row, col = now.room.position(now.hunter if aimed.cell is None else aimed.cell)
    down, right = cells // now.room.cols - row, cells % now.room.cols - col
    ahead = down * step[0] + right * step[1]
    aside = abs(down) + abs(right) - abs(ahead)
    allowed = np.flatnonzero((ahead > 0) | (step == (0, 0)))
    if not len(allowed):
        return aimed
    nearest = allowed[np.lexsort((ahead[allowed], aside[allowed]))[0]]
    return replace(aimed, cell=int(cells[nearest]))
