"""A round as a picture, with no window."""

import numpy as np
from numpy.typing import NDArray

from filters.arrays import Floats
from game.ui.board import props, sprites
from game.ui.board.board import Board
from game.ui.board.camera import Camera
from game.ui.board.glow import Glow
from game.ui.canvas import Canvas
from game.world.rounds.round import Round

import pygame  # isort: skip (game.ui silences its greeting first)

SIDE = 512


def frame(played: Round, glow: Floats | None) -> NDArray[np.uint8]:
    """SIDE × SIDE × RGB. As in the game, a bot shows only once it is caught or the round ends."""
    pygame.font.init()
    now, room = played.now, played.now.room
    canvas = Canvas(pygame.Surface((SIDE, SIDE)))
    canvas.surface.fill(canvas.theme.background)
    camera = Camera.fit(canvas.rect.inflate(-16, -16), room.shape)
    Board(room.free, room.tiles, room.vents).draw(
        canvas, camera, None if glow is None else Glow.of(glow)
    )
    figure = round(min(max(camera.cell * 1.2, 24), 72))
    small = round(0.72 * figure)
    marks = [(props.item(small, "exit"), cell) for cell in room.exits]
    marks += [(props.item(small, "tripwire"), cell) for cell in now.wire]
    if now.speaker is not None:
        marks.append((props.item(small, "speaker"), now.speaker))
    if now.microphone is not None:
        marks.append((sprites.microphone(small), now.microphone))
    marks.append((sprites.hunter(figure, 1, bool(now.last and now.last.listening)), now.hunter))
    for bot, name in enumerate(played.briefing.bots):
        if now.over or bot not in now.loose:
            picture = sprites.bot(figure, name, "smug" if bot in now.loose else "caught")
            marks.append((picture, played.bot_cell(bot)))
    for picture, cell in marks:
        canvas.stamp(picture, camera.centre(cell))
    if now.last and now.last.net:
        net = sprites.net(round(max(2.7 * camera.cell, figure)))
        canvas.stamp(net, camera.centre(now.last.net[0]), 0.6)
    return np.ascontiguousarray(pygame.surfarray.array3d(canvas.surface).swapaxes(0, 1))
