"""Marking a file in a process of its own, which a crash or a hang can't outlive."""

import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

import msgspec
import psutil

from game.homework.marks import Mark, Report

MEMORY = 2 * 2**30
PATIENCE = 10
"""The exam limits CPU time. Code that sleeps, or is stuck in C, gets this many times as long."""
STARTUP, TICK = 5.0, 0.05


def mark(path: Path, report: Report, seed: int, seconds: float, stop: Event) -> Report | None:
    """The report with every mark filled in, or None if told to stop."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        saved, folder = Path(scratch, "report.json"), Path(scratch, "work")
        folder.mkdir()
        arguments = map(str, [path.resolve(), saved, seed, seconds])
        command = [sys.executable, "-B", "-m", "game.homework.exam", *arguments]
        while report.busy is not None:
            saved.write_bytes(msgspec.json.encode(msgspec.structs.replace(report, busy="")))
            ending = _watch(command, folder, saved, STARTUP + PATIENCE * seconds, stop)
            with suppress(msgspec.DecodeError):
                report = msgspec.json.decode(saved.read_bytes(), type=Report)
            # Ctrl-C ends its process too, and that is no crash of the student's.
            if report.busy is not None and stop.wait(5 * TICK):
                return None
            if report.busy and report.busy not in report.marks and not _is_marked(report):
                report.marks[report.busy] = ending  # A new process takes the other functions.
            else:
                report.fail_the_rest(ending)
        return report


def _is_marked(report: Report) -> bool:
    return report.worth.keys() <= report.marks.keys()


def _watch(command: list[str], folder: Path, saved: Path, seconds: float, stop: Event) -> Mark:
    """Run it to its end, and say what that end means for a function that was left unfinished."""
    process = psutil.Popen(
        command,
        cwd=folder,
        env=os.environ | {"MPLBACKEND": "agg"},  # plt.show() must not wait for anybody.
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        # On Windows, Ctrl-C could end it long before `stop` is set.
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )
    # Counted in ticks, so that a laptop's sleep is charged to nobody.
    waited, last_saved = 0.0, 0
    try:
        while process.poll() is None and not stop.wait(TICK):
            now_saved = saved.stat().st_mtime_ns
            waited, last_saved = (waited + TICK) * (now_saved == last_saved), now_saved
            if waited > seconds:
                return Mark("timed out", f"it gave no answer in {seconds:g} s by the clock")
            with suppress(psutil.Error):
                if process.memory_info().rss > MEMORY:
                    return Mark("out of memory", f"it took over {MEMORY // 2**30} GB")
        return Mark("crashed", f"its process ended with status {process.poll()}")
    finally:
        with suppress(psutil.Error):
            for member in [process, *process.children(recursive=True)]:
                member.kill()
            process.wait()
