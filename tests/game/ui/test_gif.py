import io

import pygame
from PIL import Image, ImageSequence

from game.ui import gif


def test_frames_keep_their_colours_and_times():
    surface = pygame.Surface((8, 6))

    def frames():
        for colour, seconds in (((255, 0, 0), 0.1), ((0, 0, 255), 1.5)):
            surface.fill(colour)
            yield surface, seconds

    film = Image.open(io.BytesIO(gif.encode(frames())))
    seen = [
        (frame.convert("RGB").getpixel((3, 3)), frame.info["duration"])
        for frame in ImageSequence.Iterator(film)
    ]
    assert seen == [((255, 0, 0), 100), ((0, 0, 255), 1500)]
