"""Every sound, synthesised from a few notes. With no audio device the game runs muted."""

from dataclasses import dataclass

import numpy as np
import pygame
from numpy.typing import NDArray

RATE = 22_050


@dataclass(frozen=True)
class Note:
    pitch: float
    """Semitones above A 440."""
    seconds: float
    loudness: float = 0.5
    delay: float = 0.0
    slide: float = 0.0
    """Semitones that the pitch moves by its end."""
    hiss: float = 0.0
    """The share of it that is noise."""


Tune = tuple[Note, ...]

CLICK: Tune = (Note(12, 0.05, 0.16),)
STEP: Tune = (Note(-20, 0.08, 0.4, slide=-8, hiss=0.3),)
BUMP: Tune = (Note(-26, 0.12, 0.4, slide=-3),)
DROP: Tune = (Note(-5, 0.08, 0.35), Note(7, 0.14, 0.3, 0.08))
PEBBLE: Tune = tuple(Note(9 - 2 * i, 0.04, 0.3 - 0.08 * i, 0.11 * i, hiss=0.5) for i in range(3))
HUNCH: Tune = (Note(15, 0.2, 0.25), Note(22, 0.35, 0.25, 0.09))
REWIND: Tune = (Note(20, 0.45, 0.25, slide=-26),)
SNATCH: Tune = (Note(-3, 0.18, 0.5, slide=13, hiss=0.4), Note(-16, 0.3, 0.5, 0.18, slide=-5))
THROW: Tune = (Note(-10, 0.34, 0.35, slide=14, hiss=0.8),)
MISS: Tune = (Note(-19, 0.25, 0.55, slide=-9, hiss=0.2),)
CATCH: Tune = tuple(Note(pitch, 0.5, 0.3, 0.085 * i) for i, pitch in enumerate((3, 7, 10, 15, 19)))
ESCAPE: Tune = tuple(Note(pitch, 0.5, 0.3, 0.2 * i) for i, pitch in enumerate((-2, -5, -9, -14)))

_BAND_PITCHES = (19, 12, 7, 0, -2, -5, -7, -9, -12, -14)


def ping(band: int) -> Tune:
    """A reading, and its echo. The nearer the band, the higher."""
    return Note(_BAND_PITCHES[band], 0.4, 0.32), Note(_BAND_PITCHES[band], 0.3, 0.08, 0.17)


def tick(beats_left: int) -> Tune:
    """The clock, rising through the last ten beats."""
    return (Note(30 - beats_left, 0.04, 0.3, hiss=0.25),)


def synthesise(tune: Tune, delay: float = 0.0) -> NDArray[np.int16]:
    """Mono samples at RATE."""
    wave = np.zeros(int(RATE * (delay + max(n.delay + n.seconds for n in tune))) + 2)
    for note in tune:
        along = np.linspace(0, 1, int(RATE * note.seconds))
        phase = np.cumsum(440 * 2 ** ((note.pitch + note.slide * along) / 12)) * 2 * np.pi / RATE
        tone = 0.85 * np.sin(phase) + 0.15 * np.sin(2 * phase)
        if note.hiss:
            white = np.random.default_rng(0).uniform(-1, 1, len(along))
            tone += note.hiss * (np.convolve(white, np.full(6, 1 / 4), "same") - tone)
        envelope = np.minimum(along * note.seconds / 0.004, 1) * (1 - along) ** 3
        start = int(RATE * (delay + note.delay))
        wave[start : start + len(along)] += note.loudness * envelope * tone
    samples: NDArray[np.int16] = (np.tanh(wave) * 32_767).astype(np.int16)
    return samples


class Speaker:
    def __init__(self, volume: float = 1.0) -> None:
        self.volume = volume
        self._sounds: dict[tuple[Tune, float], pygame.mixer.Sound] = {}
        try:
            pygame.mixer.init(RATE, -16, 1, 256, allowedchanges=0)
        except (pygame.error, NotImplementedError):
            self.available = False
        else:
            self.available = True

    def play(self, tune: Tune, delay: float = 0.0) -> None:
        if self.available and self.volume:
            if (tune, delay) not in self._sounds:
                self._sounds[tune, delay] = pygame.mixer.Sound(buffer=synthesise(tune, delay).data)
            sound = self._sounds[tune, delay]
            sound.set_volume(self.volume)
            sound.play()
