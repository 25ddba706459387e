"""Rejection and likelihood weighting on a Bayes net of four yes-or-no variables."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from math import prod

import numpy as np
from pygame import Rect

from game.lecture.drawing import diagrams, tables
from game.lecture.drawing.stage import Stage
from game.lecture.drawing.step import Step
from game.lecture.scenes.by_hand.grids import decimal
from game.ui.charts import LINE, Tone

NODES = CLOUDY, SPRINKLER, RAIN, WET = range(4)
"""In topological order."""
PARENTS = ((), (CLOUDY,), (CLOUDY,), (SPRINKLER, RAIN))
CHANCES = ((0.5,), (0.1, 0.5), (0.8, 0.2), (0.99, 0.9, 0.9, 0.0))
"""P(yes | parents), from all the parents yes to all no. It is the textbooks' sprinkler net."""
EVIDENCE = {SPRINKLER: True, WET: True}
SAMPLES = 8
SEEDS = {"rejection": 11, "weighting": 1}
MARKS = {True: "✓", False: "✗"}


def _row(node: int, values: Sequence[bool]) -> int:
    return sum((not values[parent]) << bit for bit, parent in enumerate(reversed(PARENTS[node])))


def _chance(node: int, values: Sequence[bool]) -> float:
    """Of the value that the node has, given its parents'."""
    yes = CHANCES[node][_row(node, values)]
    return yes if values[node] else 1 - yes


@dataclass(frozen=True)
class Sample:
    values: Sequence[bool]
    luck: Sequence[float]
    """The uniform number behind each draw: under P(yes), it gives yes."""

    @classmethod
    def draw(cls, rng: np.random.Generator, fixed: Mapping[int, bool]) -> "Sample":
        values, luck = list[bool](), (rng.integers(100, size=len(NODES)) / 100).tolist()
        for node in NODES:
            values.append(fixed.get(node, luck[node] < CHANCES[node][_row(node, values)]))
        return cls(values, luck)

    @property
    def agrees(self) -> bool:
        return all(self.values[node] == value for node, value in EVIDENCE.items())

    @property
    def weight(self) -> float:
        return prod(_chance(node, self.values) for node in EVIDENCE)


def _exact() -> str:
    worlds = (values for values in product(MARKS, repeat=4) if Sample(values, ()).agrees)
    joint = {values: prod(_chance(node, values) for node in NODES) for values in worlds}
    return decimal(sum(p for values, p in joint.items() if values[RAIN]) / sum(joint.values()))


def rejection_steps() -> Iterator[Step]:
    rng = np.random.default_rng(SEEDS["rejection"])
    samples = [Sample.draw(rng, {}) for _ in range(SAMPLES)]
    kept = [sample.values[RAIN] for sample in samples if sample.agrees]
    yield Step("net", partial(_graph, None, {}, -1))
    yield Step("net_draw", partial(_draw, samples[0], {}), seconds=6)
    yield Step("net_ask", partial(_kept, samples, False), {"n": SAMPLES})
    figures = {"kept": len(kept), "yes": sum(kept), "estimate": decimal(sum(kept) / len(kept))}
    yield Step("net_answer", partial(_kept, samples, True), figures | {"exact": _exact()})


def weighting_steps() -> Iterator[Step]:
    rng = np.random.default_rng(SEEDS["weighting"])
    samples = [Sample.draw(rng, EVIDENCE) for _ in range(SAMPLES)]
    first = {"weight": decimal(samples[0].weight)}
    yield Step("net_draw", partial(_draw, samples[0], EVIDENCE), first, seconds=6)
    yield Step("net_ask", partial(_weighed, samples, False), {"n": SAMPLES})
    total = sum(sample.weight for sample in samples)
    yes = sum(sample.weight for sample in samples if sample.values[RAIN])
    figures = {"yes": f"{yes:.4g}", "total": f"{total:.4g}", "estimate": decimal(yes / total)}
    yield Step("net_answer", partial(_weighed, samples, True), figures | {"exact": _exact()})


def _with_code(stage: Stage, box: Rect, line: int) -> None:
    tables.code(stage, stage.canvas.cut(box, "left", 390, gap=20), line, tallest=76)


def _draw(sample: Sample, fixed: Mapping[int, bool], stage: Stage, box: Rect) -> None:
    node = stage.tick(len(NODES))[0]
    _with_code(stage, box, 3 if not fixed or node in fixed else 4)
    _graph(sample, fixed, node, stage, box)


