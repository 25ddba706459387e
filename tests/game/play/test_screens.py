"""The screens around the round."""

import dataclasses
from itertools import combinations

import numpy as np
import pygame
import pytest
from msgspec.structs import replace
from PIL import Image

from game.errors import UserError
from game.play import app
from game.play.beliefs.picture import BeliefPicture
from game.play.hunt.hunt import Hunt
from game.play.screens import film
from game.play.screens.level_select import LevelSelect
from game.play.screens.review import Review
from game.play.views import cards, readings_card
from game.ui.board import glow, sprites
from game.ui.canvas import Canvas
from game.world.levels.campaign import campaign
from game.world.levels.level import sandbox
from game.world.model.sensors import Signals, bands_for
from game.world.rooms.room import Room
from game.world.rounds.rules import LISTEN, Action
from game.world.saves.profile import Profile, Settings
from game.world.saves.replay import read_replay

SIZES = [
    (800, 600),
    (1024, 768),
    (1280, 720),
    (1920, 1080),
    (826, 964),
    (1102, 667),
    (800, 1400),
    (3440, 1000),
    (3840, 2160),
]


KIT = {"filter": "bootstrap", "particles": 60, "par": 1, "burn": True, "hunches": 2}
LOADED = (
    replace(sandbox(20), items=("compass", "tripwire", "line-net"), **KIT),
    replace(sandbox(20, bot="shy", pack=6), items=("compass", "pebble", "rewind"), **KIT),
    sandbox(20, bot="shy", pack=6),
    replace(sandbox(16), bots=("thief", "stalker", "ventriloquist", "shy")),
)


def assert_nothing_is_clipped(person):
    canvas = person.window.canvas
    assert canvas.placed
    assert canvas.overflows() == []
    assert [placed.text for placed in canvas.placed if placed.elided] == []


def assert_no_text_collides(person):
    """Beside the board, that is: on it, one bot's tag may pass under another's."""
    board = person.scene.arena.view.camera.box
    texts = [p for p in person.window.canvas.placed if p.text and not p.ink.colliderect(board)]
    assert [(a.text, b.text) for a, b in combinations(texts, 2) if a.ink.colliderect(b.ink)] == []


def finish(person, name="still"):
    hunt = person.start(name, 1)
    person.follow_planner()
    person.wait(1)
    return hunt


@pytest.mark.parametrize("size", SIZES)
def test_no_screen_clips_at_any_size(sit_down, size):
    person = sit_down(size)
    person.go_to_title()
    for label in (
        "The daily",
        "Sandbox",
        "Replays and your levels",
        "How to play",
        "Settings",
        "Levels",
    ):
        person.frame()
        assert_nothing_is_clipped(person)
        person.choose(label)
        assert_nothing_is_clipped(person)
        person.press(pygame.K_ESCAPE)
    widest = replace(sandbox(64), bands=(3, 5, 8, 20, 50, 130, 340, 880, 2253))
    for level in (*campaign(), sandbox(4), widest, *LOADED):
        hunt = person.start(level)
        assert_nothing_is_clipped(person)
        if level.microphone:
            hunt.act(Action("drop"))
        hunt.act(LISTEN)
        person.settle()
        assert_nothing_is_clipped(person)
        assert_no_text_collides(person)
        assert person.window.canvas.rect.contains(hunt.arena.view.camera.box)
    person.press(pygame.K_ESCAPE)
    assert_nothing_is_clipped(person)
    for name in ("still", "twins", "crowd"):
        hunt = person.start(name)
        while not hunt.result:
            hunt.act(Action("throw", hunt.round.now.hunter))
        hunt.arena.update(3)
        person.frame(1)
        assert_nothing_is_clipped(person)
        assert_no_text_collides(person)
        person.choose("Debrief")
        person.until(lambda: "Exact" in person.screen)
        for _ in range(2):
            assert_nothing_is_clipped(person)
            assert_no_text_collides(person)
            person.press(pygame.K_TAB)


@pytest.mark.parametrize("size", [(800, 600), (1280, 720), (826, 964)])
def test_no_message_covers_the_room(sit_down, size):
    person = sit_down(size)
    for level in (*campaign(), sandbox(4)):
        hunt = person.start(level)
        for key in (pygame.K_SPACE, pygame.K_f, pygame.K_ESCAPE):
            board = hunt.arena.view.camera.box
            sentences = [p for p in person.window.canvas.placed if len(p.text) > 20]
            assert sentences and not [p.text for p in sentences if p.box.colliderect(board)]
            person.press(key)


