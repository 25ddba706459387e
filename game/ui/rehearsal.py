"""Run every kernel once, so that numba caches it. `warmup` starts this in a subprocess."""

import json
import sys
from pathlib import Path

import numba

import filters


def rehearse(name: str) -> None:
    hmm = filters.HMM(
        [0.5, 0.5], [[0.9, 0.1], [0.1, 0.9]], [[0.8, 0.2], [0.2, 0.8]], positions=[[0, 0], [0, 1]]
    )
    filters.run(name, hmm, [0, 1, 0], n=50, seed=0)


def cached_files() -> dict[str, int]:
    """When numba, each kernel's source and each piece of its machine code last changed."""
    paths = {Path(numba.__file__)}
    for name, module in list(sys.modules.items()):
        if name.startswith(("filters.", "game.")):
            for kernel in vars(module).values():
                if isinstance(kernel, numba.core.dispatcher.Dispatcher) and kernel.signatures:
                    source = Path(kernel.py_func.__code__.co_filename)
                    folder = Path(kernel.stats.cache_path or source.parent)
                    paths |= {source, *folder.glob(f"{source.stem}.{kernel.__name__}-*.nbc")}
    return {str(path): path.stat().st_mtime_ns for path in paths}


def report(task: str, share: float, files: dict[str, int]) -> None:
    print(json.dumps({"task": task, "share": share, "files": files}), flush=True)


def main() -> None:
    for done, name in enumerate(filters.NAMES):
        report(name, (done + 0.5) / len(filters.NAMES), {})
        rehearse(name)
    report("ready", 1.0, cached_files())


if __name__ == "__main__":
    main()
