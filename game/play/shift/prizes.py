"""What a door offers and what the hunter holds, in words and pictures."""

from pygame import Rect, Surface

from game.ui import figures
from game.ui.board import props, sprites
from game.ui.canvas import Canvas
from game.ui.theme import DARK, Size
from game.world.rounds.items import ITEMS
from game.world.shift.floors import Door
from game.world.shift.run import POCKETS, Run


def picture(pixels: int, name: str) -> Surface:
    return sprites.net(pixels, DARK.accent) if name == "nets" else props.item(pixels, name)


def prize_picture(pixels: int, door: Door) -> Surface:
    if door.item or door.particles or door.nets:
        return picture(pixels, door.item or ("nets" if door.nets else "particles"))
    return props.item(pixels, "sun")


def prize_name(door: Door) -> str:
    if door.item:
        return ITEMS[door.item].title
    if door.nets:
        return f"+{figures.count(door.nets, 'net')}"
    return f"+{door.particles} particles" if door.particles else "Morning"


def prize_effect(door: Door, run: Run) -> str:
    if door.item:
        return ITEMS[door.item].effect
    if door.nets:
        return f"From {run.nets} to {run.nets + door.nets}. Each is a miss that you can afford."
    if door.particles:
        return f"From {run.particles} to {run.particles + door.particles}, for a truer glow."
    return f"Catch all {door.count}, and the shift is won."


def purse(canvas: Canvas, box: Rect, run: Run) -> None:
    """Particles, nets and pockets, side by side."""
    theme = canvas.theme
    canvas.panel(box)
    row = canvas.inset(box, 16, 10)
    for name, amount, width in (("particles", run.particles, 132), ("nets", run.nets, 96)):
        spot = canvas.cut(row, "left", width, gap=4)
        canvas.stamp(picture(canvas.px(38), name), canvas.cut(spot, "left", 40, gap=8).center)
        canvas.text(name, canvas.cut(spot, "bottom", 19), Size.SMALL, theme.muted)
        last = name == "nets" and amount == 1
        canvas.text(f"{amount:,}", spot, Size.LEAD + 2, theme.bad if last else None, bold=True)
    for index, pocket in enumerate(canvas.grid(row, POCKETS, gap=8)):
        canvas.panel(pocket, theme.background, radius=8)
        pocket = canvas.inset(pocket, 8, 2)
        if index < len(run.items):
            item, spot = run.items[index], canvas.cut(pocket, "left", 30, gap=8)
            canvas.stamp(picture(spot.w, item), spot.center)
            canvas.text(ITEMS[item].title, pocket, Size.SMALL)
        else:
            canvas.text("empty", pocket, Size.SMALL, theme.muted, align="centre")
