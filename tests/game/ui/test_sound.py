import numpy as np
import pygame
import pytest

from game.ui import sound
from game.world.model.sensors import MAX_BANDS


def pitch(tune):
    samples = sound.synthesise(tune)
    return np.fft.rfftfreq(len(samples), 1 / sound.RATE)[np.abs(np.fft.rfft(samples)).argmax()]


def test_each_band_has_its_own_pitch_and_nearer_is_higher():
    pitches = np.array([pitch(sound.ping(band)) for band in range(MAX_BANDS)])
    assert pitches[3] == pytest.approx(440, rel=0.01)
    assert np.all(pitches[:-1] / pitches[1:] > 1.1)


def test_a_sound_reaches_the_mixer():
    sound.Speaker().play(sound.CATCH)
    assert pygame.mixer.get_busy()
