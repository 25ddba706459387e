"""Real layouts on a real X server, where Xvfb, setxkbmap and xdotool are installed."""

import shutil
import subprocess
import time

import pygame
import pytest

from game.ui import keys
from game.ui.scenes import Scene
from game.ui.window import Window

# X's numbers for the keys, by their caps on a US keyboard.
Q, B, ONE, SIX, M, PERIOD, SLASH, MINUS, EQUALS, SEVEN = 24, 56, 10, 15, 58, 60, 61, 20, 21, 16
SHIFT, CONTROL = 50, 37

LAYOUTS = {
    "us": {(SHIFT, SLASH): "?", (SHIFT, EQUALS): "+", (SHIFT, MINUS): "-", (SIX,): 6},
    "ru": {(B,): "b", (CONTROL, Q): "q", (PERIOD,): ".", (SHIFT, SEVEN): "?", (ONE,): 1},
    "gr": {(B,): "b", (M,): "m", (CONTROL, Q): "q", (SHIFT, SLASH): "?"},
    "fr": {(SIX,): "-", (SHIFT, SIX): 6, (ONE,): 1, (Q,): "a", (SHIFT, M): "?", (PERIOD,): "."},
    "ch": {(SHIFT, ONE): "+", (ONE,): 1, (SLASH,): "-", (SHIFT, MINUS): "?"},
}


@pytest.fixture(scope="module")
def display():
    if not all(map(shutil.which, ("Xvfb", "setxkbmap", "xdotool"))):
        pytest.skip("needs an X server and its tools")
    command = ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "800x600x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()


class Typist(Scene):
    meant = None

    def handle(self, event):
        if event.type == pygame.KEYDOWN and event.scancode < pygame.KSCAN_LCTRL:
            place = keys.digit(event)
            self.meant = chr(event.key) if place is None else place + 1


@pytest.mark.parametrize("layout", LAYOUTS)
def test_keys_mean_what_their_caps_say(display, layout, monkeypatch):
    monkeypatch.setenv("DISPLAY", display)
    monkeypatch.setenv("SDL_VIDEODRIVER", "x11")
    pygame.display.quit()
    subprocess.run(["setxkbmap", layout], check=True)
    with Window(size=(800, 600)) as window:
        window.stack.push(typist := Typist())
        window._window.focus()
        for chord, meant in LAYOUTS[layout].items():
            typist.meant, deadline = None, time.monotonic() + 10
            window.frame()
            subprocess.run(
                ["xdotool", "key", "--delay", "1", "+".join(map(str, chord))], check=True
            )
            while typist.meant is None and time.monotonic() < deadline:
                window.frame()
            assert typist.meant == meant, chord
