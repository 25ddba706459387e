"""People's own rooms, read from text, spreadsheets, images and robot maps."""

import json
from pathlib import Path

import numpy as np

from game.errors import UserError
from game.world.rooms.maps.text import parse_grid, parse_text, read_text
from game.world.rooms.room import Room

__all__ = ["describe", "parse_grid", "read_map"]

IMAGES = {".png", ".jpg", ".jpeg", ".gif", ".bmp", ".webp", ".tif", ".tiff"}
IMAGES |= {".pbm", ".pgm", ".ppm", ".pnm"}
ROS = {".yaml", ".yml"}


def read_map(path: Path | str, wall: str | None = None) -> Room:
    """The room in a map file of any format. A UserError names the file and what is wrong.

    `wall` names the symbols that are wall in a text map, and all others are then floor.
    """
    path = Path(path)
    suffix = path.suffix.lower()
    try:
        if wall is not None and (not wall or suffix in IMAGES | ROS):
            raise UserError("--wall takes one or more symbols of a text or CSV map")
        if suffix in ROS:
            from game.world.rooms.maps.ros import read_ros

            free = read_ros(path)
        elif suffix in IMAGES:
            from game.world.rooms.maps.images import read_image

            free = read_image(path)
        else:
            free = parse_text(read_text(path), suffix, wall)
            if wall and free.all():
                raise UserError(f"no cell is one of the wall symbols {wall!r}")
        return Room(free)
    except OSError as error:
        raise UserError(f"{path}: {error.strerror or error}") from None
    except UserError as error:
        raise UserError(f"{path}: {error}") from None


def describe(room: Room, *, as_json: bool) -> str:
    """The room as it was read, with # for wall and . for floor."""
    rows, cols = room.free.shape
    symbols = np.where(room.free, np.uint8(ord(".")), np.uint8(ord("#")))
    grid = [row.tobytes().decode() for row in symbols]
    if as_json:
        return json.dumps({"rows": rows, "cols": cols, "grid": grid})
    return "\n".join([*grid, f"{rows} rows, {cols} columns, {room.free.sum():,} floor cells"])
