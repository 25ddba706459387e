"""What a round is played for. A run or a daily passes its own to `Game.play`."""

from collections.abc import Sequence
from dataclasses import dataclass

from game.ui.widgets import Button
from game.world.rounds.judgement import Judgement, judge
from game.world.rounds.referee import Throw
from game.world.rounds.round import Round
from game.world.saves.replay import Replay


@dataclass(frozen=True)
class Ending:
    """What the result adds to the verdict, the judgement and the debrief."""

    buttons: list[Button]
    """The first has the focus, and Esc presses the last."""
    note: str = ""
    stars: int | None = None


class Stakes:
    binding = True
    """Whether the round stands as it is played: no retry, and no other filter or n."""
    peeks: int | None = None
    """In a blackout the glow is hidden, and this many looks at it are left."""
    status = ""
    """A few words beside the level's title."""

    def on_beat(self, played: Round) -> None:
        """A beat has been played, and is not yet on the screen. The last one comes here too."""

    def on_peek(self) -> None:
        """The player is about to see the glow. `peeks` has already gone down."""

    def score(self, replay: Replay, throws: Sequence[Throw]) -> Judgement:
        return judge(throws, len(replay.beats), replay.par)

    def on_end(self, replay: Replay) -> Ending:
        raise NotImplementedError
