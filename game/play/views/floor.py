"""What lies on the floor, over the glow and under the figures."""

from collections import defaultdict
from collections.abc import Sequence

from game.play.beliefs.glances import Others
from game.play.views import effects, pings
from game.ui.board import props, readings, sprites
from game.ui.board.camera import Camera
from game.ui.canvas import Canvas
from game.ui.theme import mix
from game.world.rounds.rules import Action, Beat, Situation

RINGS_KEPT = 4


def fixtures(canvas: Canvas, camera: Camera, now: Situation, figure: int) -> None:
    theme, side = canvas.theme, round(figure * 0.72)
    for cell in now.room.exits:
        canvas.stamp(sprites.glow(figure * 2, sprites.RED, 0.45), camera.centre(cell))
        canvas.stamp(props.item(side, "exit"), camera.centre(cell))
    if now.room.speaker is not None:
        spot, working = camera.centre(now.room.speaker), now.speaker is not None
        canvas.stamp(sprites.glow(figure * 2, props.FELT, 0.45 * working), spot)
        canvas.stamp(props.item(side, "speaker").copy(), spot, 1 if working else 0.25)
    if now.wire:
        tripped = now.last is not None and any(r and r.tripped for r in now.last.readings)
        effects.region(canvas, camera, now.wire, theme.bad, 3 if tripped else 1, 0.25 * tripped)
        ends = [camera.centre(cell) for cell in (min(now.wire), max(now.wire))]
        canvas.lines(ends, theme.bad, canvas.px(2))
        for end in ends:
            canvas.circle(end, canvas.px(4), theme.text)
    if now.microphone is not None:
        canvas.stamp(sprites.microphone(side), camera.centre(now.microphone))


def route(canvas: Canvas, camera: Camera, cells: Sequence[int]) -> None:
    for cell in cells[:: max(1, round(canvas.px(14) / camera.cell))][:200]:
        canvas.circle(camera.centre(cell), canvas.px(3), canvas.theme.accent)
    if cells:
        canvas.circle(camera.centre(cells[-1]), canvas.px(9), canvas.theme.accent, canvas.px(2))


def aim(canvas: Canvas, camera: Camera, now: Situation, action: Action, figure: int) -> None:
    """The cells that it could go to, and those that it covers."""
    theme = canvas.theme
    if action.cell is None:
        return
    if action.kind == "step":
        route(canvas, camera, [action.cell])
        return
    if action.kind != "hunch":
        effects.region(canvas, camera, now.aims(action.kind), theme.muted, 1)
    effects.region(canvas, camera, now.area(action), theme.background, 5.5)
    effects.region(canvas, camera, now.area(action), theme.accent, 2.5, 0.14)
    if action.kind != "throw":
        name = "tripwire" if action.kind == "wire" else action.kind
        canvas.stamp(props.item(round(figure * 0.6), name), camera.centre(action.cell))


def best(canvas: Canvas, camera: Camera, now: Situation, throw: Action) -> None:
    """A quiet outline of the best net in reach."""
    ink = mix(canvas.theme.accent, canvas.theme.background, 0.2)
    effects.region(canvas, camera, now.area(throw), canvas.theme.background, 3.2)  # On bright glow.
    effects.region(canvas, camera, now.area(throw), ink, 1.2)


def others(canvas: Canvas, camera: Camera, others: Others, name: str, figure: int) -> None:
    effects.region(canvas, camera, others.likeliest, canvas.theme.background, 5.5)
    effects.region(canvas, camera, others.likeliest, canvas.theme.series[0], 2.5, 0.16)
    canvas.stamp(sprites.bot(round(figure * 0.8), name).copy(), camera.centre(others.given), 0.85)


def memories(
    canvas: Canvas, camera: Camera, now: Situation, beats: Sequence[Beat], pointed: int | None
) -> None:
    """In a blackout, each reading stays where it was heard. Pointing at one shows its ring.

    Otherwise the rings are the last one's, and those of the last few listens.
    """
    heard = [
        (beat, reading.band)
        for beat in beats
        for reading in beat.readings
        if reading and reading.band is not None
    ]
    by_cell = defaultdict(list)
    for beat, band in heard:
        by_cell[beat.hunter].append((beat, band))
    asked = by_cell.get(pointed, []) if pointed is not None else []
    trusted = [(beat, band) for beat, band in heard if beat.listening or beat is beats[-1]]
    rings = list(dict.fromkeys((beat.hunter, band) for beat, band in reversed(asked or trusted)))
    for ring in reversed(rings[:RINGS_KEPT]):
        pings.rest(canvas, camera, now, *ring, outlined=ring == rings[0])
    for cell, here in by_cell.items():
        slots = canvas.grid(camera.rect(cell), 2, 2) if len(here) > 1 else [camera.rect(cell)]
        for slot, (beat, band) in zip(slots, here[-4:], strict=False):
            side = camera.cell * (0.46 if beat.listening else 0.3)
            canvas.stamp(readings.icon(readings.BANDS[band], round(side)), slot.center)
    for beat in beats:
        if beat.net and not beat.caught:
            effects.region(canvas, camera, beat.net, canvas.theme.muted, 1)
