import os
import subprocess
import sys

import pygame
import pytest

from game.errors import UserError
from game.ui import warmup
from game.ui.scenes import Scene
from game.ui.window import Window


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_play_points_to_bench():
    hidden = ("SDL_VIDEODRIVER", "DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    command = [sys.executable, "-c", "from game.cli import main; exit(main())", "play"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stdout) == (2, "")
    [line] = done.stderr.splitlines()
    assert "no display" in line and "bench" in line


def test_a_display_that_is_not_there_is_named():
    with pytest.raises(UserError, match="no display 9"):
        Window(display=9)


def test_plain_pygame_is_told_apart(monkeypatch):
    monkeypatch.delattr(pygame, "IS_CE")
    with pytest.raises(UserError, match="install pygame-ce"):
        Window()


@pytest.fixture
def window(tmp_path, monkeypatch):
    monkeypatch.setattr(warmup, "CACHE", str(tmp_path))
    with Window(size=(800, 600)) as window:
        yield window


def precompile_with(monkeypatch, script):
    monkeypatch.setattr(warmup, "PRECOMPILE", [sys.executable, "-c", script])


def test_the_first_run_shows_progress_and_the_next_skips_it(window, monkeypatch):
    precompile_with(monkeypatch, "print('ready 1')")
    assert not warmup.is_warm()
    assert warmup.ensure_compiled(window)
    assert "Compiling the filters" in [placed.text for placed in window.canvas.placed]
    assert not window.canvas.overflows()
    assert warmup.is_warm() and not window.stack
    monkeypatch.setattr(warmup, "EDITION", warmup.EDITION + 1)
    assert not warmup.is_warm()


def test_closing_the_window_stops_the_compiling(window, monkeypatch):
    precompile_with(monkeypatch, "import time; time.sleep(600)")
    pygame.event.post(pygame.Event(pygame.QUIT))
    assert not warmup.ensure_compiled(window)
    assert not warmup.is_warm()


def test_the_real_precompile_runs_to_its_end(window):
    assert warmup.ensure_compiled(window)
    assert warmup.is_warm()


class Noting(Scene):
    def __init__(self, name, log, overlay=False):
        self.overlay = overlay
        for hook in ("on_pause", "on_resume", "on_exit", "update", "draw"):
            setattr(self, hook, lambda *_, hook=hook: log.append(f"{name} {hook}"))


def test_a_covered_scene_is_paused_and_shows_only_through_an_overlay(window):
    log = []
    window.stack.push(Noting("hunt", log))
    window.stack.push(Noting("pause", log, overlay=True))
    window.frame()
    window.scene.close()
    window.stack.push(Noting("debrief", log))
    window.frame()
    window.stack.reset(Scene())
    assert ", ".join(log) == (
        "hunt on_pause, pause update, hunt draw, pause draw, pause on_exit, hunt on_resume, "
        "hunt on_pause, debrief update, debrief draw, debrief on_exit, hunt on_exit"
    )


def test_on_a_dense_screen_the_pointer_is_given_in_pixels(window):
    class Retina:
        size = (400, 300)
        get_surface = staticmethod(lambda: pygame.Surface((800, 600)))

    seen, scene = [], Scene()
    scene.handle = seen.append
    window.stack.push(scene)
    pygame.event.post(pygame.Event(pygame.MOUSEMOTION, pos=(10, 25), window=Retina()))
    pygame.event.post(pygame.Event(pygame.WINDOWCLOSE, window=Retina()))
    window.frame()
    assert seen[-2].pos == (20, 50)
    assert window.running  # Only its own window's closing ends it.
