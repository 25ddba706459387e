"""The exact odds of each throw, whatever filter the hunter went by."""

from collections.abc import Sequence
from dataclasses import dataclass

from game.world.rounds.round import Briefing
from game.world.rounds.rules import Beat
from game.world.rounds.tracker import Tracker

MAX_EXACT_CELLS = 256 * 256
_MAX_JOINT = 70_000  # A pair in a 16×16 room.
_LARGE_CLOUD = 40_000


@dataclass(frozen=True)
class Throw:
    beat: int
    """It was thrown on the forecast after beat − 1 beats, and landed on this one."""
    target: int
    caught: bool
    shown: float | None
    exact: float | None
    """None in a room of more than `MAX_EXACT_CELLS`."""


class Referee:
    def __init__(self, briefing: Briefing) -> None:
        pack = briefing.pack
        small = pack.joint_states <= _MAX_JOINT if pack else briefing.room.size <= MAX_EXACT_CELLS
        self.is_exact = small
        """If not, a pack is judged by a large cloud, and a large room is not judged."""
        self._tracker = Tracker(briefing, "exact") if small else None
        if pack and not small:
            self._tracker = Tracker(briefing, "particle", _LARGE_CLOUD)
        self._throws: list[Throw] = []
        self._seen = 0

    def judge(self, beats: Sequence[Beat]) -> list[Throw]:
        """Every throw so far. Ask again as the round goes on, and only new beats cost anything."""
        tracker, seen, self._seen = self._tracker, self._seen, len(beats)
        for t in range(seen, self._seen):
            if (beat := beats[t]).net:
                while tracker and tracker.beat < t:
                    tracker.follow(beats[tracker.beat])
                exact = tracker.forecast().odds(beat.net) if tracker else None
                shown = beat.action.odds
                self._throws.append(Throw(t + 1, beat.net[0], bool(beat.caught), shown, exact))
        return list(self._throws)
