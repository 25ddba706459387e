"""What the flow's experiments conclude, with its losses first."""

from collections.abc import Iterator, Sequence
from math import log

from game.bench.comparison import side
from game.bench.display.tables import Answer, grouped, number
from game.measure.experiment import Row
from game.measure.flow.experiments import LABELS

TRUTHS = {"prior": "Truths from the prior", "fixed": "The truth at (1, −2)"}
VERDICTS = ("Lower error than the flow", "No clear difference", "Higher error than the flow")


def thousandths(value: float) -> str:
    return f"{1000 * value:,.0f}" if abs(value) >= 0.01 else f"{1000 * value:z.2f}"


def truth_of(row: Row) -> str:
    """Stored rows that name none had the fixed truth on the mixture, and otherwise the prior's."""
    return TRUTHS[row.get("truth", "prior" if "cross_entropy" in row else "fixed")]


def answer(rows: Sequence[Row]) -> Answer:
    last = max(row["observations"] for row in rows)
    n = min((row["particles"] for row in rows), key=lambda count: abs(log(count / 256)))
    final = [row for row in rows if row["observations"] == last and row["method"] != "iid"]
    findings = {
        f"{truth}, {n:,} particles": list(_findings(part, n))
        for truth, part in grouped(final, truth_of).items()
    }
    when = "over every fifth of" if "cross_entropy" in rows[0] else "after"
    rule = (
        f"Errors are MMD² ×1000 {when} {last:,} readings, as means of {rows[0]['episodes']:,} "
        "sequences. A difference is clear if its 95% interval, paired by sequence, leaves out 0."
    )
    return Answer("Does the flow beat the other methods?", rule, findings)


def _findings(rows: list[Row], n: int) -> Iterator[str]:
    rows = sorted(rows, key=lambda row: row["mmd2"])
    flow = next(row for row in rows if row["method"] == "flow" and row["particles"] == n)
    rivals = [row for row in rows if row["method"] != "flow"]
    yield f"The flow's error is {thousandths(flow['mmd2'])}, at {number(flow['step_us'])} µs."
    in_time = next((row for row in rivals if row["step_us"] <= flow["step_us"]), None)
    if in_time and in_time["particles"] != n:
        yield (
            f"The best of the others in no more time than that: {_result(in_time)}, "
            f"with {in_time['particles']:,} particles."
        )
    paired = [row for row in rivals if row["particles"] == n and "mmd2_minus_flow" in row]
    by_verdict = grouped(paired, lambda row: VERDICTS[1 + side(row, "mmd2_minus_flow")])
    for verdict in VERDICTS:
        if verdict in by_verdict:
            yield f"{verdict}: {', '.join(map(_result, by_verdict[verdict]))}."


def _result(row: Row) -> str:
    return f"{LABELS[row['method']]} ({thousandths(row['mmd2'])}, at {number(row['step_us'])} µs)"
