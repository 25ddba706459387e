"""Sharing: the list of replays and own levels, and playing a friend's round."""

from pathlib import Path

import pygame

from game.world.levels.campaign import find_level
from game.world.players.scripted import Autoplay
from game.world.saves.profile import Best, OwnLevels, Profile
from game.world.saves.replay import Replay
from game.world.saves.storage import load

LEVEL = 'title = "Mine"\nbots = ["still"]\nsize = 6\nwalls = "none"\nnets = 9\npar = 90\nseed = 1\n'


def open_shelf(person, *keys):
    person.go_to_title()
    person.choose("Replays and your levels")
    person.press(*keys)
    person.until(lambda: person.scene.menu.items)
    assert person.window.canvas.overflows() == []


def test_a_friends_round_can_be_played_before_it_is_seen(person, tmp_path):
    level = find_level("shy")
    theirs = Autoplay(level, seed=4).finish()
    person.drop(Replay.of(level, theirs, level.filter, None).save(tmp_path / "friend.json"))
    person.choose("Play this")
    hunt = person.scene
    for beat in theirs.beats:
        hunt.act(beat.action)
    person.wait(1)
    assert hunt.round.paths == theirs.paths and "The replay: " in person.screen
    assert Profile().best == {}


def test_replays_are_listed_by_the_page_and_a_damaged_one_is_named(person, data_folder):
    level = find_level("still")
    replay = Replay.of(level, Autoplay(level, seed=1).finish(), level.filter, None)
    for _ in range(9):
        replay.save()
    (data_folder / "replays" / "0.json").write_text("{")
    open_shelf(person, pygame.K_RIGHT)
    person.until(lambda: len(person.scene.menu.items) == 2)
    assert {"Page 2 of 2", level.title, "Cannot be opened"} <= set(person.screen.split("\n"))
    person.press(pygame.K_RETURN)
    person.choose("Watch it")
    assert person.scene.replay.beats == replay.beats


def test_an_own_level_keeps_its_best_until_it_is_edited(person, tmp_path):
    file = tmp_path / "my level %41.toml"
    file.write_text(LEVEL)
    person.drop(file)
    person.press(pygame.K_r)
    beats = len(person.follow_planner().beats)
    open_shelf(person, pygame.K_TAB)
    assert f"Best: {beats} beat" in person.screen and Profile().own_best(file) == Best(3, beats)
    file.write_text(LEVEL.replace("6", "7"))
    open_shelf(person, pygame.K_TAB)
    assert "Not yet won" in person.screen
    person.press(pygame.K_RETURN)
    assert person.scene.round.now.room.shape == (7, 7)
    file.unlink()
    assert Profile().level_files() == []


def test_the_first_version_of_the_list_opens():
    sample = Path(__file__).parents[1] / "world" / "saves" / "version-1" / "own-levels.json"
    assert load(sample, OwnLevels).files["/levels/my%20maze.toml"].best == Best(3, 12)
