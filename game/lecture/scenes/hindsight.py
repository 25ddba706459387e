"""Hindsight: smoothing, and the likeliest path."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from pygame import Rect

import filters
from filters.arrays import Floats
from game.lecture.deck.words import Words
from game.lecture.drawing import diagrams, dots
from game.lecture.drawing.stage import Stage
from game.lecture.drawing.step import Step
from game.lecture.scenes.by_hand import hindsight as by_hand
from game.lecture.story.setup import Setup
from game.ui.charts import Axis, Chart, Series, Tone, hundredths, ink
from game.ui.figures import percent
from game.world.architect import build_room
from game.world.episode import Episode, simulate

SIDE, BEATS = 12, 20
SEED, ROOMS = 3, 20
"""One walk is shown, and since one can flatter, the means over many are given too."""
LOOKED_BACK_TO = 1
TONES: tuple[Tone, Tone] = ("blue", "green")


@dataclass(frozen=True, eq=False)
class Walk:
    """A walk in a room with a coloured floor, and three answers to where the bot was."""

    story: Episode
    beliefs: tuple[Floats, Floats]
    """Filtered, and smoothed."""
    path: list[int]
    rarity: float
    """The likeliest path has one chance in this many."""

    @classmethod
    def of(cls, noise: float, seed: int) -> "Walk":
        story = simulate(build_room(SIDE, seed=seed, colours=4), BEATS, seed=seed, noise=noise)
        run = filters.run("exact", story.hmm, story.evidence)
        path, log_chance = filters.viterbi(story.hmm, story.evidence)
        beliefs = run.filtered, filters.smooth(story.hmm, story.evidence)
        return cls(story, beliefs, path.tolist(), np.exp((run.log_evidence or 0) - log_chance))

    def odds(self) -> Floats:
        """What each of the three puts on the bot, at each beat."""
        cells = self.story.cells
        on_the_bot = [belief[range(BEATS), cells] for belief in self.beliefs]
        return np.array([*on_the_bot, np.equal(self.path, cells)])


def steps(setup: Setup, words: Words) -> Iterator[Step]:
    yield from by_hand.steps(setup.toy)
    walks = [Walk.of(setup.noise, seed) for seed in range(ROOMS)]
    walk, usual = walks[SEED], np.mean([each.odds() for each in walks], axis=(0, 2))
    *odds, right = walk.odds()
    chart = Chart(
        Axis(words("beats"), range(0, BEATS + 1, 5)),
        Axis.over(words("on_the_bot"), [0, *np.ravel(odds)], write=hundredths),
        [
            Series(name, range(1, BEATS + 1), ys, tone)
            for name, ys, tone in zip(words.each("beliefs"), odds, TONES, strict=True)
        ],
    )
    figures = {
        "filtered": percent(odds[0].mean()),
        "smoothed": percent(odds[1].mean()),
        "right": int(right.sum()),
        "beats": BEATS,
        "rarity": words.about(walk.rarity),
        "rooms": ROOMS,
        "usual_filtered": percent(usual[0]),
        "usual_smoothed": percent(usual[1]),
        "usual_right": percent(usual[2]),
    }
    yield Step("smooth", partial(_smooth, walk.story, walk.beliefs, chart), figures, seconds=8)
    yield Step("viterbi", partial(_paths, walk.story, walk.path), figures, seconds=6)


def _smooth(
    story: Episode, beliefs: Sequence[Floats], chart: Chart, stage: Stage, box: Rect
) -> None:
    """Backwards from the last beat, where the two agree."""
    t = BEATS - 1 - stage.tick(BEATS - LOOKED_BACK_TO)[0]
    *rooms, right = stage.canvas.grid(box, 3, gap=30)
    for spot, belief, heard, tone in zip(rooms, beliefs, (t + 1, BEATS), TONES, strict=True):
        camera = stage.room(spot, story, stage.words.belief(t + 1, heard), belief[t], tone=tone)
        stage.bot(camera, story.cells, t)
    if stage.switches.truth:
        chart.draw(stage.canvas, right.inflate(0, -max(0, right.h - right.w - stage.canvas.px(90))))


def _paths(story: Episode, best: Sequence[int], stage: Stage, box: Rect) -> None:
    t = stage.tick(BEATS)[0]
    shown = stage.switches.belief, stage.switches.truth
    panels = zip(stage.halves(box), stage.words.each("paths"), (best, story.cells), strict=True)
    visited = np.array([*map(story.model.room.position, (*best, *story.cells))])
    row, col = (visited.min(axis=0) + visited.max(axis=0)) // 2
    zoom = int(row * SIDE + col), int(np.ptp(visited, axis=0).max()) + 3
    for (spot, title, path), tone, visible in zip(panels, TONES, shown, strict=True):
        camera = stage.room(spot, story, title, legend=False, tone=tone, zoom=zoom)
        places = dots.places(camera.shape[1], np.array(path[: t + 1] if visible else [], int))
        points = [camera.point(*place) for place in places]
        stage.canvas.lines(points, ink(stage.theme, tone), stage.canvas.px(3))
        for point in points:
            stage.canvas.circle(point, stage.canvas.px(5), ink(stage.theme, tone))
        for beat in {0, t} if visible else ():
            diagrams.token(stage, points[beat], str(beat + 1), tone)
