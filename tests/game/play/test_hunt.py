"""Whole rounds, played through pygame's events."""

import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pygame
import pytest
from msgspec.structs import replace

import filters
from game.measure import methods
from game.play.hunt.hunt import Hunt
from game.play.hunt.pause import Pause
from game.world.levels.campaign import find_level
from game.world.levels.level import sandbox
from game.world.levels.prompts import Prompt
from game.world.players.scripted import Autoplay
from game.world.rooms.room import Room
from game.world.rounds.tracker import Tracker
from game.world.saves.profile import Profile

STUDENT = """
class Filter:
    def __init__(self, start, n, rng):
        self.p = start
    def predict(self, transition):
        self.p = transition.T @ self.p
    def update(self, likelihood):
        self.p = {update}
    def belief(self):
        return self.p / self.p.sum()
"""


PLAIN = replace(sandbox(11, bot="still"), walls="none")


def kinds(hunt):
    return [beat.action.kind for beat in hunt.round.beats]


def winning_seed(level):
    return next(seed for seed in range(50) if Autoplay(level, seed=seed).finish().now.won)


@pytest.mark.parametrize(("name", "mouse"), [("still", False), ("twins", True), ("crowd", True)])
def test_a_round_in_the_window_is_the_round_that_the_world_plays(person, name, mouse):
    hunt = person.start(name, winning_seed(find_level(name)))
    expected = person.follow_planner(mouse=mouse)
    assert hunt.round.beats == expected.beats  # Readings, and the odds shown for each throw.
    person.wait(1)
    assert "Caught!" in person.screen
    assert Profile().best[name].beats == len(expected.beats)


def test_one_seed_gives_one_round_in_another_process(person):
    hunt = person.start("shy", 7)
    person.press(pygame.K_LEFT, pygame.K_RETURN, pygame.K_UP, pygame.K_SPACE, pygame.K_SPACE)
    script = """
import pygame
from conftest import Person
person = Person()
hunt = person.start("shy", 7)
person.press(pygame.K_LEFT, pygame.K_RETURN, pygame.K_UP, pygame.K_SPACE, pygame.K_SPACE)
print(hunt.round.beats, hunt.round.paths)
"""
    other = subprocess.check_output([sys.executable, "-c", script], cwd=Path(__file__).parent)
    assert "throw" in kinds(hunt)
    assert other.decode().splitlines()[-1] == f"{hunt.round.beats} {hunt.round.paths}"


def test_a_key_answers_within_a_frame_by_its_position(person):
    hunt = person.start("still")
    start = hunt.round.now.hunter
    person.press(pygame.K_q, scancode=pygame.KSCAN_A, settle=False)  # AZERTY
    assert hunt.round.now.hunter == start - 1
    person.press(pygame.K_r, scancode=pygame.KSCAN_S, settle=False)  # Colemak: no retry.
    assert person.scene is hunt
    assert hunt.round.now.hunter == start - 1 + hunt.round.now.room.cols


def test_the_clock_starts_with_the_first_move_and_stillness_is_a_listen(person):
    hunt = person.start(PLAIN)
    person.frame(3)
    assert kinds(hunt) == []
    person.press(pygame.K_UP)
    person.frame(0.69)
    assert kinds(hunt) == ["step"]
    person.frame(0.02)
    assert kinds(hunt) == ["step", "listen"]


def test_new_advice_holds_the_clock_once_but_not_the_keys(person):
    advice = "Ten words of advice take three seconds or more to read."
    hunt = person.start(PLAIN, prompts=(Prompt(when="stepped", text=advice),))
    person.press(pygame.K_UP, pygame.K_UP)
    assert advice in person.screen
    person.frame(3)
    assert kinds(hunt) == ["step"] * 2
    person.press(pygame.K_DOWN)
    person.frame(0.71)
    assert kinds(hunt) == ["step"] * 3 + ["listen"]


def test_time_stands_still_when_turn_based_or_aiming(person):
    hunt = person.start(PLAIN)
    person.press(pygame.K_UP, pygame.K_SPACE)
    person.frame(3)
    person.press(pygame.K_ESCAPE)
    person.game.configure(replace(person.game.profile.settings, turn_based=True))
    person.frame(3)
    assert person.scene is hunt
    assert kinds(hunt) == ["step"]


@pytest.mark.parametrize("pressed_during_stall", [False, True])
def test_a_five_second_stall_with_a_key_held_costs_one_beat(person, pressed_during_stall):
    hunt = person.start("still")
    person.hold(pygame.K_LEFT)
    if not pressed_during_stall:
        person.frame()
    before = len(hunt.round.beats)
    person.frame(5.0)
    for _ in range(5):
        person.frame()
    assert kinds(hunt)[before:] == ["step"]


