"""Gibbs sampling: one variable at a time along the trajectory."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from pygame import Rect, Vector2

import filters
from filters.arrays import Floats, Ints
from filters.diagnostics import total_variation
from filters.methods.gibbs import Gibbs
from game.lecture.deck.words import Words
from game.lecture.drawing import diagrams
from game.lecture.drawing.stage import Stage, Zoom
from game.lecture.drawing.step import Step
from game.lecture.scenes import prediction
from game.lecture.scenes.by_hand import gibbs as by_hand
from game.lecture.story import names
from game.lecture.story.setup import Setup
from game.lecture.story.walk import bands_heard, laid_out, tell
from game.ui.board.camera import Camera
from game.ui.charts import Axis, Chart, Series, hundredths, meter
from game.ui.figures import percent
from game.world.episode import Episode
from game.world.rooms.room import Room

SEED = 1176
WINDOW = 5
SHOWN_SWEEPS, SWEEPS = 8, 100


@dataclass(frozen=True, eq=False)
class Redraw:
    t: int
    before: list[int]
    options: Ints
    chances: Floats
    after: list[int]


def steps(setup: Setup, words: Words) -> Iterator[Step]:
    yield from by_hand.steps(setup.toy)
    story, room = tell(setup), setup.room
    redraws = take_redraws(story)
    close = _frame(room, redraws[:3])
    yield Step("guess", partial(_guess, story, close, redraws[0].before), {"beats": WINDOW})
    for redraw in redraws[:3]:
        figures: dict[str, object] = {
            "state": words.state(redraw.t + 1),
            "options": len(redraw.options),
            "cell": names.cell(room, redraw.after[redraw.t]),
        }
        picture = partial(_redraw, story, close, redraw)
        yield Step(f"redraw_{redraw.t + 1}", picture, figures, seconds=3)
    yield Step("sweeps", partial(_sweeps, story, _frame(room, redraws), redraws[3:]), seconds=12)
    n = setup.n(1000)
    exact = filters.run("exact", story.hmm, story.evidence[:WINDOW]).filtered[-1]
    chains, ends, errors = _chains(story, n, SEED), [], []
    for _ in range(SWEEPS + 1):
        ends.append(chains.particles().states)
        errors.append(total_variation(chains.belief(), exact))
        for t in range(WINDOW):
            chains.redraw(t)
    ideal = total_variation(np.random.default_rng(SEED).multinomial(n, exact) / n, exact)
    curve = Chart(
        Axis(words("sweeps"), range(0, SWEEPS + 1, 25)),
        Axis(words("error"), [0, 0.25, 0.5, 0.75, 1], write=hundredths),
        [
            Series(words.method("gibbs"), range(SWEEPS + 1), errors),
            Series(words("exact_draws"), [0, SWEEPS], [ideal] * 2, "green", "dashed"),
        ],
    )
    figures = {"sweeps": SWEEPS, "n": n, "first": percent(errors[0]), "last": percent(errors[-1])}
    yield Step("mixing", partial(_many, story, ends, exact, curve), figures, seconds=6)
    chains.predict()
    yield prediction.step("gibbs", story, WINDOW, chains.particles())


def _chains(story: Episode, n: int, seed: int) -> Gibbs:
    chains = Gibbs(story.hmm, n, seed, window=WINDOW, sweeps=0)
    for t in range(WINDOW):
        if t:
            chains.predict()
        chains.update(story.evidence[t])
    return chains


def take_redraws(story: Episode, seed: int = SEED) -> list[Redraw]:
    """From S₂ on, since a state in the middle shows all three factors."""
    chain, redraws = _chains(story, 1, seed), []
    for turn in range(1, SHOWN_SWEEPS * WINDOW):
        t, before = turn % WINDOW, chain.paths[:, 0].tolist()
        options, chances = chain.conditional(t, 0)
        chain.redraw(t)
        redraws.append(Redraw(t, before, options, chances, chain.paths[:, 0].tolist()))
    return redraws


def _frame(room: Room, redraws: Sequence[Redraw]) -> Zoom:
    """The closest view of every cell that these redraws touch."""
    cells = np.concatenate([[*redraw.before, *redraw.options] for redraw in redraws])
    places = np.array(np.divmod(cells, room.cols))
    centre = room.cell(*(places.min(1) + places.max(1)) // 2)
    return int(centre), max(5, int(np.ptp(places, axis=1).max() + 1) | 1)


def _spots(stage: Stage, camera: Camera, path: Sequence[int]) -> list[Vector2]:
    """States that share a cell stand in a ring."""
    spots = []
    for t, cell in enumerate(path):
        sharing = path.count(cell)
        reach = stage.canvas.px((0, 17, 20, 24, 28)[sharing - 1])
        turn = 360 * path[:t].count(cell) / sharing + 45
        spots.append(Vector2(-reach, 0).rotate(turn) + camera.centre(cell))
    return spots


def _path(
    stage: Stage,
    camera: Camera,
    before: list[int],
    after: list[int],
    glide: float,
    focus: int | None,
) -> None:
    if not stage.switches.belief:
        return
    ends = zip(_spots(stage, camera, before), _spots(stage, camera, after), strict=True)
    points = [(spot.x, spot.y) for spot in (start.lerp(end, glide) for start, end in ends)]
    with stage.canvas.clipped(stage.canvas.inset(camera.box, -20)):
        stage.canvas.lines(points, stage.theme.text, stage.canvas.px(5))
        for t in sorted(range(WINDOW), key=lambda t: t == focus):
            diagrams.token(stage, points[t], str(t + 1), "orange" if t == focus else "plain")


def _graph(
    stage: Stage,
    box: Rect,
    story: Episode,
    path: Sequence[int],
    focus: int | None,
    blank: bool = False,
) -> None:
    cells = [names.cell(story.model.room, cell) for cell in path]
    if blank and focus is not None:
        cells[focus] = "?"
    diagrams.chain(stage, box, cells, bands_heard(story)[:WINDOW], focus=focus)


def _guess(story: Episode, zoom: Zoom, path: list[int], stage: Stage, box: Rect) -> None:
    left, right = stage.split(box, story)
    camera = stage.room(left, story, stage.words("guess"), legend=False, labels=True, zoom=zoom)
    _path(stage, camera, path, path, 1, None)
    _graph(stage, right, story, path, None)


def _redraw(story: Episode, zoom: Zoom, redraw: Redraw, stage: Stage, box: Rect) -> None:
    canvas, room, t = stage.canvas, story.model.room, redraw.t
    drawn = stage.progress > 0.55
    left, right = stage.split(box, story)
    title, odds = (
        stage.words("conditional", state=stage.words.state(t + 1)),
        laid_out(story, redraw.options, redraw.chances),
    )
    camera = stage.room(left, story, title, odds, peak=1, labels=True, zoom=zoom)
    _path(stage, camera, redraw.before, redraw.after, stage.part(0.55, 0.9), t)
    _graph(stage, canvas.cut(right, "top", 250, gap=6), story, redraw.after, t, blank=not drawn)
    rows = canvas.grid(right, 1, 6, gap=2)
    before, after, reading = (
        stage.words.state(t),
        stage.words.state(t + 2),
        stage.words.reading(t + 1),
    )
    *factors, _, share = stage.words.each("factors", before=before, reading=reading, after=after)
    table: list[tuple[str, ...]] = [(stage.words.state(t + 1), *factors, share)]
    moves = story.hmm.moves
    for cell, chance in zip(redraw.options, redraw.chances, strict=True):
        arrive, leave = (
            chances[targets == goal].sum()
            for (targets, chances), goal in (
                (moves.successors(redraw.before[t - 1]), cell),
                (moves.successors(int(cell)), redraw.before[t + 1]),
            )
        )
        heard = story.hmm.likelihood(story.evidence[t], [cell])[0]
        table.append(
            (names.cell(room, cell), *(f"{p:.2g}" for p in (arrive, heard, leave)), percent(chance))
        )
    for index, (row, texts) in enumerate(zip(rows, table, strict=False)):
        picked = drawn and index > 0 and redraw.options[index - 1] == redraw.after[t]
        if index:
            canvas.panel(row, stage.theme.raised if picked else None, radius=6)
        bar = canvas.inset(canvas.cut(row, "right", row.w / canvas.scale * 0.14), 4, 9)
        for text, spot in zip(texts, canvas.grid(row, 5), strict=True):
            stage.say(text, spot, "orange" if picked else "plain" if index else "grey", bold=picked)
        if index:
            meter(canvas, bar, redraw.chances[index - 1], "orange" if picked else "grey")


def _sweeps(story: Episode, zoom: Zoom, redraws: Sequence[Redraw], stage: Stage, box: Rect) -> None:
    turn, glide = stage.tick(len(redraws))
    redraw, (left, right) = redraws[turn], stage.split(box, story)
    title = stage.words("sweep", number=SHOWN_SWEEPS - (len(redraws) - 1 - turn) // WINDOW)
    camera = stage.room(left, story, title, legend=False, labels=True, zoom=zoom)
    _path(stage, camera, redraw.before, redraw.after, glide, redraw.t)
    _graph(stage, right, story, redraw.after, redraw.t)


def _many(
    story: Episode, ends: Sequence[Ints], exact: Floats, curve: Chart, stage: Stage, box: Rect
) -> None:
    sweep = round(stage.progress * SWEEPS)
    left, middle, right = stage.canvas.grid(box, 3, gap=30)
    belief = np.bincount(ends[sweep], minlength=len(exact)) / len(ends[sweep])
    stage.room(
        left, story, stage.words("sweep", number=sweep), belief, peak=exact.max(), tone="orange"
    )
    title = f"{stage.words.method('exact')}: {stage.words.belief(WINDOW, WINDOW)}"
    stage.room(middle, story, title, exact, peak=exact.max())
    curve.draw(
        stage.canvas,
        right.inflate(0, -max(0, right.h - right.w - stage.canvas.px(70))),
        until=sweep,
    )
