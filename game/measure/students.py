"""Loading a student's file, and saying in one line where it went wrong."""

import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from ctypes import c_ulong, py_object, pythonapi
from functools import lru_cache
from importlib import invalidate_caches
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec
from pathlib import Path
from threading import Event, Thread, get_ident
from time import monotonic
from types import ModuleType
from typing import Any, Protocol, cast

import numpy as np
from numpy.typing import NDArray

from game.errors import UserError
from game.measure import notebooks, staged

Floats = NDArray[np.float64]  # Not from `filters`, whose import would triple the cost of a mark.

NOT_TEXT = "it is UTF-16, or not text at all, and Python runs neither: save it as UTF-8"


class StudentError(UserError):
    """A student's file crashed, or broke the interface."""


class Timeout(SystemExit):
    """Not an Exception, which a student's own `except` would swallow."""


class Student(Protocol):
    def predict(self, transition: Any) -> None: ...
    def update(self, likelihood: Floats) -> None: ...
    def belief(self) -> Any: ...


Maker = Callable[[Floats, int, np.random.Generator], Student]


def load(path: Path) -> Maker:
    """The file's own subclass of `filters.Filter`, its `Filter` class, or its project as one."""
    module = load_module(path)
    names = vars(module)
    if library := sys.modules.get("filters"):
        for value in reversed(names.values()):
            own = isinstance(value, type) and value.__module__ == module.__name__
            if own and issubclass(value, library.Filter):
                return cast(Maker, value)
    if callable(names.get("Filter")):
        return cast(Maker, names["Filter"])
    with blame(path):
        maker = staged.assemble(names)
    if maker is None:
        raise StudentError(
            f"{path}: it defines no class Filter(start, n, rng), "
            "and the functions of the homework's stage 1 or 5 are missing or not yet written"
        )
    return maker


def load_module(path: Path) -> ModuleType:
    """The file is run again whenever its text has changed."""
    try:
        return _run(path, path.read_bytes())
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}") from None


@lru_cache
def _run(path: Path, source: bytes) -> ModuleType:
    if b"\0" in source:
        raise StudentError(f"{path}: {NOT_TEXT}")
    loader = SourceFileLoader(f"student_{abs(hash((path, source)))}", str(path))
    module = module_from_spec(ModuleSpec(loader.name, loader))
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # Dataclasses look their module up there.
    _find_helpers_in(path.resolve().parent)
    with blame(path):
        if notebooks.is_notebook(path):
            notebooks.run(path, source, vars(module))
        else:
            exec(compile(source, path, "exec"), vars(module))
    return module


_helper_folders: list[str] = []


def _find_helpers_in(folder: Path) -> None:
    """Last on the path, so as to hide no library, and in place of the last student's folder."""
    for old in _helper_folders:
        with suppress(ValueError):
            sys.path.remove(old)
        for name, module in list(sys.modules.items()):
            file = vars(module).get("__file__") if isinstance(module, ModuleType) else None
            if str(file).startswith(str(Path(old, name.partition(".")[0]))):
                del sys.modules[name]
    _helper_folders[:] = {str(folder)} - set(sys.path)
    sys.path += _helper_folders
    invalidate_caches()


@contextmanager
def blame(path: Path) -> Iterator[None]:
    """Turn whatever a student's code raises into one line that points into their file."""
    try:
        with np.errstate(all="ignore"):  # A belief of NaN is reported once, not at each step.
            yield
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(path)]
        reason = str(error)
        if isinstance(error, SyntaxError):
            lines, reason = [error.lineno], error.msg
        where = f"{path}, line {lines[-1]}" if lines and lines[-1] else str(path)
        reason = " ".join(reason.split())[:200]
        raise StudentError(f"{where}: {type(error).__name__}: {reason}") from error


@contextmanager
def time_limit(
    path: Path, seconds: float, clock: Callable[[], float] = monotonic
) -> Iterator[None]:
    """Raise from the line of the file that is running when time is up, in this thread alone."""
    thread, deadline, over = get_ident(), clock() + seconds, Event()
    reason = f"still running after {seconds:g} s"
    late = type("TimeoutError", (Timeout,), {"__str__": lambda _: reason})

    def watch() -> None:
        while not over.wait(0.05):
            frames = traceback.walk_stack(sys._current_frames()[thread])
            if clock() > deadline and any(at.f_code.co_filename == str(path) for at, _ in frames):
                # Signals reach only the main thread, and tracing slows the code that it watches.
                pythonapi.PyThreadState_SetAsyncExc(c_ulong(thread), py_object(late))

    Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        over.set()


def as_transition(matrix: Any, copy: bool = True) -> Any:
    """The student's own to change. Unlike a csr_array's, its rows are CSR too."""
    from scipy.sparse import csr_matrix

    return csr_matrix(matrix, copy=copy)


def is_usable(belief: Floats) -> bool:
    return bool(0 < belief.sum() < np.inf and belief.min() >= 0)


def read_belief(student: Student, size: int, path: Path) -> Floats:
    """A copy of the belief as K floats, whatever they sum to."""
    with blame(path):
        belief = np.array(student.belief(), np.float64).squeeze()
    if belief.ndim > 1 or belief.size != size:
        raise StudentError(
            f"{path}: belief() must return {size} numbers, one a state, not {belief.size}"
        )
    return belief.reshape(size)
