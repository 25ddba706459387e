"""Input does what was meant, and the screen says only what is so."""

import threading

import numpy as np
import pygame
import pytest
from msgspec.structs import replace

from game.play.hunt.result import GRACE
from game.play.screens.review import Review
from game.play.views import pings
from game.ui.board.camera import Camera
from game.ui.canvas import Canvas
from game.ui.figures import percent
from game.world.levels.level import sandbox
from game.world.rooms.paths import route, walking_map
from game.world.rounds.rules import LISTEN, Action
from game.world.rounds.tracker import Tracker


def kinds(hunt):
    return [beat.action.kind for beat in hunt.round.beats]


@pytest.fixture
def person(person):
    person.game.configure(replace(person.game.profile.settings, turn_based=True))
    return person


def close_in(person, hunt):
    """Until a net has fair odds."""
    while (best := hunt.filter.throws()[0]).odds < 0.3:
        peak = hunt.arena.picture.peaks[0]
        hunt.act((len(hunt.round.beats) % 2 and hunt.round.now.step_towards(peak)) or LISTEN)
        person.settle()
    return best


def test_enter_listens_even_while_aiming(person):
    hunt = person.start("still")
    person.press(pygame.K_SPACE, pygame.K_RETURN)
    assert kinds(hunt) == ["listen"] and hunt.controls.in_hand is None


def test_one_click_walks_the_whole_route(person):
    hunt = person.start("wanderer", 3)
    now = hunt.round.now
    goal = int(walking_map(now.room, now.hunter).argmax())
    person.click(hunt.arena.view.camera.centre(goal))
    person.wait(6)
    assert [beat.hunter for beat in hunt.round.beats] == route(now.room, now.hunter, goal)


def test_listening_ends_a_walk(person):
    hunt = person.start("wanderer", 3)
    person.click(hunt.arena.view.camera.centre(hunt.round.bot_cell(0)))
    person.press(pygame.K_RETURN)
    person.wait(1)
    assert kinds(hunt) == ["step", "listen"]


@pytest.mark.parametrize("pause", [0.1, 0.7])
def test_clicking_again_and_again_to_walk_never_throws(person, pause):
    hunt = person.start("wanderer", 3)
    goal = hunt.round.bot_cell(0)
    for _ in range(20):
        person.click(hunt.arena.view.camera.centre(goal))
        person.frame(pause)
    assert hunt.round.now.hunter == goal and set(kinds(hunt)) == {"step"}


def test_a_click_throws_only_the_net_that_is_shown(person):
    hunt = person.start("still", 1)
    person.click(hunt.arena.view.camera.centre(hunt.round.now.hunter + 1))  # At 0%.
    assert kinds(hunt) == ["step"]
    best = close_in(person, hunt)
    assert percent(best.odds) in person.screen.split("\n")  # Before any aiming.
    person.frame(1)
    person.point(0)
    person.point(best.cell)
    assert hunt.arena.aim == best
    person.click(hunt.arena.view.camera.centre(best.cell))
    assert hunt.round.beats[-1].action == best


@pytest.mark.parametrize("key", [pygame.K_SPACE, pygame.K_RETURN, pygame.K_r])
def test_keys_meant_for_the_round_do_not_skip_its_result(person, key):
    hunt = person.start("still", beats=1)
    person.press(pygame.K_RETURN)
    for _ in range(6):
        person.frame(GRACE / 2)
        person.press(key)
    person.frame(5)
    person.press(pygame.K_SPACE)
    assert person.scene is hunt
    person.press(pygame.K_r, pygame.K_ESCAPE)
    person.choose("Last round's debrief")
    assert isinstance(person.scene, Review) and len(person.scene.replay.beats) == 1


def test_the_microphones_key_goes_once_it_is_dropped(person):
    person.start(sandbox(8))
    assert "M" in person.screen.split("\n")
    person.press(pygame.K_m)
    assert "M" not in person.screen.split("\n")