@pytest.mark.parametrize("size", [(800, 600), (1066, 600), (1920, 1080)])
@pytest.mark.parametrize("side", [64, 512, 2048, 4096])
def test_every_reading_and_legend_of_a_large_room_fits_its_card(person, size, side):
    bands = bands_for(Room(np.ones((side, side), bool)))
    hunt = person.start(replace(sandbox(64), bands=bands))
    hunt.act(LISTEN)
    for band in range(len(bands) + 1):
        canvas = Canvas(pygame.Surface(size))
        heard = replace(hunt.round.beats[0], readings=(Signals(band, band, 0),))
        box = canvas.centred(cards.NARROWEST, 244)  # As in the narrow layout.
        readings_card.draw(canvas, box, hunt.round.briefing, [heard], None)
        glow.legend(canvas, canvas.centred(cards.NARROWEST - 32, 34), 13 / side**2)
        assert canvas.overflows() == []
        assert not [p.text for p in canvas.placed if p.elided or p.text == "≈0%"]


def test_the_debrief_never_loses_sight_of_the_bot(person, monkeypatch):
    hunt = person.start("wanderer")
    while not hunt.result:
        hunt.act(Action("throw", hunt.round.now.hunter))
    review, drawn, bot = Review(person.game, hunt.replay(), False), [], sprites.bot
    monkeypatch.setattr(sprites, "bot", lambda *args: drawn.append(args) or bot(*args))
    for t in range(len(hunt.round.beats) + 1):
        review.seek(t)
        for _ in range(5):
            drawn.clear()
            review.arena.draw(person.window.canvas, person.window.canvas.rect)
            review.arena.update(0.1)
            assert len(drawn) == 1


@pytest.mark.parametrize("whole_room", [False, True])
def test_a_bot_found_far_away_is_ringed(person, whole_room):
    hunt, belief = person.start("warehouse"), np.zeros((256, 256))
    belief[20, 30] = 1
    hunt.filter.worker.picture = BeliefPicture.of_grids(0, {0: belief}, hunt.round.now)
    hunt.filter.worker.stop()
    hunt.arena.show_belief(hunt.filter.worker.picture)
    view, canvas = hunt.arena.view, person.window.canvas
    view.framing = "room" if whole_room else "hunter"
    hunt.arena.draw(canvas, canvas.rect)
    x, y = map(round, (view.minimap or view.camera).point(20, 30))
    around = pygame.surfarray.array3d(canvas.surface)[x - 8 : x + 8, y - 8 : y + 8]
    assert (around[..., 1] > 150).sum() > 20


def test_the_layout_follows_a_resize(person):
    hunt = person.start("still")
    person.window.resize((1600, 900))
    person.frame()
    assert hunt.arena.view.camera.box.size == (770, 770)  # The rest of the height is the message.


def test_a_scripted_player_works_behind_the_title(person):
    person.go_to_title()
    demo = person.scene.demo
    person.until(lambda: person.wait(0.3) or demo.arena.picture.beat >= 2)
    assert demo.arena.now.beats_left < demo.arena.now.rules.beats


def test_menus_work_by_mouse(person):
    person.go_to_title()
    person.frame()
    person.click_on("Levels")
    assert isinstance(person.scene, LevelSelect)
    person.click_on("It Hears You Too")
    assert person.scene.level.name == "shy"
    person.click_on("pause")
    person.click_on("Settings")
    person.click_on("◀")
    assert Profile().settings.volume == 0.6


def test_settings_by_keyboard_are_kept(person):
    person.go_to_title()
    person.choose("Settings")
    person.press(pygame.K_RIGHT)
    for _ in range(3):
        person.press(pygame.K_DOWN, pygame.K_RETURN)
    assert Profile().settings == Settings(
        volume=0.8, turn_based=True, fullscreen=True, reduced_motion=True
    )
    assert person.window.fullscreen


def test_with_reduced_motion_nothing_moves_between_beats(person):
    person.game.configure(replace(Profile().settings, reduced_motion=True, turn_based=True))
    person.start("shy")
    person.press(pygame.K_UP)
    picture = pygame.image.tobytes(person.window.canvas.surface, "RGB")
    person.wait(0.3)
    assert pygame.image.tobytes(person.window.canvas.surface, "RGB") == picture


def test_the_sandbox_plays_what_was_chosen(person):
    person.go_to_title()
    person.choose("Sandbox")
    for _ in range(6):
        person.press(pygame.K_RIGHT, pygame.K_DOWN)
    person.choose("Start")
    hunt = person.scene
    briefing = hunt.round.briefing
    assert (briefing.room.shape, briefing.bots, briefing.rules.noise) == (
        (20, 20),
        ("shy",) * 2,
        1.5,
    )
    assert (hunt.filter.worker.name, hunt.filter.worker.n) == ("bootstrap", 10)


