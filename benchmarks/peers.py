"""Time our filters beside other libraries: uv run python benchmarks/peers.py [TABLE ...]

Each contender runs in a process of its own, on one core. uv gives each peer an environment of
its own, apart from the project's. The exact contenders must agree on the log evidence.
"""

import json
import os
import subprocess
import sys
from functools import partial

import contenders
import models

JAX = ["jax==0.10.2", "scipy"]
# Name: what to call, and the packages that it needs beyond the project's.
CONTENDERS = {
    "`bootstrap`": (partial(contenders.stepwise, "bootstrap"), None),
    "`exact`": (partial(contenders.stepwise, "exact"), None),
    "`particle`": (partial(contenders.stepwise, "particle"), None),
    '`run("exact")`': (contenders.our_run, None),
    "`log_evidence`": (contenders.our_log_evidence, None),
    "NumPy": (contenders.numpy_bootstrap, None),
    "NumPy stencil": (contenders.numpy_stencil, None),
    "SciPy CSR": (contenders.scipy_csr, None),
    "particles 0.4": (contenders.particles, ["particles==0.4"]),
    "filterpy 2.0.0": (contenders.filterpy, ["filterpy==2.0.0"]),
    "blackjax 1.7.1": (contenders.blackjax, ["blackjax==1.7.1", *JAX]),
    "JAX stencil": (contenders.jax_stencil, JAX),
    "hmmlearn 0.3.3": (contenders.hmmlearn, ["hmmlearn==0.3.3"]),
    "dynamax 1.0.3": (contenders.dynamax, ["dynamax==1.0.3", *JAX]),
}
DENSE_PEERS, MOST_DENSE_STATES = ["hmmlearn 0.3.3", "dynamax 1.0.3"], 4096
# Table: (unit, that unit in a second, contenders, cases as heading: (model, steps, n)).
TABLES = {
    "particles": (
        "ns a particle-step",
        1e9,
        ["`bootstrap`", "NumPy", "particles 0.4", "blackjax 1.7.1", "filterpy 2.0.0"],
        {f"n={n:,}": (partial(models.room, 64), 40, n) for n in (100, 1000, 10_000, 100_000)},
    ),
    "rooms": (
        "µs a step",
        1e6,
        [
            "`log_evidence`",
            "`exact`",
            "`particle`",
            "JAX stencil",
            "NumPy stencil",
            "SciPy CSR",
            *DENSE_PEERS,
        ],
        {f"m={m}": (partial(models.room, m), 100, None) for m in (16, 64, 256, 1024)},
    ),
    "sequences": (
        "ms for 100,000 readings",
        1e3 * 100_000,
        ["`log_evidence`", '`run("exact")`', *DENSE_PEERS],
        {f"K={k}": (partial(models.graph, k, k), 100_000, None) for k in (2, 8, 32, 128)},
    ),
}


def measure(table, name):
    """Each case's time in the table's unit and its log evidence, or None if it is too large."""
    _, per_second, _, cases = TABLES[table]
    for make, steps, n in cases.values():
        model = make()
        if name in DENSE_PEERS and len(model.start) > MOST_DENSE_STATES:
            yield None
            continue
        if name in DENSE_PEERS and len(model.start) == MOST_DENSE_STATES:
            steps = 10  # Their cost for each step doesn't depend on how many there are.
        run = CONTENDERS[name][0](model, model.readings(steps), n)
        seconds, log_evidence = contenders.best_time(run)
        yield seconds * per_second / steps / (n or 1), steps, log_evidence


def measure_apart(table, name):
    python = [sys.executable]
    if packages := CONTENDERS[name][1]:
        python = ["uv", "run", "-q", "--isolated", "--no-project"]
        python += [*(f"--with={package}" for package in packages), "python"]
    command = [*python, __file__, "--measure", table, name]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def report(table):
    unit, _, names, cases = TABLES[table]
    print(f"\n| {unit} | {' | '.join(cases)} |\n|---{'|---:' * len(cases)}|")
    ours = None
    for name in names:
        results = measure_apart(table, name)
        ours = ours or results
        if table != "particles":
            for mine, theirs in zip(ours, results, strict=True):
                if theirs and theirs[1] == mine[1] and abs(theirs[2] / mine[2] - 1) > 1e-3:
                    sys.exit(f"{name} gives a log evidence of {theirs[2]}, not {mine[2]}")
        cells = [f"{float(f'{r[0]:.3g}'):,g}" if r else "too large" for r in results]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--measure"]:
        print(json.dumps(list(measure(*sys.argv[2:]))))
    else:
        if hasattr(os, "sched_setaffinity"):
            os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
        for chosen in sys.argv[1:] or TABLES:
            report(chosen)
