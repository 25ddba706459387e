"""What if? The keys that change what the filters are given."""

from dataclasses import replace
from typing import NamedTuple

import pygame

from game.errors import UserError
from game.lecture.deck.words import Words
from game.lecture.drawing.slide import Slide
from game.lecture.drawing.stage import Switches
from game.lecture.story import names
from game.lecture.story.setup import BEATS, DOUBLINGS, FAR, NOISES, Setup, ear_and_bands
from game.lecture.story.walk import tell
from game.ui import keys
from game.ui.figures import percent
from game.ui.widgets import FEWER, MORE
from game.world.model.sensors import LISTENING, error_rate


class Answer(NamedTuple):
    setup: Setup
    news: str


def ask(event: pygame.Event, setup: Setup, slide: Slide, cell: int | None) -> Answer | None:
    """What a key changes, if anything. `cell` is the one under the pointer."""
    if event.key in MORE + FEWER:
        wanted = setup.doublings + (1 if event.key in MORE else -1)
        setup = replace(setup, doublings=wanted) if wanted in DOUBLINGS else setup
        return Answer(setup, _samples(setup))
    if (place := keys.digit(event)) is not None:
        return _set_reading(slide.words, setup, _next_beat(slide), place)
    if event.key == pygame.K_n:
        way = -1 if event.mod & pygame.KMOD_SHIFT else 1
        nearest = min(NOISES, key=lambda noise: abs(noise - setup.noise))
        setup = replace(setup, noise=NOISES[(NOISES.index(nearest) + way) % len(NOISES)])
        return Answer(setup, _noise(slide.words, setup))
    if event.key == pygame.K_j:
        return _teleport(slide.words, setup, _next_beat(slide), cell)
    if event.key == pygame.K_z:
        return Answer(setup.reset(), slide.words("was_reset"))
    return None


def status(words: Words, setup: Setup, switches: Switches, autoplay: bool) -> str:
    """Whatever differs from the lecture as it begins."""
    notes = (
        (autoplay, words("autoplay")),
        (not switches.truth, words("bot_hidden")),
        (not switches.belief, words("belief_hidden")),
        (switches.peak, words("scale_locked")),
        (setup.doublings, _samples(setup)),
        (setup.noise != 1, _noise(words, setup)),
        (setup.readings, words("readings_set", count=len(setup.readings))),
        (setup.teleports, words("teleports", count=len(setup.teleports))),
    )
    return " · ".join(note for applies, note in notes if applies)


def _samples(setup: Setup) -> str:
    return f"n {'÷' if setup.doublings < 0 else '×'} {2 ** abs(setup.doublings)}"


def _noise(words: Words, setup: Setup) -> str:
    return words("misheard", share=percent(error_rate(LISTENING, setup.noise)))


def _next_beat(slide: Slide) -> int:
    if slide.step.heard is None or slide.step.heard >= BEATS:
        raise UserError("This step has no next beat: go to one where readings are coming in")
    return slide.step.heard


def _set_reading(words: Words, setup: Setup, beat: int, band: int) -> Answer:
    count = len(ear_and_bands(setup.room)[1]) + 1
    if band >= count:
        raise UserError(f"The readings here are 1 ({words.band(0)}) to {count}")
    news = words("will_hear", reading=words.reading(beat + 1), band=words.band(band))
    return Answer(setup.with_reading(beat, band), news)


def _teleport(words: Words, setup: Setup, beat: int, cell: int | None) -> Answer:
    """To the cell under the pointer, or else as far as can be. The news keeps that secret."""
    if cell is None:
        return Answer(setup.with_teleport(beat, FAR), words("will_jump_far", beat=beat + 1))
    if not tell(setup).model.start.flat[cell]:
        raise UserError(f"The bot cannot be in {names.cell(setup.room, cell)}")
    news = words("will_jump", beat=beat + 1, cell=names.cell(setup.room, cell))
    return Answer(setup.with_teleport(beat, cell), news)
