"""The round's scene: it takes the player's actions, and plays each out as a beat."""

from functools import partial

import pygame
from msgspec.structs import replace

from game.play.beliefs.live import LiveFilter
from game.play.hunt import soundtrack
from game.play.hunt.advice import Adviser
from game.play.hunt.controls import Controls
from game.play.hunt.dashboard import Command, Dashboard
from game.play.hunt.result import Result
from game.play.screens.dialogs import Help, Pause
from game.play.screens.game import Game
from game.play.views.arena import FLIGHT, Arena
from game.play.views.viewpoint import LARGE_ROOM
from game.ui import keys, sound, widgets
from game.ui.canvas import Canvas
from game.ui.scenes import Scene
from game.world.levels.level import Level
from game.world.rounds.round import Round
from game.world.rounds.rules import LISTEN, Action
from game.world.saves.replay import Replay

READING = 3.0
"""Seconds for which new advice holds the clock."""
BLINK = 0.05
"""Seconds for which the last odds stay up while the filter works, so that they don't flicker."""


class Hunt(Scene):
    def __init__(self, game: Game, level: Level, played: Round, live: LiveFilter) -> None:
        self.game, self.level, self.round, self.filter = game, level, played, live
        self.arena = Arena(played.briefing)
        self.controls = Controls(
            self.arena.view, live.best_target, lambda: game.speaker.play(sound.BUMP)
        )
        self.adviser = Adviser(level.prompts)
        self.dashboard = Dashboard(level, played, self.arena, live, self._commands())
        self.result: Result | None = None
        self._advised_on: object = None

    def _commands(self) -> list[Command]:
        briefing, view, controls = self.round.briefing, self.arena.view, self.controls
        large, several = max(briefing.room.shape) > LARGE_ROOM, len(briefing.bots) > 1
        mic, stride = briefing.rules.microphone, briefing.rules.stride
        live, next_bot = self.filter, self.arena.show_next_bot

        def swap() -> None:
            live.next_method(-1 if controls.shift else 1)

        wanted = [
            Command("Arrows", "step (or WASD)"),
            stride > 1 and Command("Shift", f"run {stride} cells", "run"),
            Command("Space", "aim, then throw", "aim", (), controls.aim_or_throw),
            Command("Enter", "listen", "listen", (), lambda: LISTEN),
            mic
            and Command("M", "drop microphone", "mic", (), lambda: controls.drop(self.round.now)),
            several and Command("Tab", "one bot's glow", "bots", (pygame.K_TAB,), next_bot),
            large and Command("V", "whole room", "map", (pygame.K_v,), view.toggle),
            Command("F", "swap filter", "filter", (pygame.K_f,), swap),
            Command("+", "more particles", "", widgets.MORE, partial(live.next_count, 1)),
            Command("−", "fewer particles", "", widgets.FEWER, partial(live.next_count, -1)),
            Command("R", "retry", "retry", (pygame.K_r,), self.retry),
            Command("H", "help", "help", keys.HELP, self.help),
            Command("Esc", "pause", "pause", (pygame.K_ESCAPE, pygame.K_p), self.pause),
        ]
        return [command for command in wanted if command]

    def handle(self, event: pygame.Event) -> None:
        if event.type in (pygame.KEYDOWN, pygame.KEYUP):
            self.controls.shift = bool(event.mod & pygame.KMOD_SHIFT)
        busy = self.controls.aiming is not None or self.result
        backing_out = busy and widgets.pressed(event, pygame.K_ESCAPE)
        action = None
        if event.type == pygame.WINDOWFOCUSLOST:
            self.controls.let_go()
            if self.round.beats and not self.result:
                self.pause()
        elif not backing_out and (command := self.dashboard.command(event)):
            action = command.action()
        elif self.result:
            self.result.handle(event)
        else:
            action = self.controls.handle(event, self.round.now)
        if action and not self.result:
            self.act(action)

    def act(self, action: Action) -> None:
        if action.kind == "throw":
            action = replace(action, odds=self.filter.odds(action.cell))
        beat = self.round.play(action)
        now = self.round.now
        flight = FLIGHT if beat.net and not self.arena.still else 0.0
        self.controls.acted()
        self.controls.linger(flight)
        self.filter.worker.poll()
        self.arena.show_beat(beat, now)
        for tune, delay in soundtrack.tunes(beat, now, flight):
            self.game.speaker.play(tune, delay)
        if beat.caught or now.over:
            self.arena.reveal_from(self.replay(), gradually=now.over)
        if now.over:
            counts = not self.filter.swapped
            self.result = Result(
                self.game, self.level, self.replay(), self.arena, self.retry, counts
            )

    def replay(self) -> Replay:
        return Replay.of(self.level, self.round, self.filter.worker.name, self.filter.worker.n)

    def retry(self) -> None:
        """On the filter that the player has chosen, if they have."""
        worker = self.filter.worker
        self.game.play(replace(self.level, filter=worker.name, particles=worker.n))

    def pause(self) -> None:
        self.stack.push(Pause(self.game, self.retry))

    def help(self) -> None:
        self.stack.push(Help(self.game))

    def on_pause(self) -> None:
        self.controls.let_go()

    def on_exit(self) -> None:
        self.filter.worker.stop()

    def update(self, seconds: float) -> None:
        settings, arena, live = self.game.profile.settings, self.arena, self.filter
        arena.still = settings.reduced_motion
        arena.update(min(seconds, 0.05))
        if not self.result:
            listening = bool(self.round.beats) and not settings.turn_based
            if action := self.controls.wait(seconds, self.round.now, listening):
                self.act(action)
        live.update(seconds)
        now = self.round.now
        if not now.won:  # The winning throw keeps the glow that it was aimed by.
            arena.show_belief(live.worker.picture)
        arena.aim = None if self.result else self.controls.target(now)
        if not 0 < live.lag < BLINK:
            arena.odds = live.odds(arena.aim)
        if self.level.prompts and live.worker.ready and self._advised_on is not arena.picture:
            self._advised_on = arena.picture
            odds = None if self.result else live.odds(live.best_target())
            if self.adviser.consider(self.round.beats, odds or 0.0) and self.round.beats:
                self.controls.linger(READING)

    def draw(self, canvas: Canvas) -> None:
        aiming = self.controls.aiming is not None
        self.dashboard.draw(canvas, self.result, self.adviser.advice, aiming)
