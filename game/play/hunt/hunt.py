"""The round's scene: it takes the player's actions, and plays each out as a beat."""

from collections.abc import Callable
from functools import cache, partial

import pygame

from game.play.beliefs.live import LiveFilter
from game.play.hunt import messages, soundtrack
from game.play.hunt.commands import Command, KeyList
from game.play.hunt.controls import Controls
from game.play.hunt.dashboard import Dashboard
from game.play.hunt.keymap import AFTERWARDS, Key
from game.play.hunt.pause import Help, Pause
from game.play.hunt.result import Result
from game.play.hunt.sight import Sight
from game.play.screens.game import Game
from game.play.screens.stakes import Stakes
from game.play.screens.stars import ForStars
from game.play.views.arena import FLIGHT, Arena
from game.play.views.filter_card import Taught
from game.play.views.viewpoint import LARGE_ROOM
from game.ui import sound
from game.ui.canvas import Canvas
from game.ui.jobs import Latest
from game.ui.scenes import Scene
from game.ui.theme import Colour, Theme
from game.world.levels.level import Level
from game.world.rounds.judgement import PEEK_PRICE
from game.world.rounds.referee import Referee, Throw
from game.world.rounds.round import Round
from game.world.rounds.rules import DROP, LISTEN, REWIND, Action, Kind
from game.world.saves.replay import Replay

FORFEIT = "Another filter or n makes this round practice, with no stars. Press again to go on."


