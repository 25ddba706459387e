"""The day's five rooms: how each went, the streak, and the line to share."""

from collections.abc import Sequence
from datetime import date
from functools import partial

import pygame
from pygame import Rect

from game.play.screens.game import Game
from game.play.screens.stakes import Ending, Stakes
from game.ui import figures, widgets
from game.ui.board import sprites
from game.ui.canvas import Canvas
from game.ui.scenes import Scene
from game.ui.theme import MARGIN, Size
from game.ui.widgets import Button
from game.world.levels.daily import PEEKS, ROOMS
from game.world.rounds.judgement import PEEK_PRICE, Judgement, judge
from game.world.rounds.referee import Throw
from game.world.rounds.round import Round
from game.world.saves.daily import Daily
from game.world.saves.replay import Replay

RULES = (
    "Five short rooms, the same for everyone today, and only your first attempt counts. "
    "You are scored on the exact odds of your throws, so a fluke earns nothing. "
    f"The last room has no glow: you are the filter, and each of {PEEKS} peeks costs {PEEK_PRICE}."
)


def play_next(game: Game, daily: Daily) -> None:
    room = len(daily.today.marks)
    if room == ROOMS:
        game.stack.reset(DailyScreen(game, daily.day))
    else:
        game.play(daily.rooms[room], DailyRoom(game, daily, room), daily.begun())


class DailyRoom(Stakes):
    def __init__(self, game: Game, daily: Daily, room: int) -> None:
        self._game, self._daily, self._room = game, daily, room
        self.status = f"Daily, room {room + 1} of {ROOMS}"
        self.peeks = PEEKS - daily.today.peeks if room == ROOMS - 1 else None

    def on_beat(self, played: Round) -> None:
        level = self._daily.rooms[self._room]
        self._daily.note_beat(self._room, Replay.of(level, played, level.filter, level.particles))
        self._game.report_problems()

    def on_peek(self) -> None:
        self._daily.note_peek(self._room)

    @property
    def _peeked(self) -> int:
        return 0 if self.peeks is None else PEEKS - self.peeks

    def score(self, replay: Replay, throws: Sequence[Throw]) -> Judgement:
        return judge(throws, len(replay.beats), replay.par, self._peeked)

    def on_end(self, replay: Replay) -> Ending:
        game, daily = self._game, self._daily
        daily.note_end(self._room, replay)
        onward = partial(play_next, game, daily)
        if daily.finished:
            cost = f"{figures.count(self._peeked, 'peek')} cost {PEEK_PRICE * self._peeked}"
            return Ending([Button("Today's score", onward)], cost if self._peeked else "No peeks")
        overview = Button("Today's rooms", lambda: game.stack.reset(DailyScreen(game, daily.day)))
        return Ending([Button("Next room", onward), overview], self.status)


class DailyScreen(Scene):
    def __init__(self, game: Game, day: date) -> None:
        self.game, self.daily = game, Daily(game.profile, day)
        game.report_problems()
        today = self.daily.today
        label = (
            f"Continue room {len(today.marks) + 1}"
            if today.round
            else f"Play room {len(today.marks) + 1}"
        )
        first = Button(label, partial(play_next, game, self.daily))
        if self.daily.finished:
            first = Button("Copy the line", self._copy)
        self.menu = game.menu([first, Button("Title screen", game.title)], columns=2)

    def _copy(self) -> None:
        pygame.scrap.put_text(self.daily.line)
        self.game.window.toast("Copied. Paste it to a friend.")

    def handle(self, event: pygame.Event) -> None:
        if widgets.pressed(event, pygame.K_ESCAPE):
            self.game.title()
        else:
            self.menu.handle(event)

    def draw(self, canvas: Canvas) -> None:
        theme, daily, page = canvas.theme, self.daily, canvas.centred(1020, 570)
        head = canvas.cut(page, "top", 50, gap=MARGIN)
        canvas.text(f"The daily, {daily.day.day} {daily.day:%B}", head, Size.TITLE, bold=True)
        if daily.streak:
            streak = f"Streak: {figures.count(daily.streak, 'day')}"
            canvas.text(streak, head, Size.LEAD, theme.accent, bold=True, align="right")
        for room, box in enumerate(
            canvas.grid(canvas.cut(page, "top", 290, gap=24), ROOMS, gap=12)
        ):
            self._draw_room(canvas, box, room)
        buttons = canvas.cut(page, "bottom", 52, gap=24)
        self.menu.draw(canvas, canvas.inset(buttons, 220, 0))
        if daily.finished:
            plate = canvas.cut(page, "top", 64, gap=10)
            canvas.panel(plate, edge=theme.accent)
            canvas.text(daily.line, plate, Size.BODY + 2, align="centre")
        words = "Five new rooms open at midnight." if daily.finished else RULES
        canvas.text(words, canvas.inset(page, 60, 0), Size.LEAD, theme.muted, align="centre")

    def _draw_room(self, canvas: Canvas, box: Rect, room: int) -> None:
        theme, level, marks = canvas.theme, self.daily.rooms[room], self.daily.today.marks
        mark = marks[room] if room < len(marks) else None
        widgets.card(canvas, box, room == len(marks))
        inside = canvas.inset(box, 10, 14)
        canvas.text(
            f"Room {room + 1}",
            canvas.cut(inside, "top", 22),
            Size.SMALL,
            theme.muted,
            align="centre",
        )
        mood: sprites.Mood = "calm" if mark is None else "caught" if mark.won else "smug"
        for spot in canvas.grid(canvas.cut(inside, "top", 104), len(level.quarry)):
            canvas.stamp(sprites.bot(min(spot.w, canvas.px(88)), level.bots[0], mood), spot.center)
        canvas.text(
            level.title, canvas.cut(inside, "top", 30), Size.LEAD, bold=True, align="centre"
        )
        if mark is None:
            canvas.text(f"Par {level.par}", inside, Size.BODY, theme.muted, align="centre")
            return
        luck = f"{'Caught' if mark.won else 'Lost'} · luck {figures.signed(mark.luck)}"
        canvas.text(
            luck,
            canvas.cut(inside, "bottom", 24),
            Size.SMALL,
            theme.good if mark.won else theme.bad,
            align="centre",
        )
        canvas.text(
            "judgement",
            canvas.cut(inside, "bottom", 22, gap=0),
            Size.SMALL,
            theme.muted,
            align="centre",
        )
        canvas.text(
            f"{mark.judgement:.0f}", inside, Size.TITLE, bold=True, align="centre", valign="bottom"
        )
