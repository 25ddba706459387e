"""How filters fare when the bot does not obey their model, with a remedy and without."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

import filters
from filters.arrays import TINY, Floats
from game.errors import UserError
from game.measure import intervals, methods
from game.measure.experiment import BY_STEP, Scores
from game.measure.methods import Contender
from game.measure.remedies import Jumping
from game.measure.tracking import Scenario, log_scores
from game.world.episode import Episode
from game.world.model.bot_model import BotModel
from game.world.model.sensors import Vantage
from game.world.seeds import stream

LEAD_IN = 60
"""Beats that are heard but not scored, in which a filter grows sure. A kidnap comes after them."""
HEDGED = (("wanderer", 0.25), ("wanderer", 1.0), ("wanderer", 2.0), ("roomba", 1.0))
"""The bots and noises that `hedge` keeps in mind."""


class Trouble(NamedTuple):
    """The truth, and the noise that filters are told of. They always take it for a wanderer."""

    bot: str
    noise: float
    believed_noise: float
    remedies: tuple[str, ...]
    """The last is no remedy but a yardstick, if there is any trouble: it is told the truth."""


TROUBLES = {
    "none": Trouble("wanderer", 1.0, 1.0, ("none", "jump", "hedge")),
    "kidnap": Trouble("wanderer", 1.0, 1.0, ("none", "jump", "hedge", "restart")),
    "wrong-noise": Trouble("wanderer", 1.5, 0.25, ("none", "jump", "hedge", "true-model")),
    "wrong-motion": Trouble("roomba", 1.0, 1.0, ("none", "jump", "hedge", "true-model")),
}


def kidnapped(episode: Episode, beat: int, seed: int = 0) -> Episode:
    """The same episode until `beat`, on which the bot is put down afresh, as at the start."""
    truth, walk, hiss = episode.truth, stream(seed, "walk", 1), stream(seed, "noise", 1)
    states = [truth.appear(walk)]
    while beat + len(states) < len(episode.states):
        states.append(truth.move(states[-1], walk))
    readings = [truth.sense(state, hiss, Vantage(episode.ear)) for state in states]
    return replace(
        episode, states=episode.states[:beat] + states, readings=episode.readings[:beat] + readings
    )


def true_episode(scenario: Scenario, trouble: str, seed: int) -> Episode:
    """The scenario's `steps` are those that are scored."""
    bot, noise, *_ = TROUBLES[trouble]
    episode = replace(scenario, bot=bot, noise=noise, steps=LEAD_IN + scenario.steps).episode(seed)
    return kidnapped(episode, LEAD_IN, seed) if trouble == "kidnap" else episode


def measure(
    scenario: Scenario, trouble: str, remedy: str, contenders: Sequence[Contender], seed: int
) -> list[Scores]:
    episode, scores = true_episode(scenario, trouble, seed), list[Scores]()
    views = _views(episode, trouble, remedy)
    own_seed = int(stream(seed, "filter").integers(2**31))
    create = Jumping if remedy == "jump" else methods.create
    for name, n in contenders:
        try:
            scenario.check_memory([Contender(name, n)], len(views))
            runs = [_follow(create(name, view.hmm, n, own_seed), view) for view in views]
        except (filters.TooLarge, UserError, MemoryError) as reason:
            scores.append({"skipped": str(reason) or "out of memory"})
            continue
        odds, evidence = np.array(runs).transpose(1, 0, 2)
        # Bayes' rule over the models. With one model, it changes nothing.
        averaged = (softmax(evidence, axis=0) * odds).sum(0)
        logs = log_scores(averaged[-scenario.steps :], episode.truth.room).round(9)
        figures = {"log_score": float(logs.mean()), "last_log_score": float(logs[-1])}
        series = {"step": list(range(LEAD_IN + 1, len(episode.states))), "log_score": logs.tolist()}
        scores.append(figures | {BY_STEP: series})
    return scores


def _views(episode: Episode, trouble: str, remedy: str) -> list[Episode]:
    """The episode as each of a remedy's filters is told of it."""
    if remedy == "true-model":
        return [episode]
    if remedy == "restart":
        return [
            replace(episode, states=episode.states[LEAD_IN:], readings=episode.readings[LEAD_IN:])
        ]
    truth, believed = episode.truth, ("wanderer", TROUBLES[trouble].believed_noise)
    return [
        episode.believing(BotModel(truth.room, bot, truth.start, truth.bands, noise))
        for bot, noise in (HEDGED if remedy == "hedge" else [believed])
    ]


def _follow(tracker: filters.Filter, episode: Episode) -> tuple[Floats, Floats]:
    """After each reading: the odds on the bot's next cell, and log P(the readings so far).

    Once lost, a filter gives every cell 0, and its model is all but ruled out.
    """
    count, cells = len(episode.states) - 1, episode.cells
    odds, chances = np.zeros(count), np.full(count, TINY)
    belief = tracker.belief()
    with suppress(filters.ImpossibleEvidence, filters.LostTrack):
        for t, x in enumerate(episode.evidence[:-1]):
            chances[t] = max(belief @ episode.hmm.likelihood(x), TINY)
            tracker.update(x)
            tracker.predict()
            belief = tracker.belief()
            odds[t] = min(belief[episode.model.states([cells[t + 1]])].sum(), 1)
    return odds, np.log(chances).cumsum()


def summarise(episodes: Sequence[Scores]) -> Scores:
    def mean(name: str) -> intervals.Estimate:
        return intervals.mean([scores[name] for scores in episodes], high=0)

    return mean("log_score").columns("log_score") | mean("last_log_score").columns("last_log_score")
