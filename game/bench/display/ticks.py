"""Where the numbers go on a logarithmic axis."""

from collections.abc import Sequence

from matplotlib.ticker import LogLocator


class LogTicks(LogLocator):
    """Powers of ten, and also their doubles and halves on an axis too short to have several."""

    def tick_values(self, vmin: float, vmax: float) -> Sequence[float]:
        return LogLocator(subs=(1, 2, 5) if vmax < 60 * vmin else (1,)).tick_values(vmin, vmax)
