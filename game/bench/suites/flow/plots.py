"""The figures of the two particle flow experiments."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from game.bench.display import style
from game.bench.display.style import Plot
from game.bench.display.tables import grouped
from game.bench.suites.flow.answer import thousandths, truth_of
from game.measure.experiment import Row
from game.measure.flow.experiments import LABELS, TRUTH, Snapshot, Trial, mixture
from game.measure.flow.scores import AXIS, GridPosterior, density

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

STOPS = (1, 3, 10, 30, 100)
TITLES = {
    "observations": "readings",
    "particles": "particles",
    "step_us": "µs a reading",
    "mmd2": "MMD² ×1000",
    "cross_entropy": "cross-entropy",
}


def of_mixture(rows: list[Row], seed: int) -> list[Plot]:
    from matplotlib.figure import Figure

    n, trial = rows[0]["particles"], Trial(mixture(), seed, stops=STOPS)
    clouds = {name: list(trial.follow(name, n)) for name in trial.experiment.names}

    side_by_side = Figure(figsize=(10.5, 6), layout="constrained")
    table = side_by_side.subplots(2, len(clouds) // 2, sharex=True, sharey=True)
    for panel, (name, snapshots) in zip(table.flat, clouds.items(), strict=True):
        _draw_density(panel, trial, snapshots[-1])
        error = thousandths(trial.mmd2(snapshots[-1]))
        panel.set(title=f"{LABELS[name]}: {error}", xlabel="x₁", ylabel="x₂")
        panel.label_outer()

    over_time = Figure(figsize=(10.5, 14), layout="constrained")
    table = over_time.subplots(len(clouds), len(STOPS), sharex=True, sharey=True)
    for line, (name, snapshots) in zip(table, clouds.items(), strict=True):
        line[0].set_ylabel(LABELS[name], fontsize="medium")
        for top, panel, snapshot in zip(table[0], line, snapshots, strict=True):
            top.set_title(f"after {snapshot.heard}")
            _draw_density(panel, trial, snapshot)

    settings = grouped(rows, lambda row: f"{truth_of(row)}, {row['particles']:,} particles")
    errors, panels = style.panels(len(settings))
    errors.set_figheight(errors.get_figheight() + 1)
    for panel, (title, group) in zip(panels, settings.items(), strict=True):
        _draw_curves(panel, group, "observations", "mmd2")
        panel.set_xticks(sorted({row["observations"] for row in group}))
        panel.set_title(title, fontsize=10)
    style.legend(errors)

    key = (
        f"The first sequence of the truth at (1, −2), with {n:,} particles. Shading is the "
        "smoothed cloud, the lines hold 95% of the exact posterior, and the cross is the truth."
    )
    return [
        Plot(
            "Error against readings",
            "Means with 95% intervals. The flow and both kinds of SMC see each reading once, and "
            "the rest keep them all. Folded SMC and Gibbs with a swap know the model's symmetry.",
            errors,
        ),
        Plot("The densities after 100 readings", f"{key} Titles give MMD² ×1000.", side_by_side),
        Plot("The densities over time", key, over_time),
    ]


def of_efficiency(rows: list[Row]) -> list[Plot]:
    filters_only = [row for row in rows if row["method"] != "iid"]
    return [
        Plot(
            "Error against particles",
            "Means with 95% intervals. Exact draws show what independent particles can reach.",
            _both_errors(rows, "particles"),
        ),
        Plot(
            "Error against time",
            "The same runs by their cost. At equal time, the lowest curve wins.",
            _both_errors(filters_only, "step_us"),
        ),
    ]


def _both_errors(rows: list[Row], across: str) -> Figure:
    figure, (left, right) = style.panels(2, share=False)
    _draw_curves(left, rows, across, "cross_entropy")
    _draw_curves(right, rows, across, "mmd2")
    # Collapsed SMC scores in the hundreds, which would flatten every other curve into one line.
    scores = [row["cross_entropy"] for row in rows]
    left.set(yscale="linear", ylim=(min(scores) - 0.3, min(max(scores), min(scores) + 8) + 0.3))
    style.legend(figure)
    return figure


def _draw_curves(panel: Axes, rows: list[Row], across: str, score: str) -> None:
    for name, group in grouped(rows, lambda row: row["method"]).items():
        group.sort(key=lambda row: (row["particles"], row["observations"]))
        xs = [row[across] for row in group]
        look: dict[str, Any] = style.look(list(LABELS).index(name))
        if name == "iid":
            look |= {"color": style.INK, "linestyle": "--", "marker": "."}
        if name == "flow":
            look |= {"linewidth": 2.5, "zorder": 3}
        values, lows, highs = style.interval(group, score) * (1000 if score == "mmd2" else 1)
        panel.plot(xs, values, label=LABELS[name], **look)
        # With few episodes an interval reaches zero, which on a log scale would flood the plot.
        if (lows > values / 10).all():
            panel.fill_between(xs, lows, highs, color=look["color"], alpha=0.12, linewidth=0)
    panel.set(xlabel=TITLES[across], ylabel=TITLES[score])
    style.log_axes(panel)


def _draw_density(panel: Axes, trial: Trial, snapshot: Snapshot) -> None:
    exact = trial.posteriors[snapshot.heard]
    assert isinstance(exact, GridPosterior)
    smoothed = density(snapshot.points, snapshot.weights)
    panel.imshow(smoothed.T, cmap="Blues", origin="lower", extent=(AXIS[0], AXIS[-1]) * 2)
    panel.contour(AXIS, AXIS, exact.mass.T, [exact.level(0.95)], colors="#d55e00", linewidths=1)
    panel.plot(*TRUTH, "+", color=style.INK)
    panel.set(xlim=(-3, 3), ylim=(-3.4, 3.4), aspect="auto")
    panel.grid(False)
