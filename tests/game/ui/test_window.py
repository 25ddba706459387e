import os
import subprocess
import sys

import pygame
import pytest

from game.errors import UserError
from game.ui import warmup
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
    monkeypatch.setattr(warmup, "_stamp", lambda: tmp_path / "cache" / "stamp.json")
    with Window(size=(800, 600)) as window:
        yield window


def rehearse_with(monkeypatch, script):
    monkeypatch.setattr(warmup, "REHEARSAL", [sys.executable, "-c", script])


def test_the_first_run_shows_progress_and_the_next_skips_it(window, tmp_path, monkeypatch):
    kernel = tmp_path / "kernel.nbc"
    kernel.touch()
    report = {"task": "exact", "share": 1, "files": {str(kernel): kernel.stat().st_mtime_ns}}
    rehearse_with(monkeypatch, f"import json; print(json.dumps({report}))")
    assert not warmup.is_warm()
    assert warmup.ensure_compiled(window)
    assert "Compiling the filters" in [placed.text for placed in window.canvas.placed]
    assert not window.canvas.overflows()
    assert warmup.is_warm()
    kernel.unlink()
    assert not warmup.is_warm()


def test_closing_the_window_stops_the_compiling(window, monkeypatch):
    rehearse_with(monkeypatch, "import time; time.sleep(600)")
    pygame.event.post(pygame.Event(pygame.QUIT))
    assert not warmup.ensure_compiled(window)
    assert not warmup.is_warm()


def test_the_rehearsal_lists_the_kernels_that_it_cached(window):
    assert warmup.ensure_compiled(window)
    assert warmup.is_warm()
    assert all(name in warmup._stamp().read_text() for name in ("spreading.py", "paths.py", ".nbc"))
