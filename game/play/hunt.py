"""A round, as a person plays it."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
import pygame
from pygame import Rect

import filters
from game.errors import UserError
from game.measure.methods import WITHOUT_PARTICLES
from game.play import cards, effects, hearing
from game.play.arena import FLIGHT, Arena
from game.play.controls import Controls
from game.play.dialogs import Help, Pause
from game.play.follower import Follower
from game.play.result import Result
from game.ui import sound, widgets
from game.ui.canvas import Canvas
from game.ui.theme import MARGIN, Colour
from game.ui.window import Scene
from game.world.levels import Level
from game.world.prompts import current_prompt
from game.world.replay import Replay
from game.world.round import Round
from game.world.rules import Action, Beat
from game.world.tracker import best_throw, catch_odds

if TYPE_CHECKING:
    from game.play.app import Game

COUNTS = (None, 10, 30, 100, 300, 1000, 3000, 10**4, 10**5, 10**6, filters.MAX_PARTICLES)
"""The steps of n. With None the filter chooses."""

PROMPT_BEATS = 14
PATIENCE = 0.25
"""Seconds that the filter may lag before the screen says so."""


@dataclass(frozen=True)
class Command:
    cap: str
    meaning: str
    keys: tuple[int, ...] = ()
    action: Callable[[], object] = lambda: None


class Hunt(Scene):
    def __init__(self, game: "Game", level: Level, played: Round, follower: Follower) -> None:
        self.game, self.level, self.round, self.follower = game, level, played, follower
        self.arena = Arena(played.stage)
        self.controls = Controls(self.arena.view, self._best_target, lambda: self._play(sound.BUMP))
        self.result: Result | None = None
        self.prompt = ""
        self._filters = tuple(dict.fromkeys((*filters.NAMES, level.filter)))
        self._swapped = False
        self._before = played.now
        self._lag = 0.0
        self._prompted: object = None
        self._advised: dict[str, int] = {}
        self._buttons: list[tuple[Rect, Command]] = []
        self._commands = self._list_commands()

    def _list_commands(self) -> list[Command]:
        stage, view = self.round.stage, self.arena.view

        def press(key: int) -> Callable[[], None]:
            return lambda: self.handle(pygame.Event(pygame.KEYDOWN, key=key, scancode=0, mod=0))

        more = (pygame.K_EQUALS, pygame.K_PLUS, pygame.K_KP_PLUS, pygame.K_RIGHTBRACKET)
        fewer = (pygame.K_MINUS, pygame.K_KP_MINUS, pygame.K_LEFTBRACKET)
        wanted = [
            (True, Command("Arrows", "step (or WASD)")),
            (stage.rules.stride > 1, Command("Shift", f"run {stage.rules.stride} cells")),
            (True, Command("Space", "aim, then throw", (), press(pygame.K_SPACE))),
            (True, Command("Enter", "listen", (), press(pygame.K_RETURN))),
            (stage.rules.microphone, Command("M", "drop microphone", (), press(pygame.K_m))),
            (
                len(stage.bots) > 1,
                Command("Tab", "one bot's glow", (pygame.K_TAB,), self._next_bot),
            ),
            (max(stage.room.shape) > 44, Command("V", "whole room", (pygame.K_v,), view.toggle)),
            (True, Command("F", "swap filter", (pygame.K_f,), self._next_filter)),
            (True, Command("+", "more particles", more, lambda: self._change_count(1))),
            (True, Command("−", "fewer particles", fewer, lambda: self._change_count(-1))),
            (True, Command("R", "retry", (pygame.K_r,), self.retry)),
            (True, Command("H", "help", (pygame.K_h, pygame.K_F1), self.help)),
            (True, Command("Esc", "pause", (pygame.K_ESCAPE, pygame.K_p), self.pause)),
        ]
        return [command for applies, command in wanted if applies]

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
        return next((c for c in self._commands if event.key in c.keys), None)

    def act(self, action: Action) -> None:
        if action.kind == "throw":
            action = msgspec.structs.replace(action, odds=self._odds(action.cell))
        self._before = self.round.now
        beat = self.round.play(action)
        now = self.round.now
        self.controls.acted(watching=FLIGHT if beat.net else 0.0)
        self.follower.nudge()
        self.arena.show_beat(beat, now)
        self._sound(beat)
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
        if name in WITHOUT_PARTICLES:
            raise UserError(f"{name} has no particles. Press F for a filter that has.")
        live = max((forecast.live for forecast in self.follower.outlook.loose), default=0)
        beyond = [c for c in COUNTS[::step] if c and (c - (n or live)) * step > 0]
        if beyond or step < 0:
            self._swap(name, beyond[0] if beyond else None)

    def _swap(self, name: str, n: int | None) -> None:
        self._swapped = True
        self.follower = self.game.follow(self.round, name, n)
        count = (
            "" if name in WITHOUT_PARTICLES else f", n = {n:,}" if n else ", its own choice of n"
        )
        self.game.window.toast(f"{Path(name).name}{count}", seconds=1.5)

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

    def _play(self, tune: sound.Tune, delay: float = 0.0) -> None:
        self.game.speaker.play(tune, delay)

    def _sound(self, beat: Beat) -> None:
        now, delay = self.round.now, FLIGHT if beat.net and not self.arena.still else 0.0
        if tune := {"step": sound.STEP, "throw": sound.THROW, "drop": sound.DROP}.get(
            beat.action.kind
        ):
            self._play(tune)
        if beat.net:
            self._play(sound.CATCH if beat.caught else sound.MISS, delay)
        if now.over:
            if not now.won:
                self._play(sound.ESCAPE, delay + 0.3)
            return
        for order, reading in enumerate(filter(None, beat.readings)):
            if reading.band is not None:
                self._play(sound.ping(reading.band), delay + 0.09 * order)
        if now.beats_left <= cards.LAST_BEATS:
            self._play(sound.tick(now.beats_left))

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
        self._lag = 0.0 if follower.ready else self._lag + seconds
        now = self.round.now
        if not now.won:  # The winning throw keeps the glow that it was aimed by.
            arena.show_outlook(follower.outlook)
        arena.aim = None if self.result else self.controls.target(now)
        arena.odds = self._odds(arena.aim)
        if self.level.prompts and follower.ready and self._prompted is not arena.outlook:
            self._prompted = arena.outlook
            self._choose_prompt()

    def _choose_prompt(self) -> None:
        """Advice covers some of the room, so it leaves once there has been time to read it."""
        beats = self.round.beats
        odds = None if self.result else self._odds(self._best_target())
        advice = current_prompt(self.level.prompts, beats, odds or 0.0)
        first_shown = self._advised.setdefault(advice, len(beats))
        self.prompt = advice if len(beats) - first_shown < PROMPT_BEATS else ""

    def status(self) -> tuple[str, Colour] | None:
        """What is amiss with the filter, if anything."""
        theme, follower = self.game.window.theme, self.follower
        if follower.problem:
            return f"{follower.problem}. Press F for another filter.", theme.bad
        if self._lag > PATIENCE:
            beats = f"{follower.behind} beat{'s' * (follower.behind != 1)}"
            late = f"is falling behind, by {beats}" if follower.behind else "is starting"
            return f"The filter {late}…", theme.accent
        if any(forecast.lost for forecast in self.arena.outlook.loose):
            return "0 survivors: the filter is lost. Press F for another, or + for more.", theme.bad
        if any(forecast.recovered for forecast in self.arena.outlook.loose):
            return "No particle fitted that reading, so the cloud was rebuilt.", theme.accent
        return None

    def draw(self, canvas: Canvas) -> None:
        board, columns = cards.lay_out(canvas, self.round.now.room.shape)
        self.arena.draw(canvas, board)
        self._draw_cards(canvas, columns[0], columns[-1])
        if self.result:
            return
        hunter = self.arena.view.camera.centre(self.round.now.hunter)
        if status := self.status():
            effects.speech(canvas, status[0], hunter, board, status[1])
        elif self.controls.aiming is not None:
            advice = "Arrows move the net. Space throws it, Esc puts it away."
            effects.speech(canvas, advice, hunter, board, canvas.theme.line)
        elif self.prompt:
            effects.speech(canvas, self.prompt, hunter, board, canvas.theme.accent)

    def _draw_cards(self, canvas: Canvas, left: Rect, right: Rect) -> None:
        level, stage, arena, wide = self.level, self.round.stage, self.arena, left is not right
        landed = arena.landed >= 0
        now = self.round.now if landed else self._before
        beats = self.round.beats if landed else self.round.beats[:-1]
        result = self.result if landed else None
        gap = MARGIN if wide else 10
        box = canvas.cut(left, "top", 200 if wide else 130, gap)
        cards.mission(canvas, box, level.title, level.idea, now, level.par)
        box = canvas.cut(right, "top", 200 if wide else 188, gap)
        cards.belief(canvas, box, self.follower.name, arena)
        self._buttons = []
        if result:
            result.draw(canvas, right)
        elif wide:
            rows = cards.keys(canvas, right, [(c.cap, c.meaning) for c in self._commands])
            self._buttons = list(zip(rows, self._commands, strict=True))
        else:
            self._draw_hints(canvas, canvas.cut(right, "bottom", 108, gap))
        if wide or not result:
            hearing.draw(canvas, left, stage, beats, arena.only)

    def _draw_hints(self, canvas: Canvas, box: Rect) -> None:
        """In a narrow layout, the keys that matter most here, in a word each."""
        words = {
            "Space": "aim",
            "Shift": "run",
            "Enter": "listen",
            "M": "mic",
            "Tab": "bots",
            "V": "map",
        }
        words |= {"F": "filter", "R": "retry", "H": "help", "Esc": "pause"}
        commands = [command for command in self._commands if command.cap in words]
        commands = [*commands[:-2][:6], *commands[-2:]]
        for slot, command in zip(canvas.grid(box, 2, 4), commands, strict=False):
            widgets.hints(canvas, slot, [(command.cap, words[command.cap])])
            self._buttons.append((slot, command))
