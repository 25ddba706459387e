"""The way through a run, from screen to screen. Each step is saved before it is shown."""

import secrets
from collections.abc import Sequence
from functools import partial

from game.play.screens.game import Game
from game.play.screens.stakes import Ending, Stakes
from game.play.shift.doors import Doors, Pockets
from game.play.shift.lobby import Lobby
from game.play.shift.morning import Morning
from game.play.shift.prizes import prize_name
from game.ui.widgets import Button
from game.world.rounds.judgement import Judgement, judge
from game.world.rounds.referee import Referee, Throw
from game.world.rounds.round import Round
from game.world.saves.replay import Replay
from game.world.saves.shift import ShiftLog
from game.world.shift.floors import FLOORS
from game.world.shift.run import Run


class Night:
    def __init__(self, game: Game) -> None:
        self.game, self.log = game, ShiftLog(game.profile)

    def open(self, seed: int | None = None, *, resume: bool = False) -> None:
        """The lobby, or with `resume`, the run in progress unless another seed is asked for."""

        def show(saved: tuple[Run | None, Replay | None]) -> None:
            run, replay = saved
            if run and resume and seed in (None, run.seed):
                self._show(run, replay)
            else:
                go_on = partial(self._show, run, replay) if run else None
                begin = partial(self.begin, seed, run)
                self.game.stack.reset(Lobby(self.game, run, self.log.best(), go_on, begin))
            self.game.report_problems()

        self.game.wait_for("", self.log.load, show)

    def begin(self, seed: int | None = None, given_up: Run | None = None) -> None:
        if given_up:
            self.log.end(given_up)
        self.go_on(Run(secrets.randbelow(1_000_000) if seed is None else seed))

    def go_on(self, run: Run) -> None:
        if not run.over:
            self.log.save(run)
        self._show(run)
        self.game.report_problems()

    def _show(self, run: Run, replay: Replay | None = None) -> None:
        game = self.game
        if run.over:
            game.stack.reset(Morning(game, run, self.log.end(run), self.begin, self.open))
        elif run.door:
            floor = Floor(self, run)
            game.play(floor.level, floor, replay)
        else:
            game.stack.reset((Pockets if run.overloaded else Doors)(game, run, self.go_on))


class Floor(Stakes):
    def __init__(self, night: Night, run: Run) -> None:
        self._night, self._run, self.level = night, run, run.level()
        self.status = f"Floor {run.floor} of {FLOORS}"
        self._score: Judgement | None = None

    def on_beat(self, played: Round) -> None:
        level = self.level
        self._night.log.save(self._run, Replay.of(level, played, level.filter, level.particles))
        self._night.game.report_problems()

    def score(self, replay: Replay, throws: Sequence[Throw]) -> Judgement:
        self._score = super().score(replay, throws)
        return self._score

    def on_end(self, replay: Replay) -> Ending:
        night, end = self._night, replay.situations[-1]
        after = self._run.after(end)

        def judged() -> Run:
            if (score := self._score) is None:
                throws = Referee(replay.briefing).judge(replay.beats)
                score = judge(throws, len(replay.beats), replay.par)
            return self._run.after(end, score)

        if after.over:
            note = "That was the last of them." if after.won else "No nets: the shift is over."
        elif end.won:
            note = f"Your prize: {prize_name(after.visits[-1].door)}."
        else:
            note = f"That costs a net: {after.nets} left."
        label = "Clock off" if after.over else "Onward"
        return Ending([Button(label, lambda: night.game.wait_for("", judged, night.go_on))], note)