def test_each_idea_waits_for_the_level_that_teaches_it(sit_down):
    person, shown = sit_down(), {}
    for name in ("warehouse", "thirty", "wanderer", "still"):
        hunt = person.start(name)
        person.press(pygame.K_UP)
        shown[name] = [sign in person.screen for sign in ("P(Sₜ", "Particles, n", "m⁴")].count(True)
    assert shown == {"still": 0, "wanderer": 1, "thirty": 2, "warehouse": 3}
    person.frame(60)
    assert kinds(hunt) == ["step"]


@pytest.mark.parametrize("band", range(4))
def test_a_ring_marks_just_the_cells_at_that_walking_distance(band):
    now = sandbox(14).briefing(2).opening
    canvas = Canvas(pygame.Surface((1100, 720)))
    camera = Camera.fit(canvas.rect, now.room.shape)
    pings.rest(canvas, camera, now, now.hunter, band, outlined=True)
    lit = np.argwhere(pygame.surfarray.array3d(canvas.surface).any(2))[::7]
    steps, edges = walking_map(now.room, now.hunter).ravel(), (0, *now.rules.bands)
    wanted = np.flatnonzero((steps >= edges[band]) & (steps < (*edges, 99)[band + 1]))
    assert {camera.cell_at(pixel) for pixel in lit.tolist()} == set(wanted.tolist())


def test_a_spreading_ring_never_lights_a_wall():
    now = sandbox(14).briefing(2).opening
    canvas = Canvas(pygame.Surface((280, 280)))
    camera = Camera.fit(canvas.rect, now.room.shape)
    for age in np.linspace(0, 1, 30):
        pings.spread(canvas, camera, now, now.hunter, 3, age)
    lit = pygame.surfarray.array3d(canvas.surface).any(2).T.reshape(14, 20, 14, 20).any((1, 3))
    assert lit.any() and not (lit & ~now.room.free).any()


def test_each_bot_of_a_crowd_glows_in_its_own_colour(person):
    hunt = person.start("crowd", 3)
    person.press(pygame.K_UP, pygame.K_DOWN, pygame.K_LEFT, pygame.K_RETURN)
    beliefs = hunt.arena.picture.forecast.beliefs
    likeliest = np.argmax([belief.grid for belief in beliefs.values()], 0)
    assert np.array_equal(hunt.arena.glow.owners, likeliest) and len(np.unique(likeliest)) == 3


@pytest.mark.parametrize("by_mouse", [False, True])
def test_looking_at_a_step_shows_its_glow_and_takes_no_beat(person, by_mouse):
    hunt = person.start(sandbox(8, bot="shy"))
    person.press(*[pygame.K_RETURN] * 4)
    now, quiet = hunt.round.now, hunt.arena.picture.forecast
    way = next(way for way in (0, 2) if now.step(way))
    person.hold(pygame.K_LCTRL, mod=pygame.KMOD_CTRL)
    if by_mouse:
        person.point(now.step(way).cell)
    else:
        person.press(pygame.K_DOWN if way else pygame.K_UP, mod=pygame.KMOD_CTRL)
    person.until(lambda: "if you step there" in person.screen)
    shown = hunt.arena.shown.forecast.grid
    assert np.array_equal(shown, quiet.preview(now, now.step(way)).grid)
    assert not np.allclose(shown, quiet.grid) and hunt.round.now is now


def test_pointing_in_a_pack_shows_where_the_others_would_be(person):
    hunt = person.start(sandbox(12, bot="shy", pack=3))
    person.press(pygame.K_RETURN)
    peak = hunt.arena.picture.peaks[0]
    person.point(peak)
    person.until(lambda: hunt.arena.others)
    grid = hunt.arena.picture.forecast.others(peak)
    inside = grid.take(hunt.arena.others.likeliest)
    assert inside.sum() - inside.min() < grid.sum() / 2 <= inside.sum()
    assert np.count_nonzero(grid > inside.min()) < len(inside)
    assert {"Joint states", "2.99 million", "Particles, n"} <= set(person.screen.split("\n"))


