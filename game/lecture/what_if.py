"""What if? The keys that change what the filters are given."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pygame

from game.errors import UserError
from game.lecture.drawing import diagrams
from game.lecture.drawing.stage import Switches
from game.lecture.drawing.step import Step
from game.lecture.story import words
from game.lecture.story.setup import DOUBLINGS, NOISES, Setup
from game.lecture.story.walk import BEATS, tell
from game.ui import figures
from game.ui.figures import percent
from game.ui.widgets import FEWER, MORE
from game.world.model.sensors import LISTENING, bands_for, error_rate
from game.world.rooms.paths import walking_map


class Answer(NamedTuple):
    setup: Setup
    news: str


def ask(event: pygame.Event, setup: Setup, step: Step, cell: int | None) -> Answer | None:
    """What a key changes, if anything. `cell` is the one under the pointer."""
    if event.key not in MORE + FEWER and (place := digit(event)) is not None:
        return _set_reading(setup, _next_beat(step), place)
    if event.key in MORE + FEWER:
        wanted = setup.doublings + (1 if event.key in MORE else -1)
        setup = replace(setup, doublings=wanted) if wanted in DOUBLINGS else setup
        return Answer(setup, f"Samples: {_samples(setup)}")
    if event.key == pygame.K_n:
        way = -1 if event.mod & pygame.KMOD_SHIFT else 1
        setup = replace(setup, noise=NOISES[(NOISES.index(setup.noise) + way) % len(NOISES)])
        return Answer(setup, f"Noise: {_noise(setup)}")
    if event.key == pygame.K_j:
        return _teleport(setup, _next_beat(step), cell)
    if event.key == pygame.K_z:
        return Answer(setup.reset(), "The samples, the noise and the walk are as they began")
    return None


def digit(event: pygame.Event) -> int | None:
    """0 for the key 1, up to 9 for the key 0: by its place on the top row, or on the keypad."""
    for first in (pygame.KSCAN_1, pygame.KSCAN_KP_1):
        if first <= event.scancode < first + 10:
            return int(event.scancode - first)
    return None


def status(setup: Setup, switches: Switches, autoplay: bool) -> str:
    """Whatever differs from the lecture as it begins."""
    notes = (
        (autoplay, "autoplay"),
        (not switches.truth, "bot hidden"),
        (not switches.belief, "belief hidden"),
        (switches.peak, "scale locked"),
        (setup.doublings, _samples(setup)),
        (setup.noise != 1, _noise(setup)),
        (setup.readings, f"{figures.count(len(setup.readings), 'reading')} set"),
        (setup.teleports, figures.count(len(setup.teleports), "teleport")),
    )
    return " · ".join(note for applies, note in notes if applies)


def _samples(setup: Setup) -> str:
    return f"n {'÷' if setup.doublings < 0 else '×'} {2 ** abs(setup.doublings)}"


def _noise(setup: Setup) -> str:
    return f"{percent(error_rate(LISTENING, setup.noise))} misheard"


def _next_beat(step: Step) -> int:
    if step.heard is None or step.heard >= BEATS:
        raise UserError("This step has no next beat: go to one where readings are coming in")
    return step.heard


def _set_reading(setup: Setup, beat: int, band: int) -> Answer:
    count = len(bands_for(setup.room)) + 1
    if band >= count:
        raise UserError(f"The readings here are 1 ({diagrams.band_word(0)}) to {count}")
    news = f"The next reading, x{words.low(beat + 1)}, will be {diagrams.band_word(band)}"
    return Answer(setup.with_reading(beat, band), news)


def _teleport(setup: Setup, beat: int, cell: int | None) -> Answer:
    """To the cell under the pointer, or else as far as can be. The news keeps that secret."""
    story = tell(setup)
    if cell is None:
        place, cell = "far away", int(np.argmax(walking_map(setup.room, story.cells[beat])))
    elif story.model.start.flat[cell]:
        place = f"to {words.cell(setup.room, cell)}"
    else:
        raise UserError(f"The bot cannot be in {words.cell(setup.room, cell)}")
    news = f"At beat {beat + 1} the bot jumps {place}, and no filter is told"
    return Answer(setup.with_teleport(beat, cell), news)
