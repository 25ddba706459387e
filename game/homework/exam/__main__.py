"""Marks one file, and saves its report before each function, in case that one ends the process."""

import os
import random
import signal
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from time import process_time

import msgspec
import numpy as np

from game.errors import UserError
from game.homework.exam import answers, filter_class
from game.homework.exam.functions import QUESTIONS
from game.homework.exam.probes import Candidate, Wrong
from game.homework.marks import CLASS, FUNCTIONS, NOT_LOADED, NOT_WRITTEN, Mark, Report, is_project
from game.measure import notebooks, staged, students

WALK = "the walk"
FILTER = ("move", "particle_update", "particle_belief")


def examine(
    path: Path, report: Report, seed: int, seconds: float, save: Callable[[], object] = lambda: None
) -> None:
    """Fill in whichever marks the report lacks."""
    time_limit = partial(students.time_limit, path, seconds, process_time)

    def begin(name: str, function: Callable[..., object]) -> Candidate:
        report.busy = name
        save()
        rng = np.random.default_rng([seed, zlib.crc32(name.encode())])
        # Even a file that ignores `rng` then gets the same mark twice.
        random.seed(shared := int(rng.integers(2**32)))
        np.random.seed(shared)  # noqa: NPY002
        return Candidate(function, path, rng)

    try:
        with time_limit():
            names = vars(students.load_module(path))
        if not names.keys() & {*FUNCTIONS, CLASS}:
            raise UserError("it defines no class Filter, and none of the project's functions")
    except UserError as error:
        # A stray line, or a typo in one function, need not cost the others.
        crash, names = _crash(error, path, "loading the file", NOT_LOADED), {"__name__": "builtins"}
        with suppress(UserError), time_limit(), students.blame(path):
            notebooks.run(path, path.read_bytes(), names)
        if not is_project(names):
            return report.fail_the_rest(crash)
        why = f"It was read a function at a time, because of an error in {crash.advice}."
        names[notebooks.SKIPPED].insert(0, why)
    skipped = " ".join(names.get(notebooks.SKIPPED, ()))
    report.not_checked = [skipped] if skipped else []
    # A function may live in a helper, and look up the others there.
    homes = [names, *(getattr(names.get(name), "__globals__", names) for name in FUNCTIONS)]
    own = [home.copy() for home in homes]
    report.is_class = CLASS in names and not is_project(names)
    examine_class = partial(filter_class.examine, not_checked=report.not_checked)
    questions = {CLASS: examine_class} if report.is_class else QUESTIONS
    for name, question in questions.items():
        wanted = name in report.worth or name in answers.LENT
        if wanted and name not in report.marks:
            if callable(names.get(name)):
                candidate = begin(name, names[name])
                try:
                    with time_limit():
                        report.marks[name] = Mark(bars=question(candidate))
                except Wrong as wrong:
                    report.marks[name] = wrong.mark
                except UserError as error:
                    report.marks[name] = _crash(error, path, candidate.given)
            else:
                absent = Mark("not defined", f"the file gave no function {name}. {skipped}".strip())
                report.marks[name] = absent
        if name in answers.LENT and report.marks[name].mistake:
            for home in homes:
                home[name] = answers.LENT[name]
    for home, before in zip(homes, own, strict=True):
        home.update(before)
    parts = [report.marks.get(name) for name in ((CLASS,) if report.is_class else FILTER)]
    if all(mark and (mark.bars or not mark.mistake) for mark in parts):
        with suppress(Wrong, UserError), time_limit():
            make = names[CLASS] if report.is_class else partial(staged.ParticleFilter, names)
            report.walk = filter_class.walk(begin(WALK, make))
    report.busy = None
    return None


def _crash(error: UserError, path: Path, given: str, mistake: str = "crashed") -> Mark:
    reason = str(error).removeprefix(str(path)).lstrip(":, ")
    if isinstance(error.__cause__, NotImplementedError):
        return Mark(NOT_WRITTEN, reason.rstrip(": "))
    timed_out = isinstance(error.__cause__, students.Timeout)
    return Mark("timed out" if timed_out else mistake, f"{given}: {reason}")


def main(file: str, saved: str, seed: str, seconds: str) -> None:
    report = msgspec.json.decode(Path(saved).read_bytes(), type=Report)

    def save() -> None:
        Path(saved).write_bytes(msgspec.json.encode(report))

    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Or the student's code could catch it.
    sys.argv = [file]
    with np.errstate(all="ignore"):
        examine(Path(file), report, int(seed), float(seconds), save)
    save()
    os._exit(0)  # Without waiting for any thread that the student's file has left running.


if __name__ == "__main__":
    main(*sys.argv[1:])
