"""Running many independent tasks: in this process, in several, or on a Dask cluster."""

import hashlib
import os
import platform
import sys
from collections.abc import Callable, Generator, Mapping
from contextlib import redirect_stdout, suppress
from functools import cache
from itertools import islice
from pathlib import Path
from threading import Thread
from typing import Any, NamedTuple

import psutil

import filters
import game
from game.errors import UserError

Task = Callable[[], Any]


class Outcome(NamedTuple):
    key: str
    result: Any
    machine: str


Outcomes = Generator[Outcome, None, None]


def run(tasks: Mapping[str, Task], jobs: int = 1, scheduler: str | None = None) -> Outcomes:
    """Each task's outcome, as soon as it is ready. Closing the generator stops the rest."""
    if not tasks:
        return
    if scheduler is not None:
        yield from _on_dask(tasks, scheduler)
    elif jobs > 1:
        yield from _on_joblib(tasks, jobs)
    else:
        yield from (_work(key, task, code_digest()) for key, task in tasks.items())


@cache
def code_digest() -> str:
    """A fingerprint of the code that the figures depend on, whatever its line ends."""
    here = Path(game.__file__).parent
    digest = hashlib.sha256()
    folders = [here / name for name in ("world", "measure", "bench")]
    for folder in (Path(filters.__file__).parent, *folders):
        for file in sorted(folder.rglob("*.py"), key=Path.as_posix):
            digest.update(file.read_text("utf-8").encode())
        for file in sorted(folder.rglob("*.npz"), key=Path.as_posix):
            digest.update(file.read_bytes())
    return digest.hexdigest()[:16]


@cache
def machine() -> str:
    processor = platform.processor() or platform.machine()
    with suppress(OSError, StopIteration), Path("/proc/cpuinfo").open() as lines:
        processor = next(line for line in lines if "model name" in line).split(":")[1].strip()
    memory = psutil.virtual_memory().total / 2**30
    return f"{processor}, {os.cpu_count()} cores, {memory:.0f} GiB, {platform.system()}"


def _work(key: str, task: Task, digest: str) -> Outcome:
    if digest != code_digest():
        raise UserError("a worker runs other code than this command: install the same version")
    return Outcome(key, task(), machine())


def _work_in_child(key: str, task: Task, digest: str, parent: int) -> Outcome:
    _die_with(parent)
    with redirect_stdout(sys.stderr):  # A student's print must not land among the results.
        return _work(key, task, digest)


@cache
def _die_with(parent: int) -> None:
    """A worker would otherwise outlive a command that was killed."""

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            psutil.Process(parent).wait()
        os._exit(1)

    if parent != os.getpid():
        Thread(target=watch, daemon=True).start()


def _on_joblib(tasks: Mapping[str, Task], jobs: int) -> Outcomes:
    from joblib import Parallel, delayed
    from joblib.externals.loky.process_executor import TerminatedWorkerError

    work, shared = delayed(_work_in_child), (code_digest(), os.getpid())
    pool = Parallel(min(jobs, len(tasks)), return_as="generator_unordered", max_nbytes=None)
    try:
        yield from pool(work(key, task, *shared) for key, task in tasks.items())
    except TerminatedWorkerError:
        raise UserError("a worker died, perhaps for lack of memory: try fewer --jobs") from None


def _on_dask(tasks: Mapping[str, Task], address: str) -> Outcomes:
    try:
        from distributed import Client, KilledWorker, as_completed
    except ImportError:
        raise UserError(
            "--scheduler needs Dask: in the clone, run uv sync --extra cluster, or "
            "pip install '.[cluster]'"
        ) from None
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UserError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=60)
        except TimeoutError:
            raise UserError(f"the Dask scheduler at {address} has no workers") from None
        futures = (client.submit(_work, *item, code_digest(), pure=False) for item in tasks.items())
        # A few tasks ahead of the workers, so that the scheduler never holds the whole sweep.
        running = as_completed(islice(futures, 64 + 4 * len(client.nthreads())), loop=client.loop)
        for future in running:
            running.update(list(islice(futures, 1)))
            try:
                yield future.result()
            except KilledWorker:
                raise UserError("an episode killed its workers, perhaps for memory") from None
