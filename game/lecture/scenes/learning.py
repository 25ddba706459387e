"""Where the matrix comes from: Baum-Welch learns a roomba's habit from its readings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np
from pygame import Rect, Vector2

import filters
from filters.arrays import Floats
from filters.model.moves import Rows
from game.lecture.deck.words import Words
from game.lecture.drawing import diagrams, tables
from game.lecture.drawing.stage import Stage
from game.lecture.drawing.step import Step
from game.lecture.story.setup import Setup
from game.ui.board import sprites
from game.ui.charts import Axis, Chart, Series, hundredths, number
from game.ui.figures import percent
from game.ui.theme import mix
from game.world.architect import build_room
from game.world.episode import simulate
from game.world.model.bot_model import BotModel
from game.world.rooms.room import DIRECTIONS

SIDE, SEED = 12, 0
HEARD, NEW_BEATS, ITERATIONS = 1000, 500, 12


@dataclass(frozen=True, eq=False)
class Lesson:
    """A figure for the first guess, for each iteration after it, and last for the true model."""

    habits: Floats
    """The chances of going on, right, back and left, on open floor."""
    counts: Floats
    """Of those four moves, as the first iteration expects them."""
    log_evidences: Floats
    """A reading's share."""
    odds: Floats
    """On the bot, over a new walk."""


@lru_cache(maxsize=8)
def learn(noise: float) -> Lesson:
    room = build_room(SIDE, seed=SEED, colours=4)
    heard, new = (
        simulate(room, beats, seed=seed, bot="roomba", noise=noise)
        for beats, seed in ((HEARD, SEED), (NEW_BEATS, SEED + 1))
    )
    truth, rows = heard.hmm, heard.hmm.moves.rows
    readings, new_readings = (np.array([*map(truth.likelihood, e.evidence)]) for e in (heard, new))
    even = Rows(rows.widths, rows.offsets, 1 / rows.widths.repeat(rows.widths))
    models = [filters.HMM(truth.start, filters.Moves.from_rows(truth.moves.kinds, even))]
    for _ in range(ITERATIONS):
        models.append(filters.fit(models[-1], [readings], 1, tied=True, learn=["transition"]).hmm)
    models.append(truth)

    def odds(hmm: filters.HMM) -> float:
        beliefs = zip(filters.run("exact", hmm, new_readings).filtered, new.cells, strict=True)
        return float(np.mean([new.model.grid(belief).flat[cell] for belief, cell in beliefs]))

    # Each heading has a row of its own on open floor. They are pooled by how often each is left.
    cell = next(c for c in range(room.size) if room.free.flat[c] and len(room.neighbours(c)) == 4)
    kinds, left = truth.moves.kinds, filters.smooth(models[0], readings)[:-1].sum(axis=0)
    visits = np.bincount(kinds, left)[kinds[heard.model.states([cell])]]
    habits = np.array([visits @ _habits(heard.model, hmm, cell) for hmm in models])
    return Lesson(
        habits / visits.sum(),
        habits[1],
        np.array([filters.log_evidence(hmm, readings) / HEARD for hmm in models]),
        np.array([odds(models[index]) for index in (0, -2, -1)]),
    )


def _habits(model: BotModel, hmm: filters.HMM, cell: int) -> Floats:
    """A row for each heading."""
    room, habits = model.room, np.zeros((len(DIRECTIONS),) * 2)
    for heading, state in enumerate(model.states([cell])):
        targets, chances = hmm.moves.successors(state)
        ways = [room.neighbours(cell).index(target) for target in model.cells(targets)]
        habits[heading, np.subtract(ways, heading) % len(DIRECTIONS)] = chances
    return habits


