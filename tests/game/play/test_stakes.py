"""Rounds that are part of something longer: binding ones, small clouds and blackouts."""

import pygame
import pytest
from msgspec.structs import replace

from game.play.screens.stakes import Ending, Stakes
from game.ui.figures import percent
from game.ui.widgets import Button
from game.world.levels.level import sandbox
from game.world.rounds.rules import Action
from game.world.rounds.tracker import Tracker

FLOOR = replace(sandbox(8, filter="bootstrap", particles=60), par=3, burn=True)


class Noted(Stakes):
    def __init__(self, peeks=None):
        self.peeks, self.log = peeks, []

    def on_beat(self, played):
        self.log.append(len(played.beats))

    def on_peek(self):
        self.log.append("peek")

    def on_end(self, replay):
        return Ending([Button("Onward", lambda: self.log.append("onward"))])


def exact_odds(hunt, t):
    tracker = Tracker(hunt.round.briefing, "exact")
    tracker.catch_up(hunt.round.beats[:t])
    return tracker.forecast().odds(hunt.round.beats[t].net)


def test_a_binding_round_has_no_way_round_it_and_resumes_where_it_stood(person):
    hunt = person.start(FLOOR, stakes=(stakes := Noted()))
    person.press(*[pygame.K_RETURN] * 5, pygame.K_r, pygame.K_f, pygame.K_f, pygame.K_EQUALS)
    assert person.scene is hunt and stakes.log == [1, 2, 3, 4, 5]
    assert {"Particles, burning", "58", "Surprise"} <= set(person.screen.split("\n"))
    person.press(pygame.K_ESCAPE)
    assert "Retry" not in person.screen
    person.game.play(hunt.level, Noted(), hunt.replay())
    person.settle()
    again = person.scene
    assert again is not hunt and again.arena.now.beats_left == hunt.round.now.beats_left
    assert (again.arena.glow.levels == hunt.arena.glow.levels).all()


def test_a_small_clouds_estimate_is_set_beside_the_exact_odds(person):
    hunt = person.start(FLOOR, stakes=(stakes := Noted()), nets=1)
    person.press(pygame.K_RETURN, pygame.K_RETURN, pygame.K_SPACE)
    assert f"its estimate {percent(hunt.controls.in_hand.odds)}" in person.screen
    person.press(pygame.K_SPACE)
    person.wait(1)
    person.until(lambda: hunt.result.score)
    odds = exact_odds(hunt, 2)
    assert f"The exact odds were {percent(odds)}." in person.screen
    assert hunt.result.score.luck == pytest.approx(hunt.round.now.won - odds)
    assert f"{hunt.result.score.score:.0f}" in person.screen.split("\n")
    person.choose("Onward")
    assert stakes.log[-1] == "onward"


def test_a_blackout_shows_the_glow_only_for_a_peek_or_after_a_throw(person):
    hunt = person.start(sandbox(8), stakes=(stakes := Noted(peeks=1)))
    person.press(pygame.K_RETURN, pygame.K_RETURN, pygame.K_SPACE)
    assert hunt.controls.in_hand == Action("throw", hunt.round.now.hunter)
    assert hunt.arena.glow is None and "Best net" not in person.screen
    person.press(pygame.K_ESCAPE, pygame.K_l, pygame.K_l)
    person.frame(30)
    assert hunt.arena.glow and stakes.log == [1, 2, "peek"]
    person.press(pygame.K_RETURN, pygame.K_l)
    assert hunt.arena.glow is None
    person.press(pygame.K_SPACE, pygame.K_SPACE)
    assert hunt.arena.glow is None  # The net is still in the air.
    person.wait(0.5)
    person.until(lambda: "exact odds" in person.screen)
    assert hunt.arena.glow and hunt.arena.picture.beat == 3
