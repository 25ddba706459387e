"""Gibbs sampling on the deck's HMM: one redraw in full, and then a few sweeps."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from pygame import Rect

from filters.methods.gibbs import Gibbs
from game.lecture.drawing import tables
from game.lecture.drawing.stage import Stage
from game.lecture.drawing.step import Step
from game.lecture.scenes.by_hand import forward
from game.lecture.scenes.by_hand.grids import decimal
from game.lecture.story.toy import Toy

SEED = 4
SWEEPS = 8
REDRAWN = 1
"""A state in the middle, which has all three factors."""


def steps(toy: Toy, seed: int = SEED) -> Iterator[Step]:
    beats, rng = len(toy.heard), np.random.default_rng(seed)
    chain = Gibbs(toy.hmm, 1, seed, window=beats, sweeps=0)
    for t, reading in enumerate(toy.heard):
        if t:
            chain.predict()
        chain.update(reading)
    guess = chain.paths[:, 0].tolist()
    chances = np.bincount(*chain.conditional(REDRAWN, 0), len(toy.states))
    chain.redraw(REDRAWN)
    after = chain.paths[:, 0].tolist()
    yield Step("hand_model", partial(forward.model, toy))
    yield Step("hand_guess", partial(_guess, toy, guess))
    yield Step("hand_ask", partial(_redraw, toy, guess, False))
    figures = {"state": toy.states[after[REDRAWN]], "chance": decimal(chances[after[REDRAWN]])}
    yield Step("hand_answer", partial(_redraw, toy, after, True), figures)
    paths = []
    for _ in range(SWEEPS):
        for t in range(beats):
            chain.redraw(t)
        path = chain.paths[:, 0].tolist()
        paths.append([*path, int(rng.choice(len(toy.states), p=toy.transition[path[-1]]))])
    ends = np.bincount([path[-1] for path in paths])
    best = int(ends.argmax())
    yield Step(
        "hand_sweeps",
        partial(_sweeps, toy, paths, best),
        {
            "n": SWEEPS,
            "state": toy.states[best],
            "count": ends[best],
            "estimate": decimal(ends[best] / SWEEPS),
            "exact": decimal(toy.run.predicted[-1][best]),
        },
        seconds=4,
    )


def _path(stage: Stage, box: Rect, toy: Toy, names: Sequence[str], focus: int | None) -> None:
    beats, (state, reading) = range(len(names)), stage.words.each("path_rows")
    rows = [
        ["", *(f"t = {t + 1}" for t in beats)],
        [state, *names],
        [reading, *map(toy.reading, beats)],
    ]
    tables.table(stage, box, rows, lit=[] if focus is None else [(1, 1 + focus)], tallest=70)


def _guess(toy: Toy, path: Sequence[int], stage: Stage, box: Rect) -> None:
    tables.code(stage, stage.canvas.cut(box, "left", 340, gap=20), 1, tallest=80)
    _path(stage, box, toy, [toy.states[state] for state in path], None)


def _redraw(toy: Toy, path: Sequence[int], shown: bool, stage: Stage, box: Rect) -> None:
    tables.code(stage, stage.canvas.cut(box, "left", 340, gap=20), 3, tallest=80)
    names = [toy.states[state] if shown or t != REDRAWN else "?" for t, state in enumerate(path)]
    _path(stage, stage.canvas.cut(box, "top", 150, gap=16), toy, names, REDRAWN)
    before, after = path[REDRAWN - 1], path[REDRAWN + 1]
    factors = np.array([toy.transition[before], toy.likelihood(REDRAWN), toy.transition[:, after]])
    products = factors.prod(axis=0) * (1 if shown else np.nan)
    columns = np.array([*factors, products, products / products.sum()])
    rows = [[name, *map(decimal, row)] for name, row in zip(toy.states, columns.T, strict=True)]
    words = stage.words
    heads = words.each(
        "factors", before=words.state(1), reading=words.reading(2), after=words.state(3)
    )
    lit = [(1 + path[REDRAWN], 5)] * shown
    tables.table(stage, box, [[words.state(2), *heads], *rows], lit=lit, tallest=60)


def _sweeps(toy: Toy, paths: Sequence[Sequence[int]], best: int, stage: Stage, box: Rect) -> None:
    done = stage.progress == 1
    tables.code(stage, stage.canvas.cut(box, "left", 340, gap=20), 5 if done else 4, tallest=80)
    beats, reached = len(paths[0]), stage.tick(SWEEPS)[0]
    rows = [
        [str(sweep + 1), *(toy.states[state] * (sweep <= reached) for state in path)]
        for sweep, path in enumerate(paths)
    ]
    lit = [(1 + sweep, beats) for sweep, path in enumerate(paths) if done and path[-1] == best]
    tables.table(stage, box, [["", *map(stage.words.state, range(1, beats + 1))], *rows], lit=lit)
