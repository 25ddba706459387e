"""The forward algorithm on the sparse transition: O(K) a step.

    update    belief = belief * likelihood; belief /= belief.sum()
    predict   belief = belief @ transition

`../forward.py` is those lines, so read it first. This gives the same answers faster. It works in
plain float64 while no state can underflow, and in logarithms when one could.

    stepwise.py    `update` and `predict`
    whole.py       `run`, and the pass forward that smoothing and learning share
    underflow.py   when plain numbers are safe
"""

from filters.methods.exact.whole import Exact

__all__ = ["Exact"]