def test_every_item_can_be_used_by_keyboard(person):
    items = ("tripwire", "pebble", "rewind", "line-net")
    hunt = person.start(sandbox(12, filter="bootstrap", particles=60), items=items, hunches=1)
    for key in (pygame.K_g, pygame.K_t, pygame.K_b):
        person.press(key, pygame.K_LEFT, pygame.K_SPACE)
    person.press(pygame.K_g, pygame.K_u, pygame.K_u)  # Only one of each is left to use.
    person.press(pygame.K_SPACE)
    shape = hunt.controls.in_hand.shape
    person.press(pygame.K_x, pygame.K_SPACE)
    assert kinds(hunt) == ["hunch", "wire", "pebble", "rewind", "throw"]
    assert hunt.round.beats[-1].action.shape != shape


def test_the_screen_says_when_a_miss_is_free(person):
    hunt = person.start(sandbox(12, bot="still"), items=("line-net",))
    for free in (True, False):
        person.press(pygame.K_SPACE)
        hunt.controls.in_hand = Action("throw", hunt.round.now.hunter, shape="across")
        person.wait(0.1)
        assert ("a miss is free" in person.screen) == free
        person.press(pygame.K_SPACE)
        person.until(lambda: person.frame(0.05) or "Empty" in person.screen)
        assert ("reeled in" in person.screen) == free


@pytest.mark.parametrize(
    ("bot", "cause"), [("thief", "It reached an exit"), ("stalker", "It took your last net")]
)
def test_the_result_says_how_it_was_lost(person, bot, cause):
    hunt = person.start(sandbox(10, bot=bot), beats=500)
    while not hunt.result:
        hunt.act(Action("listen"))
    person.until(lambda: hunt.result.score)
    assert cause in person.screen


def test_the_card_says_what_the_keys_do_while_aiming(sit_down):
    person = sit_down((1280, 720))
    hunt = person.start("still")
    person.press(pygame.K_SPACE)
    shown = set(person.screen.split("\n"))
    assert {"move the aim", "throw", "put it away"} <= shown
    assert (
        not {
            "step (or WASD)",
            "pause",
        }
        & shown
    )
    person.click_on("put it away")
    assert person.scene is hunt and hunt.controls.in_hand is None and not kinds(hunt)


@pytest.mark.parametrize("by_hand", [False, True])
def test_a_net_taken_while_the_filter_lags_is_not_thrown_unaimed(person, monkeypatch, by_hand):
    hunt = person.start("still", 1)
    close_in(person, hunt)
    release, follow = threading.Event(), Tracker.follow
    monkeypatch.setattr(Tracker, "follow", lambda *args: release.wait() and follow(*args))
    person.press(pygame.K_RETURN, pygame.K_SPACE, pygame.K_SPACE, settle=False)
    unthrown = "throw" not in kinds(hunt)
    if by_hand:
        person.press(pygame.K_UP, pygame.K_SPACE, settle=False)
    release.set()
    person.settle()
    assert unthrown
    if by_hand:
        assert kinds(hunt)[-1] == "throw"
    else:
        best = hunt.filter.throws()[0]
        person.press(pygame.K_SPACE)
        assert hunt.round.beats[-1].action == best


def test_a_reading_is_not_called_right_while_a_speaker_may_have_made_it(person):
    hunt = person.start("ventriloquist")
    person.press(pygame.K_RETURN)
    assert "35% is the speaker" in person.screen and "% right" not in person.screen
    while (speaker := hunt.round.now.speaker) is not None:
        hunt.act(hunt.round.now.step_towards(speaker))
    person.press(pygame.K_RETURN)
    assert "% right" in person.screen


def test_the_help_leaves_out_the_keys_that_a_daily_has_not(person):
    person.start("still")
    person.press(pygame.K_h)
    assert "Retry" in person.screen.split("\n")
    person.game.daily()
    person.choose("Play room 1")
    person.press(pygame.K_h)
    assert "Listen now" in person.screen and "Retry" not in person.screen