def test_a_catch_leads_on_to_the_next_level(person):
    finish(person)
    person.choose("Next level")
    assert person.scene.level.name == campaign()[1].name
    person.go_to_title()
    person.choose("Continue")
    assert person.scene.level.name == campaign()[1].name


def test_a_damaged_file_is_reported_and_kept(sit_down, data_folder):
    data_folder.mkdir()
    (data_folder / "progress.json").write_text("{")
    person = sit_down()
    person.frame()
    assert "progress.json is damaged" in person.screen
    assert (data_folder / "progress.json").read_text() == "{"


def test_the_debrief_scrubs_and_saves_a_replay_and_a_gif(person, data_folder, monkeypatch):
    hunt = finish(person)
    beats = hunt.round.beats
    person.choose("Debrief")
    review = person.scene
    person.press(pygame.K_END, pygame.K_LEFT)
    person.until(lambda: review.arena.picture.beat == len(beats) - 1 and "Exact" in person.screen)
    assert review.arena.aim.odds == beats[-1].action.odds
    person.press(pygame.K_END, pygame.K_TAB)
    person.wait(0.4)
    person.until(lambda: review.arena.picture.beat == len(beats))
    assert review.arena.picture.peaks[0] in beats[-1].net
    person.choose("Save replay")
    [news] = (p.box for p in person.window.canvas.placed if p.text.startswith("Saved"))
    assert news.collidelist(review.menu.boxes) == -1
    [saved] = data_folder.glob("replays/*.json")
    assert list(read_replay(saved).beats) == beats
    shots = []
    monkeypatch.setattr(film, "Canvas", lambda *args: shots.append(Canvas(*args)) or shots[-1])
    person.choose("Save GIF")
    person.until(lambda: person.scene is review)
    assert Image.open(next(data_folder.glob("replays/*.gif"))).n_frames > 2 * len(beats)
    assert {"Caught!", "Judgement", "Luck"} <= {placed.text for placed in shots[-1].placed}
    person.drop(saved)
    person.choose("Watch it")
    assert isinstance(person.scene, Review) and person.scene is not review
    person.press(pygame.K_ESCAPE)
    assert person.scene is review


def test_only_a_round_just_played_may_run_the_file_that_it_names(person, student_file, tmp_path):
    ran = tmp_path / "ran"
    file = student_file(edits=[("class Filter", f"open({str(ran)!r}, 'w').close()\nclass Filter")])
    hunt = person.start("still", filter=str(file))
    while not hunt.result:
        hunt.act(Action("throw", hunt.round.now.hunter))
    person.wait(1)
    person.choose("Debrief")
    assert person.scene.debrief.filter == str(file) and ran.exists()
    other = file.with_name("other.py")
    other.write_text(file.read_text())
    ran.unlink()
    person.drop(dataclasses.replace(hunt.replay(), filter=str(other)).save())
    person.choose("Watch it")
    person.until(lambda: person.scene.arena.glow)
    assert not ran.exists()


def test_a_dropped_map_or_level_is_played(person, tmp_path):
    person.go_to_title()
    (tmp_path / "hall.txt").write_text("..........\n....##....\n..........\n")
    (tmp_path / "MINE.TOML").write_text('title = "Mine"\nbots = ["roomba"]\nsize = 9\n')
    person.drop(tmp_path / "hall.txt")
    assert person.scene.round.now.room.shape == (3, 10)
    assert "hall.txt" in person.screen
    person.drop(tmp_path / "MINE.TOML")
    assert person.scene.round.briefing.bots == ("roomba",)


@pytest.mark.parametrize("name", ["bad.txt", "bad.toml", "bad.json", "bad.png", "missing.txt", ""])
def test_a_bad_dropped_file_is_named_and_the_round_goes_on(person, tmp_path, name):
    hunt = person.start("still")
    if name.startswith("bad"):
        (tmp_path / name).write_text("..?\n.")
    person.drop(tmp_path / name)
    assert isinstance(person.scene, Hunt) and person.scene is hunt
    assert str(tmp_path / name) in person.screen


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"size": 3}, "size must be"),
        ({"level": "shyy"}, "shy"),
        ({"size": 1024, "filter_name": "dense"}, "1,048,576"),
    ],
)
def test_a_round_that_cannot_start_ends_the_program(arguments, cause, monkeypatch):
    monkeypatch.setattr(app.warmup, "is_warm", lambda: True)
    with pytest.raises(UserError, match=cause):
        app.run(**arguments)


@pytest.mark.parametrize("level", [None, "shy", "daily", "shift", "mine.toml"])
def test_closing_the_window_opens_no_other(level, tmp_path, monkeypatch):
    launches = []
    monkeypatch.setattr(app, "_launch", launches.append)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.toml").write_text("size = 8")
    app.run(level=level)
    assert len(launches) == 1
