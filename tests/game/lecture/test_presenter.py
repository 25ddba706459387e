import threading

import pygame
import pytest

from game.lecture.deck import Deck
from game.lecture.presenter import DWELL
from game.lecture.setup import METHODS, Setup
from game.lecture.step import Chapter, Step
from game.lecture.story import tell


def plain(sentence):
    return Step(sentence, "x", lambda stage, box: None)


def point_at(talk, cell, room=0):
    talk.post(pygame.MOUSEMOTION, pos=talk.hall.stage.rooms[room].camera.centre(cell))


def test_what_clickers_send_never_quits_or_loses_the_place(lecturer):
    talk = lecturer("forward")
    talk.press("right")
    before = talk.pixels
    talk.press("escape", "f5", "escape")
    talk.press("f5", mod=pygame.KMOD_SHIFT)
    talk.press("return", "p", mod=pygame.KMOD_LGUI)
    talk.press("q")
    assert (talk.window.running, talk.place, talk.pixels) == (True, (1, 1), before)
    talk.press("q", mod=pygame.KMOD_LCTRL)
    assert not talk.window.running


@pytest.mark.parametrize(("blank", "wake"), [("b", "b"), (".", "."), ("b", "pagedown")])
def test_blanking_keeps_the_place(lecturer, blank, wake):
    talk = lecturer()
    before = talk.pixels
    talk.press(blank)
    talk.wait(3)
    assert not pygame.surfarray.array3d(talk.window.canvas.surface).any()
    talk.press(wake)
    assert talk.pixels == before


@pytest.mark.parametrize("size", [(1920, 1080), (1024, 768)])
@pytest.mark.parametrize(("key", "says"), [("h", "Blank"), ("tab", "Gibbs"), ("m", "Dense")])
def test_dialogs_fit_and_close(lecturer, size, key, says):
    talk = lecturer(size=size)
    talk.press(key)
    assert says in talk.text
    assert talk.window.canvas.overflows() == []
    talk.press("escape")
    assert says not in talk.text


def test_the_scene_list_jumps(lecturer):
    talk = lecturer()
    talk.press("tab", "7")
    assert "Gibbs sampling looks back" in talk.text
    talk.press("s", "up", "up", "return", "right", "home")
    assert talk.place == (4, 0)


def test_autoplay_moves_on_until_the_lecturer_rewinds(lecturer):
    talk = lecturer()
    talk.press("a")
    talk.wait(talk.hall.step.seconds + DWELL + 1)
    assert talk.place == (0, 1)
    talk.press("left")
    talk.wait(30)
    assert talk.place == (0, 0)


def test_truth_and_belief_hide_separately(lecturer):
    talk, looks = lecturer("forward"), set()
    talk.finish()
    for key in "tgtg":
        talk.press(key)
        box = talk.hall.stage.rooms[-1].camera.box
        looks.add(pygame.image.tobytes(talk.window.canvas.surface.subsurface(box), "RGB"))
    assert len(looks) == 4


def test_a_hidden_bot_is_not_named(lecturer):
    talk = lecturer()
    talk.finish()
    assert "G6" in talk.text
    talk.press("t")
    assert "G6" not in talk.text


def test_a_locked_scale_holds_from_step_to_step(lecturer):
    talk = lecturer("forward")
    talk.finish()
    talk.press("l", "right", "right")
    talk.finish()
    assert {room.peak for room in talk.hall.stage.rooms} == {talk.hall.switches.peak, None}


def test_the_pointer_gives_a_cells_numbers(lecturer):
    talk = lecturer("forward")
    point_at(talk, 32)
    assert {"C4", "Warm", f"{100 / talk.deck.setup.room.free.sum():.1f}%"} <= {
        *talk.text.split("\n")
    }
    talk.press("g")
    assert "1.1%" not in talk.text


def test_the_next_reading_can_be_set(lecturer):
    talk = lecturer("forward")
    talk.press("4", "right", "right")
    assert "next reading, which is Cold" in talk.text
    talk.press("9")
    assert "The readings here are 1 (Hot) to 4" in talk.text


def test_the_bot_teleports_to_the_pointer_but_not_into_a_wall(lecturer):
    talk = lecturer("forward")
    point_at(talk, 4)
    talk.press("j")
    assert "cannot be in E1" in talk.text
    point_at(talk, 9)
    talk.press("j")
    assert tell(talk.deck.setup).cells[:2] == [tell(Setup()).cells[0], 9]


def test_rewinding_undoes_a_change_and_stepping_on_brings_it_back(lecturer):
    talk = lecturer("compare")
    first = talk.hall.step
    talk.press("right", "=", "n")
    changed = talk.hall.step
    assert "n × 2 · 15% misheard" in talk.text
    talk.press("left")
    assert talk.hall.step is first
    talk.press("right")
    assert talk.hall.step is changed
    talk.press("home")
    assert "n = 100 each" in talk.text
    talk.press("z")
    assert talk.deck.setup == Setup()


def test_two_to_four_methods_can_be_chosen(lecturer):
    talk = lecturer("compare")
    talk.press("m", "7")
    assert talk.deck.setup.methods == METHODS
    talk.press("1", "2", "4", "7", "escape")
    assert [room.title for room in talk.hall.stage.rooms] == ["Exact", "Weighting", "Gibbs"]


def test_a_dropped_map_becomes_the_room_and_a_broken_one_changes_nothing(lecturer, tmp_path):
    talk, path = lecturer(), tmp_path / "hall.txt"
    path.write_text("......\n.##...\n......\n")
    talk.post(pygame.DROPFILE, file=str(path))
    assert "3×6 cells" in talk.hall.step.sentence
    path.write_text("....\n..\n")
    talk.post(pygame.DROPFILE, file=str(path))
    assert "3×6 cells" in talk.hall.step.sentence
    assert "line 2" in talk.text


def test_presses_made_while_a_scene_is_worked_out_all_count():
    gate = threading.Event()

    def slow(setup):
        yield plain("first")
        gate.wait()
        yield plain("second")

    deck = Deck([Chapter("a", "", slow), Chapter("b", "", lambda _: map(plain, "xyz"))], Setup())
    deck.move(3)
    assert deck.current() is None
    gate.set()
    while deck.current() is None:
        deck.script.wait()
    assert deck.current().sentence == "y"


def test_rewinding_into_a_scene_works_nothing_out_again(lecturer):
    runs = []

    def counted(setup):
        runs.append(setup)
        yield plain("a")

    talk = lecturer(chapters=[Chapter("a", "", counted), Chapter("b", "", lambda _: [plain("b")])])
    talk.press("right", "n", "left")
    assert (talk.hall.step.sentence, runs) == ("a", [Setup()])


def test_a_scene_that_fails_does_not_end_the_talk(lecturer):
    def broken(setup):
        yield plain("fine")
        raise MemoryError("no room")

    talk = lecturer(chapters=[Chapter("a", "", broken), Chapter("b", "", lambda _: [plain("on")])])
    talk.press("right")
    assert "no room" in talk.text
    talk.press("right")
    assert talk.hall.step.sentence == "on"
