"""A round as a GIF."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from queue import SimpleQueue

import pygame

from game.errors import UserError
from game.play.beliefs.past import PastBeliefs
from game.play.screens.stakes import Stakes
from game.play.views import cards, filter_card, readings_card, verdict
from game.play.views.arena import FLIGHT, Arena
from game.play.views.filter_card import Taught
from game.ui import gif, widgets
from game.ui.board import props, sprites
from game.ui.board.glow import ramps
from game.ui.board.readings import BANDS, TILES
from game.ui.canvas import Canvas
from game.ui.jobs import in_background
from game.ui.scenes import Scene
from game.ui.theme import DARK, MARGIN, Colour, Size, mix
from game.ui.window import Window
from game.world.rounds.judgement import Judgement
from game.world.saves import storage

SIZE = (825, 540)
FRAME = 0.08
LONGEST = 80
"""A longer round is filmed from this many beats before its end."""

Frame = tuple[pygame.Surface, float]


def _colours(several: bool) -> list[Colour]:
    """The glow's scale, plain and under a mote or the aim, and each ink fading into the panel."""
    glow = [mix(a, b, step / 7) for a, b in pairwise(DARK.glow) for step in range(8)]
    if several:
        glow = [(int(r), int(g), int(b)) for r, g, b in ramps(DARK)[1:, ::13].reshape(-1, 3)]
    washes = ((DARK.mote, 0.3), (DARK.mote, 0.65), (DARK.accent, 0.14))
    inks = [DARK.text, DARK.muted, DARK.accent, DARK.good, DARK.wall, *DARK.series]
    inks += [sprites.SKIN, sprites.COAT_SHADE, sprites.STEEL]
    inks += [mark.colour for mark in (*BANDS, *TILES)]
    inks += [DARK.bad, sprites.RED, props.FELT]
    colours = [DARK.background, DARK.panel, DARK.raised, DARK.line, *glow]
    colours += [
        mix(colour, wash, amount)
        for colour in glow[:: 99 if several else 3]
        for wash, amount in washes
    ]
    colours += [mix(DARK.panel, ink, amount) for ink in inks for amount in (0.15, 0.4, 0.7, 1)]
    colours += [mix(DARK.glow[0], DARK.accent, step / 40) for step in range(1, 12)]
    return list(dict.fromkeys(colours))


class Filming(Scene):
    """Shoots one picture a frame, while another thread encodes them. Esc gives up."""

    def __init__(self, window: Window, past: PastBeliefs, path: Path) -> None:
        self._window, self._past, self._path = window, past, path
        self._replay = past.debrief.replay
        self._arena = Arena(self._replay.briefing)
        self._picture = pygame.Surface(SIZE)
        self._share = 0.0
        self._script = self._shoot()
        self._reel: SimpleQueue[Frame | None] = SimpleQueue()
        self._encoded = in_background(
            lambda: gif.encode(iter(self._reel.get, None), _colours(self._arena.several))
        )

    def handle(self, event: pygame.Event) -> None:
        if widgets.pressed(event, pygame.K_ESCAPE):
            self._finish("No GIF was saved.")

    def update(self, seconds: float) -> None:
        try:
            if self._encoded.done():
                storage.write(self._path, self._encoded.result())
                self._finish(f"Saved {self._path}")
            elif self._reel.qsize() < 4:
                next(self._script, None)
        except UserError as error:
            self._finish(str(error))

    def _finish(self, message: str) -> None:
        self._window.toast(message)
        self.close()

    def on_exit(self) -> None:
        self._reel.put(None)

    def _shoot(self) -> Iterator[None]:
        replay, arena = self._replay, self._arena
        last = len(replay.beats)
        first = max(0, last - LONGEST)
        for t in range(first, last + 1):
            while (picture := self._past.picture(t)) is None:
                yield
            self._share = (t - first) / (last - first + 1)
            beat = replay.beats[t - 1] if t else None
            if beat and beat.net:
                arena.aim = beat.action
                self._expose(t - 1, 0.9)
                yield
            arena.aim = None
            arena.show_beat(beat, replay.situations[t])
            if t == last or (beat and beat.caught):
                arena.reveal_from(replay, gradually=True)
            seconds = FLIGHT + 1.3 if t == last else FLIGHT + 0.5 if beat and beat.net else 0.32
            for _ in range(round(seconds / FRAME)):
                arena.show_belief(picture)
                arena.update(FRAME)
                self._expose(t - (arena.landed < 0), FRAME)
                yield
        judging = in_background(lambda: Stakes().score(replay, self._past.debrief.throws))
        while not judging.done():
            yield
        self._expose(last, 3.0, judging.result())
        self._reel.put(None)

    def _expose(self, t: int, seconds: float, score: Judgement | None = None) -> None:
        """With a `score`, the picture has the verdict."""
        replay, arena, canvas = self._replay, self._arena, Canvas(self._picture)
        canvas.clear()
        board = canvas.inset(canvas.rect, MARGIN)
        column = canvas.cut(board, "right", 362, MARGIN)
        arena.draw(canvas, board)
        cards.mission(canvas, column, MARGIN, replay.title, replay.situations[t], replay.par)
        if score:
            inside = cards.open_card(canvas, column)
            canvas.scale *= 1.4
            verdict.draw(canvas, inside, replay, score)
        else:
            name = self._past.debrief.filter
            filter_card.draw(canvas, column, MARGIN, name, arena, Taught(cost=False))
            readings_card.draw(canvas, column, replay.briefing, replay.beats[:t], None)
        self._reel.put((self._picture.copy(), seconds))

    def draw(self, canvas: Canvas) -> None:
        box = canvas.centred(660, 530)
        screen = canvas.cut(box, "top", 432, gap=24)
        canvas.surface.blit(pygame.transform.smoothscale(self._picture, screen.size), screen)
        widgets.bar(canvas, canvas.cut(box, "top", 8, gap=12), self._share)
        canvas.text(
            "Making the GIF… Esc gives up.", box, Size.LEAD, canvas.theme.muted, align="centre"
        )
