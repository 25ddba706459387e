"""The card of readings: the latest, those before it, and what each shape means."""

from collections.abc import Sequence

from pygame import Rect, Surface

from game.play.views.arena import LETTERS
from game.play.views.cards import open_card
from game.ui.board import props, readings, sprites
from game.ui.board.readings import BANDS, QUADRANTS, TILES, Mark
from game.ui.canvas import Canvas
from game.ui.figures import percent
from game.ui.theme import Colour, Size, mix
from game.world.model.sensors import Signals, band_ranges
from game.world.rounds.round import Briefing
from game.world.rounds.rules import Beat

REMEMBERED = 9


def draw(
    canvas: Canvas, box: Rect, briefing: Briefing, beats: Sequence[Beat], only: int | None
) -> None:
    inside = open_card(canvas, box, "Heard", _trust(briefing, beats))
    roomy, pack = inside.h > canvas.px(300), briefing.rules.pack
    several = len(briefing.bots) > 1 and not pack
    height = 148 if roomy and not pack else 30 * len(briefing.bots) if several else 114
    cramped = inside.h < canvas.px(122 + 19 * -(-(len(briefing.rules.bands) + 1) // 3))
    height -= 32 * (cramped and not pack and not several)
    top = canvas.cut(inside, "top", height - 24 * pack, gap=14 if roomy else 6)
    if pack:
        _pack(canvas, top, briefing, beats)
    elif several:
        for bot, row in enumerate(canvas.grid(top, 1, len(briefing.bots), gap=3)):
            _bot_row(canvas, row, briefing, beats, bot, bot == only)
    else:
        _one_bot(canvas, top, briefing, beats)
    if inside.h > canvas.px(22 * (len(briefing.rules.bands) + 1) + 80) and not several:
        kind = briefing.models[0].bot
        habit = "They keep together, and all sound alike." if pack else f"This bot {kind.habit}."
        _quarry(canvas, canvas.cut(inside, "bottom", 72, gap=4), kind.name, habit)
    _key(canvas, inside, briefing)


def _trust(briefing: Briefing, beats: Sequence[Beat]) -> str:
    """How far the latest reading can be believed."""
    last = next((beat for beat in reversed(beats) if any(beat.readings)), None)
    if last is None:
        return ""
    thrown = max(model.bot.thrown_voice for model in briefing.models)
    if thrown and last.speaker is not None:
        return f"{percent(thrown)} is the speaker"
    right = briefing.models[0].ear.confusion(last.listening)[0, 0]
    return f"{'listening' if last.listening else 'busy'}: {percent(right)} right"


def _quarry(canvas: Canvas, box: Rect, name: str, habit: str) -> None:
    canvas.panel(box, canvas.theme.background, radius=8)
    row = canvas.inset(box, 10, 6)
    spot = canvas.cut(row, "left", 44, gap=10)
    canvas.stamp(sprites.bot(spot.w, name), spot.center)
    canvas.text(habit, row, Size.SMALL, canvas.theme.muted, elide=True)


def _icon(canvas: Canvas, row: Rect, mark: Mark, units: float) -> None:
    spot = canvas.cut(row, "left", units, gap=units / 3)
    canvas.stamp(readings.icon(mark, spot.w), spot.center)


def _word(canvas: Canvas, row: Rect, word: str, colour: Colour, gap: float) -> None:
    width = (canvas.text_width(word, Size.SMALL) + 1) / canvas.scale
    canvas.text(word, canvas.cut(row, "left", width, gap), Size.SMALL, colour)


def _history(canvas: Canvas, strip: Rect, heard: Sequence[tuple[Beat, Signals]]) -> None:
    theme = canvas.theme
    canvas.panel(strip, theme.background, radius=8)
    slots = canvas.grid(canvas.inset(strip, 4, 0), REMEMBERED)[::-1]
    for slot in slots[len(heard) :]:
        canvas.circle(slot.center, canvas.px(2), theme.line)
    for age, (slot, (beat, reading)) in enumerate(zip(slots, heard[::-1], strict=False)):
        mark = readings.marks(reading)[0]
        colour = mix(mark.colour, theme.background, 0.06 * age)
        canvas.stamp(
            readings.icon(mark, canvas.px(20 if beat.listening else 13), colour), slot.center
        )


def _one_bot(canvas: Canvas, box: Rect, briefing: Briefing, beats: Sequence[Beat]) -> None:
    theme = canvas.theme
    heard = [(beat, reading) for beat in beats[-REMEMBERED - 1 :] if (reading := beat.readings[0])]
    if box.h > canvas.px(100):
        _history(canvas, canvas.cut(box, "bottom", 30, gap=4), heard)
    if not heard:
        words = "Nothing yet. Your first move brings the first reading."
        canvas.text(words, box, Size.BODY, theme.muted)
        return
    _, reading = heard[-1]
    if extras := _extras(canvas, reading):
        row = canvas.cut(box, "bottom", 26)
        only_colour = len(extras) == 1 and reading.colour is not None
        for images, label, ink in extras:
            for image in images:
                canvas.stamp(image, canvas.cut(row, "left", 18, gap=4).center)
            label = f"On {label.lower()} floor" if only_colour else label
            _word(canvas, row, label if len(extras) < 3 else "", ink, gap=10)
    mark = readings.marks(reading)[0]
    _icon(canvas, box, mark, 50)
    word = Rect(box.x, box.centery - canvas.px(28), box.w, canvas.px(56))
    canvas.text(mark.word, canvas.cut(word, "top", 35), Size.HEADING, mark.colour, bold=True)
    band = reading.band
    far = "no reading" if band is None else f"{band_ranges(briefing.rules.bands)[band]} steps away"
    if canvas.text_width(far) > word.w:
        far = far.removesuffix(" away")
    canvas.text(far, word, Size.BODY, theme.muted)


def _extras(canvas: Canvas, reading: Signals) -> list[tuple[list[Surface], str, Colour]]:
    """What the other sensors gave, each as pictures and a word."""
    side, theme = canvas.px(17), canvas.theme
    shown: tuple[tuple[Sequence[Mark], int | None, list[Surface]], ...] = (
        (TILES, reading.colour, []),
        (QUADRANTS, reading.quadrant, []),
        (BANDS, reading.microphone, [sprites.microphone(side, theme.muted)]),
    )
    extras = [
        ([*source, readings.icon(marks[index], side)], marks[index].word, marks[index].colour)
        for marks, index, source in shown
        if index is not None
    ]
    if reading.tripped is not None:
        word, ink = ("Tripped", theme.bad) if reading.tripped else ("Quiet", theme.muted)
        light = readings.icon(BANDS[0] if reading.tripped else readings.SILENCE, side, ink)
        extras.append(([props.item(side, "tripwire"), light], word, ink))
    return extras


def _pack(canvas: Canvas, box: Rect, briefing: Briefing, beats: Sequence[Beat]) -> None:
    """A column for each reading, the nearest first, and then one for each bot in a net."""
    theme, count = canvas.theme, len(briefing.bots)
    heard = [reading for reading in beats[-1].readings if reading] if beats else []
    words = f"{len(heard) or count} loose" + ", nearest first" * (len(heard) > 1)
    canvas.text(
        words if heard or not beats else "All caught",
        canvas.cut(box, "bottom", 22, gap=2),
        Size.SMALL,
        theme.muted,
    )
    for place, slot in enumerate(canvas.grid(box, count, gap=4)):
        canvas.panel(slot, theme.background, radius=8)
        side = min(slot.w - canvas.px(8), canvas.px(34))
        if place < len(heard):
            images = [
                image for pictures, _, _ in _extras(canvas, heard[place]) for image in pictures[-1:]
            ]
            for spot, image in zip(
                canvas.grid(canvas.cut(slot, "bottom", 26), 2 if images[1:] else 1)
                if images
                else (),
                images,
                strict=False,
            ):
                canvas.stamp(image, spot.center)
            canvas.stamp(readings.icon(readings.marks(heard[place])[0], side), slot.center)
        else:
            mood: sprites.Mood = "caught" if beats else "calm"
            canvas.stamp(sprites.bot(side, briefing.bots[0], mood), slot.center)


def _bot_row(
    canvas: Canvas, row: Rect, briefing: Briefing, beats: Sequence[Beat], bot: int, chosen: bool
) -> None:
    theme = canvas.theme
    canvas.panel(row, theme.background, theme.series[bot] if chosen else None, radius=8)
    row = canvas.inset(row, 8, 0)
    reading = beats[-1].readings[bot] if beats else None
    caught = bool(beats) and reading is None
    canvas.text(LETTERS[bot], canvas.cut(row, "left", 16), Size.BODY, theme.series[bot], bold=True)
    spot = canvas.cut(row, "left", 28, gap=8)
    canvas.stamp(
        sprites.bot(spot.w, briefing.bots[bot], "caught" if caught else "calm"), spot.center
    )
    if reading is None:
        words = "Caught" if caught else briefing.bots[bot].capitalize()
        canvas.text(words, row, Size.BODY, theme.good if caught else theme.muted)
        return
    mark = readings.marks(reading)[0]
    _icon(canvas, row, mark, 18)
    canvas.text(mark.word, row, Size.BODY, mark.colour, bold=True)
    for image in [image for images, _, _ in _extras(canvas, reading) for image in images[::-1]]:
        canvas.stamp(image, canvas.cut(row, "right", 19).center)


def _key(canvas: Canvas, box: Rect, briefing: Briefing) -> None:
    """Each band's shape and distance, and its word where there is room."""
    ranges = band_ranges(briefing.rules.bands)
    pitch = min(max(box.h / canvas.scale // len(ranges) - 1, 19), 40)
    most = max(1, box.h // canvas.px(pitch))
    columns = -(-len(ranges) // most)
    rows = -(-len(ranges) // columns)
    box.height = rows * canvas.px(pitch)
    slots = canvas.grid(box, columns, rows)
    slots[len(ranges) - 1].width = box.right - slots[len(ranges) - 1].x
    wordings = (
        [f"{mark.word} {steps}" for mark, steps in zip(BANDS, ranges, strict=False)],
        ranges,
        [f"{start}+" for start in (0, *briefing.rules.bands)],
    )
    room = slots[0].w - canvas.px(22)
    fitting = (w for w in wordings if max(canvas.text_width(x, Size.SMALL) for x in w) <= room)
    muted = canvas.theme.muted
    for mark, label, steps, slot in zip(
        BANDS, next(fitting, wordings[-1]), ranges, slots, strict=False
    ):
        _icon(canvas, slot, mark, 14 if columns < 4 else 11)
        if columns == 1:
            canvas.text(mark.word, slot, Size.SMALL)
            canvas.text(f"{steps} steps", slot, Size.SMALL, muted, align="right")
        else:
            canvas.text(label, slot, Size.SMALL, muted, elide=True)
