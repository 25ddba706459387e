"""A round, as a person plays it."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
import pygame

import filters
from filters.methods.sampler import DEFAULT_SAMPLES
from game.errors import UserError
from game.measure.methods import has_particles
from game.play import soundtrack
from game.play.controls import Controls
from game.play.screens.dialogs import Help, Pause
from game.play.screens.result import Result
from game.play.views import dashboard
from game.play.views.arena import FLIGHT, Arena
from game.play.views.dashboard import Command
from game.play.views.viewpoint import LARGE_ROOM
from game.play.worker import Worker
from game.ui import sound, widgets
from game.ui.canvas import Canvas
from game.ui.window import Scene
from game.world.levels.level import Level
from game.world.levels.prompts import current_prompt
from game.world.rounds.round import Round
from game.world.rounds.rules import Action
from game.world.rounds.tracker import best_throw, catch_odds
from game.world.saves.replay import Replay

if TYPE_CHECKING:
    from game.play.app import Game

COUNTS = (None, 10, 30, 100, 300, 1000, 3000, 10**4, 10**5, 10**6, filters.MAX_PARTICLES)
"""The steps of n. With None the filter chooses."""

PROMPT_BEATS = 14
READING = 3.0
"""Seconds for which new advice holds the clock."""
BLINK = 0.05
"""Seconds for which the last odds stay up while the filter works, so that they don't flicker."""


