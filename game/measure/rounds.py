"""How often a scripted player wins with a filter's belief to aim by."""

from collections.abc import Sequence

from game.errors import UserError
from game.measure import intervals, methods
from game.measure.experiment import Scores
from game.measure.methods import Contender
from game.world.levels.level import Level
from game.world.players.scripted import Autoplay


def play(level: Level, player: str, contenders: Sequence[Contender], seed: int) -> list[Scores]:
    """One round for each method. One that can't run has only `skipped`, saying why."""
    scores: list[Scores] = []
    for name, particles in contenders:
        try:
            played = Autoplay(level, player, seed, name, particles, methods.create).finish()
        except UserError as reason:
            scores.append({"skipped": str(reason)})
        else:
            scores.append({"won": played.now.won, "beats": len(played.beats)})
    return scores


def summarise(episodes: Sequence[Scores]) -> Scores:
    beats = [scores["beats"] for scores in episodes if scores["won"]]
    return {
        **intervals.rate([scores["won"] for scores in episodes]).columns("win_rate"),
        **intervals.mean(beats, low=0).columns("beats_to_win"),
    }
