"""The step on which every sampler ends: its answer to the lecture's question."""

from functools import partial

from pygame import Rect

import filters
from filters.arrays import Floats
from filters.diagnostics import total_variation
from game.lecture.drawing.stage import Stage
from game.lecture.drawing.step import Step
from game.lecture.story.walk import LOST, laid_out
from game.ui.figures import percent
from game.world.episode import Episode


def step(method: str, story: Episode, heard: int, moved: filters.Particles | None) -> Step:
    """`moved` has had `heard` readings, and has moved once more."""
    exact = filters.run("exact", story.hmm, story.evidence[: heard + 1]).predicted[-1]
    n = len(moved.states) if moved else 0
    estimate = laid_out(story, moved.states, moved.weights) if moved and n else None
    error = 1.0 if estimate is None else total_variation(estimate, exact)
    return Step(
        "prediction",
        partial(_draw, method, story, heard, estimate, exact),
        {"n": n, "heard": heard, "error": percent(error)},
        otherwise=not n,
    )


def _draw(
    method: str,
    story: Episode,
    heard: int,
    estimate: Floats | None,
    exact: Floats,
    stage: Stage,
    box: Rect,
) -> None:
    words = stage.words
    titles = (
        f"{words.method(name)}: {words.belief(heard + 1, heard)}" for name in (method, "exact")
    )
    cameras = stage.pair(box, story, [*zip(titles, (estimate, exact), strict=True)])
    for camera in cameras:
        stage.bot(camera, story.cells, heard)
    if estimate is None:
        stage.notice(cameras[0], LOST)