class Hunt(Scene):
    def __init__(self, game: "Game", level: Level, played: Round, follower: Worker) -> None:
        self.game, self.level, self.round, self.follower = game, level, played, follower
        self.arena = Arena(played.briefing)
        self.controls = Controls(
            self.arena.view, self._best_target, lambda: game.speaker.play(sound.BUMP)
        )
        self.result: Result | None = None
        self.prompt = self.news = ""
        self._news_left = 0.0
        self._filters = tuple(dict.fromkeys((*filters.NAMES, level.filter)))
        self._swapped = False
        self.before = played.now
        """How things stood before the last beat."""
        self.lag = 0.0
        """Seconds since the filter was last up to date."""
        self._prompted: object = None
        self._advised = Counter[str]()
        self._buttons: dashboard.Buttons = []
        self.commands = self._list_commands()

    def _list_commands(self) -> list[Command]:
        briefing, view = self.round.briefing, self.arena.view

        def press(key: int) -> Callable[[], None]:
            return lambda: self.handle(pygame.Event(pygame.KEYDOWN, key=key, scancode=0, mod=0))

        large, several = max(briefing.room.shape) > LARGE_ROOM, len(briefing.bots) > 1
        mic, stride = briefing.rules.microphone, briefing.rules.stride
        wanted = [
            Command("Arrows", "step (or WASD)"),
            stride > 1 and Command("Shift", f"run {stride} cells", "run"),
            Command("Space", "aim, then throw", "aim", (), press(pygame.K_SPACE)),
            Command("Enter", "listen", "listen", (), press(pygame.K_RETURN)),
            mic and Command("M", "drop microphone", "mic", (), press(pygame.K_m)),
            several and Command("Tab", "one bot's glow", "bots", (pygame.K_TAB,), self._next_bot),
            large and Command("V", "whole room", "map", (pygame.K_v,), view.toggle),
            Command("F", "swap filter", "filter", (pygame.K_f,), self._next_filter),
            Command("+", "more particles", "", widgets.MORE, lambda: self._change_count(1)),
            Command("−", "fewer particles", "", widgets.FEWER, lambda: self._change_count(-1)),
            Command("R", "retry", "retry", (pygame.K_r,), self.retry),
            Command("H", "help", "help", (pygame.K_h, pygame.K_F1), self.help),
            Command("Esc", "pause", "pause", (pygame.K_ESCAPE, pygame.K_p), self.pause),
        ]
        return [command for command in wanted if command]

    def handle(self, event: pygame.Event) -> None:
        if event.type in (pygame.KEYDOWN, pygame.KEYUP):
            self.controls.shift = bool(event.mod & pygame.KMOD_SHIFT)
        if event.type == pygame.WINDOWFOCUSLOST:
            self.controls.let_go()
            if self.round.beats and not self.result:
                self.pause()
        elif command := self._command(event):
            command.action()
        elif self.result:
            self.result.handle(event)
        elif action := self.controls.handle(event, self.round.now):
            self.act(action)

    def _command(self, event: pygame.Event) -> Command | None:
        if widgets.clicked(event):
            return next((c for box, c in self._buttons if box.collidepoint(event.pos)), None)
        if event.type != pygame.KEYDOWN or widgets.direction(event):
            return None
        if event.key == pygame.K_ESCAPE and (self.controls.aiming is not None or self.result):
            return None
        return next((c for c in self.commands if event.key in c.keys), None)

    def act(self, action: Action) -> None:
        if action.kind == "throw":
            action = msgspec.structs.replace(action, odds=self._odds(action.cell))
        self.before = self.round.now
        beat = self.round.play(action)
        now = self.round.now
        flight = FLIGHT if beat.net and not self.arena.still else 0.0
        self.controls.acted()
        self.controls.linger(flight)
        self.follower.nudge()
        self.arena.show_beat(beat, now)
        for tune, delay in soundtrack.tunes(beat, now, flight):
            self.game.speaker.play(tune, delay)
        if beat.caught or now.over:
            self.arena.reveal_from(self.replay(), gradually=now.over)
        if now.over:
            self.result = Result(self, counts=not self._swapped)

    def replay(self) -> Replay:
        return Replay.of(self.level, self.round, self.follower.name, self.follower.n)

    def retry(self) -> None:
        """On the filter that the player has chosen, if they have."""
        chosen = {"filter": self.follower.name, "particles": self.follower.n}
        self.game.play(msgspec.structs.replace(self.level, **chosen))

    def pause(self) -> None:
        self.controls.let_go()
        self.game.show(Pause(self))

    def help(self) -> None:
        self.controls.let_go()
        self.game.show(Help(self.game, self))

    def _next_bot(self) -> None:
        order = (None, *self.round.now.loose)
        self.arena.only = order[(order.index(self.arena.only) + 1) % len(order)]

    def _next_filter(self) -> None:
        step = -1 if self.controls.shift else 1
        at = self._filters.index(self.follower.name) + step
        self._swap(self._filters[at % len(self._filters)], self.follower.n)

    def _change_count(self, step: int) -> None:
        name, n = self.follower.name, self.follower.n
        if not has_particles(name):
            raise UserError(f"{name} has no particles. Press F for a filter that has.")
        live = max((forecast.live for forecast in self.follower.outlook.loose), default=0)
        n = n or (live if name == filters.DEFAULT else DEFAULT_SAMPLES)
        beyond = [count for count in COUNTS[::step] if count and (count - n) * step > 0]
        if beyond or step < 0:
            self._swap(name, beyond[0] if beyond else None)

    def _swap(self, name: str, n: int | None) -> None:
        if self.result:
            return
        self._swapped = True
        self.follower.stop()
        self.follower = Worker(self.round, name, n)
        count = (
            "" if not has_particles(name) else f", n = {n:,}" if n else ", which chooses its own n"
        )
        self.news, self._news_left = f"Now on {Path(name).name}{count}.", 2.0

    def _best_target(self) -> int:
        """The best odds in reach, or with no belief to go by, the hunter's own feet."""
        self.follower.wait(0.005)
        now = self.round.now
        best = best_throw(now, self.follower.outlook.forecasts) if self.follower.ready else None
        return best.cell if best and best.odds and best.cell is not None else now.hunter

    def _odds(self, target: int | None) -> float | None:
        outlook = self.follower.outlook
        if target is None or not self.follower.ready or all(f.lost for f in outlook.loose):
            return None
        return catch_odds(outlook.loose, self.round.now.net(target))

    def update(self, seconds: float) -> None:
        settings, arena, follower = self.game.profile.settings, self.arena, self.follower
        if follower.problem and not isinstance(follower.problem, UserError):
            raise follower.problem
        arena.still = settings.reduced_motion
        arena.update(min(seconds, 0.05))
        if not self.result:
            listening = bool(self.round.beats) and not settings.turn_based
            if action := self.controls.wait(seconds, self.round.now, listening):
                self.act(action)
        self._news_left -= seconds
        self.news = self.news if self._news_left > 0 else ""
        self.lag = 0.0 if follower.ready else self.lag + seconds
        now = self.round.now
        if not now.won:  # The winning throw keeps the glow that it was aimed by.
            arena.show_outlook(follower.outlook)
        arena.aim = None if self.result else self.controls.target(now)
        if not 0 < self.lag < BLINK:
            arena.odds = self._odds(arena.aim)
        if self.level.prompts and follower.ready and self._prompted is not arena.outlook:
            self._prompted = arena.outlook
            self._choose_prompt()

    def _choose_prompt(self) -> None:
        """Each piece of advice gets time to be read, and leaves before it grows stale."""
        beats = self.round.beats
        odds = None if self.result else self._odds(self._best_target())
        advice = current_prompt(self.level.prompts, beats, odds or 0.0)
        self._advised[advice] += 1
        if advice and self._advised[advice] == 1 and beats:
            self.controls.linger(READING)
        self.prompt = advice if self._advised[advice] <= PROMPT_BEATS else ""

    def draw(self, canvas: Canvas) -> None:
        self._buttons = dashboard.draw(canvas, self)
