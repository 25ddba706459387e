"""Maps that are pictures, at one pixel a cell."""

import warnings
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

from game.errors import UserError
from game.world.rooms.room import MAX_SIDE, Mask, check_size

FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF", "PPM")

DEPTHS = (1, 8, 10, 12, 14, 16, 24, 31, 32)  # In bits.
SAMPLE_FORMAT, SIGNED = 339, (2,)  # A TIFF tag, and one of its values.
UNEXPLORED = 205  # The grey that a robot's map saver writes, between walls of 0 and floor of 254.

Shades = NDArray[np.float32]


def read_image(path: Path) -> Mask:
    """Dark is wall. What is transparent lies on white paper."""
    light, opacity = read_pixels(path, weights=(0.299, 0.587, 0.114))
    if light.max() == 254 and np.isin(light, (0, UNEXPLORED, 254)).all():
        return np.equal(light, 254)  # A robot's map, without its YAML file.
    return (255 - light) * opacity <= 127.5


def read_pixels(path: Path, weights: tuple[float, float, float]) -> tuple[Shades, Shades]:
    """Each pixel's lightness (0 to 255, its channels mixed by `weights`) and opacity (0 to 1)."""
    image = _open(path)
    if image.mode[0] in "IF":
        return _deep_pixels(image)
    pixels = np.asarray(image.convert("RGBA"))
    light = np.zeros(pixels.shape[:2], np.float32)
    for channel, weight in enumerate(weights):
        light += pixels[..., channel] * np.float32(weight)
    return light.round(3), pixels[..., 3] / np.float32(255)


def _deep_pixels(image: Image.Image) -> tuple[Shades, Shades]:
    """Few deep images fill their range, so white is the top of the least depth that holds them."""
    values = np.asarray(image)
    if image.mode == "I" and getattr(image, "tag_v2", {}).get(SAMPLE_FORMAT) != SIGNED:
        values = values.view(np.uint32)  # Pillow takes all 32-bit numbers to be signed.
    if not (values.min() >= 0 and (top := values.max()) < 2**32):
        raise UserError("some pixels are negative, or no shade at all: save it as a PNG")
    white = next(2**bits - 1 for bits in DEPTHS if float(top) <= 2**bits - 1 or bits == 32)
    seen = values != image.info.get("transparency", -1)
    return (values * (255 / white)).astype(np.float32).round(3), seen.astype(np.float32)


def _open(path: Path) -> Image.Image:
    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        try:
            image = Image.open(file, formats=FORMATS)  # This reads only the header.
            check_size(image.height, image.width)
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
