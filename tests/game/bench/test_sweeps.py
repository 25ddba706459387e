"""However a sweep is run, all but its timings come out the same."""

import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from game.cli import main
from game.measure.sweep import code_digest

SWEEP = (
    "--filter particle,bootstrap,dense,slow.py --size 8,12 --particles 60 --episodes 6 --steps 4"
)
# From its fourth episode on (two filters each, with the warm-up) it waits while a file says so.
GATE = """
import pathlib, time
made = []
class Filter(Filter):
    def __init__(self, *arguments):
        made.append(1)
        while len(made) > 6 and pathlib.Path({gate!r}).exists():
            time.sleep(0.01)
        super().__init__(*arguments)
"""


def figures(rows):
    timed = re.compile("_us|time_")
    return [{key: value for key, value in row.items() if not timed.search(key)} for row in rows]


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.fixture
def sweep(student_file, tmp_path):
    path = student_file(name="slow.py")
    path.write_text(path.read_text("utf-8") + GATE.format(gate=str(tmp_path / "gate")), "utf-8")
    return SWEEP


def test_on_two_jobs(bench, sweep):
    assert figures(bench(sweep, "--jobs", 2)) == figures(bench(sweep))


def test_on_dask(bench, sweep):
    distributed = pytest.importorskip("distributed")
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(host="127.0.0.1", **options) as cluster:
        on_dask = bench(sweep, "--scheduler", cluster.scheduler_address)
    assert figures(on_dask) == figures(bench(sweep))


@pytest.mark.skipif(sys.platform != "linux", reason="uses signals and XDG_CACHE_HOME")
@pytest.mark.parametrize(
    ("how", "more"),
    [("SIGKILL", "--out run"), ("SIGKILL", "--jobs 2"), ("SIGINT", ""), ("SIGINT", "--jobs 2")],
)
def test_when_stopped_and_resumed(bench, sweep, how, more):
    expected = figures(bench(sweep))
    Path("gate").touch()
    launch = (
        "import signal, sys; from game.cli import main\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler); sys.exit(main())"
    )
    command = [sys.executable, "-c", launch, "bench", *sweep.split(), *more.split()]
    with Path("log").open("w") as log:
        process = subprocess.Popen(command, stderr=log, start_new_session=True)
    try:
        while not any(path.read_text().count("\n") > 2 for path in Path().rglob("*.jsonl")):
            assert process.poll() is None, Path("log").read_text()
            time.sleep(0.02)
        workers = psutil.Process(process.pid).children(recursive=True)
        # Ctrl-C reaches the whole group, and a kill only the command itself.
        (os.killpg if how == "SIGINT" else os.kill)(process.pid, getattr(signal, how))
        assert process.wait(60) == (130 if how == "SIGINT" else -9)
        deadline = time.monotonic() + 60
        while any(map(is_alive, workers)):
            assert time.monotonic() < deadline, "a worker outlived the command"
            time.sleep(0.02)
    finally:
        process.kill()
        Path("gate").unlink()
    assert "Traceback" not in Path("log").read_text()

    (journal,) = Path().rglob("*.jsonl")
    kept = journal.read_bytes()
    journal.write_bytes(kept + b'["tracking/1/5",[{"tv_err')
    Path("journal").hardlink_to(journal)  # To read it after the cache is cleared.
    assert figures(bench(sweep, *more.split())) == expected
    lines = [line for line in Path("journal").read_bytes().splitlines() if b"tracking/" in line]
    assert Path("journal").read_bytes().startswith(kept) and len(lines) == 12 + 1
    assert journal.exists() == ("--out" in more)


def test_a_scheduler_address_that_makes_no_sense_is_one_line(capfd):
    pytest.importorskip("distributed")
    assert main(["bench", "--size", "8", "--scheduler", "nonsense://"]) == 2
    (line,) = capfd.readouterr().err.splitlines()
    assert "nonsense://" in line


def test_an_edit_in_a_subfolder_changes_the_codes_digest(tmp_path, monkeypatch):
    file = tmp_path / "bench/suites/flow/suite.py"
    file.parent.mkdir(parents=True)
    monkeypatch.setattr("game.__file__", str(tmp_path / "__init__.py"))
    digests = set()
    for text in ("a = 1", "a = 2"):
        file.write_text(text)
        digests.add(code_digest.__wrapped__())
    assert len(digests) == 2
