"""The forward algorithm, as the slide has it. `exact` and `dense` are tested against it."""

from collections.abc import Iterable, Iterator

from filters.arrays import Floats


def condition(belief: Floats, likelihood: Floats) -> tuple[Floats, float]:
    """Bayes' rule: P(S_t | x_1..x_t), and the reading's chance P(x_t | x_1..x_{t-1})."""
    joint = belief * likelihood
    return joint / joint.sum(), float(joint.sum())


def predict(belief: Floats, transition: Floats) -> Floats:
    """P(S_{t+1} = j | x_1..x_t) = Σ_i P(S_t = i | x_1..x_t) P(j | i)."""
    return belief @ transition


def forward(
    start: Floats, transition: Floats, likelihoods: Iterable[Floats]
) -> Iterator[tuple[Floats, float]]:
    """The belief after each reading, and that reading's chance. Their product is the evidence."""
    belief = start
    for likelihood in likelihoods:
        belief, chance = condition(belief, likelihood)
        yield belief, chance
        belief = predict(belief, transition)
