import numpy as np
import pytest
from scipy.stats import multivariate_normal

from game.measure.flow.experiments import Trial, efficiency, mixture
from game.measure.flow.scores import GaussianPosterior, cross_entropy


def mean_scores(trials, name, n):
    scores = [trial.scores(list(trial.follow(name, n))) for trial in trials]
    return {key: np.mean([each[key] for each in scores]) for key in scores[0]}


@pytest.mark.parametrize(("experiment", "variance"), [(mixture, 1), (efficiency, 10)])
def test_mmd2_matches_a_sum_over_pairs_of_draws(experiment, variance):
    from scipy.spatial.distance import cdist

    rng = np.random.default_rng(0)
    posterior = Trial(experiment(), 0, stops=[10]).posteriors[10]
    points, weights = 1.2 * posterior.draw(rng, 300) + 0.7, rng.dirichlet(np.ones(300))
    one, other = posterior.draw(rng, 2000), posterior.draw(rng, 2000)

    def kernel(a, b):
        return np.exp(-cdist(a, b, "sqeuclidean") / (2 * variance))

    between = weights @ kernel(points, np.vstack([one, other])).mean(1)
    expected = weights @ kernel(points, points) @ weights - 2 * between + kernel(one, other).mean()
    assert posterior.mmd2(points, weights) == pytest.approx(expected, rel=0.05)


def test_cross_entropy_matches_a_sum_of_gaussians():
    rng = np.random.default_rng(0)
    posterior = GaussianPosterior(np.array([3.0, -1.0]), np.diag([4.0, 1.0]))
    points, draws = posterior.draw(rng, 64), posterior.draw(rng, 50)
    variances = points.var(0) * (1 / 64) ** (1 / 3)
    kde = np.mean([multivariate_normal.pdf(draws, point, variances) for point in points], axis=0)
    assert cross_entropy(points, np.full(64, 1 / 64), draws) == pytest.approx(-np.log(kde).mean())


def test_over_the_prior_the_flow_beats_smc_and_loses_to_gibbs_with_a_swap():
    trials = [Trial(mixture(truth=None), 0, index, stops=[100]) for index in range(16)]
    assert len({tuple(trial.truth) for trial in trials}) == 16
    swap, flow, smc = (
        mean_scores(trials, name, 256)["mmd2"] for name in ("gibbs-swap", "flow", "smc")
    )
    assert swap < flow <= min(0.004, smc / 5)


def test_after_a_thousand_readings_the_modes_have_neither_strayed_nor_collapsed():
    trial = Trial(mixture(), 0, stops=[1000])
    (last,) = trial.follow("flow", 256)
    assert trial.mmd2(last) < 0.02
    gaps = abs(trial.posteriors[1000].draw(np.random.default_rng(0), 2000)[:, 1])
    assert abs(last.points[:, 1]).std() == pytest.approx(gaps.std(), rel=0.4)


def test_on_the_linear_system_the_flow_is_close_to_exact_draws():
    trials = [Trial(efficiency(), 0, index) for index in range(6)]
    flow, exact = (mean_scores(trials, name, 256) for name in ("flow", "iid"))
    assert flow["cross_entropy"] <= exact["cross_entropy"] + 0.1
    assert flow["mmd2"] <= 2 * exact["mmd2"]
    for name, n in [("smc", 8192), ("asmc", 1024)]:
        rival = mean_scores(trials[:2], name, n)
        assert all(flow[score] < rival[score] for score in flow)
