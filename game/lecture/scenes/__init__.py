"""What works out each scene's steps. The deck has their order and their words."""

from game.lecture.drawing.step import Steps
from game.lecture.scenes import (
    compare,
    count,
    forward,
    gibbs,
    hindsight,
    learning,
    meanfield,
    pack,
    particle,
    rejection,
    room,
    weighting,
    wrong,
)
from game.lecture.scenes.flow import scene as flow

SCENES: dict[str, Steps] = {
    "room": room.steps,
    "forward": forward.steps,
    "rejection": rejection.steps,
    "weighting": weighting.steps,
    "particle": particle.steps,
    "count": count.steps,
    "gibbs": gibbs.steps,
    "meanfield": meanfield.steps,
    "compare": compare.steps,
    "flow": flow.steps,
    "wrong": wrong.steps,
    "hindsight": hindsight.steps,
    "learning": learning.steps,
    "pack": pack.steps,
}
