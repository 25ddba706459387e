import pygame
from hypothesis import given
from hypothesis import strategies as st
from pygame import Rect

from game.ui.canvas import Canvas


def blank():
    return Canvas(pygame.Surface((1280, 720)))


def test_text_wraps_and_an_overflow_is_reported():
    canvas, words = blank(), "the quick brown fox jumps over the lazy dog"
    canvas.text(words, Rect(0, 0, 150, 100))
    assert not canvas.overflows()
    canvas.text(words, Rect(0, 0, 150, 22))
    canvas.text("off the edge", Rect(1250, 0, 300, 30))
    assert [placed.text for placed in canvas.overflows()] == [words, "off the edge"]


@given(st.text(max_size=300), st.integers(60, 400), st.integers(21, 90))
def test_elided_text_always_fits(text, width, height):
    canvas = blank()
    canvas.text(text, Rect(5, 5, width, height), elide=True)
    assert not canvas.overflows()


def test_cut_takes_a_strip_and_a_gap():
    canvas, box = blank(), Rect(0, 0, 100, 100)
    assert canvas.cut(box, "left", 30, gap=5) == Rect(0, 0, 30, 100)
    assert canvas.cut(box, "bottom", 20) == Rect(35, 80, 65, 20)
    assert box == Rect(35, 0, 65, 80)


def test_a_long_path_is_broken_rather_than_cut():
    canvas = blank()
    canvas.text("Saved " + "/folder" * 12, Rect(0, 0, 300, 100), elide=True)
    canvas.text("Saved " + "/folder" * 12, Rect(0, 0, 300, 25), elide=True)
    assert [placed.elided for placed in canvas.placed] == [False, True]
    assert not canvas.overflows()
