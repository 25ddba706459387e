"""Animated GIFs from drawn frames."""

import io
from collections.abc import Iterable, Sequence

import pygame

from game.ui.theme import Colour


def encode(frames: Iterable[tuple[pygame.Surface, float]], colours: Sequence[Colour] = ()) -> bytes:
    """A looping GIF of (picture, seconds) frames. Each is copied at once, so reuse the surface.

    Given up to 255 `colours`, all frames share them: nothing flickers, and the file is smaller.
    """
    from PIL import Image

    shared = Image.new("P", (1, 1))
    shared.putpalette([channel for colour in colours for channel in colour])
    images, durations = [], []
    for surface, seconds in frames:
        image = Image.frombytes("RGB", surface.size, pygame.image.tobytes(surface, "RGB"))
        palette = shared if colours else None
        images.append(image.quantize(255, Image.Quantize.FASTOCTREE, 0, palette, Image.Dither.NONE))
        durations.append(round(seconds * 1000))
    file = io.BytesIO()
    images[0].save(file, "GIF", save_all=True, append_images=images[1:], duration=durations, loop=0)
    return file.getvalue()
