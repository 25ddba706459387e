"""Particle Flow Bayes' Rule (Chen, Dai and Song, 2019): a learned flow from prior to posterior.

Using a flow takes NumPy alone. `filters.flow.training` makes new ones, and needs JAX.
"""

from filters.flow.continuous import Method, ParticleFlow
from filters.flow.learned import LearnedFlow, shipped
from filters.flow.models import Linear, Mixture, Model
from filters.flow.network import Design
from filters.flow.scope import OutOfScope

__all__ = [
    "Design",
    "LearnedFlow",
    "Linear",
    "Method",
    "Mixture",
    "Model",
    "OutOfScope",
    "ParticleFlow",
    "shipped",
]
