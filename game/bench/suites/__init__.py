"""The suites, by name. A new one is a file here that defines a `Suite`, and a line below."""

from pkgutil import resolve_name

from game.bench.suite import Suite
from game.errors import UserError

# Imported when first asked for, so that `--help` answers at once.
SUITES = {
    "tracking": "tracking.suite:SUITE",
    "rounds": "rounds:SUITE",
    "shift": "shift:SUITE",
    "pack": "pack:SUITE",
    "robust": "robust:SUITE",
    "flow-mixture": "flow.suite:MIXTURE",
    "flow-efficiency": "flow.suite:EFFICIENCY",
}


def find_suite(name: str) -> Suite:
    if name not in SUITES:
        raise UserError(f"unknown suite {name!r}: choose from {', '.join(SUITES)}")
    found: Suite = resolve_name(f"{__name__}.{SUITES[name]}")
    return found
