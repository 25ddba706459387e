"""The room in motion. It is told what happened, and never sees a bot until one is revealed."""

import math
from collections.abc import Sequence

from pygame import Rect, Vector2

from game.play.beliefs.glances import Others
from game.play.beliefs.picture import BLANK, BeliefPicture
from game.play.views import effects, floor, pings
from game.play.views.viewpoint import Viewpoint
from game.ui.board import readings, sprites
from game.ui.board.board import Board
from game.ui.board.camera import Camera
from game.ui.board.glow import Glow
from game.ui.canvas import Canvas, Point
from game.ui.figures import percent
from game.ui.theme import Colour, Size, ease
from game.world.rounds.round import Briefing
from game.world.rounds.rules import NETS, Action, Beat, Situation
from game.world.saves.replay import Replay

FLIGHT = 0.32
"""Seconds that a net is in the air."""
STEP, FADE, GLIDE, RING, LINGER = 0.16, 0.25, 0.4, 1.0, 1.1
SIDESTEP = 0.4
FOUND = 0.02
"""A cell with this much of the probability is worth pointing out."""
NOTABLE = 0.1
"""The best net in reach is outlined from these odds up."""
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
        self.several = len(briefing.bots) > 1 and not briefing.rules.pack
        """Whether there are bots that can be told apart."""
        self.aim: Action | None = None
        self.route: Sequence[int] = ()
        self.pointed: int | None = None
        self.preview: BeliefPicture | None = None
        """The belief that the aim would lead to, which is shown instead."""
        self.others: Others | None = None
        self.estimating = False
        """Whether the odds come from a cloud that may be too small."""
        self.dark = False
        """Whether the belief is hidden."""
        self.memories: Sequence[Beat] = ()
        """Beats whose readings stay on the floor."""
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
        shown = self.shown
        self.view.bright = None if self.dark else self.picture.bright
        glow = shown.glow if self.only is None else shown.own_glows.get(self.only)
        if glow is not self.glow:
            self._glow_before, self.glow, self._glow_at = self.glow, glow, self._time

    @property
    def shown(self) -> BeliefPicture:
        return BLANK if self.dark else self.preview or self.picture

    def show_next_bot(self) -> None:
        order = (None, *(self.now.loose if self.several else ()))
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
            self._draw_motes(canvas, camera)
            if self.memories and self.dark:
                floor.memories(canvas, camera, self.now, self.memories, self.pointed)
            elif self._beat and not self.preview and 0 <= self.landed < RING:
                self._draw_readings(canvas, camera, self._beat)
        with canvas.clipped(canvas.inset(camera.box, -12)):
            floor.fixtures(canvas, camera, self.now, figure)
            floor.route(canvas, camera, self.route)
            if self.pointed is not None and not (self.aim or self.route or self.now.over):
                floor.route(
                    canvas, camera, [self.pointed] if self.now.room.free.flat[self.pointed] else []
                )
            if self.others:
                floor.others(canvas, camera, self.others, self.briefing.bots[0], figure)
            if self.aim:
                floor.aim(canvas, camera, self.now, self.aim, figure)
            elif best := self._best:
                floor.best(canvas, camera, self.now, best)
            crowded = self._draw_truth(canvas, camera, figure)
            self._draw_hunter(canvas, (here[0] - SIDESTEP * figure * crowded, here[1]), figure)
            if self._beat and self._beat.net:
                self._draw_net(canvas, camera, self._beat, here, figure)
        self.view.draw_minimap(canvas, self.shown, (row, col))
        self._ring_peaks(canvas, self.view.minimap or camera)
        self._draw_tags(canvas, camera, here, figure)

    @property
    def _best(self) -> Action | None:
        """The best net in reach, if the belief is up to date and its odds are notable."""
        shown, now = self.shown, self.now
        fresh = shown.beat == now.rules.beats - now.beats_left and not now.over
        return (
            shown.throws[0]
            if fresh and shown.throws and (shown.throws[0].odds or 0) >= NOTABLE
            else None
        )

    def _draw_motes(self, canvas: Canvas, camera: Camera) -> None:
        glide = 1.0 if self.preview else self._progress(self._picture_at, GLIDE)
        for bot, motes in self.shown.motes.items():
            if self.only == bot or not self.several:  # Several clouds would bury their colours.
                motes.draw(canvas, camera, glide)

    def _ring_peaks(self, canvas: Canvas, camera: Camera) -> None:
        """Where a cell is a speck, a bot that has been found would be the hardest to see."""
        for bot, peak in self.shown.peaks.items():
            found = self.shown.own_glows[bot].peak >= FOUND and self.only in (None, bot)
            if found and camera.cell < canvas.px(4):
                canvas.circle(camera.centre(peak), canvas.px(8), canvas.theme.good, canvas.px(2))

    def _draw_readings(self, canvas: Canvas, camera: Camera, beat: Beat) -> None:
        """Rings for several bots at once could not be read, so only one bot's are drawn."""
        age = 0.5 if self.still else self.landed / RING
        heard = [r for bot, r in enumerate(beat.readings) if r and self.only in (None, bot)]
        if beat.action.kind == "pebble" and beat.action.cell is not None and not self.still:
            spot = camera.centre(beat.action.cell)
            effects.ripple(canvas, spot, 3 * camera.cell, canvas.theme.text, age)
        if len(heard) != 1:
            return
        [reading] = heard
        if reading.colour is not None and not self.still:
            self._board.flash(canvas, camera, reading.colour, 0.55 * (1 - ease(age)))
        for ear, band in ((beat.hunter, reading.band), (beat.microphone, reading.microphone)):
            if ear is not None and band is not None:
                pings.spread(canvas, camera, self.now, ear, band, age)

    def _draw_hunter(self, canvas: Canvas, here: Point, figure: int) -> None:
        kind = self._beat.action.kind if self._beat else None
        age = self._time - self._beat_at
        lift = 0.0
        if not self.still:
            hop = math.sin(math.pi * min(age / STEP, 1)) if kind in ("step", "throw") else 0
            lift = 0.1 * hop + 0.012 * math.sin(3 * self._time)
        canvas.stamp(sprites.glow(figure * 2, canvas.theme.accent, 0.3), here)
        sprite = sprites.hunter(figure, self._facing, kind == "listen")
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
            colour = canvas.theme.series[0 if self.now.rules.pack else bot]
            if len(path) > 1:
                effects.trail(
                    canvas, camera, walked[-1000:], colour, 6 if self.now.rules.pack else 80
                )
            cell = path[-1] if caught else walked[-1]
            x, y = camera.centre(cell)
            if cell == self.now.hunter:
                x, crowded = x + SIDESTEP * figure, True
            mood: sprites.Mood = "caught" if caught else "smug" if self.now.over else "calm"
            canvas.stamp(sprites.glow(figure * 2, colour, 0.4), (x, y))
            canvas.stamp(sprites.bot(figure, self.briefing.bots[bot], mood), (x, y - figure * 0.08))
            if caught:
                canvas.stamp(sprites.net(round(figure * 1.15)), (x, y), 0.45)
        return crowded

    def _draw_tags(self, canvas: Canvas, camera: Camera, here: Point, figure: int) -> None:
        theme, beat, within = canvas.theme, self._beat, canvas.inset(camera.box, -12)
        within.inflate_ip(max(0, canvas.px(240) - within.w), max(0, canvas.px(60) - within.h))
        tags = effects.Tags(canvas, within)
        if self.several and not self._paths.keys() >= set(self.now.loose):
            peaks = {b: peak for b, peak in self.shown.peaks.items() if self.only in (None, b)}
            for bot, peak in peaks.items():
                spot = camera.centre(peak)
                words = " ".join(f"{LETTERS[b]}?" for b in peaks if peaks[b] == peak)
                if camera.box.collidepoint(spot):
                    ink, below = theme.series[bot], spot[1] >= here[1] - 1
                    tags.beside(spot, camera.cell * 0.4, words, ink, below=below)

        def tag_net(net: Action, words: str, colour: Colour, size: float) -> None:
            assert net.cell is not None
            spot, reach = camera.centre(net.cell), max(down for down, _ in NETS[net.shape]) + 0.6
            tags.beside(
                spot, reach * camera.cell, words, colour, size, spot[1] > here[1] + 1, flip=False
            )

        def odds(net: Action) -> str:
            guess = "its estimate " * self.estimating
            return "?" if net.odds is None else guess + percent(net.odds)

        fresh = beat is not None and 0 <= self.landed < LINGER
        if self.aim and self.aim.kind == "throw":
            free = " · a miss is free" * self.now.would_reel(self.aim)
            tag_net(self.aim, odds(self.aim) + free, theme.accent, Size.LEAD)
        elif beat and fresh and beat.net:
            empty = "Empty, but reeled in" if self.now.reels < self.before.reels else "Empty"
            words, colour = ("Caught!", theme.good) if beat.caught else (empty, theme.muted)
            tag_net(beat.action, words, colour, Size.LEAD)
        elif beat and fresh and beat.robbed:
            tags.beside(here, figure * 0.62, "It took a net!", theme.bad, Size.LEAD)
        elif beat and fresh and not self.several and (heard := [r for r in beat.readings if r]):
            marks = (
                readings.marks(heard[0])
                if len(heard) == 1
                else [readings.marks(r)[0] for r in heard]
            )
            words = " · ".join(mark.word for mark in marks[:2]) if len(heard) == 1 else ""
            tags.beside(here, figure * 0.62, words, marks[0].colour, marks=marks)
