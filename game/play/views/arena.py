"""The room in motion. It is told what happened, and never sees a bot until one is revealed."""

import math
from collections.abc import Sequence

from pygame import Rect, Vector2

from game.play.beliefs.picture import BLANK, BeliefPicture
from game.play.views import effects
from game.play.views.viewpoint import Viewpoint
from game.ui.board import readings, sprites
from game.ui.board.board import Board
from game.ui.board.camera import Camera
from game.ui.board.glow import Glow
from game.ui.canvas import Canvas, Point
from game.ui.figures import percent
from game.ui.theme import Size, ease
from game.world.rounds.round import Briefing
from game.world.rounds.rules import Beat, Situation
from game.world.saves.replay import Replay

FLIGHT = 0.32
"""Seconds that a net is in the air."""
STEP, FADE, GLIDE, RING, LINGER = 0.16, 0.25, 0.4, 0.75, 1.1
SIDESTEP = 0.4
FOUND = 0.02
"""A cell with this much of the probability is worth pointing out."""
LETTERS = "ABCD"


class Arena:
    def __init__(self, briefing: Briefing, still: bool = False) -> None:
        """`still` is for reduced motion: nothing glides, spreads, flies or bobs."""
        self.briefing, self.still = briefing, still
        self.now = self.before = briefing.opening
        """How things stand after the last beat, and before it."""
        self.view = Viewpoint(briefing)
        self.picture = BLANK
        self.only: int | None = None
        """The one bot whose belief to show, or None for all."""
        self.aim: int | None = None
        self.odds: float | None = None
        self._board = Board(briefing.room.free, briefing.room.tiles, briefing.room.vents)
        self._beat: Beat | None = None
        self.glow: Glow | None = None
        self._glow_before: Glow | None = None
        self._from = Vector2(briefing.room.position(briefing.hunter))
        self._facing = 1
        self._paths: dict[int, Sequence[int]] = {}
        self._secret = True
        """Whether a bot's place would give away how a net in the air lands."""
        self._time = 0.0
        self._beat_at = self._glow_at = self._picture_at = self._revealed_at = -math.inf

    def show_beat(self, beat: Beat | None, now: Situation, settled: bool = False) -> None:
        """With `settled`, jump to how things stand after the beat, without acting it out."""
        self._from, self.before = self.hunter, self.now
        if beat and beat.action.cell is not None:
            across = beat.action.cell % now.room.cols - self.now.hunter % now.room.cols
            self._facing = int(math.copysign(1, across)) if across else self._facing
        self._beat, self.now, self._beat_at = beat, now, -60.0 if settled else self._time
        if self.only not in now.loose:
            self.only = None

    def show_belief(self, picture: BeliefPicture) -> None:
        """Hold a new belief back while a net is in the air: it would give the result away."""
        if picture is not self.picture and self.landed >= 0:
            self.picture, self._picture_at = picture, self._time
            if not self.still:
                self.view.choose_zoom(picture.loose, self.now.hunter)
        shown = self.picture
        glow = shown.glow if self.only is None else shown.own_glows.get(self.only)
        if glow is not self.glow:
            self._glow_before, self.glow, self._glow_at = self.glow, glow, self._time

    def show_next_bot(self) -> None:
        order = (None, *self.now.loose)
        self.only = order[(order.index(self.only) + 1) % len(order)]

    def reveal_from(self, replay: Replay, t: int | None = None, gradually: bool = False) -> None:
        """Show the true paths up to beat t, or with no t, what the hunter may see by now."""
        now = self.now
        self._paths = {
            bot: path[: None if t is None else t + 1] for bot, path in enumerate(replay.trails)
        }
        if t is None and not now.over:
            self._paths = {b: path[-1:] for b, path in self._paths.items() if b not in now.loose}
        self._secret = t is None
        self._revealed_at = self._time if gradually else -math.inf

    def update(self, seconds: float) -> None:
        self._time += seconds
        self.view.follow(self.hunter, math.inf if self.still else seconds)

    @property
    def hunter(self) -> Vector2:
        """Where the hunter is drawn, as (row, column)."""
        progress = self._progress(self._beat_at, STEP)
        return self._from.lerp(self.now.room.position(self.now.hunter), progress)

    @property
    def landed(self) -> float:
        """Seconds since the beat's outcome showed. Negative while a net is in the air."""
        thrown = self._beat is not None and self._beat.net and not self.still
        return self._time - self._beat_at - (FLIGHT if thrown else 0)

    def _progress(self, since: float, seconds: float) -> float:
        return 1.0 if self.still else ease((self._time - since) / seconds)

    def draw(self, canvas: Canvas, box: Rect) -> None:
        camera = self.view.frame(canvas, canvas.inset(box, 2))
        fade = self._progress(self._glow_at, FADE)
        self._board.draw(canvas, camera, self.glow, self._glow_before, fade)
        figure = round(min(max(camera.cell * 1.2, canvas.px(32)), canvas.px(96)))
        row, col = self.hunter
        here = camera.point(row, col)
        with canvas.clipped(camera.box):
            self._draw_beliefs(canvas, camera)
            if self._beat and not self.still and 0 <= self.landed < RING:
                self._draw_rings(canvas, camera, self._beat)
        with canvas.clipped(canvas.inset(camera.box, -12)):
            if self.aim is not None:
                effects.region(canvas, camera, self.now.targets, canvas.theme.muted, 1)
                net = self.now.net(self.aim)
                effects.region(canvas, camera, net, canvas.theme.background, 5.5)
                effects.region(canvas, camera, net, canvas.theme.accent, 2.5, 0.14)
            if self.now.microphone is not None:
                stand = sprites.microphone(round(figure * 0.7))
                canvas.stamp(stand, camera.centre(self.now.microphone))
            crowded = self._draw_truth(canvas, camera, figure)
            self._draw_hunter(canvas, (here[0] - SIDESTEP * figure * crowded, here[1]), figure)
            if self._beat and self._beat.net:
                self._draw_net(canvas, camera, self._beat, here, figure)
        self.view.draw_minimap(canvas, self.glow, (row, col))
        self._ring_peaks(canvas, self.view.minimap or camera)
        self._draw_tags(canvas, camera, here, figure)

    def _draw_beliefs(self, canvas: Canvas, camera: Camera) -> None:
        several = len(self.briefing.bots) > 1
        glide = self._progress(self._picture_at, GLIDE)
        for bot, motes in self.picture.motes.items():
            if self.only in (None, bot):
                motes.draw(canvas, camera, glide, canvas.theme.series[bot] if several else None)

    def _ring_peaks(self, canvas: Canvas, camera: Camera) -> None:
        """Where a cell is a speck, a bot that has been found would be the hardest to see."""
        for bot, peak in self.picture.peaks.items():
            found = self.picture.own_glows[bot].peak >= FOUND and self.only in (None, bot)
            if found and camera.cell < canvas.px(4):
                canvas.circle(camera.centre(peak), canvas.px(8), canvas.theme.good, canvas.px(2))

    def _draw_rings(self, canvas: Canvas, camera: Camera, beat: Beat) -> None:
        edges = (*self.now.rules.bands, self.now.rules.bands[-1] * 1.4)
        for bot, reading in enumerate(beat.readings):
            if reading is None or self.only not in (None, bot):
                continue
            if reading.colour is not None and (self.only == bot or len(beat.readings) == 1):
                strength = 0.55 * (1 - ease(self.landed / RING))
                self._board.flash(canvas, camera, reading.colour, strength)
            for ear, band in ((beat.hunter, reading.band), (beat.microphone, reading.microphone)):
                if ear is not None and band is not None:
                    reach = min((edges[band] - 0.5) * camera.cell, camera.box.h * 0.8)
                    colour = readings.BANDS[band].colour
                    spread, alone = self.landed / RING, len(beat.readings) == 1
                    effects.ring(canvas, camera.centre(ear), reach, colour, spread, alone)

    def _draw_hunter(self, canvas: Canvas, here: Point, figure: int) -> None:
        kind = self._beat.action.kind if self._beat else None
        age = self._time - self._beat_at
        lift = 0.0
        if not self.still:
            hop = math.sin(math.pi * min(age / STEP, 1)) if kind in ("step", "throw") else 0
            lift = 0.1 * hop + 0.012 * math.sin(3 * self._time)
        canvas.stamp(sprites.glow(figure * 2, canvas.theme.accent, 0.3), here)
        sprite = sprites.hunter(figure, self._facing, kind == "listen" and self.aim is None)
        canvas.stamp(sprite, (here[0], here[1] - figure * (0.1 + lift)))

    def _draw_net(
        self, canvas: Canvas, camera: Camera, beat: Beat, here: Point, figure: int
    ) -> None:
        target, span = camera.centre(beat.net[0]), round(max(2.7 * camera.cell, figure))
        if self.landed < 0:
            effects.flying_net(canvas, here, target, span, 1 + self.landed / FLIGHT)
        elif self.landed < LINGER and not beat.caught:
            canvas.stamp(sprites.net(span), target, 0.8 * (1 - self.landed / LINGER))
        elif not self.still:
            for bot in set(beat.caught) & set(self._paths):
                spot = camera.centre(self._paths[bot][-1])
                effects.sparks(canvas, spot, 2.4 * figure, self.landed / 0.8)

    def _draw_truth(self, canvas: Canvas, camera: Camera, figure: int) -> bool:
        """Returns whether a bot is in the hunter's cell, where each must make room."""
        crowded = False
        in_the_air = self._beat.caught if self._beat and self.landed < 0 else ()
        share = self._progress(self._revealed_at + FLIGHT, 1.6)
        for bot, path in self._paths.items():
            caught = bot not in self.now.loose
            if self.landed < 0 and (bot in in_the_air or not caught):
                if self._secret:
                    continue
                path, caught = path[:-1], False  # It moves as the net lands.
            walked = path[: max(1, math.ceil(share * len(path)))]
            if len(path) > 1:
                effects.trail(canvas, camera, walked, canvas.theme.series[bot])
            cell = path[-1] if caught else walked[-1]
            x, y = camera.centre(cell)
            if cell == self.now.hunter:
                x, crowded = x + SIDESTEP * figure, True
            mood: sprites.Mood = "caught" if caught else "smug" if self.now.over else "calm"
            canvas.stamp(sprites.glow(figure * 2, canvas.theme.series[bot], 0.4), (x, y))
            canvas.stamp(sprites.bot(figure, self.briefing.bots[bot], mood), (x, y - figure * 0.08))
            if caught:
                canvas.stamp(sprites.net(round(figure * 1.15)), (x, y), 0.45)
        return crowded

    def _draw_tags(self, canvas: Canvas, camera: Camera, here: Point, figure: int) -> None:
        theme, beat, within = canvas.theme, self._beat, canvas.inset(camera.box, -12)
        within.inflate_ip(max(0, canvas.px(240) - within.w), max(0, canvas.px(60) - within.h))
        tags = effects.Tags(canvas, within)
        if len(self.briefing.bots) > 1 and not self._paths.keys() >= set(self.now.loose):
            for bot, peak in self.picture.peaks.items():
                spot = camera.centre(peak)
                if self.only in (None, bot) and camera.box.collidepoint(spot):
                    tags.beside(spot, camera.cell * 0.4, f"{LETTERS[bot]}?", theme.series[bot])
        if self.aim is not None:
            spot, odds = camera.centre(self.aim), "?" if self.odds is None else percent(self.odds)
            below = spot[1] > here[1] + 1
            tags.beside(spot, 1.6 * camera.cell, odds, theme.accent, Size.LEAD, below, flip=False)
        elif beat and beat.net and 0 <= self.landed < LINGER:
            words, colour = ("Caught!", theme.good) if beat.caught else ("Empty", theme.muted)
            spot = camera.centre(beat.net[0])
            tags.beside(spot, 1.6 * camera.cell, words, colour, Size.LEAD, spot[1] > here[1] + 1)
        elif beat and len(beat.readings) == 1 and beat.readings[0] and 0 <= self.landed < LINGER:
            marks = readings.marks(beat.readings[0])
            words = " · ".join(mark.word for mark in marks)
            tags.beside(here, figure * 0.62, words, marks[0].colour, marks=marks)
