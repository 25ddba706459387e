"""Keys, clicks and stalls at random, on whichever screen they lead to."""

import random

import pygame
import pytest
from msgspec.structs import replace

from game.play.screens.sandbox import Sandbox
from game.world.levels.campaign import find_level
from game.world.levels.level import sandbox
from game.world.rounds.items import ITEMS

NAMES = "up down left right space space space return escape tab m f - r h p v home end g t b u x l"
KIT = {"items": tuple(ITEMS)[2:], "hunches": 2, "particles": 60, "par": 5, "burn": True}
LEVELS = {
    "crowd": find_level("crowd"),
    "items": replace(find_level("shy"), filter="bootstrap", **KIT),
    "pack": replace(sandbox(8, bot="shy", pack=3), **KIT),
}
EVENTS = (pygame.WINDOWFOCUSLOST, pygame.WINDOWLEAVE)


@pytest.mark.parametrize("name", LEVELS)
def test_no_input_breaks_a_screen(person, name):
    rng, keys = random.Random(name), [pygame.key.key_code(key) for key in NAMES.split()]
    for step in range(300):
        # The sandbox could ask for more work than a test should do.
        if step % 100 == 0 or isinstance(person.scene, Sandbox):
            person.start(replace(LEVELS[name], beats=20), step)
        kind, pos = rng.random(), (rng.randrange(800), rng.randrange(600))
        if kind < 0.65:
            person.post(
                rng.choice([pygame.KEYDOWN] * 3 + [pygame.KEYUP]),
                key=rng.choice(keys),
                scancode=0,
                mod=rng.choice([0, 0, 0, 0, pygame.KMOD_CTRL]),
            )
        elif kind < 0.98:
            mouse = (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP)
            person.post(rng.choice(mouse), pos=pos, button=rng.choice([1, 1, 3]))
        else:
            person.post(rng.choice(EVENTS))
        if rng.random() < 0.7:
            person.frame(rng.choice([0.05, 0.05, 1.0]))
            assert person.window.canvas.overflows() == []
