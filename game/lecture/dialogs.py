"""What opens over a slide: the help, the blank, and the lists."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial

import pygame

from game.errors import UserError
from game.lecture.drawing.slide import FOOT
from game.lecture.notes import NotesWindow
from game.ui import keys, widgets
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
        ("W", "The deck's saved what-ifs"),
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

    toast_lift = FOOT

    def handle(self, event: pygame.Event) -> None:
        if isinstance(getattr(event, "window", None), NotesWindow) and event.type != pygame.KEYDOWN:
            event.window.answer(event)
        elif event.type == pygame.KEYDOWN and event.mod & COMMAND:  # Clickers send such keys too.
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
        for (title, listed), column in zip(KEYS.items(), canvas.grid(box, 2, gap=24), strict=True):
            row = canvas.cut(column, "top", 30, gap=6)
            canvas.text(title, row, Size.LEAD, canvas.theme.accent, bold=True)
            widgets.key_table(canvas, column, listed, Size.LEAD)


class _Numbered(LectureScene):
    """A list that answers to the arrows, the mouse, and the numbers of its first ten items."""

    overlay = True

    def __init__(self, items: Sequence[widgets.Button], closing_key: int) -> None:
        self.menu, self.closing_keys = widgets.Menu(items), (closing_key, pygame.K_TAB)

    def answer(self, event: pygame.Event) -> None:
        place = keys.digit(event) if event.type == pygame.KEYDOWN else None
        if place is not None and place < len(self.menu.items):
            self.menu.focus = place
            self.menu.items[place].press(1)
        elif widgets.pressed(event, *self.closing_keys):
            self.close()
        else:
            self.menu.handle(event)

    def draw_list(self, canvas: Canvas, title: str, note: str, ticked: Collection[str]) -> None:
        theme, items = canvas.theme, self.menu.items
        columns = math.ceil(len(items) / 10)
        box = _open(canvas, 680 if columns == 1 else 1040, title, note)
        spots = (canvas.grid(column, 1, 10, gap=5) for column in canvas.grid(box, columns, gap=10))
        self.menu.boxes = [spot for column in spots for spot in column][: len(items)]
        for index, (item, spot) in enumerate(zip(items, self.menu.boxes, strict=True)):
            widgets.card(canvas, spot, index == self.menu.focus)
            row, colour = canvas.inset(spot, 12, 0), theme.text
            if index < 10:
                widgets.keycap(canvas, str((index + 1) % 10), row, Size.LEAD)
            else:
                canvas.text(str(index + 1), canvas.cut(row, "left", 44), Size.LEAD, theme.muted)
            if item.label in ticked:
                colour = theme.accent
                canvas.text("✓", canvas.cut(row, "right", 30), 24, colour, bold=True)
            canvas.text(item.label, row, 22, colour, elide=True)


class Pick(_Numbered):
    def __init__(
        self,
        title: str,
        options: Sequence[str],
        choose: Callable[[int], None],
        closing_key: int,
        focus: int = 0,
    ) -> None:
        def pick(index: int) -> None:
            self.close()
            choose(index)

        items = [widgets.Button(option, partial(pick, i)) for i, option in enumerate(options)]
        super().__init__(items, closing_key)
        self.title, self.menu.focus = title, focus

    def draw(self, canvas: Canvas) -> None:
        self.draw_list(
            canvas, self.title, "Press a number, or arrows and Enter. Esc closes this.", ()
        )


class Methods(_Numbered):
    def __init__(
        self,
        offered: Mapping[str, str],
        chosen: tuple[str, ...],
        choose: Callable[[tuple[str, ...]], None],
    ) -> None:
        items = [
            widgets.Button(label, partial(self._toggle, name)) for name, label in offered.items()
        ]
        super().__init__(items, pygame.K_m)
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
        ticked = [self.offered[name] for name in self.chosen]
        self.draw_list(
            canvas, "Side by side", "Tick two to four by number. Esc closes this.", ticked
        )


def waiting(canvas: Canvas, text: str, seconds: float) -> None:
    theme, width = canvas.theme, canvas.text_width(text, 24) / canvas.scale + 130
    plate = canvas.centred(min(width, 1000), 64)
    canvas.panel(plate, theme.raised, theme.accent)
    row = canvas.inset(plate, 24, 0)
    for dot in reversed(range(3)):
        colour = mix(theme.accent, theme.raised, (seconds - dot / 5) % 1)
        canvas.circle(canvas.cut(row, "right", 20).center, canvas.px(6), colour)
    canvas.text(text, row, 24, elide=True)