class Hunt(Scene):
    def __init__(
        self, game: Game, level: Level, played: Round, live: LiveFilter, stakes: Stakes | None
    ) -> None:
        self.game, self.level, self.round, self.filter = game, level, played, live
        self.stakes = stakes or ForStars(game, level)
        self.arena = Arena(played.briefing)
        self.sight = Sight(played, live, self.arena, blackout=self.stakes.peeks is not None)
        bump = partial(game.speaker.play, sound.BUMP)
        self.controls = Controls(self.arena.view, self.sight.throw_at, bump)
        self.messages = messages.Messages(level.prompts)
        self.keys = KeyList(self._commands)
        self.dashboard = Dashboard(level, self.stakes, self.arena, self.keys)
        self.result: Result | None = None
        self._referee = cache(partial(Referee, played.briefing))
        self._judging = Latest[list[Throw]]()
        self._untold = False
        """Whether the last throw's exact odds are still to be told."""
        self._unaimed: Action | None = None
        """A net taken while the filter lagged. It is not thrown until it or the player aims it."""
        self._throws = 0
        self._advised_on: object = None
        self._begun = False
        self.arena.show_beat(played.now.last, played.now, settled=True)
        self._settle()

    def _commands(self) -> list[Command]:
        now, arena, live, controls = self.round.now, self.arena, self.filter, self.controls
        free, taught, peeks = not self.stakes.binding, self.dashboard.taught, self.stakes.peeks
        held, stride = controls.in_hand, now.rules.stride

        def item(key: Key, kind: Kind, *figures: int) -> Command:
            return Command(key, partial(self._use, kind), now.can(kind), figures)

        def tuning(key: Key, tune: Callable[[], str]) -> Command:
            return Command(key, partial(self._tune, tune), free and taught.particles)

        space = Key.AIM if not held else Key.THROW if held.kind == "throw" else Key.USE
        turns = len(now.shapes) > 1 or now.can("wire")
        return [
            Command(Key.MOVE_AIM if held else Key.STEP),
            Command(Key.CLICK, listed=free and not (taught.particles or held)),
            Command(Key.RUN, listed=stride > 1, figures=(stride,)),
            Command(space, self._space),
            Command(Key.LISTEN, lambda: LISTEN),
            Command(Key.PEEK, self._peek, bool(peeks), (PEEK_PRICE, peeks)),
            item(Key.HUNCH, "hunch", now.hunches),
            item(Key.WIRE, "wire"),
            item(Key.PEBBLE, "pebble"),
            item(Key.REWIND, "rewind"),
            item(Key.DROP, "drop"),
            Command(Key.TURN, partial(controls.turn, now), turns),
            Command(Key.LOOK, listed=self.sight.can_preview),
            Command(Key.NEXT_BOT, arena.show_next_bot, arena.several),
            Command(Key.VIEW, arena.view.toggle, max(now.room.shape) > LARGE_ROOM),
            tuning(Key.FILTER, partial(live.next_method, -1 if controls.shift else 1)),
            tuning(Key.MORE, partial(live.next_count, 1)),
            tuning(Key.FEWER, partial(live.next_count, -1)),
            Command(Key.RETRY, self.retry, free),
            Command(Key.HELP, lambda: self.stack.push(Help(self.game, binding=not free))),
            *([Command(Key.PUT_AWAY, controls.put_away)] if held else []),
            Command(Key.PAUSE, self.pause, not held),
        ]

    def handle(self, event: pygame.Event) -> None:
        if event.type in (pygame.KEYDOWN, pygame.KEYUP):
            self.controls.modifiers = event.mod
        elif event.type == pygame.MOUSEMOTION:
            self.dashboard.pointer = event.pos
        if self.result:
            self._handle_result(self.result, event)
        elif event.type == pygame.WINDOWFOCUSLOST:
            self.controls.let_go()
            if self._begun:
                self.pause()
        else:
            command = self.keys.chosen(event)
            if action := command.run() if command else self.controls.handle(event, self.round.now):
                self.act(action)

    def _handle_result(self, result: Result, event: pygame.Event) -> None:
        if result.deaf_to(event):
            return
        if (command := self.keys.chosen(event)) and command.key in AFTERWARDS:
            command.run()
        else:
            result.handle(event)

    def _space(self) -> Action | None:
        controls = self.controls
        self.filter.worker.wait(0.005)
        if controls.in_hand is None:
            controls.take(self.sight.throw_at(None), self.round.now)
            self._unaimed = controls.in_hand if self.sight.awaited else None
            return None
        self._aim_when_ready()
        return None if controls.in_hand is self._unaimed else controls.in_hand

    def _aim_when_ready(self) -> None:
        if self._unaimed and self._unaimed is self.controls.in_hand and not self.sight.awaited:
            self.controls.in_hand, self._unaimed = self.sight.throw_at(None), None

    def _use(self, kind: Kind) -> Action | None:
        now = self.round.now
        if kind in ("drop", "rewind"):
            return self.controls.or_bump(DROP if kind == "drop" else REWIND, now)
        return self.controls.take(Action(kind, self.sight.throw_at(None).cell), now)

    def _peek(self) -> None:
        if self.stakes.peeks and self.arena.dark:
            self.stakes.peeks -= 1
            self.stakes.on_peek()
            self.sight.peek()

    def _tune(self, change: Callable[[], str]) -> None:
        stakes = self.stakes
        if not isinstance(stakes, ForStars):
            news = "This round is played on its own filter."
        elif stakes.ranked and self.messages.news != FORFEIT:
            news = FORFEIT
        else:
            news = change()
            stakes.forfeit()
            self.dashboard.taught = Taught(clock=self.dashboard.taught.clock)
        self._announce(news)

    def _announce(self, news: str) -> None:
        self.messages.announce(news)
        self.controls.linger(messages.reading_time(news))

    def act(self, action: Action) -> None:
        if action.kind == "throw":
            self.filter.worker.wait(0.005)
            action = self.sight.with_odds(action)
        before, beat, now = self.round.now, self.round.play(action), self.round.now
        self.sight.on_beat(beat)
        self.stakes.on_beat(self.round)
        flight = FLIGHT if beat.net and not self.arena.still else 0.0
        self.controls.acted(action)
        self.controls.linger(flight)
        self.arena.show_beat(beat, now)
        for tune, delay in soundtrack.tunes(beat, now, flight):
            self.game.speaker.play(tune, delay)
        self._announce(messages.of_beat(beat, before, now))
        self._begun = True
        if beat.net:
            self._throws += 1
            self._untold = self.arena.estimating or self.sight.blackout
        if beat.caught or now.over:
            self._settle()

    def _settle(self) -> None:
        """Show the bots that are caught, and if the round is over, the rest and the result."""
        replay, over = self.replay(), self.round.now.over
        self.arena.reveal_from(replay, gradually=over)
        if over:
            self.game.last_round = replay
            self.result = Result(self.game, replay, self.stakes.on_end(replay))

    def replay(self) -> Replay:
        return Replay.of(self.level, self.round, self.filter.worker.name, self.filter.worker.n)

    def retry(self) -> None:
        """On the filter that the player has chosen, if they have."""
        if isinstance(self.stakes, ForStars):
            self.stakes.retry(self.filter.worker.name, self.filter.worker.n)

    def pause(self) -> None:
        self.stack.push(Pause(self.game, None if self.stakes.binding else self.retry))

    def on_pause(self) -> None:
        self.controls.let_go()

    def on_exit(self) -> None:
        self.filter.worker.stop()

    def update(self, seconds: float) -> None:
        settings, controls = self.game.profile.settings, self.controls
        self.arena.still = settings.reduced_motion
        self.arena.update(min(seconds, 0.05))
        self.messages.update(seconds)
        if self.result:
            self.result.update(seconds)
        else:
            timed = self.dashboard.taught.clock and not (settings.turn_based or self.sight.blackout)
            if action := controls.wait(seconds, self.round.now, timed and self._begun):
                self.act(action)
        self._announce(self.filter.update(seconds))
        self._aim_when_ready()
        self.sight.show(None if self.result else controls)
        self._judge()
        if self.filter.worker.ready and self._advised_on is not self.arena.picture:
            self._advised_on = self.arena.picture
            odds = self.sight.throw_at(None).odds or 0.0
            if self.messages.advise(self.round.beats, odds) and self._begun:
                controls.linger(messages.reading_time(self.messages.advice))

    def _judge(self) -> None:
        """Once a net has landed, find its exact odds."""
        unscored = self.result is not None and self.result.score is None
        if self.arena.landed < 0 or not (unscored or self._untold):
            return
        throws = self._judging.answer(self._throws, lambda: self._referee().judge(self.round.beats))
        if throws is None:
            return
        if self._untold:
            self._announce(messages.of_throw(throws[-1], self._referee().is_exact))
            self._untold = False
        if self.result:
            self.result.score = self.stakes.score(self.result.replay, throws)

    def draw(self, canvas: Canvas) -> None:
        name, message = self.filter.worker.name, self._message(canvas.theme)
        self.dashboard.draw(canvas, self.round.beats, name, message, self.result)

    def _message(self, theme: Theme) -> tuple[str, Colour | None]:
        """The most pressing of all that there is to say."""
        if self.result:
            return self.messages.news or messages.SCORES, None
        recovered = self.arena.picture.forecast.recovered and not self.arena.dark
        choices = (
            (self.messages.news, theme.accent),
            (messages.trouble(self.filter, not self.stakes.binding), theme.bad),
            (messages.of_pointing(self.arena, self.controls.in_hand), theme.line),
            (
                "No particle fitted that reading, so the cloud was rebuilt." * recovered,
                theme.accent,
            ),
            (messages.of_surprise(self.arena), theme.bad),
            (self.messages.advice, theme.accent),
            (self.level.idea or "Walk, listen, and throw a net at the glow.", None),
        )
        return next(choice for choice in choices if choice[0])
