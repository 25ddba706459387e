"""`catch-the-bot check`: find a class's files, mark them, and lose none of the marks."""

import os
import signal
import textwrap
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event, Lock, current_thread, main_thread

from joblib import cpu_count

from game.errors import UserError
from game.homework import gradebook, marker
from game.homework.marks import NOT_LOADED, NOT_WRITTEN, Report
from game.homework.submissions import Finder, Submission, expand
from game.measure import output
from game.measure.experiment import Row

PICTURES = (".png", ".svg", ".pdf")
INTERRUPTED = "the marking was stopped before it got here"


def run(
    paths: Sequence[Path],
    *,
    out: Path | None,
    gradescope: Path | None,
    picture: Path | None,
    stage: int | None,
    time_limit: float,
    jobs: int | None,
    seed: int,
    as_json: bool,
) -> bool:
    """Whether every submission got full marks."""
    paths, sheet = expand(paths), gradebook.sheet_path(out)
    if picture and picture.suffix.lower() not in PICTURES:
        raise UserError(f"--draw takes a {', '.join(PICTURES)} file, not {picture}")
    if gradescope and gradescope.suffix.lower() != ".json":
        raise UserError(f"--gradescope takes the .json file to write, not {gradescope}")
    for path in filter(None, (sheet, gradescope, picture)):
        gradebook.check_writable(path)
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        try:
            submissions = _find(paths, Path(scratch))
            own = _one_student(submissions) if gradescope or picture else 0
        except UserError as error:
            if gradescope:  # Or the student would see only that the autograder failed.
                gradebook.write_gradescope(gradescope, None, str(error))
            raise

        def mark(submission: Submission, stop: Event) -> Report | None:
            path, blank = submission.path, Report(submission.is_class, stage)
            return marker.mark(path, blank, seed, time_limit, stop) if path else None

        reports, rows = _mark_all(submissions, mark, stage, sheet, jobs or cpu_count())
    if gradescope:
        gradebook.write_gradescope(gradescope, reports[own], rows[own]["advice"])
    if picture and (report := reports[own]):
        os.environ.pop("MPLBACKEND", None)  # No window is needed, and a notebook's would not load.
        from game.homework.picture import draw

        draw(report, picture)
        output.note(f"The picture is in {picture}.")
    if as_json:
        output.print_json(rows)
    else:
        _print(rows, reports)
    return all(row["result"] == "pass" for row in rows)


def _find(paths: Sequence[Path], scratch: Path) -> list[Submission]:
    finder = Finder(scratch)
    submissions = finder.find(paths)
    named = f"{paths[0]}{', ...' * (len(paths) > 1)}"
    if not submissions:
        raise UserError(f"{named} holds no .py, .py.txt or .ipynb files")
    if [(each.file, each.path, each.student_id) for each in submissions] == [(named, None, "")]:
        raise UserError(f"{named}: {submissions[0].problem}")
    if skipped := finder.passed_over:
        more = f" and {len(skipped) - 5} more" * (len(skipped) > 5)
        output.note(f"Not taken for submissions: {', '.join(skipped[:5])}{more}.")
    return submissions


def _one_student(submissions: Sequence[Submission]) -> int:
    """Which of them is the answer. A student may well upload a report or a script beside it."""
    opened = [index for index, each in enumerate(submissions) if each.path]
    latest = [index for index in opened if submissions[index].latest] or opened[:1]
    answers = [index for index in latest if submissions[index].is_answer] or latest[:1] or [0]
    if len(answers) > 1:
        files = " and ".join(submissions[index].file for index in answers[:2])
        raise UserError(
            f"--gradescope and --draw take one student's answer, but there are {len(answers)}, "
            f"such as {files}"
        )
    return answers[0]


def _mark_all(
    submissions: Sequence[Submission],
    mark: Callable[[Submission, Event], Report | None],
    stage: int | None,
    path: Path,
    jobs: int,
) -> tuple[list[Report | None], list[Row]]:
    reports: list[Report | None] = [None] * len(submissions)
    row = partial(gradebook.row, stage=stage)
    rows = [row(each, None, each.problem or INTERRUPTED) for each in submissions]
    sheet, stop, writing = gradebook.Sheet(path, rows[0]), Event(), Lock()

    def one(index: int) -> None:
        submission = submissions[index]
        report, why_not = None, submission.problem
        try:
            report = None if stop.is_set() else mark(submission, stop)
        except OSError as error:
            why_not = f"the marker could not run it: {error}"
        if report or why_not:
            with writing:
                reports[index], rows[index] = report, row(submission, report, why_not)
                sheet.add(rows[index])

    with _stopping(stop):
        try:
            with ThreadPoolExecutor(jobs) as pool:
                try:
                    tasks = [pool.submit(one, index) for index in range(len(submissions))]
                    for task in output.progress(as_completed(tasks), len(tasks), "Marking"):
                        task.result()
                except BaseException:
                    stop.set()
                    raise
        finally:
            sheet.finish(rows)
    if stop.is_set():
        done = sum(report is not None for report in reports)
        output.note(f"Stopped. The {done} marks so far are in {path}.")
        raise KeyboardInterrupt
    output.note(f"The marks are in {path}.")
    return reports, rows


@contextmanager
def _stopping(stop: Event) -> Iterator[None]:
    """Ctrl-C, however often it is pressed, only asks the markers to stop."""
    names = ("SIGINT", "SIGTERM", "SIGHUP") if current_thread() is main_thread() else ()
    numbers = [getattr(signal, name) for name in names if hasattr(signal, name)]
    heeded = [number for number in numbers if signal.getsignal(number) is not signal.SIG_IGN]
    before = {number: signal.signal(number, lambda *_: stop.set()) for number in heeded}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _print(rows: Sequence[Row], reports: Sequence[Report | None]) -> None:
    indented = partial(textwrap.fill, width=100, initial_indent=" " * 6, subsequent_indent=" " * 6)
    for row, report in zip(rows, reports, strict=True):
        points = "" if report is None else f"{row['points']} of {row['out_of']}"
        notes = ", late" * row["late"] + ", an earlier hand-in" * (not row["latest"])
        print(f"{row['result']:<4}  {row['file']}{points and ', '}{points}{notes}")
        if len(rows) > 1 or report is None:
            whole_file = row["mistake"] in ("", NOT_LOADED)
            if why := row["advice" if whole_file else "mistake"]:
                print(indented(why))
            continue
        told: set[str] = set()
        for number, stage in report.stages.items():
            worth = sum(stage.points.values())
            print(f"  {number}. {stage.title:<22}{report.points(stage.points)} of {worth}")
            for name in stage.points:
                mark = report.marks[name]
                if mark.mistake == NOT_WRITTEN:
                    print(indented(f"{name}: {NOT_WRITTEN}"))
                elif mark.mistake and mark.advice not in told:
                    told.add(mark.advice)
                    print(indented(f"{name}: {mark.mistake}"), indented(mark.advice), sep="\n")
        for line in report.not_checked:
            print(indented(line, initial_indent="", subsequent_indent=""))
    if len(rows) > 1:
        passed, unmarked = (sum(r["result"] == word for r in rows) for word in ("pass", "unmarked"))
        print(f"{passed} of {len(rows)} passed" + f", and {unmarked} got no mark" * (unmarked > 0))
