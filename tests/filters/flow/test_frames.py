import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from filters.flow import Design, LearnedFlow, ParticleFlow
from filters.flow.frames import find_split, mode_frames, whole_frame
from filters.flow.network import initial_weights
from filters.flow.scope import Scope


def frames_of(cloud):
    heard = cloud[:, 0], np.ones_like(cloud)
    split = find_split(cloud, whole_frame(cloud, *heard))
    return sorted(mode_frames(cloud, split, *heard), key=lambda frame: frame.share)


@given(st.integers(0, 2**32), st.integers(20, 400), st.floats(0, np.pi))
def test_two_narrow_modes_each_get_their_own_mean_spread_and_share(seed, fewer, angle):
    rng, apart = np.random.default_rng(seed), 3 * np.array([np.cos(angle), np.sin(angle)])
    modes = rng.normal(0, 0.1, (fewer, 2)) + apart, rng.normal(0, 0.1, (1000 - fewer, 2))
    for frame, mode in zip(frames_of(np.concatenate(modes)), modes, strict=True):
        assert_allclose(frame.mean, mode.mean(0), atol=0.01)
        assert_allclose(frame.spread, np.linalg.eigvalsh(np.cov(mode.T)) ** 0.5, rtol=0.25)
        assert_allclose(frame.share, len(mode) / 1000, atol=0.002)


def test_one_gaussian_is_hardly_split():
    cloud = np.random.default_rng(0).normal(0, [1, 3], (5000, 2))
    for frame in frames_of(cloud):
        assert_allclose(frame.mean, 0, atol=0.2)
        assert_allclose(frame.spread, [1, 3], rtol=0.05)


def test_an_untrained_flow_with_mode_frames_is_close_to_a_kalman_filter(gaussian, misfit):
    rng, design = np.random.default_rng(0), Design(2, 2, solver_steps=4, crossing=True)
    flow = LearnedFlow(design, initial_weights(design, rng), Scope.of(gaussian, 10))
    readings = gaussian.simulate(rng, np.array([0.8, -0.5]), 10)
    method = ParticleFlow(gaussian, 2000, rng, flow=flow)
    assert misfit(method, readings, *gaussian.posterior(readings)) < 0.2