def test_losing_focus_pauses_and_lets_go_of_the_keys(person):
    hunt = person.start(PLAIN)
    person.hold(pygame.K_LEFT)
    person.post(pygame.WINDOWFOCUSLOST)
    person.frame()
    person.frame(10)
    assert isinstance(person.scene, Pause)
    person.press(pygame.K_ESCAPE)
    person.wait(0.8)
    assert kinds(hunt) == ["step", "listen"]


def test_with_no_audio_device_it_runs_muted(sit_down, monkeypatch):
    pygame.mixer.quit()
    monkeypatch.setenv("SDL_AUDIODRIVER", "none-such")
    person = sit_down()
    hunt = person.start("still")
    person.press(pygame.K_UP, pygame.K_SPACE, pygame.K_SPACE, pygame.K_ESCAPE)
    person.choose("Settings")
    assert kinds(hunt) == ["step", "throw"]
    assert "No audio device" in person.screen


def test_each_filter_catches_up_when_swapped_in(person):
    hunt, seen = person.start(sandbox(12), 3), []
    person.press(pygame.K_UP, pygame.K_RETURN, pygame.K_LEFT)
    for _ in filters.NAMES:
        person.press(pygame.K_f)
        seen.append(name := hunt.filter.worker.name)
        tracker = Tracker(hunt.round.briefing, name, seed=3)
        tracker.catch_up(hunt.round.beats)
        assert name in person.screen.split("\n")
        np.testing.assert_allclose(
            hunt.arena.picture.forecast.beliefs[0].grid, tracker.forecast().grid
        )
    assert sorted(seen) == sorted(filters.NAMES)


def test_n_changes_in_mid_round_and_a_lost_filter_says_so(person):
    hunt = person.start("tiles", filter="rejection", particles=30)
    person.press(*[pygame.K_RETURN] * 8)
    assert "0 survivors" in person.screen
    person.press(pygame.K_SPACE, pygame.K_SPACE)
    assert hunt.round.beats[-1].action.odds is None
    person.wait(0.4)
    person.press(pygame.K_EQUALS, pygame.K_f, pygame.K_f, pygame.K_f)
    assert (hunt.filter.worker.name, hunt.arena.picture.forecast.beliefs[0].live) == (
        "bootstrap",
        100,
    )
    assert "100" in person.screen.split("\n")


def test_a_slow_filter_leaves_the_window_live_and_says_it_is_behind(person, monkeypatch):
    hunt = person.start("still")
    release, follow = threading.Event(), Tracker.follow
    monkeypatch.setattr(Tracker, "follow", lambda *args: release.wait() and follow(*args))
    person.press(pygame.K_UP, pygame.K_UP, pygame.K_LEFT, settle=False)
    person.wait(0.4)
    assert "falling behind, by 3 beats" in person.screen
    release.set()
    person.settle()
    assert "falling behind" not in person.screen
    assert hunt.arena.picture.beat == 3


def test_f_skips_a_filter_that_is_too_slow_or_too_large_and_says_why(person, monkeypatch):
    def create(name, *args, **options):
        if name == "exact":
            raise filters.TooLarge("it needs 9 TB")
        return filters.create(name, *args, **options)

    monkeypatch.setattr(methods, "create", create)
    hunt = person.start(sandbox(100))
    person.press(pygame.K_f)
    person.until(lambda: hunt.filter.worker.ready)
    assert hunt.filter.worker.name == "bootstrap"
    assert "Skipped exact: it needs 9 TB." in person.screen
    person.press(pygame.K_f)
    assert "Skipped dense, gibbs, meanfield: too slow for 10,000 states." in person.screen


def test_the_first_f_warns_of_the_stars_and_the_second_picks_a_sound_filter(person):
    hunt = person.start("thirty")
    person.press(pygame.K_UP, pygame.K_f)
    assert "no stars" in person.screen and hunt.filter.worker.name == "bootstrap"
    person.press(pygame.K_f)
    assert (hunt.filter.worker.name, hunt.filter.worker.n) == (filters.DEFAULT, None)
    assert "Practice" in person.screen.split("\n")


