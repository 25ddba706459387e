"""Keys, the mouse and stillness, turned into the hunter's actions."""

from collections.abc import Callable

import pygame

from game.play.views.viewpoint import Viewpoint
from game.ui import widgets
from game.world.rooms.room import DIRECTIONS
from game.world.rounds.rules import DROP, LISTEN, Action, Situation

STILLNESS = 0.7
"""In real time, this many seconds without an action is a listen."""
FIRST_REPEAT, REPEAT = 0.3, 0.18

Step = tuple[int, int]


class Controls:
    """Aiming by keyboard holds the clock; aiming by mouse takes no time, so it doesn't."""

    def __init__(
        self,
        view: Viewpoint,
        best_target: Callable[[], int],
        on_blocked: Callable[[], object],
    ) -> None:
        self.aiming: int | None = None
        """The target, while aiming by keyboard."""
        self._view, self._best_target, self._on_blocked = view, best_target, on_blocked
        self._pointer: tuple[int, int] | None = None
        self._held: list[Step] = []
        self._goal: int | None = None
        self.shift = False
        self._still = self._lingering = 0.0
        self._repeat_after = FIRST_REPEAT
        self._just_acted = False

    def target(self, now: Situation) -> int | None:
        """Where a net would land if thrown now, by either kind of aiming."""
        if self.aiming is not None or self._pointer is None:
            return self.aiming
        cell = self._view.camera.cell_at(self._pointer)
        return cell if cell in now.targets and self._goal is None else None

    def let_go(self) -> None:
        """Forget what is held down. Its release may go to another window."""
        self._held, self._goal, self.shift, self._still = [], None, False, 0.0

    def acted(self) -> None:
        self._still, self._lingering, self._just_acted = 0.0, 0.0, True

    def linger(self, seconds: float) -> None:
        """Put the next listen off, while a net flies or advice is read. A key still acts."""
        self._lingering += seconds

    def handle(self, event: pygame.Event, now: Situation) -> Action | None:
        if event.type == pygame.KEYDOWN:
            self._pointer = None
            return self._key(event, now)
        if event.type == pygame.KEYUP and (step := widgets.direction(event)) in self._held:
            self._held.remove(step)
        elif event.type == pygame.MOUSEMOTION:
            self._pointer = event.pos
        elif event.type == pygame.MOUSEBUTTONUP:
            self._goal = None
        elif event.type == pygame.WINDOWLEAVE:
            self._pointer = None
        elif event.type == pygame.MOUSEBUTTONDOWN:
            return self._click(event, now)
        return None

    def wait(self, seconds: float, now: Situation, listening: bool) -> Action | None:
        """Let time pass. However long it was, it makes one beat at most."""
        if self._just_acted or self.aiming is not None:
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
        step = None if self._goal is None else now.step_towards(self._goal)
        self._goal = self._goal if step else None
        return step

    def aim_or_throw(self) -> Action | None:
        target, self.aiming = self.aiming, None
        if target is not None:
            return Action("throw", target)
        self.let_go()
        self.aiming = self._best_target()
        return None

    def drop(self, now: Situation) -> Action | None:
        return self._or_bump(DROP if now.can_drop else None)

    def _key(self, event: pygame.Event, now: Situation) -> Action | None:
        step = widgets.direction(event)
        if self.aiming is not None:
            if step:
                self.aiming = _nudge(now, self.aiming, step)
            elif event.key == pygame.K_ESCAPE:
                self.aiming = None
            elif event.key in widgets.CONFIRM:
                return self.aim_or_throw()
        elif step:
            self._held = [*(other for other in self._held if other != step), step]
            self._repeat_after = FIRST_REPEAT
            return self._or_bump(now.step(DIRECTIONS.index(step), self.shift))
        elif event.key == pygame.K_SPACE:
            return self.aim_or_throw()
        elif event.key in widgets.CONFIRM:
            return LISTEN
        elif event.key == pygame.K_m:
            return self.drop(now)
        return None

    def _click(self, event: pygame.Event, now: Situation) -> Action | None:
        """The left button throws where a net can reach. Any other click in the room walks."""
        cell = self._view.cell_at(event.pos)
        if cell is None or event.button not in (pygame.BUTTON_LEFT, pygame.BUTTON_RIGHT):
            return None
        self.aiming, self._pointer = None, event.pos
        if widgets.clicked(event) and cell == self.target(now):
            return Action("throw", cell)
        self._goal, self._repeat_after = cell, FIRST_REPEAT
        return LISTEN if cell == now.hunter else self._or_bump(now.step_towards(cell))

    def _or_bump(self, action: Action | None) -> Action | None:
        if action is None:
            self._on_blocked()
        return action


def _nudge(now: Situation, target: int, step: Step) -> int:
    """The nearest target that lies that way, so that the aim slides round walls and edges."""
    row, col = now.room.position(target)

    def offsets(cell: int) -> tuple[int, int]:
        down, right = (a - b for a, b in zip(now.room.position(cell), (row, col), strict=True))
        return abs(down * step[1] + right * step[0]), down * step[0] + right * step[1]

    return min((cell for cell in now.targets if offsets(cell)[1] > 0), key=offsets, default=target)
