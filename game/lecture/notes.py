"""The lecturer's own window: the notes, the next step and a timer."""

from collections.abc import Callable
from time import monotonic

import pygame

from game.lecture.drawing import slide as slides
from game.lecture.drawing.fitting import FittingCanvas
from game.lecture.drawing.slide import Slide
from game.lecture.talk import Talk
from game.ui import widgets
from game.ui.canvas import Canvas
from game.ui.theme import DARK, Size, Theme


class NotesWindow(pygame.Window):
    """On another display than the lecture's, where there is one. Keys work in either window."""

    def __init__(self, talk: Talk, display: int, clock: Callable[[], float] = monotonic) -> None:
        centred = pygame.WINDOWPOS_CENTERED | (display == 0)
        alone = len(pygame.display.get_desktop_sizes()) == 1  # Then it keeps to a corner.
        size, place = ((640, 400), (0, 40)) if alone else ((960, 600), (centred, centred))
        super().__init__("Catch the Bot: notes", size, place, resizable=True, allow_high_dpi=True)
        self.minimum_size = 640, 400
        self.talk, self._clock = talk, clock
        self.canvas = Canvas(self.get_surface(), DARK)
        self._first, self._began = talk.place, clock()
        self._waiting = True  # The timer starts with the first press of the clicker.
        self._drawn: object = None
        self._preview: tuple[object, pygame.Surface] = None, pygame.Surface((1, 1))

    def answer(self, event: pygame.Event) -> None:
        if event.type == pygame.WINDOWCLOSE:
            self.hide()
        elif widgets.clicked(event):
            self._first, self._waiting = self.talk.place, True
        self._drawn = None

    def draw(self, theme: Theme) -> None:
        """Only when something has changed, which is once a second."""
        talk, ahead = self.talk, self.talk.neighbour(1)
        if self._waiting:
            self._began, self._waiting = self._clock(), talk.place == self._first
        seconds = int(self._clock() - self._began)
        now, coming = talk.slide(talk.place), ahead and talk.slide(ahead)
        if self._drawn == (look := (now, coming, seconds, theme, self.size, talk.place)):
            return
        self._drawn, self.canvas = look, FittingCanvas(self.get_surface(), theme)
        canvas, box = self.canvas, self.canvas.inset(self.canvas.rect, 28, 20)
        canvas.clear()
        self._draw_clock(canvas.cut(box, "top", 76, gap=16), seconds)
        right = canvas.cut(box, "right", box.w / canvas.scale * 0.46, gap=28)
        if now:
            said = canvas.cut(box, "top", 130, gap=10)
            canvas.text(now.sentence, said, 22, theme.muted, valign="top")
            canvas.text(now.notes, box, Size.HEADING, valign="top")
        title = "Next" if ahead else "This is the last step"
        canvas.text(title, canvas.cut(right, "top", 34), 22, theme.accent, bold=True)
        if coming:
            self._draw_next(right, coming)
        self.flip()

    def _draw_clock(self, row: pygame.Rect, seconds: int) -> None:
        """Red once the scene has run past its place in the plan."""
        canvas, theme, (scene, index) = self.canvas, self.canvas.theme, self.talk.place
        chapters = self.talk.deck.chapters
        due = sum(chapter.minutes for chapter in chapters[self._first[0] : scene + 1])
        colour = theme.bad if 0 < 60 * due < seconds else theme.text
        time = f"{seconds // 60}:{seconds % 60:02}"
        canvas.text(time, canvas.cut(row, "right", 230), 60, colour, bold=True, align="right")
        title, line = canvas.grid(row, 1, 2)
        canvas.text(self.talk.deck.heading(scene), title, Size.HEADING, theme.accent, bold=True)
        steps = chapters[scene].steps
        parts = [f"Step {index + 1} of {len(steps)}: {steps[index]}"]
        parts += [f"to end by {due:g} min"] * (due > 0) + ["click to reset the timer"]
        canvas.text(" · ".join(parts), line, Size.LEAD, theme.muted)

    def _draw_next(self, box: pygame.Rect, coming: Slide) -> None:
        canvas, ahead = self.canvas, self.talk.neighbour(1)
        frame = canvas.cut(box, "top", min(box.w * 9 / 16, box.h * 0.7) / canvas.scale, gap=14)
        frame.w = frame.h * 16 // 9
        if ahead and self._preview[0] != (look := (coming, canvas.theme, frame.size)):
            sheet = pygame.Surface((1280, 720))
            slides.draw(sheet, canvas.theme, self.talk.deck, ahead, coming)
            self._preview = look, pygame.transform.smoothscale(sheet, frame.size)
        canvas.surface.blit(self._preview[1], frame)
        pygame.draw.rect(canvas.surface, canvas.theme.line, frame, canvas.px(2))
        canvas.text(coming.sentence, box, 24, valign="top")
