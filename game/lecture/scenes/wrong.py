"""When the model is wrong: another motion, a kidnap, and the remedy."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial

import numpy as np
from pygame import Rect

from filters.arrays import Floats
from game.lecture.deck.words import Words
from game.lecture.drawing import dots
from game.lecture.drawing.stage import Stage
from game.lecture.drawing.step import Step
from game.lecture.story.setup import Setup
from game.lecture.story.walk import Maker, follow
from game.measure import methods
from game.measure.remedies import JUMP, Jumping
from game.measure.robust import kidnapped
from game.measure.tracking import Scenario
from game.ui.charts import LINE, Axis, Chart, Series, Tone, hundredths, legend
from game.ui.figures import percent
from game.world.episode import Episode
from game.world.model.bot_model import BotModel

SIDE, LENGTH = 48, 80
SEED, ROOMS = 2, 20
SETTLED = 20
"""Beats in which a filter is still finding the bot, and which no figure counts."""
KIDNAP = 46


@dataclass(frozen=True, eq=False)
class Run:
    """The exact filter's belief over the cells, its odds on the bot, and its surprise, by beat."""

    label: str
    tone: Tone
    episode: Episode
    glows: Floats
    odds: Floats
    surprises: Floats

    @classmethod
    def of(cls, label: str, tone: Tone, episode: Episode, create: Maker = methods.create) -> "Run":
        moments, nothing = follow("exact", episode, create=create)[:LENGTH], 0 * episode.hmm.start
        beliefs = (nothing if each.belief is None else each.belief for each in moments)
        glows = np.array([episode.model.grid(belief).ravel() for belief in beliefs])
        evidence = np.array([0, *(each.log_evidence for each in moments)], float)
        odds = glows[range(LENGTH), episode.cells[:LENGTH]]
        return cls(label, tone, episode, glows, odds, -np.diff(evidence))


def _misled(noise: float, seed: int) -> tuple[Run, Run]:
    """A roomba, followed with its own model and with a wanderer's."""
    episode = Scenario(SIDE, "roomba", noise, "unknown", LENGTH).episode(seed)
    truth = episode.truth
    wrong = episode.believing(BotModel(truth.room, "wanderer", truth.start, truth.bands, noise))
    return Run.of("right", "green", episode), Run.of("wanderer", "pink", wrong)


def _kidnapped(noise: float, seed: int) -> tuple[Run, Run]:
    """Without the remedy, and with it."""
    taken = kidnapped(
        Scenario(SIDE, "wanderer", noise, "unknown", LENGTH).episode(seed), KIDNAP, seed
    )
    return Run.of("plain", "pink", taken), Run.of("jumping", "green", taken, Jumping)


@lru_cache(maxsize=8)
def _survey(
    trouble: Callable[[float, int], tuple[Run, Run]], noise: float, since: int
) -> tuple[dict[str, object], int]:
    """One room can flatter, so give the mean odds over many. Also, which has the worst shock."""
    odds, shocks = [], []
    for seed in range(ROOMS):
        runs = trouble(noise, seed)
        odds.append([run.odds[since:].mean() for run in runs])
        shocks.append(runs[0].surprises[since : since + 4].sum())
    first, second = map(percent, np.mean(odds, axis=0))
    return {"rooms": ROOMS, "usual": first, "usual_other": second}, int(np.argmax(shocks))


def steps(setup: Setup, words: Words) -> Iterator[Step]:
    def settled(run: Run, prefix: str = "") -> dict[str, object]:
        odds, surprise = run.odds[SETTLED:].mean(), run.surprises[SETTLED:].mean()
        return {f"{prefix}odds": percent(odds), f"{prefix}surprise": f"{surprise:.1f}"}

    right, mistaken = _misled(setup.noise, SEED)
    figures = settled(right) | {"beats": LENGTH - SETTLED}
    yield Step("right", partial(_draw, [right], None), figures, seconds=8)
    figures = (
        settled(mistaken) | settled(right, "right_") | _survey(_misled, setup.noise, SETTLED)[0]
    )
    yield Step("motion", partial(_draw, [right, mistaken], None), figures, seconds=8)
    usual, clearest = _survey(_kidnapped, setup.noise, KIDNAP)
    plain, jumping = _kidnapped(setup.noise, clearest)
    yield Step("ask", partial(_surprises, [plain], None), seconds=4)
    figures = {
        "beat": KIDNAP + 1,
        "beats": LENGTH - KIDNAP,
        "odds": percent(plain.odds[KIDNAP:].mean()),
        "remedied": percent(jumping.odds[KIDNAP:].mean()),
        "before": percent(plain.odds[SETTLED:KIDNAP].mean()),
        "cautious": percent(jumping.odds[SETTLED:KIDNAP].mean()),
        "chance": words.about(1 / JUMP),
    }
    yield Step("kidnap", partial(_draw, [plain], KIDNAP + 1), figures, seconds=10)
    figures = figures | usual
    yield Step("remedy", partial(_draw, [plain, jumping], KIDNAP + 1), figures, seconds=10)


def _draw(runs: Sequence[Run], mark: int | None, stage: Stage, box: Rect) -> None:
    """The room shows the last of the runs."""
    t, shown, episode = stage.tick(LENGTH)[0], runs[-1], runs[-1].episode
    left, right = stage.split(box, episode)
    camera = stage.room(
        left, episode, stage.words("room"), shown.glows[t], legend=False, tone=shown.tone
    )
    dots.blobs(stage, camera, shown.glows[t], shown.tone)
    stage.ring(camera, episode.cells[t])
    legend(stage.canvas, right, [Series(stage.words(run.label), [], [], run.tone) for run in runs])
    upper, lower = stage.canvas.grid(right, 1, 2)
    upper.h += stage.canvas.px(LINE)  # It has no label under it.
    if stage.switches.truth:
        y = Axis(stage.words("on_the_bot"), [0, 0.5, 1], write=hundredths)
        _chart(stage, upper, "", y, [(run.odds, run.tone) for run in runs], mark)
    _surprises(runs, mark, stage, lower)


def _surprises(runs: Sequence[Run], mark: int | None, stage: Stage, box: Rect) -> None:
    y = Axis.over(stage.words("surprise"), np.concatenate([[0], *(run.surprises for run in runs)]))
    y = replace(y, write=lambda tick: "\u2009" + f"{tick:g}".rjust(4, "\u2007"))  # As wide as 100%.
    _chart(stage, box, stage.words("beats"), y, [(run.surprises, run.tone) for run in runs], mark)


def _chart(
    stage: Stage,
    box: Rect,
    across: str,
    y: Axis,
    curves: Sequence[tuple[Floats, Tone]],
    mark: int | None,
) -> None:
    series = [Series("", range(1, LENGTH + 1), ys, tone) for ys, tone in curves]
    if mark:
        line = [mark, mark], [y.ticks[0], y.ticks[-1]]
        series.insert(0, Series(stage.words("kidnap") * (not across), *line, "plain", "dashed"))
    x = Axis(across, range(0, LENGTH + 1, 10))
    Chart(x, y, series).draw(stage.canvas, box, until=stage.progress * LENGTH)
