"""The first run compiles the kernels in another process, behind a live progress display.

Compiling in a thread would hold the interpreter and freeze the window. A subprocess fills
numba's cache instead. A stamp in that cache then tells later starts that it is full.
"""

import math
import subprocess
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import numba

from filters.kernels.jit import EDITION, unordered_add
from game.ui import widgets
from game.ui.board import sprites
from game.ui.canvas import Canvas
from game.ui.jobs import in_background
from game.ui.scenes import Scene
from game.ui.theme import Size
from game.ui.window import Window

ROOT = Path(__file__).parents[2]
PRECOMPILE = [sys.executable, "-m", "game.ui.precompile"]
CACHE: str | None = unordered_add.stats.cache_path  # type: ignore[attr-defined]
"""Where numba keeps a kernel. None if no folder is writable: each process compiles for itself."""


def ensure_compiled(window: Window) -> bool:
    """Return at once if the cache is warm, else fill it. False if the user closed the window."""
    if is_warm():
        return True
    with subprocess.Popen(
        PRECOMPILE, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True, cwd=ROOT
    ) as process:
        progress = Progress()
        reading = in_background(lambda: progress.follow(process.stdout or ()))
        window.stack.push(progress)
        try:
            while window.running and not reading.done():
                window.frame()
        finally:
            process.kill()
            reading.result()
        progress.close()
    if progress.task == "ready":
        with suppress(OSError):  # With nowhere to note it, the next start only checks again.
            _stamp().write_text(_versions())
    return window.running


def is_warm() -> bool:
    with suppress(OSError):
        return CACHE is None or _stamp().read_text() == _versions()
    return False


def _stamp() -> Path:
    return Path(CACHE or "", "precompiled.txt")


def _versions() -> str:
    """What makes numba compile again. It goes by the time of a source file, not only its text."""
    sources = (*ROOT.glob("filters/**/*.py"), *ROOT.glob("game/world/**/*.py"))
    changed = sum(source.stat().st_mtime_ns for source in sources)
    return f"{sys.version} {numba.__version__} {EDITION} {changed}"


class Progress(Scene):
    def __init__(self) -> None:
        self.task, self.share = "numba", 0.0
        self._shown = self._seconds = 0.0

    def follow(self, lines: Iterable[str]) -> None:
        """Each line from `precompile` is a task and the share that is done."""
        for task, share in map(str.split, lines):
            self.task, self.share = task, float(share)

    def update(self, seconds: float) -> None:
        self._seconds += seconds
        self._shown += (self.share - self._shown) * min(1.0, 0.5 * seconds)

    def draw(self, canvas: Canvas) -> None:
        theme, box = canvas.theme, canvas.centred(640, 330)
        stage = canvas.cut(box, "top", 130, gap=14)
        x, hop = stage.left + stage.w * (0.12 + 0.76 * self._shown), self._seconds * 7
        for sprite, offset, phase in ((sprites.hunter, -56, 0.0), (sprites.bot, 56, 1.5)):
            y = stage.bottom - canvas.px(46) - abs(math.sin(hop + phase)) * canvas.px(14)
            canvas.stamp(sprite(canvas.px(92)), (x + offset * canvas.scale, y))
        widgets.bar(canvas, canvas.cut(box, "top", 8, gap=28), self._shown)
        title = canvas.cut(box, "top", 40, gap=8)
        canvas.text("Compiling the filters", title, Size.HEADING, bold=True, align="centre")
        status = f"{self.task} · {self._seconds:.0f} s"
        canvas.text(
            status, canvas.cut(box, "top", 30, gap=8), Size.LEAD, theme.accent, align="centre"
        )
        note = "This happens once. The next start goes straight in."
        canvas.text(note, box, Size.LEAD, theme.muted, align="centre", valign="top")
