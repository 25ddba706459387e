"""Animated GIFs from drawn frames."""

import io
from collections.abc import Iterable

import pygame


def encode(frames: Iterable[tuple[pygame.Surface, float]]) -> bytes:
    """A looping GIF of (picture, seconds) frames. Each is copied at once, so reuse the surface."""
    from PIL import Image

    images, durations = [], []
    for surface, seconds in frames:
        image = Image.frombytes("RGB", surface.size, pygame.image.tobytes(surface, "RGB"))
        images.append(image.quantize(255, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE))
        durations.append(round(seconds * 1000))
    file = io.BytesIO()
    images[0].save(file, "GIF", save_all=True, append_images=images[1:], duration=durations, loop=0)
    return file.getvalue()