def test_a_students_file_plays_and_its_fault_is_shown(person, tmp_path):
    right, broken = tmp_path / "right.py", tmp_path / "broken.py"
    right.write_text(STUDENT.format(update="self.p * likelihood"))
    broken.write_text(STUDENT.format(update="1 / 0"))
    hunt = person.start("still", filter=str(right))
    person.press(pygame.K_UP)
    exact = Tracker(hunt.round.briefing, "exact")
    exact.catch_up(hunt.round.beats)
    np.testing.assert_allclose(hunt.arena.picture.forecast.beliefs[0].grid, exact.forecast().grid)
    person.start("still", filter=str(broken))
    person.press(pygame.K_UP)
    assert "ZeroDivisionError" in person.screen


def test_nothing_on_screen_depends_on_where_the_bot_is(person):
    hunt = person.start("shy")
    person.press(pygame.K_RETURN, pygame.K_SPACE)
    picture = pygame.image.tobytes(person.window.canvas.surface, "RGB")
    hunt.round.paths[0][:] = [hunt.round.now.hunter] * 2
    person.frame(0)
    assert pygame.image.tobytes(person.window.canvas.surface, "RGB") == picture


def test_stars_are_not_kept_for_a_round_on_another_filter(person):
    person.start("still", winning_seed(find_level("still")))
    person.press(pygame.K_f, pygame.K_f, pygame.K_r)
    hunt = person.scene
    assert hunt.filter.worker.name == "exact"
    person.follow_planner()
    assert hunt.round.now.won
    assert Profile().best == {}


def test_stars_are_not_kept_after_a_swap_even_one_that_is_undone(person):
    hunt = person.start("still", winning_seed(find_level("still")))
    person.press(pygame.K_f, pygame.K_f)
    person.press(pygame.K_f, mod=pygame.KMOD_SHIFT)
    person.follow_planner()
    assert hunt.round.now.won and hunt.filter.worker.name == filters.DEFAULT
    assert Profile().best == {}


def test_retry_is_instant_and_keeps_a_given_seed(person):
    first = person.start("wanderer", 5)
    person.press(pygame.K_UP, pygame.K_r)
    assert isinstance(person.scene, Hunt)
    assert (person.scene.round.beats, person.scene.round.seed) == ([], first.round.seed)


def test_the_camera_follows_a_run_and_the_minimap_can_be_clicked(person):
    hunt = person.start("warehouse")
    start, view = hunt.round.now.hunter, hunt.arena.view
    person.press(pygame.K_v)
    assert view.camera.visible().size == (256, 256)
    person.press(pygame.K_v)
    person.click(view.minimap.centre(np.flatnonzero(hunt.round.now.room.free)[0]))
    assert hunt.round.now.hunter < start
    for _ in range(8):
        person.press(pygame.K_DOWN, mod=pygame.KMOD_SHIFT)
    person.wait(0.9)
    assert hunt.round.now.hunter > start + 30 * 256
    assert view.camera.cell_at(view.camera.box.center) == hunt.round.now.hunter


def test_the_camera_never_crops_the_brightest_cells_and_closes_in_at_the_end(person):
    hunt = person.start("warehouse", winning_seed(find_level("warehouse")))
    for beat in Autoplay(hunt.level, seed=hunt.round.seed).finish().beats[:-1]:
        hunt.act(beat.action)
        hunt.arena.update(1)
        person.settle()
        hunt.arena.update(1)
        person.frame(0)
        grid, seen = hunt.arena.picture.forecast.grid, hunt.arena.view.camera.visible()
        brightest = [*np.argwhere(grid >= 0.6 * grid.max()), divmod(hunt.round.now.hunter, 256)]
        assert all(seen.collidepoint(col, row) for row, col in brightest)
    assert seen.h < 64


def test_a_map_that_is_mostly_wall_is_framed_by_its_floor(person):
    free = np.zeros((400, 300), bool)
    free[100:110, 200:215] = True
    hunt = person.start(sandbox(room=Room(free)))
    assert hunt.arena.view.camera.visible() == pygame.Rect(199, 99, 17, 12)


def test_more_particles_means_more_than_a_lost_filter_began_with(person):
    hunt = person.start(sandbox(32, filter="rejection"))
    person.press(*[pygame.K_RETURN] * 20)
    assert "0 survivors" in person.screen
    person.press(pygame.K_EQUALS)
    assert hunt.filter.worker.n == 3000


def test_flow_motes_glide_from_where_they_stood_before_the_flow(person):
    hunt = person.start("still", filter="flow")
    person.press(pygame.K_RETURN)
    motes = hunt.arena.picture.motes[0]
    starts = {row * 11 + col for row, col in motes.start.round().astype(int).tolist()}
    assert starts <= set(hunt.arena.picture.forecast.beliefs[0].particles.origins.tolist())
    assert not np.allclose(motes.start, motes.end)  # This bot never moves, so the flow did that.
