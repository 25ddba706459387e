"""The scenes, in the order in which they are taught."""

from game.lecture.drawing.step import Chapter
from game.lecture.scenes import (
    compare,
    count,
    flow,
    forward,
    gibbs,
    meanfield,
    particle,
    rejection,
    room,
    weighting,
)

CHAPTERS = (
    Chapter("room", "The dark room", room.steps),
    Chapter("forward", "The forward algorithm", forward.steps),
    Chapter("rejection", "Rejection sampling", rejection.steps),
    Chapter("weighting", "Importance sampling", weighting.steps),
    Chapter("particle", "The particle filter", particle.steps),
    Chapter("count", "How many particles?", count.steps),
    Chapter("gibbs", "Gibbs sampling", gibbs.steps),
    Chapter("meanfield", "Mean-field inference", meanfield.steps),
    Chapter("compare", "Side by side", compare.steps),
    Chapter("flow", "Particle flow", flow.steps),
)


def heading(scene: int) -> str:
    return f"{scene + 1}  {CHAPTERS[scene].title}"
