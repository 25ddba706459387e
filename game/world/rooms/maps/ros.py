"""ROS occupancy maps: a YAML file of thresholds that names an image."""

import os
from difflib import get_close_matches
from pathlib import Path

import numpy as np
import yaml

from game.errors import UserError
from game.world.rooms.maps.images import UNEXPLORED, read_pixels
from game.world.rooms.maps.text import read_text
from game.world.rooms.room import Mask

KEYS = ("image", "negate", "free_thresh", "occupied_thresh", "mode", "resolution", "origin")
NEGATE = {"0": False, "false": False, "1": True, "true": True}


def read_ros(path: Path) -> Mask:
    """Floor is what is less occupied than `free_thresh`. Unknown cells are not floor."""
    settings = _Settings(read_text(path))
    image = _find_image(path.parent, settings.text("image"))
    negate = NEGATE[settings.choice("negate", tuple(NEGATE), default="0")]
    mode = settings.choice("mode", ("trinary", "scale", "raw"), default="trinary")
    threshold = settings.fraction("free_thresh")
    try:
        light, opacity = read_pixels(image, weights=(1 / 3, 1 / 3, 1 / 3))
    except (OSError, UserError) as error:
        raise UserError(f"its image {image}: {getattr(error, 'strerror', error)}") from None
    light = light.astype(np.float64)
    occupancy = light / 100 if mode == "raw" else (light if negate else 255 - light) / 255
    # ROS 2 writes a threshold of 0.25 beside a grey of 0.196, so the grey is known by its value.
    unexplored = (abs(light - UNEXPLORED) < 0.5) & (mode == "trinary" and not negate)
    unexplored |= opacity < (1 if mode == "scale" else 0.5)
    return np.less(occupancy, threshold) & ~unexplored


def _find_image(folder: Path, written: str) -> Path:
    """A path from the robot's own disk leads nowhere here, but the image was copied along."""
    named = folder / written.replace("\\", "/")
    beside = (each for each in folder.iterdir() if each.name.lower() == named.name.lower())
    if os.path.isfile(named):  # noqa: PTH113 (Path.is_file raises in a closed folder)
        return named
    return min(beside, key=lambda each: each.name != named.name, default=named)


class _Settings:
    """The file's top-level values as they were typed, each with its line for messages."""

    def __init__(self, text: str) -> None:
        try:
            document = yaml.compose(text, yaml.BaseLoader)
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            raise UserError(f"line {line}: not valid YAML ({error.problem})") from None
        except (yaml.YAMLError, RecursionError):
            raise UserError("not valid YAML") from None
        if not isinstance(document, yaml.MappingNode):
            raise UserError("line 1: a ROS map has keys such as image and free_thresh")
        self.nodes = {str(key.value).strip().lower(): value for key, value in document.value}
        missing = [key for key in KEYS if key not in self.nodes]
        for key, node in self.nodes.items():
            if key not in KEYS and (meant := get_close_matches(key, missing, 1, cutoff=0.75)):
                line = node.start_mark.line + 1
                raise UserError(f"line {line}: unknown key {key!r}; did you mean {meant[0]!r}?")

    def text(self, key: str) -> str:
        if key not in self.nodes:
            raise UserError(f"the key {key!r} is missing")
        value = self.nodes[key].value
        if not isinstance(value, str) or not value.strip() or "\0" in value:
            raise self._wrong(key, "given one value")
        return value.strip()

    def choice(self, key: str, choices: tuple[str, ...], default: str) -> str:
        value = self.text(key).lower() if key in self.nodes else default
        if value not in choices:
            raise self._wrong(key, f"one of {', '.join(choices)}, not {value!r}")
        return value

    def fraction(self, key: str) -> float:
        text = self.text(key)
        try:
            value = float(text)
        except ValueError:
            value = np.nan
        if not 0 <= value <= 1:
            raise self._wrong(key, f"a number from 0 to 1, like 0.196, not {text!r}")
        return value

    def _wrong(self, key: str, expected: str) -> UserError:
        return UserError(f"line {self.nodes[key].start_mark.line + 1}: {key} must be {expected}")
