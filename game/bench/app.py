"""`catch-the-bot bench`: plan, run what is not yet done, then print and save."""

import os
import sys
import warnings
from collections.abc import Mapping
from contextlib import closing, redirect_stdout
from functools import partial
from pathlib import Path

from game.bench import advice, console, plans, tables
from game.bench.options import Options
from game.bench.results import REPORT, Folder, Results, folder_for, settings_for
from game.errors import UserError
from game.measure import output, sweep
from game.measure.experiment import Experiment, Row


def run(
    suite: str,
    options: Options,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    out: Path | None = None,
    as_json: bool = False,
) -> None:
    with redirect_stdout(sys.stderr):  # A student's print must not land among the results.
        results = _measure(suite, options, jobs, scheduler, out)
    if as_json:
        output.print_json(results.rows)
    else:
        console.print_sheets(tables.sheets(suite, results.rows))
        console.print_answer(advice.answer(suite, results.rows))
    if out is not None:
        from game.bench.report import write_report

        write_report(out / REPORT, results)
        output.note(f"The report is {out / REPORT}, with the CSV and JSON beside it.")


def _measure(
    suite: str, options: Options, jobs: int | None, scheduler: str | None, out: Path | None
) -> Results:
    how = [name for name, value in (("jobs", jobs), ("scheduler", scheduler)) if value is not None]
    options.check(suite, how)
    if len(how) > 1:
        raise UserError("--jobs and --scheduler each say where to run: give only one")
    experiments = _plan(suite, options, for_report=out is not None)
    tasks = {key: task for part in experiments for key, task in part.tasks().items()}
    settings = settings_for(suite, options)
    with folder_for(out, settings) as folder:
        _complete(folder, tasks or {suite: partial(_flow_rows, suite, options)}, jobs, scheduler)
        done = {key: outcome.result for key, outcome in folder.done.items()}
        rows = [tuple(part.rows(done)) for part in experiments] or [tuple(done[suite])]
        results = Results(
            settings=settings,
            finished=True,
            seeds={part.name: (part.seeds[0], part.seeds[-1]) for part in experiments},
            hardware=tuple(sorted({outcome.machine for outcome in folder.done.values()})),
            rows=rows[0],
            rounds=rows[1] if rows[1:] else (),
        )
        if out is not None:
            folder.finish(results)
    return results


def _plan(suite: str, options: Options, for_report: bool) -> list[Experiment]:
    """The flow suites plan for themselves, and run as one task."""
    if suite == "tracking":
        extra = [plans.plan_rounds_for_report(options)] if for_report else []
        return [plans.plan_tracking(options), *extra]
    return [plans.plan_rounds(options)] if suite == "rounds" else []


def _flow_rows(suite: str, options: Options) -> list[Row]:
    from game.bench import flow

    counts = [n for n in options.particles or () if n is not None]
    return flow.run(suite, particles=counts or None, episodes=options.episodes, seed=options.seed)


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
