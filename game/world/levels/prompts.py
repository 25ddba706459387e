"""A level's advice, shown when the round calls for it."""

from collections.abc import Sequence
from itertools import islice
from typing import Literal

from msgspec import Struct

from game.world.rounds.rules import Beat

Cue = Literal[
    "start", "stepped", "dropped", "near", "silence", "missed", "caught", "unplugged", "good-odds"
]

GOOD_ODDS = 0.6
_LINGER = 4  # Beats for which news of a throw stays up, so that it can be read.


class Prompt(Struct, frozen=True, forbid_unknown_fields=True):
    when: Cue
    text: str
    unless: Cue | None = None


def current_prompt(prompts: Sequence[Prompt], beats: Sequence[Beat], best_odds: float) -> str:
    """The last prompt whose cue holds, or an empty string.

    A cue about a reading holds only while that reading is the one on show.
    """
    latest = beats[-1:]
    readings = [reading for beat in latest for reading in beat.readings if reading is not None]
    throws = [beat for beat in beats[-_LINGER:] if beat.net][-1:]
    steps = (beat for beat in beats if beat.action.kind == "step")
    holds: dict[Cue | None, bool] = {
        None: False,
        "start": True,
        "stepped": any(islice(steps, 1, None)),
        "dropped": any(beat.microphone is not None for beat in latest),
        "near": any(reading.band == 0 for reading in readings),
        "silence": any(reading.silent for reading in readings),
        "missed": any(not beat.caught for beat in throws),
        "caught": any(beat.caught for beat in throws),
        "unplugged": any(beat.speaker != beats[0].speaker for beat in latest),
        "good-odds": best_odds >= GOOD_ODDS,
    }
    shown = (each.text for each in reversed(prompts) if holds[each.when] and not holds[each.unless])
    return next(shown, "")
