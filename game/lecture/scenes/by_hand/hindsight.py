"""Smoothing and Viterbi's algorithm on the deck's HMM."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from pygame import Rect

import filters
from game.lecture.drawing.stage import Stage
from game.lecture.drawing.step import Step
from game.lecture.scenes.by_hand import grids
from game.lecture.scenes.by_hand.grids import decimal
from game.lecture.story.toy import Toy

ASKED = 1
"""The beat whose likeliest state the hall is asked about."""


def steps(toy: Toy) -> Iterator[Step]:
    state = int(toy.run.filtered[ASKED].argmax())
    figures = {
        "state": toy.states[state],
        "before": decimal(toy.run.filtered[ASKED][state]),
        "after": decimal(filters.smooth(toy.hmm, toy.heard)[ASKED][state]),
    }
    yield Step("hand_ask", partial(_smoothing, toy, state, False), figures)
    yield Step("hand_answer", partial(_smoothing, toy, state, True), figures)
    path, log_chance = filters.viterbi(toy.hmm, toy.heard)
    named = ", ".join(toy.states[state] for state in path)
    figures = {"path": named, "chance": decimal(np.exp(log_chance))}
    yield Step("hand_viterbi", partial(_viterbi, toy, path.tolist()), figures)


def _smoothing(toy: Toy, state: int, shown: bool, stage: Stage, box: Rect) -> None:
    later = [np.ones(len(toy.states))]
    for t in range(len(toy.heard) - 1, 0, -1):
        later.insert(0, toy.transition @ (toy.likelihood(t) * later[0]))
    filtered = toy.run.filtered[:-1]
    smoothed = filtered * later / (filtered * later).sum(axis=1, keepdims=True)
    blocks = [filtered, np.array(later), smoothed if shown else smoothed * np.nan]
    lit = [(0, ASKED, state), (2, ASKED, state)]
    grids.by_beat(stage, box, toy, dict(zip(stage.words.each("passes"), blocks, strict=True)), lit)


def _viterbi(toy: Toy, path: list[int], stage: Stage, box: Rect) -> None:
    likelihoods = [*map(toy.likelihood, range(len(path)))]
    arrivals = [toy.start]
    for likelihood in likelihoods[:-1]:
        arrivals.append(((arrivals[-1] * likelihood)[:, None] * toy.transition).max(axis=0))
    blocks = [np.array(arrivals), np.array(likelihoods), np.multiply(arrivals, likelihoods)]
    lit = [(2, t, state) for t, state in enumerate(path)]
    grids.by_beat(stage, box, toy, dict(zip(stage.words.each("best"), blocks, strict=True)), lit)
