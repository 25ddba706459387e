"""`catch-the-bot bench`: plan, run what is not yet done, then print and save."""

import os
import sys
import warnings
from collections.abc import Mapping
from contextlib import closing, redirect_stdout
from pathlib import Path

from game.bench.display import console
from game.bench.options import Options
from game.bench.results import REPORT, Folder, Results, folder_for, settings_for
from game.bench.suites import SUITES, find_suite
from game.errors import UserError
from game.measure import output, sweep


def run(
    name: str,
    options: Options,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    out: Path | None = None,
    as_json: bool = False,
) -> None:
    suite = find_suite(name)
    with redirect_stdout(sys.stderr):  # A student's print must not land among the results.
        results = _measure(name, options, jobs, scheduler, out)
    if as_json:
        output.print_json(results.rows)
    else:
        console.print_sheets(suite.sheets(results.rows, False))
        console.print_answer(suite.answer(results.rows))
    if out is not None:
        from game.bench.report import write_report

        write_report(out / REPORT, results)
        output.note(f"The report is {out / REPORT}, with the CSV and JSON beside it.")


def _measure(
    name: str, options: Options, jobs: int | None, scheduler: str | None, out: Path | None
) -> Results:
    how = [name for name, value in (("jobs", jobs), ("scheduler", scheduler)) if value is not None]
    _check_taken(name, [*options.given, *how])
    options.check()
    if len(how) > 1:
        raise UserError("--jobs and --scheduler each say where to run: give only one")
    suite = find_suite(name)
    plans = [suite.plan(options)]
    if out is not None and suite.in_play is not None:
        plans.append(suite.in_play(options))
    tasks = {key: task for plan in plans for key, task in plan.tasks().items()}
    settings = settings_for(name, options)
    with folder_for(out, settings) as folder:
        _complete(folder, tasks, jobs, scheduler)
        done = {key: outcome.result for key, outcome in folder.done.items()}
        rows = [tuple(plan.rows(done)) for plan in plans]
        results = Results(
            settings=settings,
            finished=True,
            seeds={plan.name: (plan.seeds[0], plan.seeds[-1]) for plan in plans if plan.seeds},
            hardware=tuple(sorted({outcome.machine for outcome in folder.done.values()})),
            rows=rows[0],
            rounds=rows[1] if rows[1:] else (),
        )
        if out is not None:
            folder.finish(results)
    return results


def _check_taken(name: str, given: list[str]) -> None:
    """An option that the suite would ignore is refused."""
    for option in given:
        if option not in ("episodes", "seed", *find_suite(name).takes):
            users = ", ".join(other for other in SUITES if option in find_suite(other).takes)
            raise UserError(f"the {name} suite can't use --{option}, which is for {users}")


def _complete(
    folder: Folder, tasks: Mapping[str, sweep.Task], jobs: int | None, scheduler: str | None
) -> None:
    left = {key: task for key, task in tasks.items() if key not in folder.done}
    if done := len(tasks) - len(left):
        output.note(f"Resuming: {done:,} of {len(tasks):,} episodes were done already.")
    if (jobs or 1) > (most := 2 * (os.cpu_count() or 1)):
        output.note(f"Using {most} jobs, which is two for each core.")
    try:
        with (
            warnings.catch_warnings(),
            closing(sweep.run(left, min(jobs or 1, most), scheduler)) as outcomes,
        ):
            warnings.filterwarnings("ignore", module="joblib")  # On the tasks that Ctrl-C cancels.
            for outcome in output.progress(outcomes, len(tasks), "Episodes", done):
                folder.add(outcome)
    except KeyboardInterrupt:
        output.note("Stopped. The same command takes up from here.")
        raise
