import threading

import pygame
import pytest

from game.lecture.drawing.slide import FOOT
from game.lecture.drawing.step import Step
from game.lecture.notes import NotesWindow
from game.lecture.presenter import DWELL
from game.lecture.scenes import SCENES
from game.lecture.story.setup import METHODS
from game.lecture.story.walk import tell
from game.lecture.talk import Talk
from game.ui.theme import DARK


def plain(name):
    return Step(name, lambda stage, box: None)


def point_at(user, cell, room=0):
    user.post(pygame.MOUSEMOTION, pos=user.presenter.stage.rooms[room].camera.centre(cell))


def test_what_clickers_send_never_quits_or_loses_the_place(lecturer):
    user = lecturer("forward.update")
    user.press("right")
    before = user.pixels
    user.press("escape", "f5", "escape")
    user.press("f5", mod=pygame.KMOD_SHIFT)
    user.press("return", "p", mod=pygame.KMOD_LGUI)
    user.press("q")
    assert (user.window.running, user.place, user.pixels) == (True, (1, 7), before)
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
@pytest.mark.parametrize(
    ("key", "says"), [("h", "Blank"), ("tab", "Gibbs"), ("m", "Dense"), ("w", "twice")]
)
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
    assert user.text.startswith("7  Gibbs sampling\nRecall")
    user.press("s", "up", "up", "return", "right", "home")
    assert user.place == (4, 0)


def test_autoplay_moves_on_until_the_lecturer_rewinds(lecturer):
    user = lecturer()
    user.press("a")
    user.wait(user.presenter.slide.step.seconds + DWELL + 1)
    assert user.place == (0, 1)
    user.press("left")
    user.wait(30)
    assert user.place == (0, 0)


def test_truth_and_belief_hide_separately(lecturer):
    user, looks = lecturer("forward.update"), set()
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
    user = lecturer("forward.update")
    user.finish()
    user.press("l", "right", "right")
    user.finish()
    assert {room.peak for room in user.presenter.stage.rooms} == {
        user.presenter.switches.peak,
        None,
    }


def test_the_pointer_gives_a_cells_numbers(lecturer):
    user = lecturer("forward.update")
    point_at(user, 32)
    assert {"C4", "Warm", f"{100 / user.talk.setup.room.free.sum():.1f}%"} <= {
        *user.text.split("\n")
    }
    user.press("g")
    assert "1.1%" not in user.text


def test_the_next_reading_can_be_set(lecturer):
    user = lecturer("forward.update")
    user.press("4", "right", "right")
    assert "next reading, which is Cold" in user.text
    user.press("9")
    assert "The readings here are 1 (Hot) to 4" in user.text


def test_the_bot_teleports_to_the_pointer_but_not_into_a_wall(lecturer):
    user = lecturer("forward.update")
    point_at(user, 4)
    user.press("j")
    assert "cannot be in E1" in user.text
    point_at(user, 9)
    user.press("j")
    assert tell(user.talk.setup).cells[:2] == [tell(user.talk.setup.reset()).cells[0], 9]


def test_rewinding_undoes_a_change_and_stepping_on_brings_it_back(lecturer):
    user = lecturer("compare")
    first = user.presenter.slide
    user.press("right", "=", "n")
    changed = user.presenter.slide
    assert "n × 2 · 15% misheard" in user.text
    user.press("left")
    assert user.presenter.slide is first
    user.press("right")
    assert user.presenter.slide is changed
    user.press("home")
    assert "n = 100 each" in user.text
    user.press("z")
    assert user.talk.setup == user.talk.deck.setup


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
    assert "3×6 cells" in user.presenter.slide.sentence
    path.write_text("....\n..\n")
    user.post(pygame.DROPFILE, file=str(path))
    assert "3×6 cells" in user.presenter.slide.sentence
    assert "line 2" in user.text


@pytest.fixture
def two_scenes(deck_of, monkeypatch):
    """A deck whose first scene is this function, and whose second is the summary."""

    def make(steps):
        monkeypatch.setitem(SCENES, "hindsight", steps)
        return deck_of(
            """order = ["hindsight", "summary"]
            hindsight.steps = ["smooth", "viterbi"]
            hindsight.smooth = { sentence = "first", terms = "" }
            hindsight.viterbi = { sentence = "second", terms = "" }
            """
        )

    return make


def test_presses_made_while_a_scene_is_worked_out_all_count(two_scenes):
    gate = threading.Event()

    def slow(setup, words):
        gate.wait()
        yield from (plain("smooth"), plain("viterbi"))

    talk = Talk(two_scenes(slow))
    for way in (1, 1, -1):
        talk.move(way)
    assert talk.current() is None
    gate.set()
    talk.script(talk.place).wait()
    assert talk.current().sentence == "second"


def test_rewinding_into_a_scene_works_nothing_out_again(lecturer, two_scenes):
    runs = []

    def counted(setup, words):
        runs.append(setup)
        yield from (plain("smooth"), plain("viterbi"))

    user = lecturer(deck=two_scenes(counted))
    user.press("right", "right", "n", "left")
    assert (user.presenter.slide.sentence, len(runs)) == ("second", 1)


def test_a_scene_that_fails_does_not_end_the_talk(lecturer, two_scenes):
    def broken(setup, words):
        yield plain("smooth")
        raise MemoryError("no room")

    user = lecturer(deck=two_scenes(broken))
    user.press("right")
    assert "no room" in user.text
    user.press("right")
    assert "five questions" in user.text


def test_a_saved_what_if_replaces_the_last(lecturer):
    user = lecturer("forward.again")
    user.press("w", "1")
    assert "which is Hot" in user.text
    user.press("w", "2")
    assert "20% misheard" in user.text
    assert "reading set" not in user.text


@pytest.mark.parametrize("size", [(1920, 1080), (1024, 768)])
def test_no_message_covers_the_equation(lecturer, size):
    user = lecturer("forward.predict", size)
    user.finish()
    canvas = user.window.canvas
    foot = pygame.Rect(0, size[1] - canvas.px(FOOT), size[0], canvas.px(FOOT))
    before = pygame.image.tobytes(canvas.surface.subsurface(foot), "RGB")
    point_at(user, 99)
    user.window.toast("A message of several lines. " * 9)
    user.settle()
    assert {"J10", "A message of several lines. " * 9} <= set(user.text.split("\n"))
    assert pygame.image.tobytes(user.window.canvas.surface.subsurface(foot), "RGB") == before


def test_the_notes_window_has_the_notes_the_next_step_and_a_timer(lecturer):
    user, now = lecturer(), [100.0]
    notes = NotesWindow(user.talk, 0, clock=lambda: now[0])

    def read(seconds_later):
        now[0] += seconds_later
        notes.draw(DARK)
        assert notes.canvas.overflows() == []
        return "\n".join(placed.text for placed in notes.canvas.placed)

    assert "0:00" in read(500)
    user.press("right")
    read(0)
    assert all(
        text in read(0 if i else 65) for i, text in enumerate(("1:05", "Neither", "emission"))
    )
    assert "Neither" not in user.text
    user.post(pygame.MOUSEBUTTONDOWN, button=1, pos=(9, 9), window=notes)
    assert ("0:00" in read(0), user.place) == (True, (0, 1))
    user.post(pygame.WINDOWCLOSE, window=notes)
    assert user.window.running
    notes.destroy()
