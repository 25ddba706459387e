"""The debrief: scrub through a round with the truth on show."""

import pygame
from pygame import Rect

from game.errors import UserError
from game.measure import methods
from game.play.beliefs.live import is_estimate
from game.play.beliefs.past import PastBeliefs
from game.play.screens.film import Filming
from game.play.screens.game import Game
from game.play.views import cards, filter_card, readings_card
from game.play.views.arena import Arena
from game.play.views.filter_card import Taught
from game.ui import widgets
from game.ui.board import readings, sprites
from game.ui.canvas import Align, Canvas
from game.ui.figures import percent
from game.ui.jobs import in_background
from game.ui.scenes import Scene
from game.ui.theme import MARGIN, Colour, Size, mix
from game.ui.widgets import Button
from game.world.saves.debrief import Debrief
from game.world.saves.replay import Replay

PLAYBACK, FIRST_REPEAT, REPEAT = 0.5, 0.3, 0.07
COLUMNS: tuple[Align, ...] = ("left", "left", "centre", "right")


class Review(Scene):
    toast_lift = None  # The timeline and the menu are there.

    def __init__(self, game: Game, replay: Replay, run_files: bool) -> None:
        self.game, self.replay = game, replay
        self.debrief = Debrief(replay, methods.create if run_files else None)
        self.arena = Arena(replay.briefing, game.profile.settings.reduced_motion)
        self.arena.estimating = is_estimate(replay.particles, replay.briefing)
        self.hindsight = False
        self._past = PastBeliefs(self.debrief)
        self._throws = in_background(lambda: self.debrief.throws)
        self._toggle = Button("Show hindsight", self._toggle_hindsight)
        self.menu = game.menu(
            [
                *[self._toggle] * self.debrief.has_exact,
                Button("Save replay", self._save),
                Button("Save GIF", self._film),
                Button("Back", self._leave),
            ]
        )
        self._track = Rect(0, 0, 0, 0)
        self._dragging = False
        self._message = ""
        self._waited = 0.0
        self._pace, self._step, self._until_next = PLAYBACK, 1, 1.0
        self.t = -1
        self.seek(0)

    def seek(self, t: int) -> None:
        replay = self.replay
        t = min(max(t, 0), len(replay.beats))
        if t != self.t:
            beat = replay.beats[t - 1] if t else None
            self.arena.show_beat(beat, replay.situations[t], settled=t != self.t + 1)
            self.arena.reveal_from(replay, t)
            self.t = t
        throw = replay.beats[t].action if t < len(replay.beats) and replay.beats[t].net else None
        self.arena.aim = throw

    def handle(self, event: pygame.Event) -> None:
        step = widgets.direction(event) if event.type in (pygame.KEYDOWN, pygame.KEYUP) else None
        if step and step[1]:
            self._step = step[1] if event.type == pygame.KEYDOWN else 0
            self._pace, self._until_next = REPEAT, FIRST_REPEAT
            self.seek(self.t + self._step)
        elif event.type == pygame.KEYDOWN:
            self._key(event)
        elif event.type == pygame.MOUSEBUTTONUP:
            self._dragging = False
        elif event.type == pygame.WINDOWFOCUSLOST:
            self._dragging, self._step = False, 0
        elif event.type == pygame.MOUSEWHEEL:
            self._jump(self.t - event.y)
        elif event.type == pygame.MOUSEMOTION or widgets.clicked(event):
            self._dragging |= widgets.clicked(event) and self._track.collidepoint(event.pos)
            if self._dragging:
                share = (event.pos[0] - self._track.x) / self._track.w
                self._jump(int(share * (len(self.replay.beats) + 1)))
            else:
                self.menu.handle(event)

    def _key(self, event: pygame.Event) -> None:
        aimed = [t for t, beat in enumerate(self.replay.beats) if beat.net]
        jumps = {
            pygame.K_HOME: 0,
            pygame.K_END: len(self.replay.beats),
            pygame.K_PAGEDOWN: min(
                (t for t in aimed if t > self.t), default=len(self.replay.beats)
            ),
            pygame.K_PAGEUP: max((t for t in aimed if t < self.t), default=0),
        }
        if event.key in jumps:
            self._jump(jumps[event.key])
        elif event.key == pygame.K_SPACE:
            self._pace, self._step, self._until_next = PLAYBACK, int(not self._step), 0.0
            if self.t == len(self.replay.beats):
                self.seek(0)
        elif event.key == pygame.K_TAB:
            self._toggle_hindsight()
        elif event.key == pygame.K_v:
            self.arena.view.toggle()
        elif event.key == pygame.K_ESCAPE:
            self._leave()
        else:
            self.menu.handle(event)

    def _jump(self, t: int) -> None:
        self._step = 0
        self.seek(t)

    def _toggle_hindsight(self) -> None:
        if not self.debrief.has_exact:
            raise UserError("Hindsight is for bots that move on their own, in rooms up to 256×256.")
        self.hindsight = not self.hindsight
        self._toggle.label = "Show the filter" if self.hindsight else "Show hindsight"

    def _save(self) -> None:
        self.game.window.toast(f"Saved {self.replay.save()}")

    def _film(self) -> None:
        self._step = 0
        if self._message:
            raise UserError(self._message)
        self.stack.push(Filming(self.game.window, self._past, self.replay.fresh_path(".gif")))

    def _leave(self) -> None:
        if len(self.stack) > 1:
            self.close()
        else:
            self.game.title()

    def update(self, seconds: float) -> None:
        self.arena.update(min(seconds, 0.05))
        try:
            picture, self._message = self._past.picture(self.t, self.hindsight), ""
        except ValueError as error:
            picture, self._message = None, str(error)
        self._waited = 0.0 if picture else self._waited + seconds
        if picture:
            self.arena.show_belief(picture)
        if picture or self._message:
            self._until_next -= seconds
        if self._step and self._until_next <= 0:
            self.seek(self.t + self._step)
            lingering = self._pace == PLAYBACK and (
                self.arena.aim is not None or self.arena.landed < 0
            )
            self._until_next = self._pace * (2.5 if lingering else 1)
            if self.t in (0, len(self.replay.beats)):
                self._step = 0

    def draw(self, canvas: Canvas) -> None:
        replay, arena = self.replay, self.arena
        board, columns = cards.lay_out(canvas, replay.briefing.room.shape, below=92 + MARGIN)
        left, right = columns[0], columns[-1]
        gap = MARGIN if left is not right else 10
        self._draw_timeline(canvas, canvas.cut(board, "bottom", 92, gap))
        arena.draw(canvas, board)
        if self._message or self._waited > 0.3:
            words = self._message or "Working it out…"
            strip = canvas.cut(board, "bottom", cards.MESSAGE)
            cards.message(canvas, strip, words, canvas.theme.accent)
        cards.mission(canvas, left, gap, replay.title, replay.situations[self.t], replay.par)
        if self.hindsight:
            filter_card.hindsight(canvas, right, gap, arena)
        else:
            filter_card.draw(canvas, right, gap, self.debrief.filter, arena, Taught(cost=False))
        self.menu.draw(
            canvas, canvas.cut(right, "bottom", 45 * len(self.menu.items) - 7, gap), Size.BODY, 7
        )
        self._draw_throws(canvas, right)
        if left is not right:
            readings_card.draw(canvas, left, replay.briefing, replay.beats[: self.t], None)

    def _draw_timeline(self, canvas: Canvas, box: Rect) -> None:
        """A bar for each beat, taller for a nearer reading, and a net for each throw."""
        theme, beats = canvas.theme, self.replay.beats
        inside = cards.open_card(canvas, box)
        row = canvas.cut(inside, "bottom", 26, gap=6)
        canvas.text(f"Beat {self.t:,} of {len(beats):,}", row, Size.SMALL, bold=True, align="right")
        playing = "pause" if self._step and self._pace == PLAYBACK else "play"
        hindsight = [("Tab", "hindsight")] * self.debrief.has_exact
        widgets.hints(canvas, row, [("← →", "scrub"), ("Space", playing), *hindsight])
        self._track, pitch = inside, inside.w / (len(beats) + 1)
        bands = len(self.replay.briefing.rules.bands) + 1
        for t in range(1, len(beats) + 1, -(-len(beats) // 240) or 1):
            heard = [r.band for r in beats[t - 1].readings if r and r.band is not None]
            mark = readings.BANDS[min(heard)] if heard else readings.SILENCE
            height = inside.h * (1 - 0.75 * min(heard) / bands if heard else 0.1)
            width = min(max(1, pitch - canvas.px(2)), canvas.px(16))
            bar = Rect(0, 0, width, height).move_to(
                midbottom=(inside.x + (t + 0.5) * pitch, inside.bottom)
            )
            ink = mix(mark.colour, theme.panel, 0.15 if t <= self.t else 0.65)
            pygame.draw.rect(canvas.surface, ink, bar)
        for t, beat in enumerate(beats, 1):
            if beat.net:
                spot = (inside.x + (t + 0.5) * pitch, inside.centery)
                canvas.circle(spot, canvas.px(13), theme.background)
                canvas.stamp(
                    sprites.net(canvas.px(24), theme.good if beat.caught else theme.muted), spot
                )
        x = inside.x + (self.t + 0.5) * pitch
        canvas.lines(
            [(x, inside.top - canvas.px(4)), (x, inside.bottom + canvas.px(2))],
            theme.text,
            canvas.px(2),
        )
        canvas.circle((x, inside.top - canvas.px(4)), canvas.px(5), theme.text)

    def _draw_throws(self, canvas: Canvas, box: Rect) -> None:
        """Each throw's odds as shown, beside those that the exact filter gives."""
        theme, inside = canvas.theme, cards.open_card(canvas, box, "Throws")
        throws = self._throws.result() if self._throws.done() else None
        if not throws:
            words = "Working it out…" if throws is None else "No net was thrown."
            canvas.text(words, inside, Size.SMALL, theme.muted, valign="top")
            return
        fit = inside.h // canvas.px(24) - 1
        upcoming = sum(throw.beat <= self.t for throw in throws)
        first = max(0, min(upcoming - fit // 2, len(throws) - fit))
        table: list[tuple[tuple[str, ...], Colour]] = [
            (
                ("Beat", "Shown", "≈Exact" if self.replay.briefing.rules.pack else "Exact", ""),
                theme.muted,
            )
        ]
        for throw in throws[first : first + fit]:
            odds = ("–" if p is None else percent(p) for p in (throw.shown, throw.exact))
            ink = theme.accent if throw.beat - self.t in (0, 1) else theme.text
            table.append(((str(throw.beat), *odds, "caught" if throw.caught else "empty"), ink))
        for cells, ink in table:
            row = canvas.grid(canvas.cut(inside, "top", 24), 4)
            for words, spot, align in zip(cells, row, COLUMNS, strict=True):
                canvas.text(words, spot, Size.SMALL, ink, align=align, elide=True)
