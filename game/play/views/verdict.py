"""How a round ended, and how much of that was judgement."""

from pygame import Rect

from game.play.views import cards
from game.ui import figures
from game.ui.board import sprites
from game.ui.canvas import Canvas
from game.ui.theme import Size
from game.world.rounds.judgement import Judgement
from game.world.saves.replay import Replay


def words(replay: Replay) -> tuple[str, str]:
    """The verdict, and its cause."""
    now = replay.situations[-1]
    if now.won:
        par = f", par {replay.par}" if replay.par else ""
        return "Caught!", figures.count(len(replay.beats), "beat") + par
    if not now.over:
        return "Unfinished", figures.count(len(replay.beats), "beat")
    if now.escaped:
        cause = "It reached an exit"
    elif now.nets == 0:
        cause = "It took your last net" if replay.beats[-1].robbed else "Out of nets"
    else:
        cause = "Out of time"
    if caught := len(replay.paths) - len(now.loose):
        cause += f", {caught} of {len(replay.paths)} caught"
    return "It got away" if len(now.loose) == 1 else "They escaped", cause


def draw(
    canvas: Canvas,
    box: Rect,
    replay: Replay,
    score: Judgement | None,
    stars: int | None = None,
    note: str = "",
    age: float = 60,
) -> None:
    """`score` is None while it is worked out. The stars come one by one with `age`, in seconds."""
    theme, won = canvas.theme, replay.situations[-1].won
    verdict, cause = words(replay)
    height = 38 + 28 + 58 + 54 * (stars is not None) + 40 * bool(note)
    face = min(box.h / canvas.scale - height - 8, 96)
    face *= face >= 48
    box = Rect(0, 0, box.w, canvas.px(height + face)).move_to(center=box.center)
    if face:
        spot = canvas.cut(box, "top", face)
        mood: sprites.Mood = "caught" if won else "smug"
        canvas.stamp(sprites.bot(spot.h, replay.briefing.bots[-1], mood), spot.center)
    ink = theme.good if won else theme.bad
    canvas.text(verdict, canvas.cut(box, "top", 38), Size.HEADING, ink, bold=True, align="centre")
    canvas.text(cause, canvas.cut(box, "top", 22, gap=6), Size.SMALL, theme.muted, align="centre")
    if stars is not None:
        row = canvas.cut(box, "top", 54)
        cards.stars(canvas, row.inflate(canvas.px(150) - row.w, -canvas.px(12)), stars, age / 0.25)
    values = (f"{score.score:.0f}", figures.signed(score.luck)) if score else ("…", "…")
    tiles = canvas.grid(canvas.inset(canvas.cut(box, "top", 58), 0, 3), 2, gap=8)
    for tile, name, value in zip(tiles, ("Judgement", "Luck"), values, strict=True):
        canvas.panel(tile, theme.background, radius=8)
        tile = canvas.inset(tile, 4, 3)
        canvas.text(name, canvas.cut(tile, "top", 19), Size.SMALL, theme.muted, align="centre")
        canvas.text(value, tile, Size.LEAD, bold=True, align="centre")
    if note:
        canvas.text(note, box, Size.SMALL, theme.muted, align="centre", elide=True)
