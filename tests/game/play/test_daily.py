"""The daily: five rooms, one attempt, a streak and a line to share."""

import shutil
from datetime import date, timedelta
from pathlib import Path

import pygame
import pytest

from game.play.screens.daily import DailyScreen
from game.world.levels.daily import ROOMS, daily_rooms
from game.world.players.scripted import Autoplay
from game.world.rounds.judgement import judge
from game.world.rounds.referee import Throw
from game.world.rounds.rules import LISTEN, Action
from game.world.saves.daily import Daily
from game.world.saves.profile import Profile
from game.world.saves.replay import Replay

DAY = date(2030, 2, 28)


def visit(person):
    """As after a restart: nothing is kept but the files."""
    person.game.profile = Profile()
    person.game.stack.reset(DailyScreen(person.game, DAY))
    person.frame()
    assert person.window.canvas.overflows() == []


def play_room(daily, room):
    level = daily.rooms[room]
    played = Autoplay(level, "dull", level.seed).finish()
    daily.note_end(room, Replay.of(level, played, level.filter, None))


def test_judgement_is_the_mean_odds_cut_for_time_and_peeks_and_luck_is_the_rest():
    throws = [Throw(4, 0, False, 0.9, 0.8), Throw(9, 0, True, None, 0.4)]
    assert judge(throws, 10, 10) == pytest.approx((60, -0.2))
    assert judge(throws, 20, 10, peeks=2) == pytest.approx((10, -0.2))
    assert judge([], 20, 10, peeks=1) == (0, 0)


def test_each_day_has_its_own_rooms_and_every_kind_comes_up():
    days = [daily_rooms(DAY + timedelta(k)) for k in range(40)]
    assert len({level.seed for rooms in days for level in rooms}) == 40 * ROOMS
    assert len({level.title for rooms in days for level in rooms}) == 10


def test_a_room_resumes_at_any_beat_and_a_lost_one_cannot_be_tried_again(person):
    beats = []
    for _ in range(3):
        visit(person)
        person.press(pygame.K_RETURN)
        hunt = person.scene
        assert hunt.round.beats == beats
        hunt.act(LISTEN)
        beats = list(hunt.round.beats)
    while not hunt.result:
        hunt.act(Action("throw", hunt.round.now.hunter))
    person.wait(1)
    person.press(pygame.K_r)
    assert person.scene is hunt
    visit(person)
    assert "Play room 2" in person.screen and "Lost" in person.screen


def test_a_second_window_cannot_replace_a_first_attempt():
    first, second = Daily(Profile(), DAY), Daily(Profile(), DAY)
    play_room(first, 0)
    level = second.rooms[0]
    better = Autoplay(level, "planner", level.seed).finish()
    second.note_end(0, Replay.of(level, better, level.filter, None))
    assert Daily(Profile(), DAY).today.marks == first.today.marks


def test_the_blackouts_peeks_are_kept_and_paid_for_and_the_day_ends_on_its_line(person):
    for day in (DAY - timedelta(3), DAY - timedelta(1), DAY):
        daily = Daily(Profile(), day)
        for room in range(ROOMS - (day == DAY)):
            play_room(daily, room)
    visit(person)
    assert "Streak: 1 day" in person.screen
    person.press(pygame.K_RETURN, pygame.K_l)
    visit(person)
    person.press(pygame.K_RETURN)
    hunt = person.scene
    assert hunt.arena.dark and hunt.stakes.peeks == 2
    for beat in Autoplay(hunt.level, "dull", hunt.level.seed).finish().beats:
        hunt.act(beat.action)
    person.wait(1)
    person.until(lambda: hunt.result.score)
    assert "1 peek cost 10" in person.screen
    person.choose("Today's score")
    daily = person.scene.daily
    assert daily.today.marks[-1].judgement == pytest.approx(hunt.result.score.score, abs=0.01)
    assert daily.line in person.screen and daily.line.endswith("streak 2")
    assert person.window.canvas.overflows() == []
    person.choose("Copy the line")
    assert pygame.scrap.get_text() == daily.line


def test_the_first_version_of_the_file_opens(data_folder):
    data_folder.mkdir()
    shutil.copy(Path(__file__).parents[1] / "world/saves/version-1/daily.json", data_folder)
    daily = Daily(Profile(), DAY)
    assert (daily.streak, len(daily.today.marks), daily.today.peeks) == (1, 4, 1)
    assert len(daily.begun().resume().beats) == 3
