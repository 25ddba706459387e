"""A level's prompts: each gets time to be read, and leaves before it grows stale."""

from collections import Counter
from collections.abc import Sequence

from game.world.levels.prompts import Prompt, current_prompt
from game.world.rounds.rules import Beat

LONGEST = 14
"""Beats for which one piece of advice is shown."""


class Adviser:
    def __init__(self, prompts: Sequence[Prompt]) -> None:
        self.advice = ""
        self._prompts = prompts
        self._shown = Counter[str]()

    def consider(self, beats: Sequence[Beat], best_odds: float) -> bool:
        """Choose the advice for a new belief. Returns whether it has not been shown before."""
        advice = current_prompt(self._prompts, beats, best_odds)
        self._shown[advice] += 1
        self.advice = advice if self._shown[advice] <= LONGEST else ""
        return bool(advice) and self._shown[advice] == 1
