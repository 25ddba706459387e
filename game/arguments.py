"""What the commands' options share."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, Token, validators

from game.errors import UserError


def _whole(_: type, tokens: Sequence[Token]) -> int:
    """Unlike the default conversion, which would round 4.5 without a word."""
    try:
        return int(tokens[0].value)
    except ValueError:
        raise ValueError("Must be a whole number.") from None


Whole = Annotated[int | None, Parameter(converter=_whole)]
Count = Annotated[Whole, Parameter(validator=validators.Number(gte=1))]
Index = Annotated[Whole, Parameter(validator=validators.Number(gte=0, lt=2**63))]
Wall = Annotated[str | None, Parameter(allow_leading_hyphen=True)]


def refuse_stray_wall(wall: str | None, map_file: Path | None) -> None:
    if wall is not None and map_file is None:
        raise UserError("--wall names the walls of a --map: give the map too")


def refuse_two_rooms(size: object, map_file: Path | None) -> None:
    if size is not None and map_file is not None:
        raise UserError("--size and --map each choose the room: give only one")
