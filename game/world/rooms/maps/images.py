"""Maps that are pictures, at one pixel a cell."""

import warnings
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

from game.errors import UserError
from game.world.rooms.room import MAX_SIDE, Mask, check_size

FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF", "PPM")

Shades = NDArray[np.float32]


def read_image(path: Path) -> Mask:
    """Dark is wall. What is transparent lies on white paper."""
    light, opacity = read_pixels(path, weights=(0.299, 0.587, 0.114))
    return (255 - light) * opacity <= 127.5


def read_pixels(path: Path, weights: tuple[float, float, float]) -> tuple[Shades, Shades]:
    """Each pixel's lightness (0 to 255, its channels mixed by `weights`) and opacity (0 to 1)."""
    image = _open(path)
    if image.mode.startswith("I"):  # Sixteen bits, which Pillow would clip and not scale.
        values = np.asarray(image, np.float32)
        seen = values != image.info.get("transparency", -1)
        return values / np.float32(257), seen.astype(np.float32)
    pixels = np.asarray(image.convert("RGBA"))
    light = np.zeros(pixels.shape[:2], np.float32)
    for channel, weight in enumerate(weights):
        light += pixels[..., channel] * np.float32(weight)
    return light.round(3), pixels[..., 3] / np.float32(255)


def _open(path: Path) -> Image.Image:
    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        try:
            image = Image.open(file, formats=FORMATS)  # This reads only the header.
            check_size(image.height, image.width)
            if image.mode == "F":
                raise UserError("floating-point pixels have no fixed white: save it as a PNG")
            image.load()
            ImageOps.exif_transpose(image, in_place=True)
        except UserError:
            raise
        except Image.DecompressionBombError:
            raise UserError(f"the image is past the limit of {MAX_SIDE:,} cells a side") from None
        except UnidentifiedImageError:
            raise UserError("this is not an image in a format that can be read") from None
        except (OSError, ValueError, SyntaxError) as error:
            raise UserError(f"the image is damaged ({error})") from None
    return image
