"""A player's dailies. Only the first attempt at a room counts, so it is saved at every beat."""

from datetime import date, timedelta
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from game.errors import UserError
from game.world.levels.daily import PEEKS, ROOMS, daily_rooms
from game.world.rounds.judgement import judge
from game.world.rounds.referee import Referee
from game.world.saves.profile import Profile
from game.world.saves.replay import Replay, StoredReplay, open_stored
from game.world.saves.storage import Document


class Mark(Struct, frozen=True):
    won: bool
    judgement: float
    luck: float


class Day(Struct, frozen=True, omit_defaults=True):
    marks: Annotated[tuple[Mark, ...], Meta(max_length=ROOMS)] = ()
    """One for each room that is over."""
    peeks: Annotated[int, Meta(ge=0, le=PEEKS)] = 0
    """How many have been taken."""
    round: StoredReplay | None = None
    """The next room, if it has been begun."""


class Dailies(Document, frozen=True, kw_only=True, tag="catch-the-bot dailies"):
    days: dict[date, Day] = {}  # noqa: RUF012 (msgspec copies it)


class Daily:
    def __init__(self, profile: Profile, day: date) -> None:
        self.day, self.rooms, self._profile = day, daily_rooms(day), profile
        self._days: dict[date, Day] = {}
        self._read()

    @property
    def today(self) -> Day:
        return self._days.get(self.day, Day())

    @property
    def finished(self) -> bool:
        return len(self.today.marks) == ROOMS

    def begun(self) -> Replay | None:
        try:
            return open_stored(self.today.round) if self.today.round else None
        except ValueError as error:
            raise UserError(f"today's saved room is damaged: {error}") from error

    def note_beat(self, room: int, replay: Replay) -> None:
        self._change(room, round=replay.stored())

    def note_peek(self, room: int) -> None:
        self._change(room, peeks=min(self.today.peeks + 1, PEEKS))

    def note_end(self, room: int, replay: Replay) -> None:
        throws = Referee(replay.briefing).judge(replay.beats)
        score, luck = judge(throws, len(replay.beats), replay.par, self.today.peeks)
        mark = Mark(replay.situations[-1].won, round(score, 2), round(luck, 4))
        self._change(room, marks=(*self.today.marks, mark), round=None)

    @property
    def streak(self) -> int:
        """Finished days in a row, up to today or, while that is still open, yesterday."""
        last, days = self.day - timedelta(not self.finished), 0
        while len(self._days.get(last - timedelta(days), Day()).marks) == ROOMS:
            days += 1
        return days

    @property
    def line(self) -> str:
        """To paste to friends. It gives nothing of the rooms away."""
        marks = self.today.marks
        rooms = " ".join(f"{'●' if mark.won else '○'}{mark.judgement:.0f}" for mark in marks)
        total, luck = sum(round(mark.judgement) for mark in marks), sum(m.luck for m in marks)
        return (
            f"Catch the Bot {self.day} {rooms} · judgement {total}/{100 * ROOMS}"
            f" · luck {luck:+z.1f} · streak {self.streak}"
        )

    def _read(self) -> Path:
        """For each day keep whichever has got furthest: another window may be open."""
        path, stored = self._profile.open("daily.json", Dailies)
        for day, each in (item for document in stored for item in document.days.items()):
            self._days[day] = max(self._days.get(day, Day()), each, key=_progress)
        return path

    def _change(self, room: int, **changes: object) -> None:
        path = self._read()
        changed = replace(self.today, **changes)
        if room == len(self.today.marks) and _progress(changed) > _progress(self.today):
            past = {
                day: replace(each, round=None) if day < self.day - timedelta(1) else each
                for day, each in self._days.items()
            }
            self._days = past | {self.day: changed}
            self._profile.save(path, Dailies(days=self._days))


def _progress(day: Day) -> tuple[int, int, int]:
    return len(day.marks), len(day.round.beats) if day.round else 0, day.peeks
