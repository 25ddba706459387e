"""The player's own levels and replays, and the choice that a replay opens with."""

from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path

import pygame
from pygame import Rect

from game.errors import UserError
from game.play.screens.dialogs import Dialog
from game.play.screens.game import Game
from game.play.screens.stars import play_rival
from game.play.views import cards, verdict
from game.ui import figures, widgets
from game.ui.board import sprites
from game.ui.canvas import Canvas
from game.ui.jobs import Latest
from game.ui.scenes import Scene
from game.ui.theme import MARGIN, Size
from game.ui.widgets import Button
from game.world.levels.level import as_unicode
from game.world.levels.level_file import read_level
from game.world.saves.replay import Replay, read_replay

PAGE = 8
TABS = {
    "Replays": "Save a replay from a round's debrief, or drop a friend's on this window.",
    "Your levels": "A level file that you drop on this window, or play by name, is listed here.",
}


@dataclass
class Entry(Button):
    bot: str = ""
    detail: str = ""
    score: str = ""
    stars: int | None = None

    def draw(self, canvas: Canvas, box: Rect, size: float, focused: bool) -> None:
        theme = canvas.theme
        widgets.card(canvas, box, focused)
        row = canvas.inset(box, 12, 5)
        spot = canvas.cut(row, "left", 44, gap=12)
        if self.bot:
            canvas.stamp(sprites.bot(spot.w, self.bot), spot.center)
        spot = canvas.cut(row, "right", 78, gap=12)
        if self.stars is not None:
            cards.stars(canvas, spot, self.stars)
        canvas.text(self.score, canvas.cut(row, "right", 460, gap=12), Size.BODY, align="right")
        title, detail = canvas.grid(row, 1, 2)
        canvas.text(self.label, title, Size.BODY, bold=True, elide=True)
        canvas.text(self.detail, detail, Size.SMALL, theme.muted, elide=True)


class Shelf(Scene):
    """Only the page on show is read, so that a thousand replays open as fast as ten."""

    def __init__(self, game: Game) -> None:
        self.game, self.tab, self.page = game, 0, 0
        self.menu = game.menu([])
        self._reading = Latest[list[Entry]]()
        self._buttons: list[Rect] = []
        self._tabs: list[Rect] = []
        self._files = (game.profile.replay_files(), game.profile.level_files())

    @property
    def _pages(self) -> int:
        return max(1, -(-len(self._files[self.tab]) // PAGE))

    def handle(self, event: pygame.Event) -> None:
        step = widgets.direction(event) if event.type == pygame.KEYDOWN else None
        boxes = (*self._buttons, *self._tabs) if widgets.clicked(event) else ()
        hit = next((i for i, box in enumerate(boxes) if box.collidepoint(event.pos)), None)
        if widgets.pressed(event, pygame.K_ESCAPE) or hit == 2:
            self.close()
        elif widgets.pressed(event, pygame.K_TAB) or hit in (1, 4 - self.tab):
            self.tab, self.page = 1 - self.tab, 0
        elif (step and step[1]) or hit == 0:
            self.page = (self.page + (step[1] if step else 1)) % self._pages
        elif event.type == pygame.MOUSEWHEEL:
            self.page = min(max(self.page - event.y, 0), self._pages - 1)
        elif self.menu.items:
            self.menu.handle(event)

    def update(self, seconds: float) -> None:
        paths = self._files[self.tab][self.page * PAGE :][:PAGE]
        entries = self._reading.answer((self.tab, self.page), lambda: [*map(self._entry, paths)])
        if entries is not self.menu.items:
            self.menu = self.game.menu([] if entries is None else entries)

    def _entry(self, path: Path) -> Entry:
        name, action = as_unicode(path.name), partial(self.game.open, path)
        try:
            if path.suffix.lower() == ".json":
                replay = read_replay(path)
                saved = f"{datetime.fromtimestamp(path.stat().st_mtime):%d %b %Y, %H:%M}"
                score = " · ".join(verdict.words(replay))
                stars = replay.as_level().stars(replay.situations[-1].won, len(replay.beats))
                shown = stars if replay.par else None
                return Entry(replay.title, action, replay.briefing.bots[0], saved, score, shown)
            level, best = read_level(path), self.game.profile.own_best(path)
        except (UserError, OSError) as error:
            return Entry(name, action, detail=as_unicode(str(error)), score="Cannot be opened")
        score = f"Best: {figures.count(best.beats, 'beat')}" if best else "Not yet won"
        shown = None if level.par is None else best.stars if best else 0
        return Entry(
            level.title or name, action, level.bots[0], as_unicode(str(path)), score, shown
        )

    def draw(self, canvas: Canvas) -> None:
        theme, page = canvas.theme, canvas.centred(1000, 656)
        head = canvas.cut(page, "top", 50, gap=MARGIN)
        self._tabs = []
        for index, name in enumerate(TABS):
            width = canvas.text_width(name, Size.TITLE, bold=True) / canvas.scale + 2
            self._tabs.append(canvas.cut(head, "left", width, gap=40))
            ink = theme.text if index == self.tab else theme.muted
            canvas.text(name, self._tabs[-1], Size.TITLE, ink, bold=True)
        canvas.text(
            f"Page {self.page + 1} of {self._pages}", head, Size.BODY, theme.muted, align="right"
        )
        foot = canvas.cut(page, "bottom", 44, gap=10)
        keys = [("← →", "page"), ("Tab", list(TABS)[1 - self.tab].lower()), ("Esc", "back")]
        self._buttons = widgets.hints(canvas, canvas.cut(foot, "right", 400), keys, Size.BODY)
        advice = list(TABS.values())[self.tab]
        if not self._files[self.tab]:
            canvas.text(f"Nothing yet.\n{advice}", page, Size.LEAD, theme.muted, align="centre")
        elif self.menu.items:
            canvas.text(advice, canvas.inset(foot, 4, 0), Size.SMALL, theme.muted)
            page.height = canvas.px(66.5 * len(self.menu.items) - 8)
            self.menu.draw(canvas, page, gap=8)


class Invitation(Dialog):
    """The debrief gives the bot away, so a replay that may be a friend's asks first."""

    width = 520

    def __init__(self, game: Game, replay: Replay) -> None:
        self.replay = replay
        buttons = [
            Button("Watch it", self._watch),
            Button("Play this", partial(play_rival, game, replay)),
            Button("Back", self.close),
        ]
        super().__init__(game, replay.title or "A replay", [*buttons])

    def _watch(self) -> None:
        self.stack.pop()
        self.game.review(self.replay)

    def close(self) -> None:
        if len(self.stack) > 1:
            super().close()
        else:
            self.game.title()

    def draw(self, canvas: Canvas) -> None:
        box = self.open(canvas, 256)
        words = " · ".join(verdict.words(self.replay))
        words += "\nPlay the same room and seed before you watch, and try to do better."
        canvas.text(
            words, canvas.cut(box, "top", 76, gap=16), Size.BODY, canvas.theme.muted, valign="top"
        )
        self.menu.draw(canvas, box)
