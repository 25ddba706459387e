"""The methods that a flow is compared with. Each is a `filters.flow.continuous.Method`."""

from filters.flow.baselines.asmc import ASMC
from filters.flow.baselines.auxiliary import Auxiliary
from filters.flow.baselines.enkf import EnKF
from filters.flow.baselines.gibbs import Gibbs
from filters.flow.baselines.sgld import SGLD
from filters.flow.baselines.smc import SMC
from filters.flow.baselines.svi import SVI
from filters.flow.baselines.symmetric import FoldedSMC, SwappingGibbs

__all__ = ["ASMC", "SGLD", "SMC", "SVI", "Auxiliary", "EnKF", "FoldedSMC", "Gibbs", "SwappingGibbs"]
