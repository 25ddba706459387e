"""The window, and the one loop that runs every scene."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path

import pygame

from game.errors import UserError
from game.ui import keys, widgets
from game.ui.board import sprites
from game.ui.canvas import Canvas
from game.ui.scenes import Scene, SceneStack
from game.ui.theme import DARK, Theme

FRAME_RATE = 60
SMALLEST = (800, 600)


class Window:
    """Owns the display. Tests inject `clock`, which waits out a frame and returns its seconds."""

    def __init__(
        self,
        *,
        size: tuple[int, int] | None = None,
        theme: Theme = DARK,
        display: int = 0,
        fullscreen: bool = False,
        clock: Callable[[], float] | None = None,
        without_display: str = "`catch-the-bot bench` needs none",
    ) -> None:
        _start_video(without_display)
        desktops = pygame.display.get_desktop_sizes()
        if not 0 <= display < len(desktops):
            raise UserError(f"there is no display {display}: choose from 0 to {len(desktops) - 1}")
        centred = pygame.WINDOWPOS_CENTERED | display
        self._window = pygame.Window(
            "Catch the Bot",
            size or _comfortable(desktops[display]),
            (centred, centred),
            resizable=True,
            allow_high_dpi=True,
        )
        self._window.minimum_size = SMALLEST
        self._window.set_icon(sprites.bot(64))
        self._fullscreen = False
        self.fullscreen = fullscreen
        pygame.key.start_text_input()  # Only typed text tells that Shift and 1 is + in Zurich.
        sys.setswitchinterval(0.0005)  # A filter's thread must give way well within a frame.
        pacer = pygame.Clock()
        self._clock = clock or (lambda: pacer.tick(FRAME_RATE) / 1000)
        self._toast, self._toast_left = "", 0.0
        self.theme = theme
        self.stack = SceneStack()
        self.canvas = Canvas(self._window.get_surface(), theme)
        self.canvas.clear()
        self._window.flip()  # The first takes a frame's time, which no scene should wait for.
        self.running = True
        self.on_drop: Callable[[Path], None] = lambda path: None
        """Called with a file that is dropped on the window."""

    @property
    def scene(self) -> Scene:
        return self.stack.top

    @property
    def fullscreen(self) -> bool:
        return self._fullscreen

    @fullscreen.setter
    def fullscreen(self, wanted: bool) -> None:
        if wanted and not self._fullscreen:
            self._window.set_fullscreen(desktop=True)
        elif self._fullscreen and not wanted:
            self._window.set_windowed()
        self._fullscreen = wanted

    def resize(self, size: tuple[int, int]) -> None:
        self._window.size = size

    def toast(self, message: str, seconds: float = 6.0) -> None:
        """Show a line over any scene for a few seconds."""
        self._toast, self._toast_left = message, seconds

    def run(self) -> None:
        """Show whichever scene is on top of the stack, until told to quit."""
        while self.running:
            self.frame()

    def frame(self) -> None:
        seconds = self._clock()
        for event in pygame.event.get():
            with self._forgiving():
                self._handle(event)
        with self._forgiving():
            self.scene.update(seconds)
        self.canvas = Canvas(self._window.get_surface(), self.theme)
        self.canvas.clear()
        self.stack.draw(self.canvas)
        if self._toast_left > 0:
            widgets.toast(self.canvas, self._toast, self.scene.toast_lift)
            self._toast_left -= min(seconds, 0.1)
        self._window.flip()

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        """A user's mistake becomes a toast, or with no screen to go back to, ends the program."""
        try:
            yield
        except UserError as error:
            if not self.stack:
                raise
            self.toast(str(error))

    def _handle(self, event: pygame.Event) -> None:
        source = getattr(event, "window", None) or self._window
        if event.type in (pygame.KEYDOWN, pygame.KEYUP):
            event.key = keys.meaning(event)
        elif hasattr(event, "pos"):  # On a dense screen the pointer is in points, not pixels.
            density = source.get_surface().width / source.size[0]
            event.pos = round(event.pos[0] * density), round(event.pos[1] * density)
        if event.type == pygame.QUIT or (
            event.type == pygame.WINDOWCLOSE and source is self._window
        ):
            self.quit()
        elif event.type == pygame.TEXTEDITING and event.text:
            pygame.key.stop_text_input()  # An input method is taking the letters for itself.
        elif event.type == pygame.DROPFILE:
            self.on_drop(Path(event.file))
        elif widgets.pressed(event, pygame.K_F11):
            self.fullscreen = not self.fullscreen
        else:
            self.scene.handle(event)

    def quit(self) -> None:
        self.running = False

    def __enter__(self) -> "Window":
        return self

    def __exit__(self, *_: object) -> None:
        self._window.destroy()
        pygame.display.quit()


def _start_video(without_display: str) -> None:
    if not getattr(pygame, "IS_CE", False):
        pip = "pip" if find_spec("pip") else "uv pip"
        raise UserError(
            "pygame has overwritten pygame-ce: "
            f"run `{pip} uninstall pygame pygame-ce`, then `{pip} install pygame-ce`"
        )
    if sys.platform == "linux" and not {"XDG_RUNTIME_DIR", "WAYLAND_DISPLAY"} & set(os.environ):
        # Wayland cannot be there, and would complain on standard error if SDL tried it.
        os.environ.setdefault("SDL_VIDEODRIVER", "x11,kmsdrm")
    os.environ.setdefault("SDL_WINDOWS_DPI_SCALING", "1")  # Or Windows stretches a blurred picture.
    with suppress(pygame.error):
        pygame.display.init()
        # With no display, SDL may pick a driver that shows nothing, and would run on for ever.
        driver = pygame.display.get_driver()
        if driver == "x11":  # Through OpenGL, a machine with no GPU spends 8 ms on each frame.
            os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
        if driver not in ("offscreen", "dummy") or driver == os.environ.get("SDL_VIDEODRIVER"):
            return
    pygame.display.quit()
    raise UserError(f"there is no display to open a window on; {without_display}")


def _comfortable(desktop: tuple[int, int]) -> tuple[int, int]:
    """A 16:9 window that leaves some of the desktop showing."""
    height = min(desktop[1] * 5 // 6, desktop[0] * 9 // 18)
    return max(height * 16 // 9, SMALLEST[0]), max(height, SMALLEST[1])
