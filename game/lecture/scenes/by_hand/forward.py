"""The forward algorithm in a 3×3 room, and on the deck's HMM."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from pygame import Rect

from game.lecture.deck.words import Words
from game.lecture.drawing import diagrams, tables
from game.lecture.drawing.stage import Stage
from game.lecture.drawing.step import Step
from game.lecture.scenes.by_hand import grids
from game.lecture.scenes.by_hand.grids import decimal
from game.lecture.story.toy import Toy, small_room

CORNER, MIDDLE = 0, 4


def steps(toy: Toy, words: Words) -> Iterator[Step]:
    room = small_room([words.band(band) for band in range(3)])
    yield Step("hand_update", partial(_update, room, 0, CORNER, True), _sum(room, 0, CORNER))
    sources = np.flatnonzero(room.transition[:, CORNER])
    terms = (
        f"{decimal(room.run.filtered[0][s])} × {decimal(room.transition[s, CORNER])}"
        for s in sources
    )
    yield Step(
        "hand_predict",
        partial(_predict, room),
        {
            "cell": room.states[CORNER],
            "terms": " + ".join(terms),
            "result": decimal(room.run.predicted[1][CORNER]),
        },
    )
    for name, shown in (("hand_ask", False), ("hand_answer", True)):
        yield Step(name, partial(_update, room, 1, MIDDLE, shown), _sum(room, 1, MIDDLE))
    yield Step(
        "hmm", partial(model, toy), {"states": len(toy.states), "readings": len(toy.readings)}
    )
    ahead = toy.run.predicted[-1]
    yield Step(
        "hmm_forward",
        partial(_table, toy),
        {
            "heard": len(toy.heard),
            "state": toy.states[ahead.argmax()],
            "chance": decimal(ahead.max()),
        },
        seconds=1.5 * len(toy.heard),
    )


def _sum(room: Toy, t: int, cell: int) -> dict[str, object]:
    prior, likelihood = room.run.predicted[t], room.likelihood(t)
    numbers = {
        "prior": prior[cell],
        "likelihood": likelihood[cell],
        "total": prior @ likelihood,
        "result": room.run.filtered[t][cell],
    }
    return {"cell": room.states[cell], "band": room.reading(t)} | {
        name: decimal(number) for name, number in numbers.items()
    }


def _update(room: Toy, t: int, cell: int, shown: bool, stage: Stage, box: Rect) -> None:
    words, posterior = stage.words, room.run.filtered[t]
    panels = {
        words("prior", belief=words.belief(t + 1, t)): room.run.predicted[t],
        words("likelihood", band=room.reading(t), state=words.state(t + 1)): room.likelihood(t),
        words("posterior", belief=words.belief(t + 1, t + 1)): posterior * (1 if shown else np.nan),
    }
    for spot, (title, values) in zip(
        diagrams.operands(stage, box, "×∝"), panels.items(), strict=False
    ):
        grids.numbered(stage, spot, room, title, values, [cell])


def _predict(room: Toy, stage: Stage, box: Rect) -> None:
    words, into = stage.words, room.transition[:, CORNER]
    left, middle, right = diagrams.operands(stage, box, "×→")
    sources = np.flatnonzero(into).tolist()
    title = words("posterior", belief=words.belief(1, 1))
    grids.numbered(stage, left, room, title, room.run.filtered[0], sources)
    grids.numbered(stage, middle, room, words("into", cell=room.states[CORNER]), into, sources)
    title = words("prediction", belief=words.belief(2, 1))
    grids.numbered(stage, right, room, title, room.run.predicted[1], [CORNER])


def model(toy: Toy, stage: Stage, box: Rect) -> None:
    """The three tables in a row, or for a larger model, with the emission underneath."""
    canvas, words = stage.canvas, stage.words
    wide = len(toy.states) + len(toy.readings) > 6
    box = box.inflate(0, -max(0, box.h - canvas.px((1 + wide) * (64 * len(toy.states) + 220))))
    heard = ", ".join(toy.reading(t) for t in range(len(toy.heard)))
    stage.say(words("heard", readings=heard), canvas.cut(box, "bottom", 40, gap=8), "orange", 26)
    if wide:
        box, lower = canvas.grid(box, 1, 2, gap=6)
        spots = [canvas.cut(box, "left", 230, gap=20), box, lower]
    else:
        spots = [canvas.cut(box, "left", 240, gap=24), *canvas.grid(box, 2, gap=24)]
    parts = (
        ("start", [f"P({words.state(1)})"], toy.start[:, None]),
        ("transition", toy.states, toy.transition),
        ("emission", toy.readings, toy.emission),
    )
    for spot, (label, heads, numbers) in zip(spots, parts, strict=True):
        stage.say(words(label), canvas.cut(spot, "top", 30 if wide else 60), size=22, bold=True)
        rows = [[name, *map(decimal, row)] for name, row in zip(toy.states, numbers, strict=True)]
        tables.table(stage, spot, [["", *heads], *rows], tallest=64)


def _table(toy: Toy, stage: Stage, box: Rect) -> None:
    """It fills in as the algorithm runs: down each column, and on to the next."""
    beats = len(toy.heard)
    t, block = divmod(stage.tick(3 * beats + 1)[0], 3)
    blocks = [toy.run.predicted, np.array([*map(toy.likelihood, range(beats))]), toy.run.filtered]
    blocks = [each[: t + (index <= block)] for index, each in enumerate(blocks)]
    lit = [(block, t, state) for state in range(len(toy.states))]
    titled = dict(zip(stage.words.each("phases"), blocks, strict=True))
    grids.by_beat(stage, box, toy, titled, lit, beats + 1)
