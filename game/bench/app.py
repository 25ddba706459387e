"""`catch-the-bot bench`: plan, run what is not yet done, then print and save."""

import os
import sys
import warnings
from collections.abc import Mapping
from contextlib import closing, redirect_stdout
from functools import partial
from pathlib import Path

from filters.model.checks import spare_memory
from game.bench import exports
from game.bench.display import console
from game.bench.journal import Journal
from game.bench.options import Options
from game.bench.results import (
    CSV,
    JSON,
    REPORT,
    ROUNDS_CSV,
    Folder,
    Results,
    folder_for,
    settings_for,
    write_if_missing,
)
from game.bench.suites import SUITES, find_suite
from game.errors import UserError
from game.measure import output, sweep
from game.measure.experiment import Experiment, Plan
from game.ui import figures
from game.world.saves import storage


def run(
    name: str,
    options: Options,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    out: Path | None = None,
    as_json: bool = False,
) -> None:
    with redirect_stdout(sys.stderr):  # A student's print must not land among the results.
        results = _measure(name, options, jobs, scheduler, out)
    _present(results, out, as_json)


def show(path: Path, as_json: bool) -> None:
    """Print a finished run, from any release, and remake its CSV and report if they are gone."""
    path = path / JSON if path.is_dir() else path
    results = storage.load(path, Results)
    if not results.finished:
        raise UserError(f"{path} is from a run that was stopped: give its command again")
    _present(results, path.parent if path.name == JSON else None, as_json)


def _present(results: Results, folder: Path | None, as_json: bool) -> None:
    try:
        suite = find_suite(results.settings["suite"])
        sheets, answer = list(suite.sheets(results.rows, False)), suite.answer(results.rows)
    except (LookupError, TypeError, ValueError) as error:
        raise UserError(f"the rows in {JSON} are damaged: {error!r}") from error
    if as_json:
        output.print_json(results.rows)
    else:
        console.print_sheets(sheets)
        console.print_answer(answer)
    if folder is not None:
        from game.bench.report import write_report

        for name, rows in ((CSV, results.rows), (ROUNDS_CSV, results.rounds)):
            write_if_missing(folder / name, partial(output.write_csv, rows=rows))
        write_if_missing(folder / REPORT, partial(write_report, results=results))
        output.note(f"The report is {folder / REPORT}, with the CSV and JSON beside it.")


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
    with folder_for(out, settings_for(name, options)) as folder:
        if folder.results.finished:
            output.note(
                "This run is finished, so nothing is measured again and no file is replaced."
            )
        else:
            _complete(folder.journal, tasks, _jobs_that_fit(jobs, plans), scheduler)
            folder.finish(_sum_up(folder, plans))
        if out and isinstance(plans[0], Experiment) and all(key in folder.journal for key in tasks):
            for table, blocks in exports.tables(plans[0], folder.journal).items():
                write_if_missing(out / f"{table}.csv", partial(output.write_blocks, blocks=blocks))
        return folder.results


def _jobs_that_fit(jobs: int | None, plans: list[Plan]) -> int | None:
    each = max((plan.memory for plan in plans if isinstance(plan, Experiment)), default=0)
    if jobs and jobs * each > spare_memory():
        jobs = max(spare_memory() // each, 1)
        output.note(f"Using {figures.count(jobs, 'job')}, since there is no memory for more.")
    return jobs


def _sum_up(folder: Folder, plans: list[Plan]) -> Results:
    rows = [tuple(plan.rows(folder.journal)) for plan in plans]
    return Results(
        settings=folder.results.settings,
        finished=True,
        seeds={plan.name: (plan.seeds[0], plan.seeds[-1]) for plan in plans if plan.seeds},
        hardware=tuple(sorted(folder.journal.machines)),
        rows=rows[0],
        rounds=rows[1] if rows[1:] else (),
    )


def _check_taken(name: str, given: list[str]) -> None:
    """An option that the suite would ignore is refused."""
    for option in given:
        if option not in ("episodes", "seed", *find_suite(name).takes):
            users = ", ".join(other for other in SUITES if option in find_suite(other).takes)
            raise UserError(f"the {name} suite can't use --{option}, which is for {users}")


def _complete(
    journal: Journal, tasks: Mapping[str, sweep.Task], jobs: int | None, scheduler: str | None
) -> None:
    left = {key: task for key, task in tasks.items() if key not in journal}
    if journal.damaged and left:
        lines = figures.count(journal.damaged, "damaged line")
        output.note(f"{journal.path} has {lines}. What is missing will be measured again.")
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
                journal.add(outcome)
    except MemoryError:
        raise UserError("out of memory: choose a smaller room, or fewer --jobs") from None
    except KeyboardInterrupt:
        output.note("Stopped. The same command takes up from here.")
        raise
