"""Night Shift, through the window."""

import pygame
import pytest
from msgspec.structs import replace

from game.cli import main
from game.play.shift.doors import Doors
from game.world.players.scripted import Autoplay
from game.world.rounds.items import ITEMS
from game.world.rounds.rules import LISTEN
from game.world.shift.floors import QUARRY, Door
from game.world.shift.run import Run, Visit

WON = Visit(Door("ventriloquist", particles=120), True, 120, 100, -1.5)


def pick(person, label=None):
    person.wait(0.5)
    if label:
        person.choose(label)
    else:
        person.press(pygame.K_RETURN)


def play_out(person):
    hunt = person.scene
    for beat in Autoplay(hunt.level, "planner", hunt.round.seed).finish().beats:
        hunt.act(beat.action)
    person.wait(1.5)
    return hunt.round.now


def test_a_new_player_finds_the_shift_and_a_killed_one_is_put_back(person, sit_down):
    person.go_to_title()
    person.choose("Night Shift")
    pick(person, "Start the shift")
    person.press(pygame.K_RETURN)  # Pressed twice by accident.
    assert isinstance(person.scene, Doors)
    door = person.scene.run.doors()[1]
    person.press(pygame.K_RIGHT)
    pick(person)
    person.press(*[pygame.K_RETURN] * 3)
    hunt = person.scene
    assert hunt.level.bots == (door.bot,) and "Floor 1 of 10" in person.screen
    person.game.night.log.load()  # A slow disk may still be writing.
    later = sit_down()
    later.game.night.open(resume=True)
    later.settle()
    assert later.scene.round.beats == hunt.round.beats and len(hunt.round.beats) == 3
    assert (later.scene.arena.glow.levels == hunt.arena.glow.levels).all()


def test_a_prize_is_won_once_and_a_full_pocket_is_emptied(person):
    night, held = person.game.night, ("lens", "compass", "line-net")
    night.go_on(Run(1, 500, 9, held).enter(Door("shy", item="boots")))
    person.settle()
    end = play_out(person)
    night.open(resume=True)  # As after a kill, with the result on show.
    person.settle()
    person.wait(1)
    assert end.won and "Your prize: Felt boots." in person.screen
    person.choose("Onward")
    assert "Your pockets are full" in person.screen
    person.press(pygame.K_LEFT)
    pick(person)
    run = night.log.load()[0]
    assert (run.floor, run.nets, run.items) == (2, end.nets, ("lens", "compass", "boots"))
    assert run.visits[0].judgement > 0 and isinstance(person.scene, Doors)


def test_the_last_net_ends_the_run_and_it_is_kept(person):
    night = person.game.night
    night.go_on(Run(1, nets=1, visits=(WON,)).enter(Door("wanderer", nets=1)))
    person.settle()
    while not person.scene.result:
        person.scene.act(LISTEN)
    person.wait(1)
    person.choose("Clock off")
    assert "Out of nets" in person.screen and "Your best shift yet!" in person.screen
    pick(person, "Best shifts")
    assert {"1 of 10", "Start the shift"} <= set(person.screen.split("\n"))


def test_another_seed_never_replaces_a_run_unasked(person):
    night = person.game.night
    night.go_on(run := Run(1, visits=(WON,)))
    night.open(2, resume=True)
    person.settle()
    person.press(pygame.K_RIGHT)
    pick(person)
    person.choose("Keep it")
    assert night.log.load()[0] == run
    pick(person)
    person.choose("Give it up, and start again")
    assert night.log.load()[0] == Run(2) and night.log.best()[0].run == run


@pytest.mark.parametrize("size", [(1280, 720), (1024, 768), (1920, 1080)])
def test_every_word_fits(sit_down, size, monkeypatch):
    person = sit_down(size)
    night, items = person.game.night, tuple(ITEMS)
    rich = Run(2**40, 1200, 12, items[:3], (WON,) * 9)
    lost = replace(WON, won=False)
    ends = [replace(rich, visits=(lost,) * count + (WON,) * 10) for count in range(6)]
    full = [replace(rich, items=each) for each in (items[:4], items[3:])]

    def look(run):
        night.go_on(run) if run else night.open()
        person.settle()
        assert not person.window.canvas.overflows()

    for run in (None, *ends, replace(rich, nets=0), *full, rich, None):
        look(run)
    for bot, item in zip(QUARRY, items, strict=True):
        doors = [Door(bot, item=item), Door(bot, nets=2)]
        monkeypatch.setattr(Run, "doors", lambda run, doors=doors: doors)
        look(replace(rich, items=items[4:]))


@pytest.mark.parametrize(
    "words", ["play --level shift --size 20", "bench rounds --level shift", "play --level shfit"]
)
def test_a_mistake_with_the_shift_gets_one_line(capfd, words):
    assert main(words.split()) == 2
    [line] = capfd.readouterr().err.splitlines()
    assert "shift" in line.lower()
