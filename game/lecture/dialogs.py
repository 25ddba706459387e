"""What opens over a slide: the help, the scene list and the choice of methods."""

from collections.abc import Callable, Sequence
from functools import partial

import pygame

from game.errors import UserError
from game.lecture.scenes import CHAPTERS, heading
from game.lecture.story import words
from game.lecture.what_if import digit
from game.ui import widgets
from game.ui.canvas import Canvas
from game.ui.scenes import Scene
from game.ui.theme import Size, mix

FORWARD = (pygame.K_PAGEDOWN, pygame.K_RIGHT, pygame.K_DOWN, pygame.K_SPACE, pygame.K_RETURN)
BACK = (pygame.K_PAGEUP, pygame.K_LEFT, pygame.K_UP, pygame.K_BACKSPACE)
BLANK = (pygame.K_b, pygame.K_PERIOD)
DISMISS = (pygame.K_ESCAPE, pygame.K_PAGEDOWN, pygame.K_PAGEUP)
COMMAND = pygame.KMOD_CTRL | pygame.KMOD_GUI | pygame.KMOD_LALT

KEYS = {
    "Present": (
        ("→", "Next (or PageDown, Space)"),
        ("←", "Back (or PageUp)"),
        ("B", "Blank the screen (or .)"),
        ("R", "Replay this step"),
        ("Home", "Start this scene again"),
        ("S", "Scene list (or Tab)"),
        ("A", "Autoplay"),
        ("D", "Dark or light"),
        ("F", "Full screen"),
        ("Ctrl Q", "Quit"),
    ),
    "Ask the audience": (
        ("T", "Hide the truth"),
        ("G", "Hide the belief's glow"),
        ("C", "Label the cells"),
        ("L", "Lock the colour scale"),
        ("1–4", "Set the next reading"),
        ("J", "Jump the bot to the pointer"),
        ("+ −", "Double or halve n"),
        ("N", "More noise (Shift: less)"),
        ("M", "Choose methods to compare"),
        ("Z", "Reset n, noise and the walk"),
    ),
}
SIDE_BY_SIDE = range(2, 5)


def _open(canvas: Canvas, width: float, title: str, note: str) -> pygame.Rect:
    box = widgets.dialog(canvas, width, 660)
    canvas.text(title, canvas.cut(box, "top", 40, gap=14), Size.HEADING, bold=True)
    canvas.text(note, canvas.cut(box, "bottom", 28, gap=12), Size.LEAD, canvas.theme.muted)
    return box


class LectureScene(Scene):
    """The keys that work whatever is on the screen."""

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.KEYDOWN and event.mod & COMMAND:  # Clickers send such keys too.
            if event.key == pygame.K_q:
                pygame.event.post(pygame.Event(pygame.QUIT))
        elif widgets.pressed(event, *BLANK) and not isinstance(self, Blank):
            self.stack.push(Blank())
        elif self.overlay and widgets.pressed(event, *DISMISS):
            self.close()
        else:
            self.answer(event)

    def answer(self, event: pygame.Event) -> None:
        """Any other event."""


class Blank(LectureScene):
    def answer(self, event: pygame.Event) -> None:
        if widgets.pressed(event, *BLANK, *FORWARD, *BACK, pygame.K_ESCAPE):
            self.close()

    def draw(self, canvas: Canvas) -> None:
        canvas.surface.fill((0, 0, 0))


class Help(LectureScene):
    overlay = True

    def answer(self, event: pygame.Event) -> None:
        if event.type == pygame.KEYDOWN or widgets.clicked(event):
            self.close()

    def draw(self, canvas: Canvas) -> None:
        box = _open(canvas, 1020, "Keys", "Point at a cell for its numbers. Any key closes this.")
        for (title, keys), column in zip(KEYS.items(), canvas.grid(box, 2, gap=24), strict=True):
            row = canvas.cut(column, "top", 30, gap=6)
            canvas.text(title, row, Size.LEAD, canvas.theme.accent, bold=True)
            widgets.key_table(canvas, column, keys, Size.LEAD)


class _Numbered(LectureScene):
    """A list that answers to the arrows, the mouse, and each item's number."""

    overlay = True

    def __init__(self, menu: widgets.Menu, keys: Sequence[int]) -> None:
        self.menu, self.closing_keys = menu, keys

    def answer(self, event: pygame.Event) -> None:
        place = digit(event) if event.type == pygame.KEYDOWN else None
        if place is not None and place < len(self.menu.items):
            self.menu.focus = place
            self.menu.items[place].press(1)
        elif widgets.pressed(event, *self.closing_keys):
            self.close()
        else:
            self.menu.handle(event)

    def draw_rows(self, canvas: Canvas, box: pygame.Rect, rows: Sequence[tuple[str, bool]]) -> None:
        """Each row's text, and whether it is ticked."""
        theme = canvas.theme
        self.menu.boxes = canvas.grid(box, 1, len(rows), gap=5)
        for index, ((text, ticked), spot) in enumerate(zip(rows, self.menu.boxes, strict=True)):
            widgets.card(canvas, spot, index == self.menu.focus)
            row = canvas.inset(spot, 12, 0)
            widgets.keycap(canvas, str((index + 1) % 10), row, Size.LEAD)
            if ticked:
                canvas.text("✓", canvas.cut(row, "right", 30), 24, theme.accent, bold=True)
            canvas.text(text, row, 22, theme.accent if ticked else theme.text, elide=True)


class Scenes(_Numbered):
    def __init__(self, scene: int, jump: Callable[[int], None]) -> None:
        items = [widgets.Button(heading(i), partial(jump, i)) for i in range(len(CHAPTERS))]
        super().__init__(widgets.Menu(items), (pygame.K_TAB, pygame.K_s))
        self.menu.focus = scene

    def draw(self, canvas: Canvas) -> None:
        box = _open(canvas, 680, "Scenes", "Press a number, or Enter. Esc closes this.")
        self.draw_rows(canvas, box, [(chapter.title, False) for chapter in CHAPTERS])


class Methods(_Numbered):
    def __init__(
        self,
        offered: Sequence[str],
        chosen: tuple[str, ...],
        choose: Callable[[tuple[str, ...]], None],
    ) -> None:
        items = [widgets.Button(name, partial(self._toggle, name)) for name in offered]
        super().__init__(widgets.Menu(items), (pygame.K_m,))
        self.offered, self.chosen, self.choose = offered, chosen, choose

    def _toggle(self, name: str) -> None:
        others = tuple(other for other in self.chosen if other != name)
        wanted = others if name in self.chosen else (*others, name)
        if len(wanted) not in SIDE_BY_SIDE:
            first = "drop" if len(wanted) > len(others) else "add"
            raise UserError(f"Two to four methods fit side by side: {first} another first")
        self.chosen = wanted
        self.choose(wanted)

    def draw(self, canvas: Canvas) -> None:
        box = _open(canvas, 680, "Side by side", "Tick two to four by number. Esc closes this.")
        self.draw_rows(canvas, box, [(words.method(n), n in self.chosen) for n in self.offered])


def waiting(canvas: Canvas, seconds: float) -> None:
    theme, plate = canvas.theme, canvas.centred(360, 64)
    canvas.panel(plate, theme.raised, theme.accent)
    row = canvas.inset(plate, 24, 0)
    for dot in reversed(range(3)):
        colour = mix(theme.accent, theme.raised, (seconds - dot / 5) % 1)
        canvas.circle(canvas.cut(row, "right", 20).center, canvas.px(6), colour)
    canvas.text("Running the filters", row, 24)
