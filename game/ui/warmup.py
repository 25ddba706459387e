"""The first run compiles the kernels in another process, behind a live progress display.

Compiling in a thread would hold the interpreter and freeze the window. A subprocess fills
numba's cache instead, then lists the files that the cache depends on. A warm start checks that
list, which takes a millisecond.
"""

import json
import math
import os
import subprocess
import sys
import threading
import zlib
from contextlib import suppress
from pathlib import Path

import platformdirs

from game.ui import widgets
from game.ui.board import sprites
from game.ui.canvas import Canvas
from game.ui.theme import Size
from game.ui.window import Scene, Window

REHEARSAL = [sys.executable, "-m", "game.ui.precompile"]


def ensure_compiled(window: Window) -> bool:
    """Return at once if the cache is warm, else fill it. False if the user closed the window."""
    if is_warm():
        return True
    with subprocess.Popen(
        REHEARSAL,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        text=True,
        cwd=Path(__file__).parents[2],
    ) as process:
        progress = Progress(process)
        window.scene = progress
        try:
            while window.running and progress.reader.is_alive():
                window.frame()
        finally:
            process.kill()
            progress.reader.join()
    if progress.files:
        with suppress(OSError):  # With nowhere to note it, the next start only checks again.
            _stamp().parent.mkdir(parents=True, exist_ok=True)
            _stamp().write_text(json.dumps(progress.files))
    return window.running


def is_warm() -> bool:
    try:
        files = json.loads(_stamp().read_text())
        return all(Path(path).stat().st_mtime_ns == changed for path, changed in files.items())
    except (OSError, ValueError):
        return False


def _stamp() -> Path:
    install = f"{sys.executable} {sys.version} {__file__} {os.environ.get('NUMBA_CACHE_DIR')}"
    return (
        platformdirs.user_cache_path("catch-the-bot")
        / f"compiled-{zlib.crc32(install.encode()):x}.json"
    )


class Progress(Scene):
    """Follows the rehearsal, which prints one JSON object a line."""

    def __init__(self, process: "subprocess.Popen[str]") -> None:
        self.task, self.share = "numba", 0.0
        self.files: dict[str, int] = {}
        self._shown = self._seconds = 0.0
        self.reader = threading.Thread(target=self._read, args=(process,), daemon=True)
        self.reader.start()

    def _read(self, process: "subprocess.Popen[str]") -> None:
        for line in process.stdout or ():
            report = json.loads(line)
            self.task, self.share, self.files = report["task"], report["share"], report["files"]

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
