"""Why a flow to the posterior exists: Langevin dynamics, and its deterministic twin.

Both take the gradient of log p, a cloud (N×d) and the lengths of the time steps. They return the
cloud before and after each step. Neither is learned, and both need the whole of p at every step.
"""

from collections.abc import Callable

import numpy as np

from filters.arrays import Floats

Gradient = Callable[[Floats], Floats]


def langevin(gradient: Gradient, cloud: Floats, steps: Floats, rng: np.random.Generator) -> Floats:
    """dx = ∇log p dt + √2 dW."""
    path = [cloud]
    for dt in steps:
        x = path[-1]
        path.append(x + dt * gradient(x) + np.sqrt(2 * dt) * rng.standard_normal(x.shape))
    return np.array(path)


def twin(gradient: Gradient, cloud: Floats, steps: Floats, bandwidth: float) -> Floats:
    """dx/dt = ∇log p − ∇log q, which changes the density q just as the noise does.

    q is not known, so a Gaussian kernel estimate from the particles stands in for it.
    """
    path = [cloud]
    for dt in steps:
        x = path[-1]
        closeness = (x @ x.T - (x * x).sum(1) / 2) / bandwidth**2
        kernels = np.exp(np.maximum(closeness - closeness.diagonal()[:, None], -50))
        crowding = (kernels @ x / kernels.sum(1, keepdims=True) - x) / bandwidth**2
        path.append(x + dt * (gradient(x) - crowding))
    return np.array(path)
