"""Every step, forward and back, from a clicker."""

import re
from dataclasses import replace
from itertools import combinations

import numpy as np
import pygame
import pytest

from game.ui.theme import DARK, LIGHT

TERMS = ("transition", "emission", "prior", "posterior", "likelihood", "impoverishment", "sweep")


def luminance(colour):
    return ((np.array(colour[:3]) / 255 + 0.055) / 1.055) ** 2.4 @ [0.2126, 0.7152, 0.0722]


def check_text(canvas, where):
    assert canvas.overflows() == [], where
    words = [placed for placed in canvas.placed if placed.text]
    for placed in words:
        assert not placed.elided, (where, placed)
        assert placed.pixels >= 28 * canvas.scale / 1.5 - 0.5, (where, placed)
        patch = pygame.surfarray.array2d(canvas.surface.subsurface(placed.ink))[::2, ::2]
        values, counts = np.unique(patch, return_counts=True)
        ground = canvas.surface.unmap_rgb(int(values[counts.argmax()]))
        low, high = sorted(map(luminance, (placed.colour, ground)))
        # Counters on a path may cover each other, so only longer text is held to these two.
        assert len(placed.text) < 2 or (high + 0.05) / (low + 0.05) >= 4.5, (where, placed)
    for a, b in combinations((placed for placed in words if len(placed.text) > 1), 2):
        assert not a.ink.inflate(-2, -4).colliderect(b.ink), (where, a.text, b.text)


@pytest.mark.parametrize(("size", "theme"), [((1920, 1080), DARK), ((1024, 768), LIGHT)])
def test_rewinding_shows_the_same_pixels_and_all_text_can_be_read(lecturer, shipped, size, theme):
    """The steps that the deck leaves out are walked too."""
    chapters = [replace(chapter, steps=list(chapter.texts)) for chapter in shipped.chapters]
    deck = replace(shipped, chapters=chapters)
    user, seen = lecturer(size=size, theme=theme, deck=deck), {}
    while user.place not in seen:
        assert user.window.canvas.overflows() == [], user.place
        user.finish()
        check_text(user.window.canvas, user.place)
        assert "could not be worked out" not in user.text
        seen[user.place] = user.presenter.slide, user.pixels
        user.press("pagedown")
    assert list(seen) == deck.places
    assert len({pixels for _, pixels in seen.values()}) == len(seen)
    for place in reversed(seen):
        assert (user.place, user.presenter.slide, user.pixels) == (place, *seen[place])
        user.press("pageup")
    assert user.place == (0, 0)


def test_each_abbreviation_and_term_is_defined_where_it_first_appears(shipped):
    seen = set()
    for chapter in shipped.chapters:
        for text in (chapter.texts[name] for name in chapter.steps):
            said = f"{text.sentence} {text.terms} {text.equation}"
            for word in set(re.findall(r"\b[A-Z]{2,}\b", said)) - seen:
                assert f"({word})" in said
                seen.add(word)
            for term in {term for term in TERMS if term in said.lower()} - seen:
                assert re.search(rf"{term}( model says|[^.]*:)", said, re.IGNORECASE), term
                seen.add(term)
    assert seen >= {"HMM", "ESS", "KL", "SMC", "MMD", *TERMS}


def test_each_lecture_fits_fifty_minutes_at_a_speaking_pace(shipped):
    """Sentence, terms and notes at 130 words a minute, 15 s to look, and a minute a question."""
    for chapter in shipped.chapters:
        texts = [chapter.texts[name] for name in chapter.steps]
        words = sum(len(f"{t.sentence} {t.terms} {t.notes}".split()) for t in texts)
        needed = words / 130 + len(texts) / 4 + sum(bool(text.answer) for text in texts)
        assert needed <= chapter.minutes, chapter.name
    minutes, second = [chapter.minutes for chapter in shipped.chapters], shipped.find("gibbs")[0]
    assert sum(minutes[:second]) <= 48  # It opens with a round of the game.
    assert sum(minutes[second:]) <= 50
