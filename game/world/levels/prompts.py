"""A level's advice, shown when the round calls for it."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from game.world.rounds.rules import Beat

Cue = Literal["start", "stepped", "dropped", "near", "silence", "missed", "good-odds"]

GOOD_ODDS = 0.6
_LINGER = 4  # Beats for which a passing event keeps its prompt up, so that it can be read.


class Prompt(Struct, frozen=True, forbid_unknown_fields=True):
    when: Cue
    text: str


def current_prompt(prompts: Sequence[Prompt], beats: Sequence[Beat], best_odds: float) -> str:
    """The last prompt whose cue holds, or an empty string."""
    recent = beats[-_LINGER:]
    readings = [reading for beat in recent for reading in beat.readings if reading is not None]
    holds: dict[Cue, bool] = {
        "start": True,
        "stepped": sum(beat.footstep is not None for beat in beats) >= 2,
        "dropped": any(beat.microphone is not None for beat in recent),
        "near": any(reading.band == 0 for reading in readings),
        "silence": any(reading.silent for reading in readings),
        "missed": any(beat.net and not beat.caught for beat in recent),
        "good-odds": best_odds >= GOOD_ODDS,
    }
    return next((prompt.text for prompt in reversed(prompts) if holds[prompt.when]), "")
