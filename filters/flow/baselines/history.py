"""What the methods share that keep every reading, unlike SMC and the flow."""

import numpy as np

from filters.arrays import Floats
from filters.flow.continuous import Method, Seed
from filters.flow.models import Model


class Remembering(Method):
    """For a fixed unknown with prior N(0, I). It takes `steps` steps for each reading."""

    def __init__(self, model: Model, n: int, seed: Seed, steps: int) -> None:
        super().__init__(model, n, seed)
        self.steps = steps
        self.readings = np.empty((0, model.reading_size))

    def _remember(self, reading: Floats) -> None:
        self.readings = np.vstack([self.readings, reading])


class Stochastic(Remembering):
    """It follows gradients at some `rate`, each estimated from `batch` of the readings."""

    def __init__(
        self,
        model: Model,
        n: int = 256,
        seed: Seed = None,
        *,
        steps: int = 20,
        rate: float = 0.05,
        batch: int = 16,
    ) -> None:
        super().__init__(model, n, seed, steps)
        self.rate, self.batch = rate, batch

    def _noisy_gradient(self, x: Floats) -> Floats:
        """∇ log posterior at each point, estimated from a minibatch of its own."""
        count = len(self.readings)
        picks = np.arange(count)
        if count > self.batch:
            picks = self.rng.integers(count, size=(len(x), self.batch))
        gradient: Floats = count * self.model.sense(x[:, None], self.readings[picks])[1].mean(1) - x
        return gradient