def _graph(
    sample: Sample | None, fixed: Mapping[int, bool], reached: int, stage: Stage, box: Rect
) -> None:
    """Each node is a card with its table. Those up to `reached` show what the sample drew."""
    canvas, theme, names = stage.canvas, stage.theme, stage.words.each("nodes")
    half, gap = min(box.w // 2 - canvas.px(8), canvas.px(320)), canvas.px(8)
    lines = [1 + min(len(chances), 2) + (sample is not None) for chances in CHANCES]
    cards = [Rect(0, 0, half, canvas.px(LINE * count + 12)) for count in lines]
    cards[WET].w = 2 * (half + gap)
    cards[CLOUDY].midtop, cards[WET].midbottom = box.midtop, box.midbottom
    middle = (cards[CLOUDY].bottom + cards[WET].top) // 2
    cards[SPRINKLER].midright, cards[RAIN].midleft = (
        (box.centerx - gap, middle),
        (box.centerx + gap, middle),
    )
    for node, card in enumerate(cards):
        for parent in (cards[parent] for parent in PARENTS[node]):
            x = (parent.centerx + card.centerx) / 2
            diagrams.arrow(canvas, (x, parent.bottom), (x, card.top), theme.muted, canvas.px(3), 4)
        edge = theme.accent if node == reached else theme.line
        canvas.panel(card, theme.raised if node <= reached else None, edge, edge_width=2)
        inside = canvas.inset(card, 12, 6)
        stage.say(f"{node + 1}  {names[node]}", canvas.cut(inside, "top", LINE), bold=True)
        result = canvas.cut(inside, "bottom", LINE) if sample else inside
        given = [*product(MARKS.values(), repeat=len(PARENTS[node]))]
        spots = canvas.grid(inside, max(len(given) // 2, 1), min(len(given), 2))
        for row, (marks, chance, spot) in enumerate(zip(given, CHANCES[node], spots, strict=True)):
            when = " ".join(f"{names[p]} {m}" for p, m in zip(PARENTS[node], marks, strict=True))
            used = sample and node <= reached and row == _row(node, sample.values)
            tone: Tone = "orange" if used else "grey" if sample else "plain"
            stage.say(f"{when or 'P(✓)'}: {chance:g}", spot, tone)
        if sample and node <= reached:
            mark, factor = MARKS[sample.values[node]], decimal(_chance(node, sample.values))
            drawn = f"u = {sample.luck[node]:.2f} → {mark}"
            text = stage.words("fixed", value=mark, chance=factor) if node in fixed else drawn
            stage.say(text, result, "green", bold=True)


def _kept(samples: Sequence[Sample], shown: bool, stage: Stage, box: Rect) -> None:
    _with_code(stage, box, 5 if shown else 4)
    verdicts, said = stage.words.each("verdicts"), stage.words.each("no_yes")
    rows = [
        [str(i), *(said[v] for v in sample.values), verdicts[sample.agrees] if shown else "?"]
        for i, sample in enumerate(samples, 1)
    ]
    kept = [i for i, sample in enumerate(samples, 1) if sample.agrees]
    tones: dict[int, Tone] = {i: "green" if i in kept else "grey" for i in range(1, SAMPLES + 1)}
    lit = [(i, 1 + RAIN) for i in kept if shown]
    heads = ["", *stage.words.each("nodes"), ""]
    tables.table(stage, box, [heads, *rows], lit=lit, tones=tones if shown else None)


def _weighed(samples: Sequence[Sample], shown: bool, stage: Stage, box: Rect) -> None:
    _with_code(stage, box, 5)
    free, names = [node for node in NODES if node not in EVIDENCE], stage.words.each("nodes")
    rows = [["", *(names[node] for node in free), *map(stage.words, ("weight", "counted"))]]
    for i, sample in enumerate(samples, 1):
        factors = " × ".join(decimal(_chance(node, sample.values)) for node in EVIDENCE)
        counted = decimal(sample.weight * sample.values[RAIN]) if shown else "?"
        marks = (stage.words.each("no_yes")[sample.values[node]] for node in free)
        rows.append([str(i), *marks, f"{factors} = {decimal(sample.weight)}", counted])
    lit = [(i, 4) for i, sample in enumerate(samples, 1) if shown and sample.values[RAIN]]
    tables.table(stage, box, rows, lit=lit)
