import threading

import pygame
import pytest

from game.lecture.drawing.step import Chapter, Step
from game.lecture.presenter import DWELL
from game.lecture.story.setup import METHODS, Setup
from game.lecture.story.walk import tell
from game.lecture.talk import Talk


def plain(sentence):
    return Step(sentence, "x", lambda stage, box: None)


def point_at(user, cell, room=0):
    user.post(pygame.MOUSEMOTION, pos=user.presenter.stage.rooms[room].camera.centre(cell))


def test_what_clickers_send_never_quits_or_loses_the_place(lecturer):
    user = lecturer("forward")
    user.press("right")
    before = user.pixels
    user.press("escape", "f5", "escape")
    user.press("f5", mod=pygame.KMOD_SHIFT)
    user.press("return", "p", mod=pygame.KMOD_LGUI)
    user.press("q")
    assert (user.window.running, user.place, user.pixels) == (True, (1, 1), before)
    user.press("q", mod=pygame.KMOD_LCTRL)
    user.window.frame()
    assert not user.window.running


@pytest.mark.parametrize(("blank", "wake"), [("b", "b"), (".", "."), ("b", "pagedown")])
def test_blanking_keeps_the_place(lecturer, blank, wake):
    user = lecturer()
    before = user.pixels
    user.press(blank)
    user.wait(3)
    assert not pygame.surfarray.array3d(user.window.canvas.surface).any()
    user.press(wake)
    assert user.pixels == before


@pytest.mark.parametrize("size", [(1920, 1080), (1024, 768)])
@pytest.mark.parametrize(("key", "says"), [("h", "Blank"), ("tab", "Gibbs"), ("m", "Dense")])
def test_dialogs_fit_and_close(lecturer, size, key, says):
    user = lecturer(size=size)
    user.press(key)
    assert says in user.text
    assert user.window.canvas.overflows() == []
    user.press("escape")
    assert says not in user.text


def test_the_scene_list_jumps(lecturer):
    user = lecturer()
    user.press("tab", "7")
    assert "Gibbs sampling looks back" in user.text
    user.press("s", "up", "up", "return", "right", "home")
    assert user.place == (4, 0)


def test_autoplay_moves_on_until_the_lecturer_rewinds(lecturer):
    user = lecturer()
    user.press("a")
    user.wait(user.presenter.step.seconds + DWELL + 1)
    assert user.place == (0, 1)
    user.press("left")
    user.wait(30)
    assert user.place == (0, 0)


def test_truth_and_belief_hide_separately(lecturer):
    user, looks = lecturer("forward"), set()
    user.finish()
    for key in "tgtg":
        user.press(key)
        box = user.presenter.stage.rooms[-1].camera.box
        looks.add(pygame.image.tobytes(user.window.canvas.surface.subsurface(box), "RGB"))
    assert len(looks) == 4


def test_a_hidden_bot_is_not_named(lecturer):
    user = lecturer()
    user.finish()
    assert "G6" in user.text
    user.press("t")
    assert "G6" not in user.text


def test_a_locked_scale_holds_from_step_to_step(lecturer):
    user = lecturer("forward")
    user.finish()
    user.press("l", "right", "right")
    user.finish()
    assert {room.peak for room in user.presenter.stage.rooms} == {
        user.presenter.switches.peak,
        None,
    }


def test_the_pointer_gives_a_cells_numbers(lecturer):
    user = lecturer("forward")
    point_at(user, 32)
    assert {"C4", "Warm", f"{100 / user.talk.setup.room.free.sum():.1f}%"} <= {
        *user.text.split("\n")
    }
    user.press("g")
    assert "1.1%" not in user.text


def test_the_next_reading_can_be_set(lecturer):
    user = lecturer("forward")
    user.press("4", "right", "right")
    assert "next reading, which is Cold" in user.text
    user.press("9")
    assert "The readings here are 1 (Hot) to 4" in user.text


def test_the_bot_teleports_to_the_pointer_but_not_into_a_wall(lecturer):
    user = lecturer("forward")
    point_at(user, 4)
    user.press("j")
    assert "cannot be in E1" in user.text
    point_at(user, 9)
    user.press("j")
    assert tell(user.talk.setup).cells[:2] == [tell(Setup()).cells[0], 9]


def test_rewinding_undoes_a_change_and_stepping_on_brings_it_back(lecturer):
    user = lecturer("compare")
    first = user.presenter.step
    user.press("right", "=", "n")
    changed = user.presenter.step
    assert "n × 2 · 15% misheard" in user.text
    user.press("left")
    assert user.presenter.step is first
    user.press("right")
    assert user.presenter.step is changed
    user.press("home")
    assert "n = 100 each" in user.text
    user.press("z")
    assert user.talk.setup == Setup()


def test_two_to_four_methods_can_be_chosen(lecturer):
    user = lecturer("compare")
    user.press("m", "7")
    assert user.talk.setup.methods == METHODS
    user.press("1", "2", "4", "7", "escape")
    assert [room.title for room in user.presenter.stage.rooms] == ["Exact", "Weighting", "Gibbs"]


def test_a_dropped_map_becomes_the_room_and_a_broken_one_changes_nothing(lecturer, tmp_path):
    user, path = lecturer(), tmp_path / "hall.txt"
    path.write_text("......\n.##...\n......\n")
    user.post(pygame.DROPFILE, file=str(path))
    assert "3×6 cells" in user.presenter.step.sentence
    path.write_text("....\n..\n")
    user.post(pygame.DROPFILE, file=str(path))
    assert "3×6 cells" in user.presenter.step.sentence
    assert "line 2" in user.text


def test_presses_made_while_a_scene_is_worked_out_all_count():
    gate = threading.Event()

    def slow(setup):
        yield plain("first")
        gate.wait()
        yield plain("second")

    talk = Talk([Chapter("a", "", slow), Chapter("b", "", lambda _: map(plain, "xyz"))], Setup())
    talk.move(3)
    assert talk.current() is None
    gate.set()
    while talk.current() is None:
        talk.script.wait()
    assert talk.current().sentence == "y"


def test_rewinding_into_a_scene_works_nothing_out_again(lecturer):
    runs = []

    def counted(setup):
        runs.append(setup)
        yield plain("a")

    user = lecturer(chapters=[Chapter("a", "", counted), Chapter("b", "", lambda _: [plain("b")])])
    user.press("right", "n", "left")
    assert (user.presenter.step.sentence, runs) == ("a", [Setup()])


def test_a_scene_that_fails_does_not_end_the_talk(lecturer):
    def broken(setup):
        yield plain("fine")
        raise MemoryError("no room")

    user = lecturer(chapters=[Chapter("a", "", broken), Chapter("b", "", lambda _: [plain("on")])])
    user.press("right")
    assert "no room" in user.text
    user.press("right")
    assert user.presenter.step.sentence == "on"