def steps(setup: Setup, words: Words) -> Iterator[Step]:
    lesson = learn(setup.noise)
    *evidences, best = lesson.log_evidences
    figures = {
        "heard": HEARD,
        "iterations": ITERATIONS,
        "once": percent(lesson.habits[1, 0]),
        "learned": percent(lesson.habits[-2, 0]),
        "true": percent(lesson.habits[-1, 0]),
        "first": number(evidences[0]),
        "last": number(evidences[-1]),
    }
    yield Step("guess", partial(_iteration, lesson.habits[0], 1), figures)
    yield Step("expect", partial(_count, lesson.counts), figures, seconds=3)
    yield Step("maximise", partial(_iteration, lesson.habits[1], 5), figures)
    chart = Chart(
        Axis(words("iterations"), range(0, ITERATIONS + 1, 3)),
        Axis.over(words("evidence"), lesson.log_evidences),
        [
            Series("", range(len(evidences)), evidences, "orange", "dots"),
            Series(words.each("models")[-1], [0, ITERATIONS], [best] * 2, "green", "dashed"),
        ],
    )
    yield Step("climb", partial(_climb, lesson.habits, chart), figures, seconds=10)
    odds = dict(zip(("guessed", "learned", "true"), map(percent, lesson.odds), strict=True))
    yield Step("new_walk", partial(_bars, lesson.odds), odds | {"beats": NEW_BEATS})


def _iteration(habit: Floats, line: int, stage: Stage, box: Rect) -> None:
    left, right = stage.canvas.grid(box, 2, gap=40)
    tables.code(stage, left, line, tallest=80)
    _cross(stage, right, stage.words("heading_up"), habit, [*map(percent, habit)])


def _count(counts: Floats, stage: Stage, box: Rect) -> None:
    left, right = stage.canvas.grid(box, 2, gap=40)
    tables.code(stage, left, 3 if stage.progress < 0.3 else 4, tallest=80)
    so_far = (counts * stage.part(0.3)).round(1)
    title = stage.words("counted", total=f"{so_far.sum():.1f}")
    _cross(stage, right, title, so_far / counts.sum(), [f"{count:.1f}" for count in so_far])


def _climb(habits: Floats, chart: Chart, stage: Stage, box: Rect) -> None:
    left, right = stage.canvas.grid(box, 2, gap=40)
    done = stage.tick(ITERATIONS + 1)[0]
    chart.draw(stage.canvas, left, until=done)
    habit, truth = habits[done], habits[-1] if stage.switches.truth else None
    _cross(stage, right, stage.words("heading_up"), habit, [*map(percent, habit)], truth)


def _cross(
    stage: Stage,
    box: Rect,
    title: str,
    habit: Floats,
    texts: Sequence[str],
    truth: Floats | None = None,
) -> None:
    """The bot is heading up the screen."""
    canvas, theme = stage.canvas, stage.theme
    stage.say(title, canvas.cut(box, "top", 30, gap=4), bold=True)
    side, centre = min(box.size) // 3, Vector2(box.center)
    canvas.stamp(sprites.bot(side // 2, "roomba"), box.center)
    for turn, (down, across) in enumerate(DIRECTIONS):
        way = Vector2(across, down) * side
        tile = canvas.inset(Rect(0, 0, side, side).move_to(center=centre + way), 3)
        canvas.panel(tile, mix(theme.raised, theme.glow[2], habit[turn] * 0.85))
        start, end = centre + way * 0.3, centre + way * 0.52
        diagrams.arrow(
            canvas, (start.x, start.y), (end.x, end.y), theme.accent, 0, 2 + 6 * habit[turn]
        )
        if truth is not None:
            line = canvas.cut(tile, "bottom", 44)
            stage.say(stage.words("truly", chance=percent(truth[turn])), line)
        stage.say(texts[turn], tile, size=32, bold=True)


def _bars(odds: Floats, stage: Stage, box: Rect) -> None:
    names = stage.words.each("models")
    x = Axis("", range(len(names)), write=lambda model: names[int(model)], pad=0.5)
    y = Axis.over(stage.words("on_the_bot"), [0, *odds], write=hundredths)
    Chart(x, y, [Series("", range(len(odds)), odds, "orange", "bars")]).draw(
        stage.canvas, stage.canvas.inset(box, 140, 0)
    )
