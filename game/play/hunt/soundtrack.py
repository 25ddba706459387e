"""What a beat sounds like. It follows the noisy readings, never the truth."""

from game.play.views.cards import LAST_BEATS
from game.ui import sound
from game.world.rounds.rules import Beat, Situation

ACTIONS = {
    "step": sound.STEP,
    "throw": sound.THROW,
    "drop": sound.DROP,
    "wire": sound.DROP,
    "pebble": sound.PEBBLE,
    "hunch": sound.HUNCH,
    "rewind": sound.REWIND,
}


def tunes(beat: Beat, now: Situation, flight: float) -> list[tuple[sound.Tune, float]]:
    """Each tune with its delay. The outcome waits out a net's `flight`."""
    cues = (
        [(ACTIONS[beat.action.kind], 0.0)]
        if beat.action.kind in ACTIONS and not beat.muffled
        else []
    )
    if beat.net:
        cues.append((sound.CATCH if beat.caught else sound.MISS, flight))
    if beat.robbed:
        cues.append((sound.SNATCH, flight))
    if now.over:
        return cues if now.won else [*cues, (sound.ESCAPE, flight + 0.3)]
    bands = [reading.band for reading in beat.readings if reading and reading.band is not None]
    cues += [(sound.ping(band), flight + 0.09 * order) for order, band in enumerate(bands)]
    if now.beats_left <= LAST_BEATS:
        cues.append((sound.tick(now.beats_left), 0.0))
    return cues
